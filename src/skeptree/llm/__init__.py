"""The one door to models: typed replies, the journal, retries, rate limits and caps."""

from skeptree.llm.backend import Facts
from skeptree.llm.connection import Models, connect
from skeptree.llm.ledger import Amount, Caps, Ledger, MemoryLedger
from skeptree.llm.limiter import AdaptiveLimiter, Limiter
from skeptree.llm.model import Model
from skeptree.llm.prices import Price
from skeptree.llm.request import Reply, Request
from skeptree.llm.targets import Plan, Target, describe
from skeptree.llm.tokens import estimate_tokens
from skeptree.llm.weights import WEIGHTS

__all__ = [
    "WEIGHTS",
    "AdaptiveLimiter",
    "Amount",
    "Caps",
    "Facts",
    "Ledger",
    "Limiter",
    "MemoryLedger",
    "Model",
    "Models",
    "Plan",
    "Price",
    "Reply",
    "Request",
    "Target",
    "connect",
    "describe",
    "estimate_tokens",
]
