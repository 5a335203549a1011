"""Runs methods over papers through the batch runner, under one cap for the whole evaluation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from skeptree.errors import CapReached
from skeptree.evaluation.workspace import Workspace
from skeptree.review import Usage
from skeptree.runs import Listener, Note
from skeptree.settings import Options, Settings


@dataclass
class Allowance:
    """What is left of --budget and --max-tokens after each method, for the next one and the judge."""

    settings: Settings
    spent: Usage = field(default_factory=Usage)

    def left(self) -> Options:
        budget, tokens = self.settings.budget, self.settings.max_tokens
        if budget is not None:
            budget -= self.spent.cost_usd or 0
        if tokens is not None:
            tokens -= self.spent.input_tokens + self.spent.output_tokens
        if any(cap is not None and cap <= 0 for cap in (budget, tokens)):
            raise CapReached("The cap is spent. Raise it and run the same command: finished calls are kept.")
        return {"budget": budget, "max_tokens": tokens}

    def limit(self, settings: Settings) -> Settings:
        return settings.model_copy(update=self.left())


async def run_methods(
    workspace: Workspace,
    papers: Sequence[Path],
    methods: Sequence[str],
    options: Options,
    scheduler: str | None,
    emit: Listener,
) -> Allowance:
    from skeptree.batch import run_batch_async
    from skeptree.methods.pipeline import require_method

    for method in methods:
        require_method(method)
    allowance = Allowance(Settings.load(**options))
    for method in methods:
        emit(Note(f"Running {method} on {len(papers)} papers."))
        own: Options = options | allowance.left() | {"method": method}
        batch = await run_batch_async(
            {paper.stem: paper for paper in papers},
            workspace.runs(method),
            scheduler=scheduler,
            on_event=emit,
            **own,
        )
        for outcome in batch.outcomes:
            allowance.spent += outcome.usage
            if outcome.problem:
                emit(Note(f"{method} on {outcome.name}: {outcome.problem}"))
    return allowance
