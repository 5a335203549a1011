"""`skeptree check` against concerns whose right outcome is known. It needs no judge."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel
from rapidfuzz.fuzz import partial_ratio

from skeptree.api.check import check_async
from skeptree.errors import InputError
from skeptree.evaluation.data.files import read_lines, write_lines
from skeptree.evaluation.data.model import Case, Dataset
from skeptree.evaluation.metrics.matching import share
from skeptree.evaluation.report.table import Cell, Report, Table
from skeptree.evaluation.report.writing import write_report
from skeptree.evaluation.running import caps_left
from skeptree.evaluation.workspace import Workspace, review_in
from skeptree.llm import Amount
from skeptree.result import Dismissed, Finding
from skeptree.runs import Listener, Note, ignore
from skeptree.settings import Options, Settings

_LABELS = ("stands", "answered", "stated")
_OUTCOMES = (*_LABELS, "dismissed otherwise", "unverified", "no result")
_SAME_PASSAGE = 85  # of 100; a label quotes the source, and a run quotes it as read


class Labelled(BaseModel, coerce_numbers_to_str=True):
    id: str
    paper: str
    concern: str
    label: Literal["stands", "answered", "stated"]
    evidence: str | None = None


@dataclass(frozen=True)
class Trial:
    case: Case
    concerns: list[Labelled]


@dataclass(frozen=True)
class _Checked:
    concern: Labelled
    outcome: str
    cites_evidence: bool


def load_trials(dataset: Dataset, path: Path, papers: Sequence[str] = ()) -> list[Trial]:
    concerns = read_lines(path, Labelled)
    if repeated := [key[1] for key, n in Counter((one.paper, one.id) for one in concerns).items() if n > 1]:
        raise InputError(f"{path} uses the id {repeated[0]} twice.")
    cases = dataset.only(papers or [one.paper for one in concerns]).cases
    trials = [Trial(case, [one for one in concerns if one.paper == case.id]) for case in cases]
    if bare := [trial.case.id for trial in trials if not trial.concerns]:
        raise InputError(f"{path} has no concern for {', '.join(bare)}.")
    return trials


def write(trials: Sequence[Trial], workspace: Workspace) -> list[tuple[Path, Path]]:
    """Each paper, and its concerns without their labels."""
    papers = workspace.write_papers({trial.case.id: trial.case.markdown for trial in trials})
    concerns = [
        write_lines(
            workspace.path / "concerns" / f"{trial.case.id}.jsonl",
            (one.model_dump(include={"id", "concern"}) for one in trial.concerns),
        )
        for trial in trials
    ]
    return list(zip(papers, concerns, strict=True))


async def run(
    trials: Sequence[Trial], workspace: Workspace, options: Options, emit: Listener = ignore
) -> Report:
    settings = Settings.load(**options)
    earlier = {trial.case.id: review_in(workspace.checks / trial.case.id) for trial in trials}
    spent = {name: Amount.of(review.usage) for name, review in earlier.items() if review}
    for paper, concerns in write(trials, workspace):
        emit(Note(f"Checking {paper.stem}."))
        own = options | caps_left(settings, (amount for name, amount in spent.items() if name != paper.stem))
        review = await check_async(
            paper, concerns, output=workspace.checks / paper.stem, on_event=emit, **own
        )
        spent[paper.stem] = Amount.of(review.usage)
    return score(trials, workspace)


def attempted(trials: Sequence[Trial], workspace: Workspace) -> list[Trial]:
    if found := [trial for trial in trials if (workspace.checks / trial.case.id).is_dir()]:
        return found
    raise InputError(f"No folder in {workspace.checks} is named after a paper with concerns.")


def score(trials: Sequence[Trial], workspace: Workspace) -> Report:
    checked, gaps, models = [], [], set()
    for trial in trials:
        review = review_in(workspace.checks / trial.case.id)
        if review is None or review.gaps:
            gaps.append(f"{trial.case.id}: {'the run is partial' if review else 'there is no review.json'}")
        models |= {review.run.model} if review else set()
        checked += [_checked(one, review.concern(one.id) if review else None) for one in trial.concerns]
    facts = [
        f"Papers: {len(trials)}. Concerns: {len(checked)}. Model: {', '.join(sorted(models)) or 'no run'}.",
        "Balanced accuracy is the mean of two shares: answered or stated concerns dismissed, and the others kept.",
        "A concern that is kept only as a question counts as kept there, but not as a right label.",
    ]
    report = Report("Checking given concerns", facts, _tables(checked), gaps)
    write_report(report, workspace.report / "check")
    return report


def _checked(concern: Labelled, end: Finding | None) -> _Checked:
    if end is None:
        return _Checked(concern, "no result", False)
    if not isinstance(end, Dismissed):
        return _Checked(concern, "stands" if end.form == "claim" else "unverified", False)
    cited = any(partial_ratio(concern.evidence or "", place.quote) >= _SAME_PASSAGE for place in end.evidence)
    return _Checked(concern, end.reason if end.reason in _LABELS else "dismissed otherwise", cited)


def _tables(checked: Sequence[_Checked]) -> list[Table]:
    dismissals = ("answered", "stated", "dismissed otherwise")
    real = [one for one in checked if one.concern.label == "stands"]
    answered = [one for one in checked if one.concern.label == "answered"]
    settled = [one for one in checked if one.concern.label != "stands"]
    quotable = [one for one in settled if one.concern.evidence and one.outcome in dismissals]
    measures = {
        "Right label": [one.outcome == one.concern.label for one in checked],
        "Answered concerns upheld": [one.outcome == "stands" for one in answered],
        "Answered or stated concerns dismissed": [one.outcome in dismissals for one in settled],
        "Standing concerns dismissed": [one.outcome in dismissals for one in real],
        "Dismissals that quote the labelled passage": [one.cites_evidence for one in quotable],
    }
    summary: list[list[Cell]] = [
        [name, sum(hits), len(hits), 100 * share(sum(hits), len(hits)) if hits else None]
        for name, hits in measures.items()
    ]
    if real and settled:
        kept = share(sum(one.outcome in ("stands", "unverified") for one in real), len(real))
        dismissed = share(sum(one.outcome in dismissals for one in settled), len(settled))
        summary.insert(0, ["Balanced accuracy", None, None, 100 * (kept + dismissed) / 2])
    counts: Counter[tuple[str, str]] = Counter((one.concern.label, one.outcome) for one in checked)
    confusion: list[list[Cell]] = [[label, *(counts[label, end] for end in _OUTCOMES)] for label in _LABELS]
    wrong: list[list[Cell]] = [
        [one.concern.id, one.concern.label, one.outcome, one.concern.concern]
        for one in checked
        if one.outcome != one.concern.label
    ]
    tables = [
        Table("check", "Results", ["Measure", "Count", "Of", "%"], summary),
        Table("outcomes", "Outcome by label", ["Label", *map(str.capitalize, _OUTCOMES)], confusion),
        Table(
            "wrong",
            "Concerns that got another label",
            ["Id", "Label", "Outcome", "Concern"],
            wrong,
            detail=True,
        ),
    ]
    return [table for table in tables if table.rows]
