"""Opening a finished run, and ticking off its findings."""

from pathlib import Path
from typing import Literal

from skeptree.errors import InputError
from skeptree.result import Finding, Mark, Marks, Review
from skeptree.result.marks import apply_marks
from skeptree.runs import RunFolder, write_atomically


def load(folder: str | Path) -> Review:
    """The review in a run's folder, after the objections that held."""
    run = RunFolder(folder)
    return apply_marks(run.load(), run.marks())


def load_marks(folder: str | Path) -> Marks:
    return RunFolder(folder).marks()


def mark(
    folder: str | Path,
    finding_id: str,
    state: Literal["open", "done", "rejected"],
    note: str | None = None,
    *,
    redraw: bool = True,
) -> Marks:
    """Sets a finding's state and, unless it is None, its note. `redraw` updates review.md and the report."""
    if state not in ("open", "done", "rejected"):
        raise InputError(f"A finding is open, done or rejected, not {state!r}.")
    run = RunFolder(folder)
    concern = find_concern(load(folder), finding_id)
    with run.editing_marks() as marks:
        marks.findings[concern.id] = Mark(state=state, note=marks.of(concern).note if note is None else note)
    if redraw:
        refresh(folder)
    return marks


def refresh(folder: str | Path) -> None:
    """Brings review.md and report.html up to date with the marks."""
    from skeptree.render.markdown import render_markdown
    from skeptree.render.report import render_html

    run = RunFolder(folder)
    while True:
        before = run.review_file.read_bytes(), run.marks()
        review = run.load()
        write_atomically(run.path / "review.md", render_markdown(review, before[1]))
        write_atomically(run.path / "report.html", render_html(review, before[1]))
        if before == (run.review_file.read_bytes(), run.marks()):  # else they changed during the drawing
            return


def find_concern(review: Review, name: str) -> Finding:
    """By its id, or by a finding's number in the report."""
    resolved = {entry.finding.id: entry.finding for entry in review.rechecked}
    by_number = {str(number): finding for number, finding in enumerate(review.findings, 1)}
    concern = review.concern(name) or resolved.get(name) or by_number.get(name)
    if concern is None:
        raise InputError(f"This review has no finding {name!r}. review.md gives each finding's id.")
    return concern
