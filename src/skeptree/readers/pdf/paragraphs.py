"""Groups the rows of a column into paragraphs, and joins those that a column, a page or a float divides."""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Literal

from skeptree.paper import PassageKind
from skeptree.readers.pdf.captions import Float
from skeptree.readers.pdf.model import Body, Line, Page, same_size
from skeptree.readers.pdf.vocabulary import KEYWORDS, ends_sentence

_BULLET = re.compile(r"[•◦▪‣●■∙]|[–*-] ")
_ITEM = re.compile(r"(\(?(\d{1,2}|[a-z]|[ivx]+)[.)]|\[\d+\]) ")
_FOOTNOTE_MARK = re.compile(r"[⁰¹²³⁴-⁹*∗†‡§¶✉⋆]")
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
    last = above[-1]
    step, pitch = row.base - last.base, body.pitch(row.size)
    if len(above) > 1:
        pitch = max(last.base - above[-2].base, row.size)
    elif row.size > 1.1 * body.size or last.font.bold:
        pitch = max(pitch, body.pitch(body.size) / body.size * row.size)
    finished = ends_sentence(last.text)
    if not same_size(last, row) and (finished or not row.text[0].islower() or abs(last.size - row.size) > 2):
        return True
    if step > pitch + (0.22 if finished else 0.6) * row.size or _BULLET.match(row.text):
        return True
    right = max(line.x1 for line in [*above[-3:], row, after or row])
    short = is_short(last, row, right)
    was, now = emphasis(last), emphasis(row)
    if was and any(was) and was != now and (len(above) <= 3 and emphasis(above[0]) == was):
        first = row.words[0].font
        if (first.bold, first.italic) != was and (
            is_short(last, row)
            or step > pitch + 1
            or (row.font != last.font and was[0] and now is not None and not row.text[0].islower())
        ):
            return True
    if was and any(was) and was == now and len(above) <= 3:  # the second line of a title or heading
        return abs(row.xmid - last.xmid) > row.size and (
            abs(row.x0 - last.x0) > 4 * row.size or (is_short(last, row) and _starts_heading(row, last))
        )
    if (
        short
        and (finished or now != was or _ITEM.match(row.text))
        and not (row.is_centred and last.is_centred and now == was)
    ):
        return True
    if (
        is_short(last, row)
        and not row.text[0].islower()
        and not last.is_centred
        and len(above) == 1
        and last.width < 0.6 * last.lane.width
    ):
        return True
    if KEYWORDS.match(row.text) and row.text[0].isupper():
        return True
    if not finished:
        return False
    marked = _FOOTNOTE_MARK.match(row.text) or _ITEM.match(row.text)
    indented = row.x0 - last.x0 > 0.6 * row.size and not (
        len(above) == 1 and after and abs(after.x0 - row.x0) < 1
    )
    return bool(marked or indented or (now and now[0] and not last.words[-1].font.bold))


def _starts_heading(row: Line, last: Line) -> bool:
    return row.text[0].isupper() or row.text[0].isdigit() or row.font != last.font


def mark_footnotes(parts: list[Part], body: Body) -> None:
    """Small print at the foot of a column, under a rule or behind a mark."""
    for page, group in groupby(parts, lambda part: part.page):
        on_page = [part for part in group if part.kind != "float"]
        noted = None
        for index, part in enumerate(on_page):
            first = part.lines[0]
            if part.kind not in ("paragraph", "table", "code") or part.size > 1.02 * body.size:
                noted = None
                continue
            small = part.size < 0.95 * body.size
            if noted and noted.lane is first.lane and part.size <= noted.size + 0.3:
                part.kind = "footnote"
                continue
            marked = _FOOTNOTE_MARK.match(first.text) or first.words[0].size < 0.85 * first.size
            if first.base < 0.5 * page.height or not (small or marked):
                continue
            below = [
                p
                for p in on_page[index + 1 :]
                if p.lines[0].base > first.base and p.lines[0].shared_width(first) > 0
            ]
            ruled = any(
                m.is_rule
                and 0 < first.base - m.y0 < 2.5 * first.size
                and abs(m.x0 - first.lane.x0) < 12
                and m.width < 0.7 * first.lane.width
                for m in page.marks
            )
            if (ruled or (small and marked)) and all(
                p.size <= part.size + 0.3 or (len(p.text) < 150 and p.size < body.size) for p in below
            ):
                part.kind, noted = "footnote", first


def join_broken(parts: list[Part], body: Body) -> list[Part]:
    """Whatever interrupts a sentence comes after its paragraph."""
    joined: list[Part] = []
    for part in parts:
        start = _start_of(part, joined, body) if part.kind in ("paragraph", "abstract") else None
        if start:
            start.lines += part.lines
        else:
            joined.append(part)
    return joined


def _start_of(part: Part, before: list[Part], body: Body) -> Part | None:
    first = part.lines[0]
    skipped = False
    for other in before[:-40:-1]:
        last = other.lines[-1]
        if other.kind in ("heading", "equation", "title", "label", "reference"):
            return None
        if other.kind == part.kind and abs(other.size - part.size) <= 0.06 * part.size:
            if _goes_on(other, part, skipped, body):
                return other
            # The text of a box or a sidebar in the same type may lie between the halves of a sentence.
            if not (first.text[0].islower() and last.page is not first.page) or len(other.text) > 400:
                return None
        elif other.kind == part.kind and other.size > part.size and len(other.lines) > 1:
            return None
        skipped = True
    return None


def _goes_on(start: Part, part: Part, skipped: bool, body: Body) -> bool:
    last, first = start.lines[-1], part.lines[0]
    if _BULLET.match(first.text) or first.page.number - last.page.number > 4:
        return False
    moved = skipped or last.lane is not first.lane or last.page is not first.page
    right = max(line.x1 for line in start.lines[-4:]) if len(start.lines) > 2 else None
    full = not is_short(last, first, right)
    if ends_sentence(last.text):
        left = min(line.x0 for line in part.lines[:3]) if len(part.lines) > 1 else first.lane.x0
        plain = first.words[0].font == first.font == last.font and not _ITEM.match(first.text)
        flush = abs(last.x1 - (right or last.lane.x1)) < 1.5 and first.x0 - left < 0.5 * first.size
        return moved and plain and flush
    if first.text[0].islower() and not _ITEM.match(first.text):
        return full or not moved or len(start.lines) > 1
    opens = first.words[0].font.bold and not last.words[-1].font.bold
    return (
        full
        and not opens
        and (moved or first.base - last.base < 1.5 * body.pitch(first.size))
        and last.is_wordy
    )
