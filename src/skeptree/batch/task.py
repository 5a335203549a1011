"""One paper of a batch, as a value that can be sent to a worker. It holds no key."""

import asyncio
import errno
import hashlib
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from filelock import Timeout

from skeptree.api.review import review_async
from skeptree.batch.folder import BatchFolder
from skeptree.batch.ledger import POLL, SharedLedger
from skeptree.batch.outcome import Outcome
from skeptree.batch.papers import Item
from skeptree.errors import InputError, ModelError, SkeptreeError
from skeptree.llm import Caps, Limiter, describe
from skeptree.packs import load_field, load_venue
from skeptree.paper import Paper
from skeptree.readers.apart import read_apart
from skeptree.render.escape import one_line
from skeptree.result import Review
from skeptree.runs import Listener, ignore
from skeptree.settings import Options, Settings

_LEAVE_THE_RESULT_ALONE = {"concurrency", "timeout", "budget", "max_tokens", "price", "yes"}


@dataclass(frozen=True)
class Task:
    item: Item
    folder: BatchFolder
    options: Options
    settings_digest: str
    caps: Caps

    def outcome(self, **fields: object) -> Outcome:
        known = {"name": self.item.name, "source": self.item.shown, "settings_digest": self.settings_digest}
        return Outcome.model_validate({**known, **fields})

    def earlier(self) -> Outcome | None:
        """How this paper last ended under these settings. Its file may have changed since."""
        stored = self.folder.outcome(self.item.name)
        if stored is None or stored.settings_digest != self.settings_digest:
            return None
        return stored.model_copy(update={"source": self.item.shown})


Runner = Callable[[Task], Awaitable[Outcome]]


def portable_options(settings: Settings) -> Options:
    """Every setting spelt out, so that a worker's own environment and working folder change nothing."""
    options = settings.model_dump(mode="json")
    for name in ("base_url", "judge_model", "judge_base_url"):
        options[name] = options[name] or ""
    for name in ("field", "venue"):
        if options[name] and options[name].endswith(".toml"):
            options[name] = str(Path(options[name]).absolute())
    return cast(Options, options)


def digest_of(settings: Settings) -> str:
    apart = {"base_url", "judge_base_url", "field", "venue"}
    parts = [
        settings.model_dump(mode="json", exclude=_LEAVE_THE_RESULT_ALONE | apart),
        [target.destination for target in describe(settings).targets if target.kind == "served"],
        settings.field and load_field(settings.field).model_dump(mode="json"),
        settings.venue and load_venue(settings.venue).model_dump(mode="json"),
    ]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


async def review_task(task: Task, limiter: Limiter | None, emit: Listener = ignore) -> Outcome:
    """Returns what is wrong with this paper alone, and raises what is wrong for every paper."""
    lock = task.folder.paper_lock(task.item.name)
    while not lock.is_locked:
        try:
            lock.acquire()
        except Timeout:  # a worker that outlived its scheduler is still at it
            await asyncio.sleep(POLL)
    try:
        outcome = await _contained(task, SharedLedger(task.folder, task.item.name, task.caps), limiter, emit)
        task.folder.record(outcome)
        return outcome
    finally:
        lock.release()


async def _contained(task: Task, ledger: SharedLedger, limiter: Limiter | None, emit: Listener) -> Outcome:
    try:
        stamp = task.item.stamp()
        paper = await asyncio.to_thread(read_apart, task.item.sources)
        made_from = {"file_stamp": stamp, "paper_digest": _digest(paper)}
        earlier = task.earlier()
        if earlier and earlier.status == "complete" and earlier.paper_digest == made_from["paper_digest"]:
            return earlier.model_copy(update=made_from)
        output = task.folder.path / task.item.name
        review = await review_async(
            paper, output=output, on_event=emit, ledger=ledger, limiter=limiter, **task.options
        )
        return task.outcome(**made_from, **_summary(review), capped=ledger.capped)
    except ModelError as error:
        raise ModelError(f"{error} The batch stopped at {task.item.shown}.") from None
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise SkeptreeError(f"{task.folder.path} is full. Free some space and run again.") from None
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        here = str(Path(task.item.sources[0]))
        return task.outcome(status="failed", problem=one_line(cause.replace(here, task.item.shown)))


def _digest(paper: Paper) -> str:
    """Of the files, and not of our reading of them: an upgrade must not make finished papers due again."""
    return " ".join(document.sha256 for document in paper.documents)


def _summary(review: Review) -> dict[str, object]:
    problem = ""
    if review.gaps:
        more = f" (and {len(review.gaps) - 1} more)" if review.gaps[1:] else ""
        problem = one_line(f"Gap in {review.gaps[0].step}{more}: {review.gaps[0].reason}")
    scores = review.written.scores if review.written else []
    return {
        "status": review.status,
        "problem": problem,
        "title": one_line(review.paper.title)[:300],
        "findings": len(review.findings),
        "dismissed": len(review.dismissed),
        "rating": next((score.value for score in scores if score.overall), None),
        "notice": "Holds hidden text that addresses a model." if review.notice else "",
        "usage": review.usage,
    }
