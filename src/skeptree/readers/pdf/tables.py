"""Sorts the words of a table into rows and cells."""

import re
from itertools import pairwise

from skeptree.readers.pdf.lines import make_line, merge_rows
from skeptree.readers.pdf.model import Line, Rect, Word, bounds

Cell = list[Line]  # its printed lines

_CELL_GAP = 0.62  # of the font size
_FIGURES = re.compile(r"[^A-Za-z]*")


def table_cells(lines: list[Line], marks: list[Rect]) -> list[list[Cell]]:
    area = bounds(lines)
    uprights = [m for m in marks if m.width <= 4 and m.height > 6 and area.x0 < m.x0 < area.x1]
    rules = [m for m in marks if m.is_rule and m.shared_width(area) > 0 and area.y0 < m.ymid < area.y1]
    rows = [split_row(row, uprights) for row in merge_rows(lines)]
    columns = _columns(rows)
    table: list[list[Cell]] = []
    for above, row in zip([None, *rows], rows, strict=False):
        cells: list[Cell] = [[] for _ in columns]
        for part in row:
            cells[_column_of(part, columns)].append(part)
        ruled = above is not None and any(above[0].base < rule.ymid < row[0].base for rule in rules)
        if table and not ruled and _wraps(cells, table[-1], len(rules)):
            for cell, more in zip(table[-1], cells, strict=True):
                cell += more
        else:
            table.append(cells)
    return table


def split_row(row: Line, uprights: list[Rect]) -> list[Line]:
    groups: list[list[Word]] = [[row.words[0]]]
    gaps = sorted(b.x0 - a.x1 for a, b in pairwise(row.words) if b.spaced)
    widest = (1.1 if row.font.mono else _CELL_GAP) * row.size
    if len(gaps) >= 4 and row.is_wordy:  # justified text in a cell has wide spaces, but even ones
        widest = max(widest, min(1.3 * gaps[len(gaps) // 3], row.size))
    right = row.words[0].x1
    for word in row.words[1:]:
        parted = any(right - 1 < u.xmid < word.x0 + 1 and u.y0 < row.ymid < u.y1 for u in uprights)
        if parted or word.x0 - right > widest:
            groups.append([])
        groups[-1].append(word)
        right = max(right, word.x1)
    return [row] if len(groups) == 1 else [make_line(g, row.page, row.order, row.lane) for g in groups]


def _columns(rows: list[list[Line]]) -> list[Rect]:
    """Narrow cells lay down the columns; a cell that then touches several spans them."""
    columns: list[Rect] = []
    for part in sorted((part for row in rows for part in row), key=lambda part: part.width):
        touched = [column for column in columns if column.shared_width(part) > 0]
        if not touched:
            columns.append(bounds([part]))
        elif len(touched) == 1:
            touched[0].x0, touched[0].x1 = min(touched[0].x0, part.x0), max(touched[0].x1, part.x1)
    columns.sort(key=lambda column: column.x0)
    index = 0
    while index + 1 < len(columns):  # neighbours that no row uses together are one column, unevenly aligned
        if any({index, index + 1} <= {_column_of(part, columns) for part in row} for row in rows):
            index += 1
        else:
            columns[index : index + 2] = [bounds(columns[index : index + 2])]
    return columns


def _column_of(part: Line, columns: list[Rect]) -> int:
    shares = [column.shared_width(part) for column in columns]
    covered = (i for i, share in enumerate(shares) if share > 0.5 * min(columns[i].width, part.width))
    return next(covered, shares.index(max(shares)))


def _wraps(cells: list[Cell], above: list[Cell], rules: int) -> bool:
    """Whether a printed row only carries on the cells above it."""
    pairs = [(upper, cell[0]) for upper, cell in zip(above, cells, strict=True) if cell]
    if not all(upper for upper, _ in pairs):
        return False
    if any(_FIGURES.fullmatch(part.text) and _FIGURES.fullmatch(upper[-1].text) for upper, part in pairs):
        return False
    if cells[0]:
        opening = cells[0][0].text[0]
        return (
            (opening.islower() or opening == "(")
            and above[0][0].text[0].isupper()
            and (len(pairs) < sum(map(bool, above)) or any(upper[-1].is_wordy for upper, _ in pairs))
        )
    wordy = any(upper[-1].is_wordy for upper, _ in pairs)
    return any(part.text[0].islower() or part.text[0] == "(" for _, part in pairs) or (wordy and rules >= 3)


def split_off_notes(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The rows of a table, and the running text that shares its frame below them."""
    area, rows = bounds(lines), merge_rows(lines)
    single = [len(split_row(row, [])) == 1 and row.x0 < area.x0 + 2 * row.size for row in rows]
    start = max((index + 1 for index, alone in enumerate(single) if not alone), default=len(rows))
    start = next((i for i in range(start, len(rows)) if rows[i].width > 0.5 * area.width), len(rows))
    above, below = (
        [part for row in half for part in row.parts or [row]] for half in (rows[:start], rows[start:])
    )
    return above, below
