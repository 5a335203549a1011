"""Finds the captions of a page."""

import re
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import Literal

from skeptree.readers.pdf.lines import merge_rows
from skeptree.readers.pdf.model import Body, Line, Page, Rect, Word, bounds, same_size
from skeptree.readers.pdf.vocabulary import FIGURE_WORD, TABLE_WORD, ends_sentence

_NUMBER = r"(?:[A-Z][.-]?)?\d{1,3}(?:[.-]\d{1,2}(?!\d))?[a-z]?|[IVXL]{1,6}|[A-Z]"
_PREFIX = r"(?i:supplementa(?:ry|l)|suppl?\.|extended data|online|appendix(?: \w{1,2})?)[ —–-]"
_KIND = rf"(?:{FIGURE_WORD}|(?P<table>{TABLE_WORD})|(?P<listing>Algorithm))"
_LABEL = re.compile(
    rf"(?P<label>(?:{_PREFIX})?{_KIND} ?(?:{_NUMBER})(?:—figure supplement \d+)?"
    rf"|S\d+ (?:Fig|(?P<listed>Table)))(?![\w—]|\.\d)\s*(?P<stop>[.:|—–：]|- )?\s*(?P<rest>.*)"
)
_CONTINUED = re.compile(r"(?i)\W*cont(inued|inuação|inuación|\.|’d)|.{0,200}\(cont(inued|\.)\)")


@dataclass(eq=False)
class Float:
    """A caption, and the figure or table that belongs to it."""

    kind: Literal["figure", "table", "algorithm"]
    label: str
    caption: list[Line]
    continued: bool
    area: Rect | None = None
    words: list[Word] = field(default_factory=list)  # inside the area
    lines: list[Line] = field(default_factory=list)
    marks: list[Rect] = field(default_factory=list)
    notes: list[Line] = field(default_factory=list)  # under a table


def find_captions(page: Page, body: Body) -> list[Float]:
    floats: list[Float] = []
    taken: set[Line] = set()
    for index, line in enumerate(page.lines):
        match = _LABEL.match(line.text) if not line.text[0].islower() else None
        if (
            match
            and line not in taken
            and _is_caption(match, line, page.lines[index - 1] if index else None, body)
        ):
            lines = _grow(line, page, body, bare=not match["rest"])
            taken.update(lines)
            kind: Literal["figure", "table", "algorithm"] = (
                "table"
                if match["table"] or match["listed"]
                else "algorithm"
                if match["listing"]
                else "figure"
            )
            float_ = Float(kind, match["label"], merge_rows(lines), bool(_CONTINUED.match(match["rest"])))
            if floats and _translates(float_, floats[-1]):
                floats[-1].caption += float_.caption
            else:
                floats.append(float_)
    page.lines = [line for line in page.lines if line not in taken]
    return floats


def _translates(second: Float, first: Float) -> bool:
    """Some journals print each caption in two languages."""
    same = second.kind == first.kind and second.label.split()[-1] == first.label.split()[-1]
    return same and 0 < second.caption[0].base - first.caption[-1].base < 3 * second.caption[0].size


def _is_caption(match: re.Match[str], line: Line, before: Line | None, body: Body) -> bool:
    """Tells "Table 2. Results" from "Table 2 shows" and from a sentence that ends "in / Table 2." """
    rest, first = match["rest"], line.words[0]
    if match["listing"]:
        return any(
            mark.is_rule and 0 < line.base - mark.y0 < 1.8 * line.size and mark.shared_width(line) > 0
            for mark in line.page.marks
        )
    styled = first.font != line.font or first.font.bold or not body.fits(line)
    if not match["stop"] and rest and not (_CONTINUED.match(rest) or rest[0].isupper() or rest[0] > "\u2e80"):
        return first.font.bold and not line.font.bold and not body.fits(line) and rest[0] in "(0123456789"
    if not before or not same_size(before, line):
        return True
    step = line.base - before.base
    if abs(step) < 2 and 0 < line.x0 - before.x1 < 3 * line.size and before.is_wordy:
        return False
    close = 0 < step < 1.15 * body.pitch(line.size) and line.lane is before.lane
    running = (
        before.is_wordy and not ends_sentence(before.text) and before.x1 > before.lane.x1 - 6 * line.size
    )
    next_column = step < 0 and abs(before.lane.width - line.lane.width) < 20
    return not (running and (close or (next_column and not styled and match["stop"] == ".")))


