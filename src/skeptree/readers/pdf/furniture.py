"""Drops what is printed on the page and is not the paper: running heads, page numbers, stamps, watermarks."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable

from skeptree.readers.pdf.model import Body, Line, Page, Rect, bounds
from skeptree.readers.pdf.vocabulary import APPENDIX, CAPTION_WORD, letters

_PAGE_NUMBER = re.compile(r"(?i)[-–— ]*(page )?(\d{1,5}|[ivx]{1,5}|S-?\d+)( ?(of|/) ?\d+)?[-–— ]*")
_LABEL = re.compile(rf"(\w+ )?{CAPTION_WORD} ?\w?\d")
_EDGE_NUMBERS = re.compile(r"^\d{1,5}\b|\b\d{1,5}$")
_ROWS = 3


def drop_furniture(pages: list[Page]) -> None:
    body = Body(pages)
    edges = {page: _edge_rows(page) for page in pages}
    outer = [line for sides in edges.values() for side in sides for row in side for line in row]
    large = [line for page in pages for line in page.lines if line.size > 2 * body.size]
    repeated = _repeated(outer, len(pages))
    watermarks = _repeated(large, len(pages))
    offsets = Counter(offset for line in outer for offset in _offsets(line))
    paging = {offset for offset, count in offsets.items() if count >= max(2, 0.4 * len(pages))}
    for page in pages:
        dropped = watermarks.intersection(page.lines)
        for rows in edges[page]:
            if peeled := _peel(rows, repeated, paging, body):
                dropped.update(peeled)
                _drop_ornaments(page, bounds(peeled))
        page.lines = [line for line in page.lines if line not in dropped]
        _drop_stamps(page, body)
    _drop_repeated_marks(pages)


def _edge_rows(page: Page) -> list[list[list[Line]]]:
    """The rows nearest the top and those nearest the bottom, from the outside in."""
    rows: list[list[Line]] = []
    for line in sorted(page.lines, key=lambda line: line.base):
        if rows and line.base - rows[-1][0].base < 0.5 * line.size:
            rows[-1].append(line)
        else:
            rows.append([line])
    top = [row for row in rows[: _ROWS + 1] if row[0].base < 0.25 * page.height]
    return [top, [row for row in rows[: -_ROWS - 2 : -1] if row[0].base > 0.72 * page.height]]


def _repeated(lines: list[Line], pages: int) -> set[Line]:
    alike: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        if len(key := letters(line.text)) >= 3 and not _LABEL.match(line.text):
            alike[key].append(line)
    repeated = set()
    for group in alike.values():
        places: dict[int, set[Line]] = defaultdict(set)
        for line in group:
            for step in (0, 1):
                places[int(line.base / (12 if line.page.scanned else 3)) + step].add(line)
        for place in places.values():
            count = len({line.page for line in place})
            long = len(group[0].text) > 20
            wanted = min(3, pages // 3 + 1) if long else max(min(3, pages), 0.25 * pages)
            if count >= max(2, wanted) and not (
                APPENDIX.match(group[0].text) and len({x.text for x in place}) > 1
            ):
                size = Counter(line.size for line in place).most_common(1)[0][0]
                repeated |= {line for line in place if line.size < 1.3 * size}
    return repeated


def _offsets(line: Line) -> set[int]:
    return {int(number) - line.page.number for number in _EDGE_NUMBERS.findall(line.text)}


def _peel(rows: list[list[Line]], repeated: set[Line], paging: set[int], body: Body) -> list[Line]:
    dropped: list[Line] = []
    for depth, row in enumerate(rows):
        inner = rows[depth + 1][0] if depth + 1 < len(rows) else None
        clear = inner is None or abs(inner.base - row[0].base) > 1.6 * row[0].size
        numbers = [line for line in row if _PAGE_NUMBER.fullmatch(line.text)]
        paged = any(_offsets(line) & paging for line in numbers) and len(row) <= 3
        named = any(line.size > 1.05 * body.size or line.font.bold for line in row if line not in numbers)
        if clear and depth == 0 and (len(numbers) == len(row) == 1 or (paged and not named)):
            found = row
        else:
            found = [line for line in row if line in repeated or (line in numbers and paged)]
        if sum(len(line.text) for line in found) < sum(len(line.text) for line in row) / 2:
            dropped += found
            break
        dropped += row if clear and depth == 0 else found
    lone = [
        row[0] for row in rows if len(row) == 1 and row[0].text.isdecimal()
    ]  # above a first page's imprint
    return dropped + [line for line in lone if _offsets(line) & paging]


def _drop_ornaments(page: Page, head: Rect) -> None:
    """The rule and the logo that go with a running head or foot."""
    if head.y0 < page.height / 2:
        page.marks = [mark for mark in page.marks if mark.y1 > head.y1 + 6]
    else:
        page.marks = [mark for mark in page.marks if mark.y0 < head.y0 - 6]


def _drop_stamps(page: Page, body: Body) -> None:
    """Turned text is a stamp or a watermark if it is large or stands outside all the rest."""
    content: list[Rect] = [*page.lines, *(mark for mark in page.marks if mark.width > 50)]
    inside = bounds(content) if content else Rect(0, 0, page.width, page.height)
    margin = 0.1 * min(page.width, page.height)
    left, right = min(inside.x0 - 5, 1.5 * margin), max(inside.x1 + 5, page.width - 1.5 * margin)
    page.words = [w for w in page.words if w.size < 1.5 * body.size and left < w.xmid < right]


def _drop_repeated_marks(pages: list[Page]) -> None:
    def place(mark: Rect) -> Hashable:
        return round(mark.x0), round(mark.y0), round(mark.x1), round(mark.y1)

    counts = Counter(place(mark) for page in pages for mark in page.marks)
    for page in pages:
        often = max(3, 0.35 * len(pages))
        page.marks = [m for m in page.marks if counts[place(m)] < often or not _is_stationery(m, page)]


def _is_stationery(mark: Rect, page: Page) -> bool:
    """In a margin, or behind the text. Figures on pages of their own also repeat their place."""
    middle = Rect(0.1 * page.width, 0.1 * page.height, 0.9 * page.width, 0.9 * page.height)
    frame = mark.width <= 4 and mark.height > 0.8 * page.height
    return (
        frame or not middle.holds(mark) or sum(line.is_wordy and mark.holds(line) for line in page.lines) >= 3
    )
