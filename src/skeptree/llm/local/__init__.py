"""The embedded model: any Hugging Face chat model, in this process."""

from skeptree.llm.local.backend import LocalBackend

__all__ = ["LocalBackend"]
