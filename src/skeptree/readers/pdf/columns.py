"""Finds the columns of a page and the order in which they are read."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from skeptree.readers.pdf.model import Line, Page, Rect, bounds


@dataclass
class Column:
    lane: Rect
    lines: list[Line]


@dataclass
class Grid:
    """What the document's pages have in common, for those with too little text to show it."""

    gutters: list[float]
    lanes: list[Rect]


def find_grids(pages: list[Page]) -> dict[Page, Grid]:
    grids: dict[Page, Grid] = {}
    for width in {round(page.width) for page in pages}:
        alike = [page for page in pages if round(page.width) == width]
        gutters = {page: _gutter(page.lines, []) for page in alike}
        columns = {
            page: _split(page.lines, _extent(page.lines), Grid([], [])) for page in alike if page.lines
        }
        for parity in (0, 1):  # facing pages may mirror their margins
            side = [page for page in alike if page.number % 2 == parity]
            lanes: Counter[tuple[int, int]] = Counter()
            for page, found in columns.items():
                for column in found:
                    weight = sum(line.is_wordy for line in column.lines) * (1 + (page.number % 2 == parity))
                    lanes[round(column.lane.x0), round(column.lane.x1)] += weight
            usual = _usual([gutters[page] for page in side]) or _usual(list(gutters.values()))
            common = [Rect(x0, 0, x1, 0) for (x0, x1), weight in lanes.most_common(4) if weight >= 20]
            grids |= dict.fromkeys(side, Grid(usual, common))
    return grids


def _usual(gutters: list[float | None]) -> list[float]:
    return [x for x, count in Counter(gutters).items() if x is not None and count >= 0.4 * len(gutters)]


def split_columns(lines: list[Line], grid: Grid) -> list[Column]:
    """The columns in reading order. Each line learns its lane."""
    columns = [column for tier in _tiers(lines) for column in _split(tier, _extent(lines), grid)]
    for column in columns:
        column.lane = _widened(column, grid)
        for line in column.lines:
            line.lane = column.lane
    return columns


def _tiers(lines: list[Line]) -> list[list[Line]]:
    """Rules across a first page part its front matter, which has columns of its own, from its text."""
    if not lines or lines[0].page.number > 1:
        return [lines] if lines else []
    width = _extent(lines).width
    rules = sorted(mark.ymid for mark in lines[0].page.marks if mark.is_rule and mark.width > 0.9 * width)
    tiers: dict[int, list[Line]] = {}
    for line in lines:
        tiers.setdefault(bisect_right(rules, line.ymid), []).append(line)
    return [tiers[index] for index in sorted(tiers)]


def _widened(column: Column, grid: Grid) -> Rect:
    own = column.lane
    if sum(line.width > 0.9 * own.width and line.is_wordy for line in column.lines) >= 8:
        return own
    around = [lane for lane in grid.lanes if lane.x0 - 3 <= own.x0 and own.x1 <= lane.x1 + 3]
    if around:
        return around[0]
    whole = bounds(grid.lanes) if grid.lanes else own
    spanning = sum(own.shared_width(lane) > 0 for lane in grid.lanes) == len(grid.lanes)
    return bounds([whole, own]) if spanning else own


