"""The embedded model: any Hugging Face chat model, in this process."""

import os

# The hub's client reads this when it is first imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

from skeptree.llm.local.backend import LocalBackend

__all__ = ["LocalBackend"]
