"""`skeptree batch`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skeptree.cli.options import model_options
from skeptree.cli.progress import progress, spending

if TYPE_CHECKING:
    from skeptree.settings import Options


@model_options
def command(
    papers: Annotated[
        Path, typer.Argument(metavar="FOLDER_OR_LIST", help="A folder of papers, or a list in .txt or .csv.")
    ],
    output: Annotated[
        Path,
        typer.Option("-o", "--output", metavar="DIR", help="Gets a folder for each paper, and an index."),
    ],
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
    ] = None,
    open_papers: Annotated[
        int | None, typer.Option(metavar="N", help="Papers at once. [default: a quarter of --concurrency]")
    ] = None,
    ratings: Annotated[
        bool, typer.Option("--ratings", help="Put the model's overall ratings in the index and summary.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Estimate calls, tokens and cost, and stop.")
    ] = False,
    *,
    options: "Options",
) -> None:
    """Review many papers. The same command does only what is missing."""
    from skeptree.batch import run_batch
    from skeptree.batch.folder import INDEX, SUMMARY

    if dry_run:
        _estimate(papers, output, options)
        return
    with progress() as on_event:
        batch = run_batch(
            papers,
            output,
            scheduler=scheduler,
            open_papers=open_papers,
            ratings=ratings,
            on_event=on_event,
            **options,
        )
    typer.echo(f"{batch.tally}\n{spending(batch.usage)}.\nSee {output / INDEX} or {output / SUMMARY}.")
    if not batch.complete:
        typer.echo("The same command tries the rest again. If a cap stopped it, raise the cap.")
        raise typer.Exit(3)


def _estimate(papers: Path, output: Path, options: "Options") -> None:
    from skeptree.batch import estimate_batch

    with progress() as on_event:
        found = estimate_batch(papers, output, on_event=on_event, **options)
    typer.echo(f"{found.papers:,} papers, judging by {found.sampled} of them: about {spending(found.usage)}.")
    if found.usage.cost_usd is None:
        typer.echo("The model's price is not known. Give --price IN,OUT for a cost.")
    hosts = ", ".join(found.destinations)
    typer.echo(f"The papers would go to {hosts}." if hosts else "The papers would stay on this machine.")
    typer.echo("This is an estimate, and a model's reasoning tokens are extra. No call was made.")