def _extent(lines: list[Line]) -> Rect:
    """The edges that the text keeps to; a line or two may stick out."""
    box = bounds(lines)
    wordy = [line for line in lines if line.is_wordy]
    if len(wordy) >= 8:
        lefts = Counter(round(line.x0) for line in wordy)
        box.x0 = min((x for x, count in lefts.items() if count >= 2), default=box.x0)
        box.x1 = sorted(line.x1 for line in wordy)[-1 - len(wordy) // 10]
    return box


def _split(lines: list[Line], lane: Rect, grid: Grid) -> list[Column]:
    gutter = _gutter(lines, grid.gutters)
    if gutter is None:
        return [Column(lane, lines)]
    usual = any(abs(gutter - x) < 4 for x in grid.gutters)
    columns: list[Column] = []
    for across, band in _bands(lines, gutter):
        left, right = _sides(band, gutter)
        if not across and (
            _depth(left, right) >= 2 or (usual and (len(band) == len(lines) or _is_text(band)))
        ):
            for part in _storeys(band, gutter):
                for side in filter(None, _sides(part, gutter)):
                    columns += _split(side, _extent(side), Grid([], []))
        elif columns and columns[-1].lane is lane:
            columns[-1].lines += band
        else:
            columns.append(Column(lane, band))
    if len(columns) == 1:
        return columns
    # What spans these columns may have others of its own.
    return [
        part for c in columns for part in (_split(c.lines, lane, Grid([], [])) if c.lane is lane else [c])
    ]


def _is_text(band: list[Line]) -> bool:
    """Not the parts of one formula, a row of authors, or the end of a paragraph that spans the page."""
    return sum(line.is_wordy for line in band) >= 2 and bounds(band).height > 3 * band[0].size


def _sides(lines: list[Line], gutter: float) -> tuple[list[Line], list[Line]]:
    return [line for line in lines if line.xmid < gutter], [line for line in lines if line.xmid >= gutter]


def _depth(left: list[Line], right: list[Line]) -> int:
    """How many lines of text stand side by side."""
    if len(left) < 2 or len(right) < 2:
        return 0
    fewer, more = sorted(sum(line.is_wordy for line in side) for side in (left, right))
    if more < 3 or not _are_level(left, right):
        return 0
    if fewer >= 2 or len(left) < 3:
        return fewer
    drawn = sorted([(line.order, 0) for line in left] + [(line.order, 1) for line in right])
    switches = sum(a[1] != b[1] for a, b in pairwise(drawn))
    return 2 if switches <= 4 else fewer  # keywords beside an abstract, and not the labels of a list


def _are_level(left: list[Line], right: list[Line]) -> bool:
    tops, bottoms = zip(
        *((min(x.y0 for x in side), max(x.y1 for x in side)) for side in (left, right)), strict=True
    )
    return bool(max(tops) < min(bottoms))


def _gutter(lines: list[Line], usual: list[float]) -> float | None:
    first_end = min((line.x1 for line in lines if len(line.text) > 8), default=0)
    starts = Counter(round(line.x0) for line in lines if line.is_wordy and line.x0 > first_end)
    candidates = {x - 2.0 for x, count in starts.most_common(4) if count >= 2}.union(usual)
    scores = {
        x: sum(_depth(*_sides(band, x)) for across, band in _bands(lines, x) if not across) + 2 * (x in usual)
        for x in sorted(candidates)
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best is not None and scores[best] >= 2 else None


def _crosses(line: Line, gutter: float) -> bool:
    """An overfull line that only just passes the gutter still belongs to its column."""
    return line.x0 < gutter - 2 and line.x1 > gutter + (0.08 * line.width if line.width < 300 else 0)


def _bands(lines: list[Line], gutter: float) -> list[tuple[bool, list[Line]]]:
    """From the top: lines that cross the gutter, with those level with them, and the stretches between."""
    crossing = sorted((line for line in lines if _crosses(line, gutter)), key=lambda line: line.base)
    tops = [line.y0 for line in crossing]
    bands: dict[int, list[Line]] = {}
    for line in lines:
        index = bisect_right(tops, line.ymid)
        above = crossing[index - 1] if index else None
        level = above and (line.ymid <= above.y1 or _ends_paragraph(line, above, gutter))
        bands.setdefault(2 * index - bool(level), []).append(line)
    return [(key % 2 == 1, bands[key]) for key in sorted(bands)]


def _ends_paragraph(line: Line, above: Line, gutter: float) -> bool:
    return line.order == above.order + 1 and line.x1 < gutter and line.base - above.base < 1.4 * above.size


def _storeys(band: list[Line], gutter: float) -> list[list[Line]]:
    """Two columns may end and two more begin below them. Only the order of drawing tells."""
    drawn = sorted(band, key=lambda line: line.order)
    returns = [i + 1 for i, (a, b) in enumerate(pairwise(drawn)) if a.xmid >= gutter > b.xmid]
    for cut in returns if len(returns) <= 2 else ():
        upper, lower = drawn[:cut], drawn[cut:]
        if bounds(upper).y1 + 4 < bounds(lower).y0 and _depth(*_sides(upper, gutter)) >= 2:
            return [upper, lower]
    return [band]
