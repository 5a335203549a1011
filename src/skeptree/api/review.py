"""The main job."""

from pathlib import Path
from typing import Unpack

from skeptree.api.session import default_folder, paper_from, run, session
from skeptree.llm import Ledger, Limiter
from skeptree.methods.pipeline import run_review
from skeptree.paper import Paper
from skeptree.result import Review
from skeptree.runs import Listener, ignore
from skeptree.settings import Options, Settings


async def review_async(
    paper: str | Path | Paper,
    *supplements: str | Path,
    output: str | Path | None = None,
    on_event: Listener = ignore,
    ledger: Ledger | None = None,
    limiter: Limiter | None = None,
    **options: Unpack[Options],
) -> Review:
    """Reviews a paper into the folder `output` (default `<stem>.review`), resuming whatever is there.

    Steps that fail are listed in the result's `gaps`. Raises `InputError` for unusable input and
    `ModelError` for a model that cannot be used. A `ledger` and `limiter` let runs share their limits.
    """
    settings = Settings.load(**options)
    paper = await paper_from(paper, supplements)
    folder = output or default_folder(paper, "review")
    async with session(
        "review", paper, folder, settings, on_event, ledger=ledger, limiter=limiter
    ) as current:
        await run_review(current.job)
        return await current.finish("review")


def review(
    paper: str | Path | Paper,
    *supplements: str | Path,
    output: str | Path | None = None,
    on_event: Listener = ignore,
    **options: Unpack[Options],
) -> Review:
    """`review_async`, for code that is not async."""
    return run(review_async(paper, *supplements, output=output, on_event=on_event, **options))
