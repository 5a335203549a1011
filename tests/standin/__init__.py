"""A scripted OpenAI-compatible model. It tests mechanics and cost, and is no evidence of quality."""

from tests.standin.call import Call, script
from tests.standin.server import StandIn

__all__ = ["Call", "StandIn", "script"]
