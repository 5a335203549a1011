"""Gets one answer out of a backend: within the limits and caps, and through passing failures."""

import asyncio
import json
import random
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from skeptree.errors import CapReached, ModelError, StepFailed
from skeptree.llm.account import Account
from skeptree.llm.backend import Backend, Completion, Prompt, Transient
from skeptree.llm.cuts import CutWatch
from skeptree.llm.ledger import Amount
from skeptree.llm.limiter import Limiter
from skeptree.llm.prices import Price
from skeptree.llm.tokens import IMAGE_TOKENS, estimate_tokens, most_tokens, text_of
from skeptree.result import Usage

T = TypeVar("T")
CacheEntry = tuple[str, str, str]  # instructions, prefix, schema

FIRST_PAUSE = 0.5  # seconds; doubles with each try
LONGEST_PAUSE = 30.0
LONGEST_RETRY_AFTER = 300.0
TRIES = 5
TRIES_WHEN_BUSY = 9  # outlasts a limit by the minute
TRIES_UNANSWERED = 3  # each may have been billed, and may have taken the whole time limit
SHORTEST_CACHED_TOKENS = 500
WARM_UPS = 2


class Sender:
    def __init__(
        self, backend: Backend, account: Account, limiter: Limiter, price: Price | None, timeout: float | None
    ) -> None:
        self._backend, self._account, self._limiter, self._price = backend, account, limiter, price
        self._timeout = timeout or backend.timeout
        self._warming: dict[CacheEntry, asyncio.Lock] = {}
        self._warm: set[CacheEntry] = set()
        self._failed_warm_ups: Counter[CacheEntry] = Counter()
        self._reached = False
        self._watch = CutWatch()

    async def complete(self, prompt: Prompt, closing: bool) -> Completion:
        """The first call on a prefix goes alone, so that the others find it in the cache."""
        entry = (prompt.instructions, prompt.prefix, self._schema_in(prompt))
        if self._backend.warms_cache and self._cold(entry) and _worth_caching(prompt):
            async with self._warming.setdefault(entry, asyncio.Lock()):
                if self._cold(entry):
                    return await self._warm_up(entry, prompt, closing)
        return await self._read_whole(prompt, closing)

    async def losses(self, pairs: Sequence[tuple[str, str]]) -> tuple[list[float], Usage]:
        tokens = sum(most_tokens(text + continuation) for text, continuation in pairs)
        claim = self._claim(tokens, len(pairs))
        return await self._persist(lambda: self._backend.losses(pairs), claim, closing=False)

    async def attention(self, passages: Sequence[str], query: str) -> tuple[list[float], Usage]:
        claim = self._claim(most_tokens("\n".join([*passages, query])), 0)
        return await self._persist(lambda: self._backend.attention(passages, query), claim, closing=False)

    def _cold(self, entry: CacheEntry) -> bool:
        # Against a server that fails every call, going on one by one would take hours to say so.
        return entry not in self._warm and self._failed_warm_ups[entry] < WARM_UPS

    async def _warm_up(self, entry: CacheEntry, prompt: Prompt, closing: bool) -> Completion:
        try:
            completion = await self._read_whole(prompt, closing)
        except StepFailed as failure:
            self._failed_warm_ups[entry] += not isinstance(failure, CapReached)
            raise
        self._warm.add(entry)
        return completion

    async def _read_whole(self, prompt: Prompt, closing: bool) -> Completion:
        completion = await self._send(replace(prompt, max_tokens=self._backend.output_limit(prompt)), closing)
        read = completion.usage.input_tokens
        if not (self._backend.cut_remedy and self._watch.suspects(prompt, read)):
            return completion
        probe = (await self._send(self._watch.probe(prompt), closing)).usage
        if self._watch.confirms(prompt, read, probe.input_tokens):
            raise ModelError(
                f"The server of {self._backend.facts.name} read only {probe.input_tokens} tokens of a prompt "
                f"of about {estimate_tokens(text_of(prompt))}, and cut the rest. {self._backend.cut_remedy} "
                "Or give its true size with --context, and the paper will be read in parts."
            )
        return replace(completion, usage=completion.usage + probe)

    async def _send(self, prompt: Prompt, closing: bool) -> Completion:
        async def call() -> tuple[Completion, Usage]:
            completion = await self._backend.complete(prompt)
            return completion, completion.usage

        tokens = most_tokens(text_of(prompt)) + IMAGE_TOKENS * len(prompt.images)
        tokens += len(self._schema_in(prompt)) // 3  # some providers bill the schema as input
        completion, usage = await self._persist(call, self._claim(tokens, prompt.max_tokens), closing)
        return replace(completion, usage=usage)

    def _schema_in(self, prompt: Prompt) -> str:
        return json.dumps(prompt.shared_schema) if self._backend.shares_schema else ""

    def _claim(self, input_tokens: int, output_tokens: int) -> Amount:
        """The worst case: nothing is read from a cache, and the reply takes all its room."""
        usage = Usage(calls=1, input_tokens=input_tokens, output_tokens=output_tokens)
        usd = self._price.cost(usage, written=input_tokens) if self._price else 0.0
        return Amount(usd, input_tokens + output_tokens)

    async def _persist(
        self, call: Callable[[], Awaitable[tuple[T, Usage]]], claim: Amount, closing: bool
    ) -> tuple[T, Usage]:
        tries = 0
        while True:
            try:
                return await self._once(call, claim, closing)
            except Transient as failure:
                tries += 1
                self._give_up_if_hopeless(failure, tries)
                pause = min(FIRST_PAUSE * 2 ** (tries - 1), LONGEST_PAUSE) * random.uniform(0.75, 1.25)
                await asyncio.sleep(failure.retry_after or pause)

    def _give_up_if_hopeless(self, failure: Transient, tries: int) -> None:
        name = self._backend.facts.name
        if failure.unreachable and tries >= (TRIES if self._reached else 2):
            raise ModelError(f"Cannot reach {name}: {failure}") from None
        if failure.retry_after and failure.retry_after > LONGEST_RETRY_AFTER:
            raise ModelError(
                f"{name} takes no calls for {failure.retry_after / 60:.0f} minutes: {failure} "
                "Run the same command then, and it will continue."
            ) from None
        if tries >= (
            TRIES_WHEN_BUSY if failure.busy else TRIES_UNANSWERED if failure.maybe_billed else TRIES
        ):
            raise StepFailed(f"{name} failed {tries} times. Last: {failure}") from None

    async def _once(
        self, call: Callable[[], Awaitable[tuple[T, Usage]]], claim: Amount, closing: bool
    ) -> tuple[T, Usage]:
        busy, pause = False, 0.0
        await self._limiter.acquire()
        try:
            return await self._paid(call, claim, closing)
        except Transient as failure:
            busy, pause = failure.busy, failure.retry_after or 0.0
            raise
        finally:
            await self._limiter.release(busy=busy, pause=pause if pause <= LONGEST_RETRY_AFTER else 0.0)

    async def _paid(
        self, call: Callable[[], Awaitable[tuple[T, Usage]]], claim: Amount, closing: bool
    ) -> tuple[T, Usage]:
        usage, maybe_billed = None, False
        await self._account.ledger.reserve(claim, closing)
        try:
            async with asyncio.timeout(self._timeout):
                result, usage = await call()
            self._reached = True
            if usage.cost_usd is None and self._price:
                usage = usage.model_copy(update={"cost_usd": self._price.cost(usage)})
            return result, usage
        except TimeoutError:
            maybe_billed = True
            late = f"no answer in {self._timeout or 0:g} s. --timeout allows longer."
            raise Transient(late, maybe_billed=True) from None
        except Transient as failure:
            maybe_billed = failure.maybe_billed
            raise
        except asyncio.CancelledError:
            maybe_billed = not self._account.fatal  # what refused one call refuses the others
            raise
        finally:
            await self._account.charge(claim, usage, maybe_billed)


def _worth_caching(prompt: Prompt) -> bool:
    return (
        bool(prompt.prefix) and estimate_tokens(prompt.instructions + prompt.prefix) >= SHORTEST_CACHED_TOKENS
    )
