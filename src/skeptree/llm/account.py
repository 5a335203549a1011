"""What the models of one run share: its totals, its caps, and the error that ended it."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from skeptree.errors import SkeptreeError, StepFailed
from skeptree.llm.ledger import Amount, Ledger
from skeptree.result import Usage
from skeptree.runs import Journal, Listener, Spent

T = TypeVar("T")


class Account:
    def __init__(self, journal: Journal, emit: Listener, ledger: Ledger, tally_key: str | None) -> None:
        self.journal, self.ledger = journal, ledger
        self.usage = Usage()
        self._emit = emit
        self._replayed = Usage()
        self._tasks: set[asyncio.Task[Any]] = set()
        self.fatal: SkeptreeError | None = None
        # Replays show only what has been asked for again so far, and nothing of steps that failed.
        self._tally_key = tally_key
        tally = journal.get(tally_key) if tally_key else None
        self._earlier = Amount.of(tally.usage) if tally else Amount()
        self._fresh = Amount()
        ledger.recall(self._earlier)

    def replay(self, usage: Usage) -> None:
        self._replayed += usage
        self._earlier |= Amount.of(self._replayed)
        self.ledger.recall(self._earlier)
        self._report(usage)

    async def charge(self, claim: Amount, usage: Usage | None, maybe_billed: bool) -> None:
        """A call that was never answered may have been billed, so the caps take all of its claim."""
        spent = Amount.of(usage) if usage else claim if maybe_billed else Amount()
        await self.ledger.settle(claim, spent)
        self._fresh += spent
        if self._tally_key and spent.tokens:
            total = self._earlier + self._fresh
            tally = Usage(input_tokens=total.tokens, cost_usd=total.usd)
            self.journal.put(self._tally_key, "spent", None, tally)
        if usage:
            self._report(usage)

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, SkeptreeError) and not isinstance(error, StepFailed) and not self.fatal:
            self.fatal = error
            for other in self._tasks:
                other.cancel()

    def _report(self, usage: Usage) -> None:
        self.usage += usage
        self._emit(Spent(self.usage, self._replayed.calls))
