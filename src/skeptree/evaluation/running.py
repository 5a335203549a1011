"""Runs methods over papers through the batch runner, under one cap for the whole evaluation."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from skeptree.batch import run_batch_async
from skeptree.batch.folder import BatchFolder
from skeptree.batch.ledger import accounts_of
from skeptree.errors import CapReached
from skeptree.evaluation.workspace import Workspace
from skeptree.llm import Amount
from skeptree.methods.pipeline import require_method
from skeptree.runs import Listener, Note
from skeptree.settings import Options, Settings

_SPENT = (
    "The cap is spent, so nothing was scored. Raise it and run the same command: finished calls are kept."
)


async def run_methods(
    workspace: Workspace,
    papers: Sequence[Path],
    methods: Sequence[str],
    options: Options,
    scheduler: str | None,
    emit: Listener,
) -> None:
    for method in methods:
        require_method(method)
    for method in methods:
        emit(Note(f"Running {method}."))
        folder = workspace.runs(method)
        own = options | caps_left(Settings.load(**options), _spent_beside(folder, workspace))
        own["method"] = method
        named = {paper.stem: paper for paper in papers}
        batch = await run_batch_async(named, folder, scheduler=scheduler, on_event=emit, **own)
        if any(outcome.capped for outcome in batch.outcomes):
            raise CapReached(_SPENT)


def after_methods(judge: Settings, workspace: Workspace) -> Settings:
    """The judge's settings, with what the methods have left of the caps."""
    return judge.model_copy(update=caps_left(judge, _spent_beside(workspace.judge, workspace)))


def caps_left(settings: Settings, spent: Iterable[Amount]) -> Options:
    total = sum(spent, Amount())
    budget = settings.budget and settings.budget - total.usd
    tokens = settings.max_tokens and settings.max_tokens - total.tokens
    if any(cap is not None and cap <= 0 for cap in (budget, tokens)):
        raise CapReached(_SPENT)
    return {"budget": budget, "max_tokens": tokens}


def _spent_beside(folder: Path, workspace: Workspace) -> list[Amount]:
    """Each method and the judge keep an account of all that they ever spent, and count it themselves."""
    spenders = [workspace.judge, *(workspace.path / "runs").glob("*/")]
    return [accounts_of(BatchFolder(path)).spent for path in spenders if path != folder]
