"""`skeptree eval build`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skeptree.cli.eval import shared
from skeptree.cli.eval.shared import names, say, with_progress
from skeptree.cli.options import model_options
from skeptree.cli.progress import progress

if TYPE_CHECKING:
    from skeptree.evaluation.builders.submission import Built
    from skeptree.settings import Options

group = typer.Typer(help="Build a data set from published reviews and citations.", no_args_is_help=True)
Output = Annotated[
    Path, typer.Option("-o", "--output", metavar="DIR", help="The data set. Papers are added to it.")
]
Files = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A folder for each paper, with paper.* and review*.* or report*.*"),
]


@group.command()
@model_options
def treereview(
    output: Output,
    openreview: Annotated[
        str, typer.Option(metavar="VENUE,...", help="Such as ICLR.cc/2024/Conference.")
    ] = "",
    files: Files = None,
    per_group: Annotated[
        int, typer.Option(min=1, help="Accepted papers a venue, and as many rejected.")
    ] = 20,
    seed: Annotated[int, typer.Option(help="Chooses the first paper of each group.")] = 0,
    *,
    options: "Options",
) -> None:
    """Whole reviews, each reviewer's comments, and a merged list."""
    from skeptree.evaluation.asking import labeller
    from skeptree.evaluation.builders.treereview import Sampling, build

    sampling, settings = Sampling(per_group, seed), labeller(options)
    _finish(
        with_progress(lambda emit: build(output, names(openreview), files, sampling, settings, emit)), output
    )


@group.command()
@model_options
def concerns(
    output: Output,
    arxiv: Annotated[str, typer.Option(metavar="ID,...", help="These papers, in place of a search.")] = "",
    files: Files = None,
    count: Annotated[int, typer.Option(min=1, help="Search until the data set has this many papers.")] = 100,
    venues: Annotated[
        str, typer.Option(metavar="NAME,...", help="[default: nine in ML, NLP and vision]")
    ] = "",
    years: Annotated[str, typer.Option(metavar="FROM-TO")] = "2020-2024",
    citations: Annotated[int, typer.Option(min=0, help="The fewest that a paper may have.")] = 100,
    *,
    options: "Options",
) -> None:
    """Limitations that reviewers and citing papers name, and the authors do not."""
    from skeptree.evaluation.asking import labeller
    from skeptree.evaluation.builders.scholar import VENUES, Search
    from skeptree.evaluation.builders.tocbench import build

    search, settings = Search(names(venues) or VENUES, years, citations), labeller(options)
    _finish(
        with_progress(lambda emit: build(output, names(arxiv), files, search, count, settings, emit)), output
    )


@group.command()
def papers(data: shared.Data) -> None:
    """Fetch from arXiv the papers that a limitations.json names."""
    from skeptree.evaluation.builders.tocbench import fetch_papers

    with progress() as on_event:
        built = fetch_papers(data, on_event)
    _finish(built, data)


def _finish(built: "Built", output: Path) -> None:
    say([*(f"Gap: {gap}" for gap in built.gaps), f"Papers added to {output}: {len(built.added)}."])
    if built.gaps:
        raise typer.Exit(3)