def _grow(first: Line, page: Page, body: Body, bare: bool) -> list[Line]:
    """The lines of one caption. A label that stands alone has its title on the next line."""
    rows = [[first, *_beside(first, page)]]
    bare = bare and len(rows[0]) == 1
    pitch = None
    while row := _row_below(rows[-1], first.lane if bare else bounds(chain(*rows)), page):
        last, line = _longest(rows[-1]), _longest(row)
        step = line.base - last.base
        if bare:
            goes_on = step < 3 * line.size and len(row) == 1
        else:
            limit = 1.2 * pitch if pitch else max(1.5 * line.size, 1.12 * body.pitch(line.size))
            alike = 0.87 * last.size < line.size < last.size + 0.5
            goes_on = step <= limit and alike and _is_one_line(row) and not _has_ended(rows, row, body)
            pitch = pitch or step
        if not goes_on or _is_ruled_off(last, row, page) or _starts_another(last, row[0]):
            break
        rows.append(row)
        bare = False
    return list(chain(*rows))


def _longest(row: list[Line]) -> Line:
    return max(row, key=lambda line: len(line.text))


def _row_below(row: list[Line], reach: Rect, page: Page) -> list[Line]:
    last = _longest(row)
    below = [x for x in page.lines if x.base > last.base + 0.6 * last.size and x.shared_width(reach) > 0]
    top = min((line.base for line in below), default=0)
    return sorted((line for line in below if line.base - top < 0.55 * last.size), key=lambda line: line.x0)


def _has_ended(rows: list[list[Line]], row: list[Line], body: Body) -> bool:
    """A word processor may set the next paragraph in the caption's type, with no more space before it."""
    last, line = _longest(rows[-1]), _longest(row)
    measure = bounds([*chain(*rows), *row]).width
    short = bounds(rows[-1]).width + row[0].words[0].width + 3 * line.size < measure
    tight = line.base - last.base < 1.4 * line.size and abs(row[0].x0 - rows[0][0].x0) < 2
    return short and body.fits(line) and (len(row) > 1 or (ends_sentence(last.text) and not tight))


def _is_ruled_off(last: Line, row: list[Line], page: Page) -> bool:
    box = bounds(row)
    rules = (mark for mark in page.marks if mark.is_rule and last.y1 - 1 < mark.ymid < box.y0 + 1)
    return any(rule.shared_width(box) > 0.6 * box.width for rule in rules)


def _starts_another(last: Line, line: Line) -> bool:
    label = _LABEL.match(line.text)
    return bool(label and label["stop"] and ends_sentence(last.text))


def _is_one_line(row: list[Line]) -> bool:
    gaps = [b.x0 - a.x1 for a, b in pairwise(row)]
    return max(gaps, default=0) < 2.2 * row[0].size and sum(gap > row[0].size for gap in gaps) < 3


def _beside(first: Line, page: Page) -> list[Line]:
    """The rest of the first row, where a wide space follows the label."""
    found = [first]
    for line in page.lines:
        level = abs(line.base - first.base) < 0.5 * first.size and line.lane is first.lane
        if level and line.order > first.order and -2 < line.x0 - found[-1].x1 < 4 * first.size:
            if _LABEL.match(line.text) or (len(found[-1].text) > 25 and line.x0 - found[-1].x1 > 15):
                break
            found.append(line)
    return found[1:]
