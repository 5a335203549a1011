"""Sets footnotes aside, and joins the paragraphs that a column, a page or a float divides."""

from itertools import groupby

from skeptree.readers.pdf.model import Body, Line
from skeptree.readers.pdf.paragraphs import BULLET, FOOTNOTE_MARK, ITEM, Part, is_short
from skeptree.readers.pdf.vocabulary import ends_sentence


def mark_footnotes(parts: list[Part], body: Body) -> None:
    """Small print at the foot of a column, under a rule or behind a mark."""
    for _, group in groupby(parts, lambda part: part.page):
        on_page = [part for part in group if part.kind != "float"]
        noted = None
        for index, part in enumerate(on_page):
            first = part.lines[0]
            if part.kind not in ("paragraph", "table", "code") or part.size > 1.02 * body.size:
                noted = None
            elif noted and noted.lane is first.lane and part.size <= noted.size + 0.3:
                part.kind = "footnote"
            elif _opens_notes(part, body) and _is_lowest(part, on_page[index + 1 :], body):
                part.kind, noted = "footnote", first
            elif part.page is parts[0].page and _is_imprint(part, on_page, body):
                part.kind = "footnote"


def _opens_notes(part: Part, body: Body) -> bool:
    first = part.lines[0]
    if first.base < 0.5 * first.page.height:
        return False
    marked = bool(FOOTNOTE_MARK.match(first.text)) or first.words[0].size < 0.85 * first.size
    small = part.size < 0.95 * body.size
    return (small and marked) or ((small or marked) and _is_under_short_rule(first))


def _is_under_short_rule(line: Line) -> bool:
    rules = (m for m in line.page.marks if m.is_rule and 0 < line.base - m.y0 < 2.5 * line.size)
    return any(abs(rule.x0 - line.lane.x0) < 12 and rule.width < 0.7 * line.lane.width for rule in rules)


def _is_lowest(part: Part, later: list[Part], body: Body) -> bool:
    first = part.lines[0]
    below = (p for p in later if p.lines[0].base > first.base and p.lines[0].shared_width(first) > 0)
    return all(p.size <= part.size + 0.3 or (len(p.text) < 150 and p.size < body.size) for p in below)


def _is_imprint(part: Part, on_page: list[Part], body: Body) -> bool:
    """The venue or the licence, at the very bottom of the first page."""
    first = part.lines[0]
    above = max((p.lines[-1].base for p in on_page if p.lines[-1].base < first.y0), default=0)
    return (
        part.size < 0.95 * body.size
        and first.base > 0.88 * first.page.height > above - 40
        and first.y0 - above > first.size
    )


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
    skipped, boxed = False, None
    for other in before[:-40:-1]:
        last = other.lines[-1]
        if other.kind in ("heading", "equation", "title", "label", "reference"):
            return None
        if other.kind == part.kind and abs(other.size - part.size) <= 0.06 * part.size:
            if _goes_on(other, part, skipped, body) and not (boxed and boxed.lane is last.lane):
                return other
            # A box or a sidebar in the same type may lie between the halves of a sentence, but not in its column.
            if not (first.text[0].islower() and last.page is not first.page) or len(other.text) > 400:
                return None
            boxed = other.lines[0]
        elif other.kind == part.kind and other.size > part.size and len(other.lines) > 1:
            return None
        skipped = True
    return None


def _goes_on(start: Part, part: Part, skipped: bool, body: Body) -> bool:
    last, first = start.lines[-1], part.lines[0]
    if BULLET.match(first.text) or first.page.number - last.page.number > 4:
        return False
    moved = skipped or last.lane is not first.lane or last.page is not first.page
    right = max(line.x1 for line in start.lines[-4:]) if len(start.lines) > 2 else None
    full = not is_short(last, first, right)
    if ends_sentence(last.text):
        left = min(line.x0 for line in part.lines[:3]) if len(part.lines) > 1 else first.lane.x0
        plain = first.words[0].font == first.font == last.font and not ITEM.match(first.text)
        flush = abs(last.x1 - (right or last.lane.x1)) < 1.5 and first.x0 - left < 0.5 * first.size
        return moved and plain and flush
    if first.text[0].islower() and not ITEM.match(first.text):
        return full or not moved or len(start.lines) > 1
    opens = first.words[0].font.bold and not last.words[-1].font.bold
    return (
        full
        and not opens
        and (moved or first.base - last.base < 1.5 * body.pitch(first.size))
        and last.is_wordy
    )
