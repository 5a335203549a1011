"""`skeptree recheck`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skeptree.cli.options import model_options
from skeptree.cli.outcome import confirmed, report

if TYPE_CHECKING:
    from skeptree.result import Finding, Review
    from skeptree.settings import Options


@model_options
def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of the earlier review.")],
    paper: Annotated[
        str, typer.Argument(metavar="NEW_PAPER", help="The revised draft, in any format that review takes.")
    ],
    supplements: Annotated[
        list[str] | None, typer.Argument(help="Its supplements. [default: the earlier ones, unchanged]")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="DIR", help="The new run's folder. [default: <stem>.recheck]"),
    ] = None,
    *,
    options: "Options",
) -> None:
    """Learn which findings a revised draft resolves, and what its changes bring in."""
    from skeptree.api.read import read
    from skeptree.api.recheck import recheck, recheck_folder

    found = read(paper, *supplements or [])
    target = output or recheck_folder(folder, found)
    result = confirmed(
        lambda on_event, chosen: recheck(folder, found, output=target, on_event=on_event, **chosen), options
    )
    typer.echo(_statuses(result).encode(sys.stdout.encoding or "utf-8", "replace"))
    report(result, target)


def _statuses(review: "Review") -> str:
    from skeptree.render.escape import one_line
    from skeptree.render.wording import title

    earlier = {entry.finding.id for entry in review.rechecked}
    rows: list[tuple[str, Finding]] = [(entry.status, entry.finding) for entry in review.rechecked]
    rows += [("new", finding) for finding in review.findings if finding.id not in earlier]
    return "".join(f"{status:<16} {one_line(f'{f.id}  {title(f)}')}\n" for status, f in rows)
