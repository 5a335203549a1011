"""Putting a question or an objection to a finished review."""

import asyncio
import hashlib
from pathlib import Path
from typing import Unpack

from skeptree.api.following import announce_model, settings_after
from skeptree.api.marks import find_concern, load, refresh
from skeptree.api.session import run, session
from skeptree.errors import InputError, SkeptreeError, StepFailed
from skeptree.methods import asking
from skeptree.methods.job import Job
from skeptree.render.escape import printable
from skeptree.result import Exchange, Finding, Review
from skeptree.runs import Listener, RunFolder, ignore, write_atomically
from skeptree.settings import Options, Settings

_LONGEST = 8000  # characters


async def ask_async(
    folder: str | Path,
    question: str,
    *,
    finding: str | None = None,
    on_event: Listener = ignore,
    **options: Unpack[Options],
) -> Exchange:
    """Answers a question about the paper, or about one finding, given by its id or its number.

    An objection that the paper's text bears out changes the finding; the result's `outcome` says how. The
    exchange is kept with the marks, so it survives a rerun.
    """
    question = printable(question).strip()
    if not question or len(question) > _LONGEST:
        raise InputError(f"The question must have between 1 and {_LONGEST:,} characters.")
    review = load(folder)
    concern = None if finding is None else _still_listed(review, finding)
    settings = settings_after(review, Settings.load(**options))
    work = "ask " + hashlib.sha256(question.encode()).hexdigest()  # a cap holds for each question
    async with session(work, review.paper, folder, settings, on_event) as current:
        if load(folder).model_dump() != review.model_dump():
            raise InputError(f"The review in {folder} has just changed. Ask again.")
        models = current.models
        announce_model(review, models, on_event)
        job = Job(review.paper, settings, models.raiser, models.judge, on_event, (asking.Reading,))
        exchange = await _exchange(job, current.folder, review, concern, question)
        await asyncio.to_thread(_show, current.folder)
        return exchange


def ask(
    folder: str | Path,
    question: str,
    *,
    finding: str | None = None,
    on_event: Listener = ignore,
    **options: Unpack[Options],
) -> Exchange:
    """`ask_async`, for code that is not async."""
    return run(ask_async(folder, question, finding=finding, on_event=on_event, **options))


def _still_listed(review: Review, name: str) -> Finding:
    concern = find_concern(review, name)
    if review.concern(concern.id) is None:
        raise InputError(f"This draft resolves finding {concern.id}. Ask about the paper, without --finding.")
    return concern


async def _exchange(
    job: Job, folder: RunFolder, review: Review, concern: Finding | None, question: str
) -> Exchange:
    subject = concern.id if concern else None
    earlier = [exchange for exchange in folder.marks().exchanges if exchange.finding == subject]
    asked = question, job.judge.facts.name, review.paper.fingerprint
    if earlier and (earlier[-1].question, earlier[-1].model, earlier[-1].paper) == asked:
        return earlier[-1].in_draft(review.paper)  # the same command again costs nothing
    try:
        exchange = await asking.answer(job, review, concern, question, earlier)
    except StepFailed as failure:
        raise SkeptreeError(f"No answer came, and the review is unchanged. {failure}") from None
    with folder.editing_marks() as marks:
        marks.exchanges.append(exchange)
    return exchange


def _show(folder: RunFolder) -> None:
    write_atomically(folder.review_file, load(folder.path).model_dump_json(indent=1))
    refresh(folder.path)
