"""A list of papers: one to a line, or a table with a column of them."""

import csv
import io
from pathlib import Path

from skeptree.errors import InputError
from skeptree.readers.text import read_text

PAPER_COLUMNS = ("path", "file", "filename", "file name", "file_name", "pdf", "paper", "source", "arxiv")
NAME_COLUMNS = ("name", "id", "paper id", "paper_id", "submission", "number")
TABLES = (".csv", ".tsv")
LISTS = (".txt", ".list", ".lst", "")

Row = tuple[str, list[str]]  # a name, which may be empty; the paper and its supplements


def read_list(path: Path) -> list[Row]:
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if path.suffix.lower() in TABLES:
        return _table(path, read_text(path))
    if path.suffix.lower() not in LISTS:
        raise InputError(f"{path} is not a folder, or a list in .txt or .csv. For one paper, use `review`.")
    lines = (line.strip().strip('"') for line in read_text(path).split("\n"))
    return [("", [line]) for line in lines if line and not line.startswith("#")]


def _table(path: Path, text: str) -> list[Row]:
    try:
        readings = {delimiter: _cells(text, delimiter) for delimiter in ",;\t|"}
    except csv.Error as error:
        raise InputError(f"{path} is not a table: {error}.") from None
    headers = [
        (position, -len(row), delimiter)
        for delimiter, rows in readings.items()
        for position, row in enumerate(rows)
        if any(cell.lower() in PAPER_COLUMNS for cell in row)
    ]
    if not headers and any(any(row[1:]) for rows in readings.values() for row in rows):
        raise InputError(f'{path} has several columns. Head the one that names the files "path".')
    position, _, delimiter = min(headers, default=(0, 0, ","))  # the first, and then the widest
    _require_closed_quotes(path, text, delimiter)
    if not headers:
        return [("", row[:1]) for row in readings[delimiter]]
    head, *rows = readings[delimiter][position:]
    return [_row(path, [cell.lower() for cell in head], cells) for cells in rows if cells != head]


def _require_closed_quotes(path: Path, text: str, delimiter: str) -> None:
    """A quote that is never closed would swallow the rows after it."""
    lines = io.StringIO(text).readlines()
    rows, start = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    for _ in rows:
        try:
            if rows.line_num > start + 1:
                next(csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            raise InputError(f"Line {start + 1} of {path} opens a quote and does not close it.") from None
        start = rows.line_num


def _cells(text: str, delimiter: str) -> list[list[str]]:
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in rows if "".join(row).strip(" ,;\t")]


def _row(path: Path, header: list[str], cells: list[str]) -> Row:
    named = {column: cell for column, cell in zip(header, cells, strict=False) if cell}
    paper = named.get(next(column for column in PAPER_COLUMNS if column in header))
    if not paper:
        raise InputError(f"A row of {path} names no paper: {', '.join(cells)[:100]}")
    name = next((named[column] for column in NAME_COLUMNS if column in named), "")
    pairs = zip(header, cells, strict=False)
    return name, [paper, *(cell for column, cell in pairs if cell and column.startswith("supplement"))]
