"""Cuts reference lists into their entries."""

import re
from collections import Counter
from itertools import pairwise, takewhile

from skeptree.readers.pdf.headings import section_name
from skeptree.readers.pdf.model import Body, Line
from skeptree.readers.pdf.paragraphs import Part, is_short
from skeptree.readers.pdf.vocabulary import REFERENCES

_LABEL = re.compile(r"\[(\d{1,4})\]|\((\d{1,3})\) |(\d{1,3})\.(?!\d)|(\d{1,3}) (?=[A-Z])|([⁰¹²³⁴-⁹]+)")
_YEAR = re.compile(r"\b(1[89]|20)\d\d")
_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
_TEXT = ("paragraph", "table", "equation", "code")


def split_references(parts: list[Part], body: Body) -> list[Part]:
    starts = {i + 1 for i, p in enumerate(parts) if _heads_list(p)}
    starts = starts or _unheaded(parts)
    result: list[Part] = []
    index = 0
    while index < len(parts):
        end = _end(parts, index) if index in starts else index
        if end == index:
            result.append(parts[index])
            index += 1
            continue
        rows = [line for part in parts[index:end] if part.kind in _TEXT for line in part.lines]
        result += [Part(lines, "reference") for lines in _entries(rows, body)]
        result += [part for part in parts[index:end] if part.kind not in _TEXT]
        index = end
    return result


def _heads_list(part: Part) -> bool:
    return (
        part.kind == "heading"
        and part.level == 1
        and REFERENCES.fullmatch(section_name(part.text)) is not None
    )


def _number(line: Line) -> int | None:
    match = _LABEL.match(line.text)
    return int(match[match.lastindex or 0].translate(_DIGITS)) if match else None


def _unheaded(parts: list[Part]) -> set[int]:
    """Physics journals print no heading: the list is the last run of dated entries that counts from 1."""
    for index in range(len(parts) - 1, len(parts) // 3, -1):
        if parts[index].kind in (*_TEXT, "footnote") and _number(parts[index].lines[0]) == 1:
            rest = list(takewhile(lambda part: part.kind != "heading", parts[index:]))
            entries = _by_number([line for part in rest if part.kind != "float" for line in part.lines])
            if len(entries) >= 4 and sum(map(_is_dated, entries)) > 0.6 * len(entries):
                for part in rest:  # small, under a rule and behind raised numbers, they looked like footnotes
                    part.kind = "paragraph" if part.kind == "footnote" else part.kind
                return {index}
    return set()


def _is_dated(lines: list[Line]) -> bool:
    return any(_YEAR.search(line.text) for line in lines)


def _end(parts: list[Part], start: int) -> int:
    """A list ends at a heading, at other type, or where dates stop: tables and legends may follow it unheaded."""
    end, size, undated = start, None, 0
    for index in range(start, len(parts)):
        part = parts[index]
        if part.kind == "heading":
            break
        if part.kind in _TEXT:
            size = size or part.size
            if part.size > 1.08 * size and len(part.text) > 80:
                break
            listed = _is_dated(part.lines) or _number(part.lines[0]) is not None
            follows = index == end and (index == start or parts[index - 1].lines[-1].page is part.page)
            undated = 0 if listed else undated + len(part.lines)
            if undated > 15:
                break
            if (
                listed
                or (follows and abs(part.size - size) < 0.5 and len(part.lines) < 5)
                or part.text[0].islower()
            ):
                end = index + 1
    return end


def _entries(rows: list[Line], body: Body) -> list[list[Line]]:
    if not rows:
        return []
    numbered = _by_number(rows) if _number(rows[0]) is not None else []
    if len(numbered) >= max(2, len(rows) / 12):
        return numbered
    margins = _margins(rows)
    indents = [row.x0 - margins[row] > 0.45 * row.size for row in rows]
    hanging = 0.12 * len(rows) < sum(indents)
    entries = [[rows[0]]]
    for (above, row), indented in zip(pairwise(rows), indents[1:], strict=True):
        if hanging:
            begins = indented == indents[0]
        else:
            spaced = row.lane is above.lane and row.base - above.base > body.pitch(row.size) + 0.2 * row.size
            begins = spaced or (is_short(above, row) and not row.text[0].islower() and _is_dated(entries[-1]))
        if begins:
            entries.append([])
        entries[-1].append(row)
    return entries


def _by_number(rows: list[Line]) -> list[list[Line]]:
    entries: list[list[Line]] = []
    last = None
    for row in rows:
        number = _number(row)
        outdented = bool(entries) and row.x0 - row.lane.x0 < entries[-1][0].x0 - entries[-1][0].lane.x0 + 3
        if not entries or (
            number is not None and last is not None and 0 < number - last <= (3 if outdented else 1)
        ):
            entries.append([])
            last = number
        entries[-1].append(row)
    return entries


def _margins(rows: list[Line]) -> dict[Line, float]:
    """Where the entries of each row's column begin. A column that holds only an entry's end goes by the others."""
    columns: dict[object, list[Line]] = {}
    for row in rows:
        columns.setdefault((row.page, row.lane), []).append(row)
    lefts = {key: min(row.x0 for row in column) for key, column in columns.items()}
    usual = Counter(round(left) for key, left in lefts.items() for _ in columns[key])
    margins: dict[Line, float] = {}
    for key, column in columns.items():
        left = lefts[key]
        if max(row.x0 for row in column) - left < 2:
            left = min((x for x in usual if 0 <= left - x < 40), default=left)
        margins |= dict.fromkeys(column, left)
    return margins
