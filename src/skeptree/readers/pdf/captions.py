"""Finds the captions of a page."""

import re
from dataclasses import dataclass, field
from typing import Literal

from skeptree.readers.pdf.lines import merge_rows
from skeptree.readers.pdf.model import Body, Line, Page, Rect, Word, bounds, same_size
from skeptree.readers.pdf.vocabulary import FIGURE_WORD, TABLE_WORD, ends_sentence

_NUMBER = r"(?:[A-Z][.-]?)?\d{1,3}(?:[.-]\d{1,2}(?!\d))?[a-z]?|[IVXL]{1,6}|[A-Z]"
_PREFIX = r"(?i:supplementa(?:ry|l)|suppl?\.|extended data|online|appendix(?: \w{1,2})?)[ —–-]"
_LABEL = re.compile(
    rf"(?P<label>(?:{_PREFIX})?(?:{FIGURE_WORD}|(?P<table>{TABLE_WORD})) ?(?:{_NUMBER})(?:—figure supplement \d+)?"
    rf"|S\d+ (?:Fig|(?P<listed>Table)))(?![\w—]|\.\d)\s*(?P<stop>[.:|—–：]|- )?\s*(?P<rest>.*)"
)
_CONTINUED = re.compile(r"(?i)\W*cont(inued|inuação|inuación|\.|’d)")


@dataclass(eq=False)
class Float:
    """A caption, and the figure or table that belongs to it."""

    kind: Literal["figure", "table"]
    label: str
    caption: list[Line]
    continued: bool
    area: Rect | None = None
    words: list[Word] = field(default_factory=list)  # inside the area
    lines: list[Line] = field(default_factory=list)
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
            kind: Literal["figure", "table"] = "table" if match["table"] or match["listed"] else "figure"
            floats.append(
                Float(kind, match["label"], merge_rows(lines), bool(_CONTINUED.match(match["rest"])))
            )
    page.lines = [line for line in page.lines if line not in taken]
    return floats


def _is_caption(match: re.Match[str], line: Line, before: Line | None, body: Body) -> bool:
    """Tells "Table 2. Results" from "Table 2 shows" and from a sentence that ends "in / Table 2." """
    rest, first = match["rest"], line.words[0]
    styled = first.font != line.font or first.font.bold or not body.fits(line)
    if not match["stop"] and rest and not (_CONTINUED.match(rest) or rest[0].isupper() or rest[0] > "\u2e80"):
        return first.font.bold and not line.font.bold and not body.fits(line) and rest[0] in "(0123456789"
    if not before or not same_size(before, line):
        return True
    step = line.base - before.base
    if abs(step) < 2 and 0 < line.x0 - before.x1 < 3 * line.size and before.is_wordy:
        return False
    close = 0 < step < 1.15 * body.pitch(line.size) and line.shared_width(before) > 0
    running = (
        before.is_wordy and not ends_sentence(before.text) and before.x1 > before.lane.x1 - 6 * line.size
    )
    return not (running and (close or (step < 0 and not styled and match["stop"] == ".")))


def _grow(first: Line, page: Page, body: Body, bare: bool) -> list[Line]:
    """The lines of one caption. A label that stands alone has its title on the next line."""
    lines = [first, *_beside(first, page)]
    last, pitch = bounds(lines), None
    bare = bare and len(lines) == 1
    current = first
    while True:
        reach = first.lane if bare else bounds(lines)
        below = [
            x for x in page.lines if x.base > current.base + 0.6 * current.size and x.shared_width(reach) > 0
        ]
        if not below:
            return lines
        top = min(line.base for line in below)
        row = sorted((line for line in below if line.base - top < 0.55 * current.size), key=lambda x: x.x0)
        line = max(row, key=lambda part: len(part.text))
        step, box = line.base - current.base, bounds(row)
        if bare:
            goes_on = step < 3 * line.size and len(row) == 1
        else:
            limit = 1.15 * pitch if pitch else max(1.5 * line.size, 1.12 * body.pitch(line.size))
            short = last.width + row[0].words[0].width + 3 * line.size < max(box.width, reach.width)
            closed = short and (ends_sentence(current.text) or len(row) > 1) and body.fits(line)
            alike = abs(line.size - current.size) < 0.13 * line.size and line.size < current.size + 0.5
            goes_on = step <= limit and alike and not closed and _is_one_line(row)
            pitch = pitch or step
        ruled = any(
            m.is_rule and current.y1 - 1 < m.ymid < line.y0 + 1 and m.shared_width(box) > 0.6 * box.width
            for m in page.marks
        )
        label = _LABEL.match(row[0].text)
        if not goes_on or ruled or (label and label["stop"] and ends_sentence(current.text)):
            return lines
        lines += row
        current, last, bare = line, box, False


def _is_one_line(row: list[Line]) -> bool:
    gaps = [b.x0 - a.x1 for a, b in zip(row, row[1:], strict=False)]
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
