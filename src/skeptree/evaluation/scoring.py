"""Scores the run folders of a workspace against a data set."""

import asyncio
from collections.abc import Awaitable, Collection, Sequence
from dataclasses import replace

from skeptree.errors import StepFailed
from skeptree.evaluation.asking import all_of, journalled
from skeptree.evaluation.catalogue import Plan
from skeptree.evaluation.counting import compare_texts, count_run
from skeptree.evaluation.data.model import Case
from skeptree.evaluation.judge.reading import classify_paper
from skeptree.evaluation.judge.scoring import Judging
from skeptree.evaluation.results import Results, Scored
from skeptree.evaluation.workspace import Workspace
from skeptree.llm import Model
from skeptree.runs import Listener, NodeChanged
from skeptree.settings import Settings

_PAPERS_AT_ONCE = 16  # keeps each paper's calls close together, while it is still in the judge's cache


async def score_runs(
    workspace: Workspace,
    cases: Sequence[Case],
    methods: Sequence[str],
    plan: Plan,
    judge: Settings | None,
    emit: Listener,
    untraced: Collection[str] = (),
) -> Results:
    """No losses are traced on the papers in `untraced`, which are not meant to have their gold found."""
    # The free metrics come first, so that a damaged run or a missing encoder costs nothing.
    results = Results(rows=[_counted(workspace, case, method, plan) for case in cases for method in methods])
    await asyncio.to_thread(compare_texts, results, cases, plan)
    if judge:
        room = asyncio.Semaphore(_PAPERS_AT_ONCE)

        async def in_turn(model: Model, case: Case) -> None:
            metrics = [name for name in plan.metrics if name != "losses" or case.id not in untraced]
            async with room:
                await _judge_paper(model, workspace, case, replace(plan, metrics=metrics), results, emit)

        async with journalled(judge, workspace.judge, emit) as models:
            await all_of(in_turn(models.raiser, case) for case in cases)
            results.judge, results.judge_usage = models.raiser.facts.name, models.usage
    return results


def _counted(workspace: Workspace, case: Case, method: str, plan: Plan) -> Scored:
    review = workspace.review(method, case.id)
    row = Scored.of(method, case.id, review, plan.top)
    if review:
        count_run(row, review, case)
    return row


async def _judge_paper(
    judge: Model, workspace: Workspace, case: Case, plan: Plan, results: Results, emit: Listener
) -> None:
    rows = [row for row in results.rows if row.paper == case.id]

    async def classify() -> None:
        try:
            results.groups[case.id] = await classify_paper(judge, case.title, case.abstract)
        except StepFailed as error:
            rows[0].failed["groups"] = str(error)

    label = f"Judging {case.id}"
    emit(NodeChanged(label, None, label, "working"))
    steps: list[Awaitable[None]] = [
        Judging(judge, plan, case, workspace.review(row.method, case.id), row).run() for row in rows
    ]
    await all_of([*steps, classify()] if "groups" in plan.metrics else steps)
    emit(NodeChanged(label, None, label, "failed" if any(row.failed for row in rows) else "done"))
