"""Gives each caption its figure or table, and takes their text out of the flow."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import groupby, pairwise

from skeptree.readers.pdf.captions import Float
from skeptree.readers.pdf.headings import is_standard
from skeptree.readers.pdf.model import Body, Line, Page, Rect, Word, bounds, same_size
from skeptree.readers.pdf.tables import split_off_notes

_UP, _DOWN = -1, 1
_VOTERS = 12
_NUMBERED = re.compile(r"(\d+|[A-Z])(\.\d+)*\.?( [A-Z]|$)")
_NOTE = re.compile(r"Notes?\b|[*∗†‡⁰¹²³⁴-⁹]|Abbreviations|Source|https?:|DOI")


@dataclass
class _Find:
    area: Rect
    gap: float  # to the caption


def place_floats(floats: dict[Page, list[Float]], body: Body) -> None:
    prose = {page: _prose(page, body) for page, found in floats.items() if found}
    for page, found in floats.items():
        for float_ in found:
            if float_.kind == "algorithm" and (area := _between_rules(float_, page)):
                _claim(float_, area, page, body)
    for kind, habit in (("table", _DOWN), ("figure", _UP)):
        wanted = [(page, f) for page, found in floats.items() for f in found if f.kind == kind]
        # Between two floats a caption could belong to either, so those that leave no doubt set the rule.
        votes = {habit: 0.5, -habit: 0.0}
        for page, float_ in wanted[:_VOTERS]:
            if sides := _look(float_, page, floats[page], prose[page]):
                votes[min(sides, key=lambda side: sides[side].gap)] += 1 if len(sides) == 1 else 0.4
        for page, float_ in wanted:
            if sides := _look(float_, page, floats[page], prose[page]):
                side = min(sides, key=lambda s: sides[s].gap + (0 if votes[s] > votes[-s] else 18))
                _claim(float_, sides[side].area, page, body)
        for page, float_ in wanted:
            if not float_.area and kind == "figure" and (area := _alongside(float_, page, prose[page])):
                _claim(float_, area, page, body)

    for page, found in floats.items():
        found += _uncaptioned(page, body)


def _prose(page: Page, body: Body) -> set[Line]:
    """Running text and its headings, at which a float ends."""
    pictures = [mark for mark in page.marks if mark.height > 25 and mark.width > 25]
    lines = sorted((x for x in page.lines if not any(p.holds(x) for p in pictures)), key=lambda x: x.base)
    full = [x for x in lines if x.is_wordy and x.width > 0.72 * x.lane.width and x.size > 0.78 * body.size]
    prose: set[Line] = set()
    bases = [line.base for line in lines]
    for line in full:
        near = lines[bisect_right(bases, line.base) : bisect_right(bases, line.base + 4 * line.size)]
        following = [other for other in near if _is_next(line, other, body)]
        if line in prose or (body.fits(line) and not _has_cells(line)) or any(x in full for x in following):
            prose.update([line, *following])
    return prose | {line for line in lines if _is_heading(line, lines, prose, body)}


def _is_heading(line: Line, lines: list[Line], prose: set[Line], body: Body) -> bool:
    large, flush = line.size > 1.1 * body.size, abs(line.x0 - line.lane.x0) < 2
    emphatic = large or (line.size > 0.95 * body.size and (line.font.bold or line.text.isupper()))
    last_words = flush and body.fits(line) and line.font == body.font and line.text.endswith(".")
    if not (emphatic or last_words) or sum(map(str.isalpha, line.text)) < 4:
        return False
    level = [x for x in lines if x.lane is line.lane and abs(x.base - line.base) < 2]
    text = " ".join(x.text for x in sorted(level, key=lambda x: x.x0))
    if len(level) <= 2 and _NUMBERED.match(text):
        return True
    leads = any(0 < x.base - line.base < 2.6 * line.size and x.shared_width(line) > 0 for x in prose)
    placed = (flush and (large or last_words)) or (leads and (flush or line.is_centred))
    return len(level) == 1 and (placed or ((flush or line.is_centred) and is_standard(text)))


def _has_cells(line: Line) -> bool:
    gaps = sorted(b.x0 - a.x1 for a, b in pairwise(line.words) if b.spaced)
    return len(gaps) > 3 and gaps[-3] > 0.9 * line.size and gaps[0] < 0.4 * line.size


def _is_next(above: Line, below: Line, body: Body) -> bool:
    step = below.base - above.base
    near = 0.5 * above.size < step < 1.15 * body.pitch(above.size) and -40 < below.x0 - above.x0 < 20
    return near and same_size(above, below) and above.font.name == below.font.name


def _look(float_: Float, page: Page, others: list[Float], prose: set[Line]) -> dict[int, _Find]:
    """What could be the caption's float, on each side of it."""
    caption = bounds(float_.caption)
    walls = [bounds(f.caption) for f in others if f is not float_] + [f.area for f in others if f.area]
    gather = _table if float_.kind == "table" else _figure
    found = {}
    for side in (_UP, _DOWN):
        lane = _lane(caption, float_.caption[0].lane, walls)
        for _ in range(2):  # a rule or picture that is wider than the caption's column widens the search
            items = _outwards(caption, lane, side, [*page.lines, *page.marks, *page.words, *walls])
            wall = next((item for item in items if item in walls), None)
            items = items[: items.index(wall)] if wall else items
            spilling = {
                x for x in items if isinstance(x, Line) and x.is_wordy and x.shared_width(lane) < x.width - 40
            }
            taken = gather(items, caption, side, prose | spilling)
            drawn = [
                item for item in items[: len(taken) + 3] if _is_mark(item) and item.shared_width(caption) > 0
            ]
            if bounds([lane, *drawn]).width < lane.width + 20 or not (taken or spilling):
                break
            lane = bounds([lane, *drawn])
        if taken:
            area = bounds(taken)
            if wall:  # the sides of a frame may run on past it
                area.y0, area.y1 = (
                    (area.y0, min(area.y1, wall.y0)) if side == _DOWN else (max(area.y0, wall.y1), area.y1)
                )
            found[side] = _Find(area, _distance(caption, taken[0], side))
    return found


