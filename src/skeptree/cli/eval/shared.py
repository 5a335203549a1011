"""The arguments that the evaluation's commands share, and how they end."""

import sys
from collections.abc import Callable, Coroutine, Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from skeptree.cli.progress import progress

if TYPE_CHECKING:
    from skeptree.evaluation.report.table import Report, Table
    from skeptree.runs import Listener
    from skeptree.settings import Options

T = TypeVar("T")


class Protocol(StrEnum):
    grid = "grid"
    published = "published"


Data = Annotated[
    Path, typer.Argument(help="A data set in the layout of TreeReview's benchmark or ToC-Bench.")
]
Output = Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The evaluation's folder.")]
Papers = Annotated[str, typer.Option(metavar="ID,...", help="Only these papers, or these splits.")]
Methods = Annotated[
    str,
    typer.Option(
        metavar="NAME,...", help="[default: close-reading,skeptree to run; all that were run to score]"
    ),
]
Judge = Annotated[
    str | None, typer.Option("--eval-judge", metavar="NAME", help="The model that judges. [default: --model]")
]
JudgeUrl = Annotated[
    str | None,
    typer.Option(
        "--eval-judge-url", metavar="URL", help="Its server. A key goes in SKEPTREE_EVAL_JUDGE_API_KEY."
    ),
]
ProtocolOption = Annotated[
    Protocol,
    typer.Option(help="grid: one call grades a run's top ten. published: all findings, pair by pair."),
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, as for batch.")]


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def methods_named(methods: str, options: "Options") -> list[str]:
    """--method is one of the shared flags, and means the same here."""
    return names(methods) + names(options.pop("method", None) or "")


def with_progress(work: Callable[["Listener"], Coroutine[Any, Any, T]]) -> T:
    from skeptree.api.session import run

    with progress() as on_event:
        return run(work(on_event))


def say(lines: Iterable[object]) -> None:
    from skeptree.render.escape import printable

    typer.echo(printable("\n".join(map(str, lines))).encode(sys.stdout.encoding or "utf-8", "replace"))


def finish(report: "Report", folder: Path) -> None:
    """Prints the report's short tables. Exits with 3 if it has gaps."""
    from skeptree.render.escape import one_line

    lines = [*map(one_line, report.facts)]
    for table in report.tables:
        lines += _aligned(table) if not table.detail else []
    lines += ["", *(f"Gap: {one_line(gap)}" for gap in report.gaps)]
    say([*lines, f"All tables are in {folder / 'results.html'} and {folder / 'results.md'}."])
    if report.gaps:
        raise typer.Exit(3)


def _aligned(table: "Table") -> list[str]:
    from skeptree.evaluation.report.table import shown
    from skeptree.render.escape import one_line

    rows = [[*map(one_line, table.columns)], *([one_line(shown(cell)) for cell in row] for row in table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "",
        one_line(table.title),
        *("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows),
    ]
