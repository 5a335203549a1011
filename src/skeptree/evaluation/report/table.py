"""A table, before it has a format."""

from dataclasses import dataclass, field

from skeptree.evaluation.metrics.statistics import Estimate

Cell = str | int | float | Estimate | None
FAILED = "failed"  # in place of a mean that lacks a paper because the judge failed on it
PUBLISHED = " (published)"


@dataclass(frozen=True)
class Table:
    name: str  # of its files
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    note: str = ""
    detail: bool = False  # too long for a terminal
    plotted: bool = False  # as bars: a group for each column after the first, a bar for each row


@dataclass(frozen=True)
class Report:
    title: str
    facts: list[str]
    tables: list[Table]
    gaps: list[str] = field(default_factory=list)  # running the same command again tries these again


def shown(cell: Cell) -> str:
    if isinstance(cell, Estimate):
        if cell.low is None or cell.high is None:
            return _number(cell.mean, cell.mean)
        size = max(abs(cell.low), abs(cell.high))
        return f"{_number(cell.mean, size)} ({_number(cell.low, size)} to {_number(cell.high, size)})"
    if isinstance(cell, float):
        return f"{cell:.3f}" if 0 < abs(cell) < 1 else _number(cell, cell)
    return "–" if cell is None else str(cell)


def _number(value: float, size: float) -> str:
    decimals = 0 if abs(size) >= 1000 else 1 if abs(size) >= 10 or size == 0 else 2
    return f"{value:z,.{decimals}f}"
