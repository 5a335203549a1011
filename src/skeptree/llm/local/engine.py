"""Runs every waiting branch in the same steps of the model, on a thread of its own."""

import queue
import threading
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field

import torch

from skeptree.errors import ModelError, SkeptreeError, StepFailed
from skeptree.llm.local.branches import Branch
from skeptree.llm.local.runners import Runner
from skeptree.llm.local.segments import Feed, Segment, SharedSegments

_SHARE_OF_CONTEXT_HELD = 0.75  # a window of the paper takes at most 0.6


class Stopped(Exception):
    """The engine was told to stop."""


@dataclass(eq=False)
class _Job:
    branch: Branch
    done: Future[int] = field(default_factory=Future)
    cached: int = 0


class Engine:
    def __init__(self, runner: Runner, context: int, stop: threading.Event) -> None:
        self._runner, self._stop = runner, stop
        self._shared = SharedSegments(int(context * _SHARE_OF_CONTEXT_HELD))
        self._inbox: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._waiting: list[_Job] = []
        self._running: dict[_Job, Segment] = {}

    def submit(self, branch: Branch) -> Future[int]:
        """Resolves, when the branch has finished, to how many of its tokens had been read for another."""
        job = _Job(branch)
        self._inbox.put(job)
        return job.done

    def wake(self) -> None:
        self._inbox.put(None)

    def serve(self) -> None:
        """Until `stop` is set and `wake` is called."""
        with suppress(Stopped), torch.inference_mode():
            while not self._stop.is_set():
                self._admit()
                try:
                    self._step()
                except Stopped:
                    raise
                except Exception as problem:  # whatever it is, those who wait must hear of it
                    for job in list(self._running):
                        self._end(job, as_model_error(problem))

    def _admit(self) -> None:
        for job in [job for job in self._running if job.done.cancelled()]:
            self._end(job)
        while not self._inbox.empty() or not (self._waiting or self._running or self._stop.is_set()):
            if arrived := self._inbox.get():
                self._waiting.append(arrived)
        self._waiting = [job for job in self._waiting if not job.done.cancelled()]
        for job in list(self._waiting):
            if len(self._running) < self._runner.branches and (
                held := self._shared.acquire(job.branch.shared, job.branch.shallow)
            ):
                path, job.cached = held
                self._running[job] = Segment(path, list(job.branch.opening), job.branch.shallow)
                self._waiting.remove(job)

    def _step(self) -> None:
        feeds = self._feeds()
        if not feeds:
            return
        logits = dict(zip(feeds, self._runner.step(list(feeds.values())), strict=True))
        for segment, feed in feeds.items():
            segment.fed += feed.count
        for job, segment in list(self._running.items()):
            if segment in feeds and (feeds[segment].logits or feeds[segment].watched):
                try:
                    segment.tokens += job.branch.advance(logits[segment])
                except StepFailed as failure:
                    self._end(job, failure)
                else:
                    if segment.fed == len(segment.tokens):
                        self._end(job)

    def _feeds(self) -> dict[Segment, Feed]:
        """Every branch that is writing goes on. Reading shares the step, as far as its allowance goes."""
        feeds: dict[Segment, Feed] = {}
        allowance = self._runner.reads
        shallow = all(own.shallow for own in self._running.values())  # such steps end early, so they go apart
        for job, own in self._running.items():
            if own.shallow != shallow:
                continue
            for segment in (*own.before, own):
                left = len(segment.tokens) - segment.fed
                if left and segment not in feeds:
                    writing = segment is own and own.fed >= len(job.branch.opening)
                    count = left if writing else min(left, allowance)
                    allowance -= 0 if writing else count
                    if not count:
                        break
                    feeds[segment] = job.branch.feed(own, count) if segment is own else Feed(segment, count)
                if left and feeds[segment].count < left:
                    break
        return feeds

    def _end(self, job: _Job, failure: SkeptreeError | None = None) -> None:
        self._shared.release(self._running.pop(job).before)
        with suppress(InvalidStateError):  # whoever waited has gone
            if failure:
                job.done.set_exception(failure)
            else:
                job.done.set_result(job.cached)


def as_model_error(problem: Exception) -> SkeptreeError:
    if isinstance(problem, SkeptreeError):
        return problem
    if isinstance(problem, MemoryError | torch.OutOfMemoryError) or "allocate memory" in str(problem):
        error = ModelError(
            "The embedded model ran out of memory. Give a smaller --context, or a smaller model."
        )
    else:
        error = ModelError(f"The embedded model failed. {type(problem).__name__}: {problem}")
    error.__cause__ = problem
    return error
