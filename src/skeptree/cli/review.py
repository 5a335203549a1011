"""`skeptree review`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skeptree.cli.options import DryRun, PaperName, Supplements, model_options
from skeptree.cli.outcome import confirmed, report, report_estimate

if TYPE_CHECKING:
    from skeptree.settings import Options


@model_options
def command(
    paper: PaperName,
    supplements: Supplements = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="DIR", help="The run's folder. [default: <stem>.review]"),
    ] = None,
    dry_run: DryRun = False,
    *,
    options: "Options",
) -> None:
    """Review a paper. The same command resumes a run that was stopped."""
    from skeptree.api.estimate import estimate
    from skeptree.api.read import read
    from skeptree.api.review import review
    from skeptree.api.session import default_folder

    found = read(paper, *supplements or [])
    if dry_run:
        report_estimate(estimate(found, **options))
        return
    folder = output or default_folder(found, "review")
    result = confirmed(
        lambda on_event, chosen: review(found, output=folder, on_event=on_event, **chosen), options
    )
    report(result, folder)
