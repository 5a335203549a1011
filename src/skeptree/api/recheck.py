"""Which findings a revised draft resolves."""

import asyncio
import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Unpack

from skeptree.api.following import announce_model, settings_after
from skeptree.api.marks import load
from skeptree.api.session import default_folder, paper_from, run, session, validate
from skeptree.errors import InputError
from skeptree.methods.job import Job
from skeptree.methods.recheck import FAMILY, Changes, compare, run_recheck, unchanged
from skeptree.methods.recheck.carry import with_supplements_of
from skeptree.paper import Paper
from skeptree.result import Marks, Review
from skeptree.result.marks import apply_marks
from skeptree.runs import Listener, Note, RunFolder, ignore
from skeptree.settings import Options, Settings


async def recheck_async(
    folder: str | Path,
    paper: str | Path | Paper,
    *supplements: str | Path,
    output: str | Path | None = None,
    on_event: Listener = ignore,
    **options: Unpack[Options],
) -> Review:
    """Judges each finding in `folder` against a revised draft, and seeks new concerns in what changed.

    The result goes to `output` (default `<stem>.recheck`), which can be rechecked in its turn. `folder` is
    left as it is. With no supplements given, the earlier ones are taken to be unchanged.
    """
    earlier, source = load(folder), RunFolder(folder)
    settings = settings_after(earlier, Settings.load(**options))
    validate(settings)
    paper = await paper_from(paper, supplements)
    if len(paper.documents) == 1 < len(earlier.paper.documents):
        on_event(Note("No supplement was given, so the earlier ones are taken to be unchanged."))
        paper = with_supplements_of(earlier.paper, paper)
    target = RunFolder(output or recheck_folder(folder, paper))
    if target.path.resolve() == source.path.resolve():
        raise InputError(f"{target.path} holds the review that is being rechecked. Choose another folder.")
    changes = await asyncio.to_thread(compare, earlier.paper, paper)
    if not changes:
        on_event(Note("The text has not changed, so no model is called and nothing is resolved."))
        return await asyncio.to_thread(_write_unchanged, earlier, paper, changes, source, target, on_event)

    _describe(earlier.paper, paper, changes, on_event)
    async with session("recheck", paper, target.path, settings, on_event) as current:
        models = current.models
        announce_model(earlier, models, on_event)
        current.job = Job(paper, settings, models.raiser, models.judge, on_event, FAMILY)
        await run_recheck(current.job, earlier, _carry_marks(source, target), changes)
        return await current.finish("recheck")


def recheck(
    folder: str | Path,
    paper: str | Path | Paper,
    *supplements: str | Path,
    output: str | Path | None = None,
    on_event: Listener = ignore,
    **options: Unpack[Options],
) -> Review:
    """`recheck_async`, for code that is not async."""
    return run(recheck_async(folder, paper, *supplements, output=output, on_event=on_event, **options))


def recheck_folder(earlier: str | Path, paper: Paper) -> Path:
    """<stem>.recheck; after a recheck of the same file, <stem>.recheck-2 and so on."""
    first = default_folder(paper, "recheck")
    chained = re.fullmatch(re.escape(first.name) + r"(?:-(\d+))?", Path(earlier).resolve().name)
    return Path(f"{first}-{int(chained[1] or 1) + 1}") if chained else first


def _describe(earlier: Paper, paper: Paper, changes: Changes, emit: Listener) -> None:
    emit(Note(f"New or reworded: {len(changes.added):,} of {len(paper.sentences):,} sentences."))
    formats = [[document.format for document in draft.documents[:1]] for draft in (earlier, paper)]
    if formats[0] != formats[1]:
        emit(
            Note(
                "The drafts are in different formats, so more of the text counts as changed than really has."
            )
        )


def _carry_marks(source: RunFolder, target: RunFolder) -> Marks:
    """What the user has since marked in the new folder comes first."""
    carried = source.marks()
    with target.editing_marks() as marks:
        marks.findings = carried.findings | marks.findings
        marks.exchanges = carried.exchanges + [e for e in marks.exchanges if e not in carried.exchanges]
    return marks


def _write_unchanged(
    earlier: Review, paper: Paper, changes: Changes, source: RunFolder, target: RunFolder, emit: Listener
) -> Review:
    """Opens no session, since not even a model's server is to be contacted."""
    from skeptree.render.markdown import render_markdown
    from skeptree.render.report import render_html

    with target.locked():
        target.keep_sources(paper)
        marks = _carry_marks(source, target)
        review = apply_marks(unchanged(earlier, paper, changes), marks)
        now = datetime.now(UTC).isoformat(timespec="seconds")
        review.run = review.run.model_copy(update={"created": now, "seconds": 0})
        rendered = {"review.md": render_markdown(review, marks), "report.html": render_html(review, marks)}
        if kept := target.save(review, rendered):
            emit(Note(f"What the folder held before is kept in {kept}."))
    return review
