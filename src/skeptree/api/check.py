"""Testing concerns from elsewhere against the paper."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Unpack

from skeptree.api.session import default_folder, paper_from, run, session, validate
from skeptree.methods.given import run_check
from skeptree.methods.given.sources import concerns_from
from skeptree.methods.plan import DEFAULT_METHOD
from skeptree.paper import Paper
from skeptree.result import Review
from skeptree.runs import Listener, ignore
from skeptree.settings import Options, Settings

Concerns = str | Path | Sequence[str] | Mapping[str, str]


async def check_async(
    paper: str | Path | Paper,
    concerns: Concerns,
    *supplements: str | Path,
    output: str | Path | None = None,
    on_event: Listener = ignore,
    **options: Unpack[Options],
) -> Review:
    """Puts each concern through the defence. Each ends in `findings` or in `dismissed`, under its id.

    `concerns` is a file (a review as text or Markdown, or JSON Lines with `id` and `concern`), a list of
    concerns, or a mapping from id to concern.
    """
    settings = Settings.load(**options)
    validate(settings)
    settings = settings.model_copy(
        update={"method": DEFAULT_METHOD}
    )  # nothing is raised, so no method applies
    given = concerns_from(concerns)
    paper = await paper_from(paper, supplements)
    async with session(
        "check", paper, output or default_folder(paper, "check"), settings, on_event
    ) as current:
        await run_check(current.job, given)
        return await current.finish("check")


def check(
    paper: str | Path | Paper,
    concerns: Concerns,
    *supplements: str | Path,
    output: str | Path | None = None,
    on_event: Listener = ignore,
    **options: Unpack[Options],
) -> Review:
    """`check_async`, for code that is not async."""
    return run(check_async(paper, concerns, *supplements, output=output, on_event=on_event, **options))
