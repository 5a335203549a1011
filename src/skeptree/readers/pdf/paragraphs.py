"""Groups the rows of a column into paragraphs, formulas, listings and uncaptioned tables."""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from skeptree.paper import PassageKind
from skeptree.readers.pdf.captions import Float
from skeptree.readers.pdf.model import Body, Line, Page, same_size
from skeptree.readers.pdf.vocabulary import KEYWORDS, ends_sentence

BULLET = re.compile(r"[•◦▪‣●■∙]|[–*-] ")
ITEM = re.compile(r"(\(?(\d{1,2}|[a-z]|[ivx]+)[.)]|\[\d+\]) ")
_SECTION_NUMBER = re.compile(r"(\d+|[A-Z])(\.\d+)+\.? [A-Z]")
FOOTNOTE_MARK = re.compile(r"[⁰¹²³⁴-⁹*∗†‡§¶✉⋆]")
_EQUATION_NUMBER = re.compile(r"\(([A-Z]\.?)?\d{1,3}(\.\d+)?[a-z]?\)$")
_RELATION = re.compile(r"[=≤≥≈∼≡∝<>∑∏∫←→∈]")
_PLAIN_WORD = re.compile(r"(?<![\w^(])[^\W\d_]{3,}(?![\w(^])")


@dataclass(eq=False)
class Part:
    """Lines that belong together, and what they are taken to be so far."""

    lines: list[Line]
    kind: PassageKind | Literal["heading", "title", "float", "label", "turned"] = "paragraph"
    level: int = 1
    appendix: bool = False
    float_: Float | None = None

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def page(self) -> Page:
        return self.lines[0].page

    @property
    def size(self) -> float:
        return max(self.lines, key=lambda line: len(line.text)).size


def split_paragraphs(rows: list[Line], body: Body) -> list[Part]:
    parts: list[Part] = []
    for kind, group in groupby(zip(_kinds(rows, body), rows, strict=True), lambda pair: pair[0]):
        lines = [row for _, row in group]
        parts.append(Part(lines[:1], kind))
        for index, row in enumerate(lines[1:], 1):
            after = lines[index + 1] if index + 1 < len(lines) else None
            if kind == "paragraph" and _begins(row, parts[-1].lines, after, body):
                parts.append(Part([]))
            parts[-1].lines.append(row)
    return parts


def _kinds(rows: list[Line], body: Body) -> list[PassageKind]:
    kinds: list[PassageKind] = ["equation" if _is_equation(row) else "paragraph" for row in rows]
    for order in (range(1, len(rows)), range(len(rows) - 2, -1, -1)):  # numerators, limits and tall brackets
        for index in order:
            other = index - order.step
            close = abs(rows[index].base - rows[other].base) < 1.6 * body.size
            if kinds[other] == "equation" and close and _is_fragment(rows[index]):
                kinds[index] = "equation"
    gaps = [_wide_gaps(row) for row in rows]
    tabular = [len(found) >= 1 and kind == "paragraph" for found, kind in zip(gaps, kinds, strict=True)]
    typed = [
        not body.font.mono and all(w.font.mono for w in row.words) and "/" not in row.text[:9] for row in rows
    ]
    for flags, kind in ((tabular, "table"), (typed, "code")):
        for flagged, group in groupby(range(len(rows)), flags.__getitem__):
            run = list(group)
            if flagged and len(run) >= 3 and (kind == "code" or _align([gaps[i] for i in run])):
                kinds[run[0] : run[-1] + 1] = ["code" if kind == "code" else "table"] * len(run)
    return kinds


def _wide_gaps(row: Line) -> list[tuple[float, float]]:
    gaps = [(a.x1, b.x0) for a, b in pairwise(row.words) if b.x0 - a.x1 > 1.1 * row.size]
    labelled = len(gaps) == 1 and gaps[0][0] - row.x0 < 3 * row.size  # a list item or a numbered heading
    return [] if labelled else gaps


def _align(gaps: list[list[tuple[float, float]]]) -> bool:
    shared = sum(any(min(a[1], b[1]) > max(a[0], b[0]) for a in x for b in y) for x, y in pairwise(gaps))
    return shared >= 0.8 * (len(gaps) - 1)


def _plain_share(row: Line) -> float:
    return sum(map(len, _PLAIN_WORD.findall(row.text))) / len(row.text)


