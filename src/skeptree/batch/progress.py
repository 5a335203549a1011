"""Works through the papers that are due, a few at a time, and keeps the index up to date."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from skeptree.api.estimate import estimate
from skeptree.batch.folder import SUMMARY
from skeptree.batch.ledger import accounts_of
from skeptree.batch.outcome import Batch, Outcome
from skeptree.batch.summary import write_summaries
from skeptree.batch.task import Runner, Task
from skeptree.llm import Amount, Caps
from skeptree.readers.apart import read_apart
from skeptree.result import Usage
from skeptree.runs import Listener, Note, Spent
from skeptree.settings import Settings

SUMMARY_EVERY = 30.0  # seconds
MOST_UNANSWERED = 3  # papers in a row; then the fault is not theirs


class Progress:
    def __init__(
        self, output: Path, tasks: list[Task], settings: Settings, ratings: bool, emit: Listener
    ) -> None:
        self._tasks, self._settings, self._ratings, self._emit = tasks, settings, ratings, emit
        standings = [_standing(task) for task in tasks]
        outcomes = [outcome for outcome, _ in standings]
        self.batch = Batch(output, outcomes)
        # Papers that got no answer last time go last, or the same few could stop every run.
        due = (position for position, (_, is_due) in enumerate(standings) if is_due)
        self.due = sorted(due, key=lambda position: outcomes[position].unanswered)
        self._ended = len(tasks) - len(self.due)
        self._complete = sum(outcome.status == "complete" for outcome in outcomes)
        self._usage = self.batch.usage
        self._forecast = Usage()  # of one paper
        self._lanes = 0
        self._capped = False
        self._unanswered = 0
        self._written = 0.0

    async def work_through(self, runner: Runner, width: int) -> None:
        self._emit(Note(f"{len(self.due):,} of {len(self._tasks):,} papers to do, {width} at a time."))
        self._emit(Spent(self._usage))
        first = self._tasks[self.due[0]]
        if not self._complete and first.caps != Caps():
            with suppress(Exception):  # its review will say what is wrong with it
                paper = await asyncio.to_thread(read_apart, first.item.sources)
                self._forecast = estimate(paper, **first.options).usage
        queue, self._lanes = iter(self.due), width
        lanes = [asyncio.create_task(self._lane(queue, runner)) for _ in range(width)]
        try:
            await asyncio.gather(*lanes)
        finally:
            for lane in lanes:
                lane.cancel()
            await asyncio.gather(*lanes, return_exceptions=True)
        if self._capped:
            spent = accounts_of(self._tasks[0].folder).spent
            money = f" and ${spent.usd:,.2f}" if spent.usd else ""
            counted = f"{spent.tokens:,} tokens{money} are counted against it, over all runs in this folder"
            self._emit(Note(f"The cap was reached: {counted}. A higher cap continues from here."))
        elif self._unanswered >= MOST_UNANSWERED and self._ended < len(self._tasks):
            self._emit(Note(f"Stopped, because {self._unanswered} papers in a row had no call answered."))

    def write(self) -> None:
        try:
            write_summaries(self.batch, self._settings, self._ratings)
        except PermissionError:  # Windows does not replace a file that a spreadsheet has open
            self._emit(Note(f"{SUMMARY} is out of date. Close it, and the same command rewrites it."))
        self._written = time.monotonic()

    async def _lane(self, queue: Iterator[int], runner: Runner) -> None:
        # Lanes close as a cap comes near, so that it buys whole reviews and leaves few partial ones.
        while not self._stopped and (self._lanes == 1 or self._can_afford(self._lanes)):
            if (position := next(queue, None)) is None:
                break
            task = self._tasks[position]
            caps = task.caps._replace(reviews=self._lanes)
            self._note(position, await runner(replace(task, caps=caps)))
        self._lanes -= 1

    @property
    def _stopped(self) -> bool:
        return self._capped or self._unanswered >= MOST_UNANSWERED

    def _can_afford(self, papers: int) -> bool:
        known, share = (self._usage, papers / self._complete) if self._complete else (self._forecast, papers)
        needed = Amount(Amount.of(known).usd * share, round(Amount.of(known).tokens * share))
        accounts, caps = accounts_of(self._tasks[0].folder), self._tasks[0].caps._replace(reviews=papers)
        total = accounts.spent + needed + accounts.largest_call
        return not caps.passed_by(total, accounts.largest_call, closing=False)

    def _note(self, position: int, outcome: Outcome) -> None:
        before, self.batch.outcomes[position] = self.batch.outcomes[position], outcome
        if outcome.usage != before.usage:
            self._usage = self.batch.usage if before.usage.calls else self._usage + outcome.usage
        if outcome.status != "failed":
            self._unanswered = self._unanswered + 1 if outcome.unanswered else 0
        self._capped |= outcome.capped
        self._ended += 1
        self._complete += (outcome.status == "complete") - (before.status == "complete")
        problem = f". {outcome.problem}" if outcome.problem else ""
        self._emit(Note(f"[{self._ended}/{len(self._tasks)}] {outcome.status}: {outcome.source}{problem}"))
        self._emit(Spent(self._usage))
        if time.monotonic() - self._written > SUMMARY_EVERY:
            self.write()


def _standing(task: Task) -> tuple[Outcome, bool]:
    """Where a paper stands before this run, and whether it is due. One without a stamp must be read to tell."""
    earlier, stamp = task.earlier(), task.item.stamp()
    if earlier and (earlier.status != "complete" or earlier.file_stamp == stamp):
        return earlier, earlier.status != "complete" or not stamp
    return task.outcome(), True
