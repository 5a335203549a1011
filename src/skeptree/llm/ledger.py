"""Hard caps on money and tokens. A call sets aside the most it could cost before it is sent."""

import asyncio
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from skeptree.errors import CapReached
from skeptree.result import Usage

CLOSING_CALLS = 2  # the panel and the written review
MOST_KEPT_BACK = 0.3  # of a cap


@dataclass(frozen=True)
class Amount:
    usd: float = 0.0
    tokens: int = 0

    @classmethod
    def of(cls, usage: Usage) -> "Amount":
        return cls(usage.cost_usd or 0.0, usage.input_tokens + usage.output_tokens)

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.usd + other.usd, self.tokens + other.tokens)

    def __or__(self, other: "Amount") -> "Amount":
        """The larger of each."""
        return Amount(max(self.usd, other.usd), max(self.tokens, other.tokens))


class Caps(NamedTuple):
    usd: float | None = None
    tokens: int | None = None
    reviews: int = 1  # how many may need closing at once

    def passed_by(
        self, total: Amount, largest_call: Amount, closing: bool
    ) -> Literal["usd", "tokens"] | None:
        kept = 0 if closing else CLOSING_CALLS * self.reviews
        if self.usd is not None and total.usd > _usable(self.usd, kept * largest_call.usd):
            return "usd"
        if self.tokens is not None and total.tokens > _usable(self.tokens, kept * largest_call.tokens):
            return "tokens"
        return None

    def require(self, total: Amount, largest_call: Amount, closing: bool) -> None:
        if passed := self.passed_by(total, largest_call, closing):
            cap = f"--budget {self.usd:g}" if passed == "usd" else f"--max-tokens {self.tokens}"
            raise CapReached(f"{cap} leaves too little for this step. A higher cap continues from here.")


def _usable(cap: float, wanted_back: float) -> float:
    return cap - min(wanted_back, MOST_KEPT_BACK * cap)


class Ledger(Protocol):
    async def reserve(self, claim: Amount, closing: bool) -> None:
        """Waits while only other calls' claims are in the way. Raises `CapReached` otherwise."""

    async def settle(self, claim: Amount, spent: Amount) -> None:
        """Frees a claim, and records what its call really cost."""

    def recall(self, earlier: Amount) -> None:
        """Earlier runs of this work are now known to have spent at least this much."""


class MemoryLedger:
    """For the calls of one event loop."""

    def __init__(self, caps: Caps) -> None:
        self._caps = caps
        self._earlier = self._spent = self._largest = Amount()
        self._claims: list[Amount] = []
        self._settled = asyncio.Event()

    async def reserve(self, claim: Amount, closing: bool) -> None:
        self._largest |= claim
        while True:
            alone = self._earlier + self._spent + claim
            self._caps.require(alone, self._largest, closing)
            if not self._caps.passed_by(sum(self._claims, alone), self._largest, closing):
                self._claims.append(claim)
                return
            self._settled.clear()
            await self._settled.wait()

    async def settle(self, claim: Amount, spent: Amount) -> None:
        self._claims.remove(claim)
        self._spent += spent
        self._settled.set()

    def recall(self, earlier: Amount) -> None:
        self._earlier |= earlier