def _is_mark(item: Rect) -> bool:
    return not isinstance(item, Line | Word)


def _lane(caption: Rect, column: Rect, walls: list[Rect]) -> Rect:
    """The caption's column, shared with any caption that stands beside it."""
    lane = bounds([caption, column])
    for wall in walls:
        if wall.shared_height(caption) > 0 and wall.x0 > caption.x1:
            lane.x1 = min(lane.x1, (wall.x0 + caption.x1) / 2)
        elif wall.shared_height(caption) > 0 and wall.x1 < caption.x0:
            lane.x0 = max(lane.x0, (wall.x1 + caption.x0) / 2)
    return lane


def _distance(start: Rect, item: Rect, side: int) -> float:
    return item.y0 - start.y1 if side == _DOWN else start.y0 - item.y1


def _outwards(caption: Rect, lane: Rect, side: int, items: list[Rect]) -> list[Rect]:
    inside = [
        x for x in items if x.shared_width(lane) > min(0.4 * x.width, 30) and _distance(caption, x, side) > -6
    ]
    beside = [x for x in items if isinstance(x, Line) and x.is_wordy and x.shared_height(caption) > 2]
    # Text that wraps around a float is not in its way.
    wrapping = [x for x in beside if x.shared_width(caption) <= 0 < x.shared_width(lane)]
    inside = [
        x for x in inside if x.shared_width(caption) > 0 or all(x.shared_width(w) <= 0 for w in wrapping)
    ]
    return sorted(inside, key=lambda item: _distance(caption, item, side))


def _figure(items: list[Rect], caption: Rect, side: int, prose: set[Line]) -> list[Rect]:
    taken: list[Rect] = []
    reach = caption
    uprights = [item for item in items if _is_mark(item) and item.width <= 4 and item.height > 25]
    for item in items:
        if item in prose and not any(
            edge.y0 < item.ymid < edge.y1 and edge.x0 < item.x0 for edge in uprights
        ):
            break
        if _distance(reach, item, side) > (120 if not taken else 60 if _is_mark(item) else 30):
            break
        taken.append(item)
        reach = bounds([reach, item])
    drawn = [item for item in taken if _is_mark(item)]
    if drawn and (picture := bounds(drawn)).height > 12:
        return [item for item in taken if _distance(picture, item, side) < 25]
    return taken if side == _UP and len(taken) >= 3 and _distance(caption, taken[0], side) < 25 else []


def _table(items: list[Rect], caption: Rect, side: int, prose: set[Line]) -> list[Rect]:
    taken = items[: _last_rule(items, caption, side, prose) + 1]
    closed = bool(taken) and (_rules(taken) > 2 or bounds(taken).height > 45)  # not only a ruled header
    reach = bounds([caption, *taken])
    for item in items[len(taken) :]:
        size = item.size if isinstance(item, Line) else 10
        allowed = 0 if closed else (2.2 if taken else 4) * size
        if item in prose or _distance(reach, item, side) > allowed:
            break
        if taken and _is_mark(item) and min(item.width, item.height) > 40 and not any(map(item.holds, taken)):
            break
        taken.append(item)
        reach = bounds([reach, item])
    lines = [item for item in taken if isinstance(item, Line)]
    if not lines:  # a picture of a table
        return taken if taken and bounds(taken).height > 20 else []
    rows = len({round(line.base / 3) for line in lines})
    tabular = _rules(taken) or len(lines) > 1.4 * rows or sum(map(_has_cells, lines)) > 1
    return taken if rows >= 2 and tabular else []


def _rules(items: list[Rect]) -> int:
    return sum(_is_mark(item) and item.is_rule for item in items)


