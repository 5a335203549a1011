"""Planted flaws. Each paper is also reviewed unedited: a flaw "found" there shows a lucky guess or a lax judge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skeptree.errors import InputError
from skeptree.evaluation.asking import JudgeChoice
from skeptree.evaluation.benchmarks.planting import Flaw, plant
from skeptree.evaluation.benchmarks.reviewers import USUAL_METHODS
from skeptree.evaluation.catalogue import TOP, Plan, Protocol
from skeptree.evaluation.data.files import read_lines, write_file
from skeptree.evaluation.data.model import Case, Dataset, Gold
from skeptree.evaluation.metrics.matching import covered, share
from skeptree.evaluation.metrics.statistics import estimate
from skeptree.evaluation.report.comparison import provenance
from skeptree.evaluation.report.table import FAILED, Cell, Report, Table
from skeptree.evaluation.report.writing import write_report
from skeptree.evaluation.results import Results
from skeptree.evaluation.running import after_methods, run_methods
from skeptree.evaluation.scoring import score_runs
from skeptree.evaluation.workspace import Workspace
from skeptree.runs import Listener, ignore
from skeptree.settings import Options, Settings

PLANTED = "-planted"


@dataclass(frozen=True)
class Trial:
    """A paper with all of its flaws planted, and its clean control. Both have the flaws as their gold."""

    flaws: list[Flaw]
    planted: Case
    clean: Case


def load_trials(dataset: Dataset, path: Path, papers: Sequence[str] = ()) -> list[Trial]:
    flaws = read_lines(path, Flaw)
    trials = []
    for case in dataset.only(papers or [flaw.paper for flaw in flaws]).cases:
        if not (own := [flaw for flaw in flaws if flaw.paper == case.id]):
            raise InputError(f"{path} has no flaw for {case.id}.")
        clean = replace(case, gold=[Gold(flaw.flaw, flaw.kind) for flaw in own])
        try:
            trials.append(
                Trial(own, replace(clean, id=case.id + PLANTED, markdown=plant(case.markdown, own)), clean)
            )
        except InputError as error:
            raise InputError(f"{path}, paper {case.id}: {error}") from None
    return trials


def write(trials: Sequence[Trial], workspace: Workspace) -> list[Path]:
    return workspace.write_papers({case.id: case.markdown for case in _cases(trials)})


async def run(
    trials: Sequence[Trial],
    workspace: Workspace,
    methods: Sequence[str],
    protocol: Protocol,
    judge: JudgeChoice,
    options: Options,
    scheduler: str | None = None,
    emit: Listener = ignore,
) -> Report:
    chosen = list(dict.fromkeys(methods or USUAL_METHODS))
    plan, judging = Plan.of(["losses"], protocol), judge.settings(Settings.load(**options))
    await run_methods(workspace, write(trials, workspace), chosen, options, scheduler, emit)
    return await _report(trials, workspace, chosen, plan, after_methods(judging, workspace), emit)


async def score(
    trials: Sequence[Trial],
    workspace: Workspace,
    methods: Sequence[str],
    protocol: Protocol,
    judge: JudgeChoice,
    options: Options,
    emit: Listener = ignore,
) -> Report:
    plan, judging = Plan.of(["losses"], protocol), judge.settings(Settings.load(**options))
    return await _report(trials, workspace, workspace.methods(methods), plan, judging, emit)


def _cases(trials: Sequence[Trial]) -> list[Case]:
    return [case for trial in trials for case in (trial.planted, trial.clean)]


async def _report(
    trials: Sequence[Trial],
    workspace: Workspace,
    methods: Sequence[str],
    plan: Plan,
    judge: Settings,
    emit: Listener,
) -> Report:
    controls = {trial.clean.id for trial in trials}
    results = await score_runs(workspace, _cases(trials), methods, plan, judge, emit, untraced=controls)
    folder = workspace.report / "flaws"
    write_file(folder / "scores.json", results.model_dump_json(indent=1))
    flaws = sum(len(trial.flaws) for trial in trials)
    facts = [
        f"Papers: {len(trials)}, each planted and clean. Flaws: {flaws}.",
        *provenance(results),
        f"Protocol: {plan.protocol}. A flaw is caught when one of the first {TOP} findings names it.",
        "Figures are means over papers, with 95% intervals.",
    ]
    report = Report("Planted flaws", facts, _tables(trials, results), results.gaps)
    write_report(report, folder)
    return report


def _tables(trials: Sequence[Trial], results: Results) -> list[Table]:
    summary: list[list[Cell]] = []
    each: list[list[Cell]] = []
    for method in results.methods:
        rows = {row.paper: row for row in results.of(method)}
        if results.failed(method, "coverage"):
            summary.append([method, *[FAILED] * 3])
            continue
        # An absent control would score zero, which flatters the method.
        if any(rows[trial.clean.id].state == "missing" for trial in trials):
            summary.append([method, *["a control is missing"] * 3])
            continue
        shares = []
        for trial in trials:
            caught, guessed = (covered(rows[case.id].matches, TOP) for case in (trial.planted, trial.clean))
            shares.append(
                [100 * share(len(s), len(trial.flaws)) for s in (caught, guessed, caught - guessed)]
            )
            stages = {one.gold: one.stage for one in rows[trial.planted.id].lost}
            for n, flaw in enumerate(trial.flaws):
                result = "caught" if n in caught else stages.get(n, "missed")
                each.append(
                    [method, flaw.id, flaw.kind, flaw.severity, result, "yes" if n in guessed else "no"]
                )
        summary.append([method, *(estimate(column, (0, 100)) for column in zip(*shares, strict=True))])
    columns = ["Method", "Caught", "Named in the control", "Caught only when planted"]
    return [
        Table("flaws", "Flaws, %", columns, summary, plotted=True),
        _by_kind(each),
        Table(
            "each",
            "Each flaw",
            ["Method", "Flaw", "Kind", "Severity", "Planted", "In the control"],
            each,
            detail=True,
        ),
    ]


def _by_kind(each: Sequence[Sequence[Cell]]) -> Table:
    outcomes: dict[tuple[str, str], list[tuple[bool, bool]]] = {}
    for method, _, kind, _, result, control in each:
        outcomes.setdefault((str(method), str(kind)), []).append((result == "caught", control == "yes"))
    rows: list[list[Cell]] = [
        [*key, len(pairs), *map(sum, zip(*pairs, strict=True))] for key, pairs in sorted(outcomes.items())
    ]
    return Table("kinds", "By kind", ["Method", "Kind", "Flaws", "Caught", "Named in the control"], rows)
