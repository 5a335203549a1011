"""Starts a batch: checks what it is given, and chooses where its papers run and how many at once."""

import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Unpack

from skeptree.api.session import run, validate
from skeptree.batch.cluster import check_cluster, cluster_runner
from skeptree.batch.folder import BatchFolder
from skeptree.batch.ledger import accounts_of
from skeptree.batch.outcome import Batch
from skeptree.batch.papers import Item, Papers, find_papers, named_apart
from skeptree.batch.progress import Progress
from skeptree.batch.task import Runner, Task, digest_of, portable_options, review_task
from skeptree.errors import InputError
from skeptree.llm import WEIGHTS, AdaptiveLimiter, Caps, connect, describe
from skeptree.runs import Event, Journal, Listener, Note, ignore
from skeptree.settings import Options, Settings

CALLS_A_PAPER = 4  # the mean that one review keeps open: its calls over its depth
CLUSTER_CONCURRENCY = 32
CLUSTER_EMBEDDED_PAPERS = 64  # a paper for each worker thread, up to this


async def run_batch_async(
    papers: Papers,
    output: str | Path,
    *,
    scheduler: str | None = None,
    open_papers: int | None = None,
    ratings: bool = False,
    on_event: Listener = ignore,
    **options: Unpack[Options],
) -> Batch:
    """Reviews each paper into `<output>/<name>`, and does only what is missing there.

    `papers` is a folder, a list file, paths, or paths by name. What is wrong with one paper is in its
    outcome; what is wrong for all of them is raised. Caps count all that was ever spent in `output`.
    """
    settings = Settings.load(**options)
    _check(settings, open_papers)
    if scheduler:
        check_cluster(scheduler, settings, options)
    else:
        describe(settings).require_setup()
    folder = BatchFolder(Path(output).absolute())
    items = find_papers(papers, folder.path, on_event)
    with folder.locked():
        accounts_of(folder)
        items = named_apart(items, folder.names(), lambda item, name: _holds_another(folder, name, item))
        folder.keep_names(folder.names() | {item.key: item.name for item in items})
        sent, digest = portable_options(settings) if scheduler else options, digest_of(settings)
        caps = Caps(settings.budget, settings.max_tokens)
        tasks = [Task(item, folder, sent, digest, caps) for item in items]
        progress = Progress(Path(output), tasks, settings, ratings, on_event)
        try:
            if progress.due:
                async with _runner(settings, scheduler, open_papers, on_event) as (runner, width):
                    await progress.work_through(runner, width)
        finally:
            progress.write()
    return progress.batch


def run_batch(
    papers: Papers,
    output: str | Path,
    *,
    scheduler: str | None = None,
    open_papers: int | None = None,
    ratings: bool = False,
    on_event: Listener = ignore,
    **options: Unpack[Options],
) -> Batch:
    """`run_batch_async`, for code that is not async."""
    return run(
        run_batch_async(
            papers,
            output,
            scheduler=scheduler,
            open_papers=open_papers,
            ratings=ratings,
            on_event=on_event,
            **options,
        )
    )


def _holds_another(folder: BatchFolder, name: str, item: Item) -> bool:
    """Whether an earlier batch reviewed a different file under this name. A file that has moved is the same."""
    earlier = None if item.named else folder.outcome(name)
    if not (earlier and earlier.paper_digest and item.stamp()):
        return False
    with suppress(OSError), Path(item.sources[0]).open("rb") as file:
        return not earlier.paper_digest.startswith(hashlib.file_digest(file, "sha256").hexdigest())
    return True


def _check(settings: Settings, open_papers: int | None) -> None:
    validate(settings)
    if open_papers is not None and open_papers < 1:
        raise InputError("--open-papers must be at least 1.")
    plan = describe(settings)
    unpriced = any(target.kind == "hosted" and not target.price for target in plan.targets)
    if unpriced and not settings.max_tokens:
        raise InputError(
            "A batch on a hosted model needs a cap: --price IN,OUT with --budget, or --max-tokens."
        )
    if plan.priced and not unpriced and settings.budget is None:
        raise InputError("A batch on a priced model needs --budget USD. --dry-run estimates the cost.")


@asynccontextmanager
async def _runner(
    settings: Settings, scheduler: str | None, open_papers: int | None, emit: Listener
) -> AsyncIterator[tuple[Runner, int]]:
    """Yields what reviews a paper, and how many papers to keep open."""
    if scheduler and settings.embedded and not settings.concurrency:
        async with cluster_runner(scheduler, None, emit) as runner:
            yield runner, open_papers or CLUSTER_EMBEDDED_PAPERS
    elif scheduler:
        calls = settings.concurrency or CLUSTER_CONCURRENCY
        width = _width(calls, open_papers)
        async with cluster_runner(scheduler, calls // width, emit) as runner:
            yield runner, width
    else:
        notes = _new_notes(emit)
        async with connect(settings, Journal(), notes) as models:
            calls = settings.concurrency or min(m.facts.concurrency for m in (models.raiser, models.judge))
        limiter = AdaptiveLimiter(calls)
        loads_weights = any(target.kind == "embedded" for target in describe(settings).targets)
        width = 1 if loads_weights else _width(calls, open_papers)
        WEIGHTS.keep()
        try:
            yield lambda task: review_task(task, limiter, notes), width
        finally:
            WEIGHTS.release()


def _width(calls: int, open_papers: int | None) -> int:
    return min(calls, open_papers or max(1, calls // CALLS_A_PAPER))


def _new_notes(emit: Listener) -> Listener:
    """Every paper would repeat what is said of the model, and their trees would bury the rest."""
    heard: set[str] = set()

    def hear(event: Event) -> None:
        if isinstance(event, Note) and event.text not in heard:
            heard.add(event.text)
            emit(event)

    return hear