def _is_equation(row: Line) -> bool:
    indent = row.x0 - row.lane.x0
    number = _EQUATION_NUMBER.search(row.text)
    if number and row.x1 > row.lane.x1 - 2 * row.size:
        apart = any(b.x0 - a.x1 > 0.9 * row.size for a, b in pairwise(row.words[-5:]))
        if number.start() == 0 or (apart and (_RELATION.search(row.text) or _plain_share(row) < 0.3)):
            return True
    set_off = indent > 1.8 * row.size and (row.lane.x1 - row.x1 > row.size or row.is_centred)
    typeset = row.page.scanned or any(word.font.maths or word.font.italic for word in row.words)
    return set_off and typeset and _RELATION.search(row.text) is not None and _plain_share(row) < 0.4


def _is_fragment(row: Line) -> bool:
    return row.x0 - row.lane.x0 > 1.8 * row.size and (_plain_share(row) < 0.4 or len(row.text) < 8)


def emphasis(row: Line) -> tuple[bool, bool] | None:
    """Bold and italic, if the whole row agrees on them."""
    fonts = [w.font for w in row.words if not w.font.maths and any(map(str.isalpha, w.text))] or [row.font]
    bold = sum(font.bold for font in fonts) / len(fonts)
    italic = all(font.italic for font in fonts)
    return (
        None if 0 < bold < 1 and not (bold > 0.7 and fonts[0].bold and fonts[-1].bold) else (bold > 0, italic)
    )


def is_short(row: Line, following: Line, right: float | None = None) -> bool:
    """Whether the next word would have fitted, so that the line was ended on purpose."""
    word = following.width * (len(following.text.split(" ", 1)[0]) + 2) / len(following.text)
    return (right or row.lane.x1) - row.x1 > min(word, 12 * row.size) + 0.3 * row.size


def _begins(row: Line, above: list[Line], after: Line | None, body: Body) -> bool:
    """Whether a row starts a paragraph, after the rows `above` of another."""
    last = above[-1]
    finished = ends_sentence(last.text)
    resumes = row.text[0].islower() and not finished
    if not same_size(last, row) and not (resumes and abs(last.size - row.size) <= 2):
        return True
    spare = row.base - last.base - _pitch(row, above, body)
    if spare > (0.22 if finished else 0.6) * row.size or BULLET.match(row.text):
        return True
    if (
        row.size < body.size
        and FOOTNOTE_MARK.match(row.text)
        and (finished or FOOTNOTE_MARK.match(above[0].text))
    ):
        return True
    was, now = emphasis(last), emphasis(row)
    if was and any(was) and len(above) <= 3 and emphasis(above[0]) == was:
        if was == now:
            return _is_another_heading(row, last)
        if _leaves_heading(row, last, spare):
            return True
    if row.is_centred and last.is_centred and now == was:
        return False
    right = max(line.x1 for line in [*above[-3:], row, after or row])
    if is_short(last, row, right) and (finished or now != was or ITEM.match(row.text)):
        return True
    alone = len(above) == 1 and last.width < 0.6 * last.lane.width and is_short(last, row)
    if (alone and not resumes) or (KEYWORDS.match(row.text) and not resumes):
        return True
    hanging = len(above) == 1 and after is not None and abs(after.x0 - row.x0) < 1
    indented = row.x0 - last.x0 > 0.6 * row.size and not hanging
    emboldened = now is not None and now[0] and not last.words[-1].font.bold
    return finished and (indented or emboldened or ITEM.match(row.text) is not None)


def _pitch(row: Line, above: list[Line], body: Body) -> float:
    if len(above) > 1:
        return max(above[-1].base - above[-2].base, row.size)
    if row.size > 1.1 * body.size or above[-1].font.bold:
        return max(body.pitch(row.size), body.pitch(body.size) / body.size * row.size)
    return body.pitch(row.size)


def _is_another_heading(row: Line, last: Line) -> bool:
    """Two rows in the same emphatic type: two headings, or one that wraps?"""
    if _SECTION_NUMBER.match(row.text):
        return True
    if abs(row.xmid - last.xmid) <= row.size:
        return False
    return abs(row.x0 - last.x0) > 4 * row.size or (is_short(last, row) and not row.text[0].islower())


def _leaves_heading(row: Line, last: Line, spare: float) -> bool:
    """Tells a heading that fills its line from the first line of a run-in heading."""
    first = row.words[0].font
    if (first.bold, first.italic) == emphasis(last):
        return is_short(last, row) and not row.text[0].islower()
    if is_short(last, row) or spare > 1:
        return True
    return last.font.bold and row.text[0].isupper() and not last.text.endswith((".", ":"))
