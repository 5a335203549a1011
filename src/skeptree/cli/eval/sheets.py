"""`skeptree eval sheets`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from skeptree.cli.eval import shared
from skeptree.cli.eval.shared import finish, names, say

group = typer.Typer(help="Blind spreadsheets for human raters.", no_args_is_help=True)


class Kind(StrEnum):
    comments = "comments"
    reviews = "reviews"
    findings = "findings"


KindOption = Annotated[
    Kind, typer.Option(help="Choose between two lists of comments or two reviews, or rate single findings.")
]


@group.command()
def write(
    data: shared.Data,
    output: shared.Output,
    kind: KindOption = Kind.comments,
    methods: shared.Methods = "",
    papers: shared.Papers = "",
    raters: Annotated[int, typer.Option(min=1, help="How many people will rate.")] = 2,
    per_paper: Annotated[int, typer.Option(min=1, help="How many of them get each paper.")] = 2,
) -> None:
    """Write a sheet for each rater to DIR/sheets/<kind>/."""
    from skeptree.evaluation.data.load import load_dataset
    from skeptree.evaluation.sheets.writing import KEY_FILE, write_sheets
    from skeptree.evaluation.workspace import Workspace

    dataset, workspace = load_dataset(data), Workspace(output)
    chosen = workspace.methods(names(methods))
    cases = dataset.only(
        names(papers) or workspace.attempted(chosen, [case.id for case in dataset.cases])
    ).cases
    sheets = write_sheets(cases, workspace, chosen, kind.value, raters, per_paper)
    say([*sheets, f"Keep {workspace.sheets(kind) / KEY_FILE} from the raters: it names the methods."])


@group.command()
def read(
    output: shared.Output,
    sheets: Annotated[
        list[Path] | None, typer.Argument(help="Filled sheets, as .xlsx or .csv. [default: those written]")
    ] = None,
    kind: KindOption = Kind.comments,
) -> None:
    """Read filled sheets into win rates or ratings, κ, and correlation with the judge."""
    from skeptree.evaluation.sheets.reading import read_sheets
    from skeptree.evaluation.workspace import Workspace

    workspace = Workspace(output)
    finish(read_sheets(workspace, kind.value, sheets or []), workspace.report / f"raters-{kind}")
