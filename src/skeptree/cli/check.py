"""`skeptree check`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skeptree.cli.options import DryRun, PaperName, Supplements, model_options
from skeptree.cli.outcome import confirmed, report, report_estimate

if TYPE_CHECKING:
    from skeptree.settings import Options

_WORDS_A_POINT = 60


@model_options
def command(
    paper: PaperName,
    concerns: Annotated[
        Path, typer.Argument(help="Reviews as text or Markdown, or JSON Lines with id and concern.")
    ],
    supplements: Supplements = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="DIR", help="The run's folder. [default: <stem>.check]"),
    ] = None,
    dry_run: DryRun = False,
    *,
    options: "Options",
) -> None:
    """Learn which points of a review the paper already answers, and where."""
    from skeptree.api.check import check
    from skeptree.api.estimate import estimate
    from skeptree.api.read import read
    from skeptree.api.session import default_folder
    from skeptree.methods.given.sources import concerns_from

    found = read(paper, *supplements or [])
    if dry_run:
        given = concerns_from(concerns)
        points = len(given.split()) // _WORDS_A_POINT + 1 if isinstance(given, str) else len(given)
        report_estimate(estimate(found, points=points, **options))
        return
    folder = output or default_folder(found, "check")
    result = confirmed(
        lambda on_event, chosen: check(found, concerns, output=folder, on_event=on_event, **chosen), options
    )
    report(result, folder)
