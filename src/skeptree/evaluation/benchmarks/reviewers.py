"""Methods against the comments of real reviewers."""

from collections.abc import Sequence
from pathlib import Path

from skeptree.evaluation.asking import JudgeChoice
from skeptree.evaluation.catalogue import Plan
from skeptree.evaluation.data.files import write_file
from skeptree.evaluation.data.model import Dataset
from skeptree.evaluation.report import published
from skeptree.evaluation.report.comparison import comparison
from skeptree.evaluation.report.table import Report
from skeptree.evaluation.report.writing import write_report
from skeptree.evaluation.running import after_methods, run_methods
from skeptree.evaluation.scoring import score_runs
from skeptree.evaluation.workspace import Workspace
from skeptree.runs import Listener, ignore
from skeptree.settings import Options, Settings

USUAL_METHODS = ("close-reading", "skeptree")


def write(dataset: Dataset, workspace: Workspace) -> list[Path]:
    return workspace.write_papers({case.id: case.markdown for case in dataset.cases})


async def run(
    dataset: Dataset,
    workspace: Workspace,
    methods: Sequence[str],
    plan: Plan,
    judge: JudgeChoice,
    options: Options,
    scheduler: str | None = None,
    emit: Listener = ignore,
) -> Report:
    """Among the methods, "published" stands for those in the tables of the data set's paper."""
    sets = {"published": published.METHODS[dataset.layout]}
    chosen = list(dict.fromkeys(m for name in methods or USUAL_METHODS for m in sets.get(name, [name])))
    judging = judge.settings(Settings.load(**options)) if plan.judged else None
    await run_methods(workspace, write(dataset, workspace), chosen, options, scheduler, emit)
    return await _report(
        dataset, workspace, chosen, plan, judging and after_methods(judging, workspace), emit
    )


async def score(
    dataset: Dataset,
    workspace: Workspace,
    methods: Sequence[str],
    plan: Plan,
    judge: JudgeChoice,
    options: Options,
    emit: Listener = ignore,
) -> Report:
    """Runs no method. No methods named: all that have run folders."""
    chosen = workspace.methods(methods)
    judging = judge.settings(Settings.load(**options)) if plan.judged else None
    return await _report(dataset, workspace, chosen, plan, judging, emit)


async def _report(
    dataset: Dataset,
    workspace: Workspace,
    methods: Sequence[str],
    plan: Plan,
    judge: Settings | None,
    emit: Listener,
) -> Report:
    results = await score_runs(workspace, dataset.cases, methods, plan, judge, emit)
    write_file(workspace.scores, results.model_dump_json(indent=1))
    report = comparison(results, dataset, plan)
    write_report(report, workspace.report)
    return report