def _last_rule(items: list[Rect], caption: Rect, side: int, prose: set[Line]) -> int:
    """The index of the rule that closes the table: the farthest one as wide as its first."""
    first, last, paragraphs, reach = None, -1, 0, caption
    for index, item in enumerate(items):
        paragraphs += item in prose and (first is None or item.width > 0.7 * first.width)
        if paragraphs > (6 if first else 0) or _distance(reach, item, side) > 45:
            break
        if _is_mark(item) and item.is_rule and item.width > 60:
            if first and _same_width(first, item):
                last, paragraphs = index, 0
            elif first is None or (last < 0 and item.width > first.width):
                first = item
            elif item.width > first.width and _distance(items[last], item, side) > 20:
                break
        reach = bounds([reach, item])
    return last


def _same_width(a: Rect, b: Rect) -> bool:
    return abs(a.x0 - b.x0) < 6 and abs(a.x1 - b.x1) < 6


def _uncaptioned(page: Page, body: Body) -> list[Float]:
    """Ruled tables with no caption, such as the second page of a long one."""
    rules = sorted((m for m in page.marks if m.is_rule and m.width > 100), key=lambda rule: rule.y0)
    uprights = [mark for mark in page.marks if mark.width <= 4 and mark.height > 8]
    found = []
    while len(rules) >= 3:
        alike = [rule for rule in rules if _same_width(rule, rules[0])]
        rules = [rule for rule in rules if rule not in alike]
        bands = [bounds(pair) for pair in pairwise(alike) if pair[1].y0 - pair[0].y0 > 5]
        for tabular, group in groupby(bands, lambda band: _holds_cells(band, page, uprights)):
            if tabular and len(run := list(group)) >= 2:
                found.append(Float("table", "", [], continued=True))
                _claim(found[-1], bounds(run), page, body)
    return [float_ for float_ in found if float_.lines]


def _holds_cells(band: Rect, page: Page, uprights: list[Rect]) -> bool:
    lines = [line for line in page.lines if band.holds(line)]
    if not lines or any(line.shared_width(band) < line.width - 10 for line in lines):
        return False
    if any(
        band.x0 + 10 < edge.x0 < band.x1 - 10 and edge.shared_height(band) > 0.7 * band.height
        for edge in uprights
    ):
        return True
    rows = len({round(line.base / 3) for line in lines})
    return len(lines) >= 1.5 * rows and sum(line.is_wordy for line in lines) <= len(lines) / 2


def _between_rules(float_: Float, page: Page) -> Rect | None:
    caption = bounds(float_.caption)
    below = (
        m
        for m in page.marks
        if m.is_rule and m.y0 > caption.ymid and m.x0 < caption.x0 + 3 < caption.x1 < m.x1 + 6
    )
    rules = sorted(below, key=lambda rule: rule.y0)[:2]
    return bounds(rules) if len(rules) == 2 and rules[0].y0 - caption.y1 < 12 else None


def _alongside(float_: Float, page: Page, prose: set[Line]) -> Rect | None:
    """The picture for a caption in the margin."""
    caption = bounds(float_.caption)
    level = [m for m in page.marks if m.shared_height(caption) > 0 and m.shared_width(caption) <= 0]
    area = bounds(level) if level else None
    return area if area and min(area.width, area.height) > 40 and not any(map(area.holds, prose)) else None


def _claim(float_: Float, area: Rect, page: Page, body: Body) -> None:
    float_.area = area
    float_.lines = [line for line in page.lines if area.holds(line)]
    float_.words = [word for word in page.words if area.holds(word)]
    page.words = [word for word in page.words if not area.holds(word)]
    float_.marks = [
        mark
        for mark in page.marks
        if area.holds(mark) or (mark.width <= 4 and area.shared_height(mark) > 0 < area.shared_width(mark))
    ]
    page.marks = [mark for mark in page.marks if not area.holds(mark)]
    float_.notes = _notes(area, page, body)
    if float_.kind == "table" and float_.lines:
        float_.lines, framed = split_off_notes(float_.lines)
        float_.notes[:0] = framed
    taken = {*float_.lines, *float_.notes}
    page.lines = [line for line in page.lines if line not in taken]


def _notes(area: Rect, page: Page, body: Body) -> list[Line]:
    below = [line for line in page.lines if line.ymid > area.y1 and line.shared_width(area) > 0]
    notes: list[Line] = []
    bottom = area.y1
    for line in sorted(below, key=lambda line: line.base):
        gap = line.y0 - bottom
        if notes:
            fits = line.size <= notes[0].size + 0.3 and gap < 1.1 * body.pitch(line.size) - 0.7 * line.size
        else:
            fits = gap < 2 * line.size and _NOTE.match(line.text) is not None
            fits |= gap < line.size < 0.92 * body.size
        if not fits:
            break
        notes.append(line)
        bottom = max(bottom, line.y1)
    return notes
