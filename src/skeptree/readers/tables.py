"""Rows of cells, some of which span, as a grid in which each value stands under its own column."""

from typing import NamedTuple

from skeptree.paper import Block

_WIDEST_SPAN = 64


class Cell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1


def table_block(rows: list[list[Cell]]) -> Block:
    grid: list[list[str]] = []
    hanging: dict[int, tuple[str, int]] = {}  # by column: a text that spans rows, and its last row
    for number, row in enumerate(rows):
        line: list[str] = []
        for cell in row:
            while len(line) in hanging and hanging[len(line)][1] >= number:
                line.append(hanging[len(line)][0])
            for text in [cell.text] + [""] * (min(cell.columns, _WIDEST_SPAN) - 1):
                # A short label is repeated, so that a row quoted alone still says what it is about.
                hanging[len(line)] = (text if len(text) < 40 else "", number + cell.rows - 1)
                line.append(text)
        if any(cell.text for cell in row):
            grid.append(line)
    return Block("table", "\n".join(" | ".join(line).strip() for line in grid), cells=grid)
