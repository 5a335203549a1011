"""A report as Markdown, as one self-contained HTML page, and as a CSV file for each table."""

import base64
import csv
import io
from collections.abc import Collection
from dataclasses import astuple
from pathlib import Path

from jinja2 import Environment, PackageLoader

from skeptree.evaluation.data.files import write_file
from skeptree.evaluation.metrics.statistics import Estimate
from skeptree.evaluation.report.plots import bars
from skeptree.evaluation.report.table import Cell, Report, Table, shown
from skeptree.render.escape import inline, one_line


def write_report(report: Report, folder: Path) -> None:
    plots = {table.name: bars(table) for table in report.tables if table.plotted}
    files: dict[str, str | bytes] = {f"{name}.svg": drawn for name, drawn in plots.items()}
    files |= {f"{table.name}.csv": as_csv(table) for table in report.tables}
    for earlier in (*folder.glob("tables/*.csv"), *folder.glob("tables/*.svg")):
        if earlier.name not in files:
            earlier.unlink()  # from a scoring of other papers or metrics
    for name, content in files.items():
        write_file(folder / "tables" / name, content)
    write_file(folder / "results.md", as_markdown(report, plots))
    write_file(folder / "results.html", _as_html(report, plots))


def as_markdown(report: Report, plots: Collection[str] = ()) -> str:
    parts = [f"# {report.title}", "\n".join(f"- {inline(fact)}" for fact in report.facts)]
    if report.gaps:
        parts += ["## Gaps", "\n".join(f"- {inline(gap)}" for gap in report.gaps)]
    for table in report.tables:
        lines = [_line(list(table.columns)), "|---" * len(table.columns) + "|", *map(_line, table.rows)]
        plot = f"![Plot](tables/{table.name}.svg)" if table.name in plots else ""
        parts += [f"## {inline(table.title)}", "\n".join(lines), inline(table.note), plot]
    return "\n\n".join(filter(None, parts)) + "\n"


def as_csv(table: Table) -> str:
    """An estimate takes three columns. The byte-order mark makes Excel read the file as UTF-8."""
    wide = [any(isinstance(row[n], Estimate) for row in table.rows) for n in range(len(table.columns))]
    header = [
        _inert(name + end)
        for name, three in zip(table.columns, wide, strict=True)
        for end in (("", " low", " high") if three else ("",))
    ]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    for row in table.rows:
        fields: list[Cell] = []
        for cell, three in zip(row, wide, strict=True):
            fields += astuple(cell) if isinstance(cell, Estimate) else (cell, *[None] * 2 * three)
        writer.writerow(map(_inert, fields))
    return "\ufeff" + text.getvalue()


def _inert(cell: Cell) -> Cell:
    """A spreadsheet runs text that starts like a formula."""
    if not isinstance(cell, str):
        return round(cell, 6) if isinstance(cell, float) else cell
    text = one_line(cell)
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text


def _line(cells: list[Cell]) -> str:
    return "| " + " | ".join(map(_escaped, cells)) + " |"


def _escaped(cell: Cell) -> str:
    return inline(cell).replace("\\|", "|").replace("|", "\\|") if isinstance(cell, str) else shown(cell)


def _as_html(report: Report, plots: dict[str, bytes]) -> str:
    templates = Environment(loader=PackageLoader(__package__, "."), autoescape=True, trim_blocks=True)
    encoded = {name: base64.b64encode(drawn).decode() for name, drawn in plots.items()}
    return templates.get_template("results.html").render(report=report, plots=encoded, shown=shown)
