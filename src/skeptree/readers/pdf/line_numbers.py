"""Takes a submission's line numbers out of its margins and hands them to the words beside them."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter

from skeptree.readers.pdf.model import Page, Word

_STEPS = (1, 2, 5, 10)


@dataclass
class _Strip:
    """An upright band of a page that may hold line numbers."""

    x0: float
    x1: float

    def meets(self, word: Word) -> bool:
        return word.x0 < self.x1 and self.x0 < word.x1


def lift_line_numbers(pages: list[Page]) -> None:
    counting = {page: _counting_columns(page) for page in pages}
    found = {page: [_strip(c) for c in counting[page] if _is_clear(c, page)] for page in pages}
    strips: dict[Page, list[_Strip]] = {page: [] for page in pages}
    for width in {round(page.width) for page in pages}:
        alike = [page for page in pages if round(page.width) == width]
        for group in (alike, alike[::2], alike[1::2]):  # facing pages have their margins on opposite sides
            for strip in _margins(group, found) if group is alike or len(group) > 1 else ():
                for page in group:
                    strips[page].append(strip)
    columns = {}
    for page in pages:
        full = [
            _strip(c)
            for c in counting[page]
            if len(c) >= 20 and _is_clear(c, page) and _stands_apart(c[0], page)
        ]
        columns[page] = [column for strip in _united(strips[page] + full) if (column := _lift(strip, page))]
    _lift_from_gutters(columns, counting)
    for page in pages:
        _hand_over(sorted(columns[page], key=lambda column: column[0].x0), page)


def _lift_from_gutters(columns: dict[Page, list[list[Word]]], counting: dict[Page, list[list[Word]]]) -> None:
    """Numbers between two columns are crossed by titles and floats, so they are known by their type instead."""
    styles = {
        (column[0].size, column[0].font) for found in columns.values() for column in found if len(column) > 2
    }
    for style in styles:
        strips = _united(
            [
                _strip(column)
                for page, found in counting.items()
                for column in found
                if (column[0].size, column[0].font) == style and _stands_apart(column[0], page)
            ]
        )
        for page, lifted in columns.items():
            values = {int(word.text) for column in lifted for word in column}
            for strip in strips if values else ():
                left = [
                    w for w in page.words if (w.size, w.font) == style and _is_number(w) and strip.meets(w)
                ]
                if column := [
                    w
                    for w in left
                    if int(w.text) not in values and min(values) - 80 < int(w.text) < max(values) + 80
                ]:
                    lifted.append(_take(column, page))


def _is_number(word: Word) -> bool:
    return word.text.isdecimal() and len(word.text) <= 5 and not word.turned


def _united(strips: list[_Strip]) -> list[_Strip]:
    united: list[_Strip] = []
    for strip in sorted(strips, key=lambda strip: strip.x0):
        if united and strip.x0 < united[-1].x1:
            united[-1].x1 = max(united[-1].x1, strip.x1)
        else:
            united.append(_Strip(strip.x0, strip.x1))
    return united


def _crossings(strip: _Strip, page: Page) -> int:
    return sum(not _is_number(w) and not w.turned for w in page.words if w.x0 < strip.x1 and strip.x0 < w.x1)


def _strip(column: list[Word]) -> _Strip:
    return _Strip(min(word.x0 for word in column), max(word.x1 for word in column))


def _counting_columns(page: Page) -> list[list[Word]]:
    """Numbers that stand one under another and count up."""
    _mend_digits(page)
    numbers = sorted(filter(_is_number, page.words), key=lambda word: word.base)
    edges = Counter((side, round(x / 3)) for word in numbers for side, x in enumerate((word.x0, word.x1)))
    columns = []
    for side, edge in (place for place, count in edges.items() if count >= 2):
        column = [word for word in numbers if abs((word.x1 if side else word.x0) - 3 * edge) < 3]
        steps = Counter(int(b.text) - int(a.text) for a, b in pairwise(column))
        if max(steps[step] for step in _STEPS) >= max(2, 0.6 * steps.total()) and column not in columns:
            columns.append(column)
    return columns


def _is_clear(column: list[Word], page: Page) -> bool:
    """Next to nothing else is printed in the band where they stand."""
    return _crossings(_strip(column), page) <= 0.2 * len(column) and not _is_ruled(column, page)


def _mend_digits(page: Page) -> None:
    """Some programs draw each digit on its own."""
    words: list[Word] = []
    for word in page.words:
        last = words[-1] if words else None
        digits = last and not word.spaced and word.text.isdecimal() and last.text.isdecimal()
        if last and digits and word.base == last.base and abs(word.x0 - last.x1) < 0.15 * word.size:
            last.text, last.x1 = last.text + word.text, word.x1
        else:
            words.append(word)
    page.words = words


def _is_ruled(column: list[Word], page: Page) -> bool:
    """The first column of a table counts up too, but under the table's rules."""
    middle = column[len(column) // 2]
    return sum(mark.is_rule and mark.x0 < middle.xmid < mark.x1 for mark in page.marks) >= 3


def _margins(group: list[Page], found: dict[Page, list[_Strip]]) -> list[_Strip]:
    """Numbered references and listings stand where other pages have text. Line numbers do not."""
    margins = []
    for strip in _united([strip for page in group for strip in found[page]]):
        counted = {p for p in group if any(s.x0 < strip.x1 and strip.x0 < s.x1 for s in found[p])}
        if len(counted) > sum(_crossings(strip, page) >= 3 for page in group if page not in counted):
            margins.append(strip)
    return margins


def _stands_apart(number: Word, page: Page) -> bool:
    """Its type is used for little but numbers."""
    alike = [word for word in page.words if word.size == number.size and word.font == number.font]
    return sum(map(_is_number, alike)) >= 0.5 * len(alike)


def _lift(strip: _Strip, page: Page) -> list[Word]:
    numbers = [word for word in page.words if _is_number(word) and strip.meets(word)]
    if _crossings(strip, page) >= 3:  # a wide table reaches into the margin, and keeps its own numbers
        values = {int(word.text) for word in numbers}
        numbers = [w for w in numbers if {int(w.text) + s * d for s in (1, 5) for d in (1, -1)} & values]
    return _take(numbers, page)


def _take(numbers: list[Word], page: Page) -> list[Word]:
    lifted = set(numbers)
    page.words = [word for word in page.words if word not in lifted]
    return sorted(numbers, key=lambda word: word.base)


def _hand_over(columns: list[list[Word]], page: Page) -> None:
    if not columns:
        return
    on_right = columns[-1][0].x0 > 0.8 * page.width
    beside: list[list[Word]] = [[] for _ in columns]
    lefts = [column[0].x0 for column in columns]
    for word in page.words:
        index = -1 if on_right and word.x0 + word.x1 > page.width else max(0, bisect_left(lefts, word.x0) - 1)
        beside[index].append(word)
    for column, words in zip(columns, beside, strict=True):
        numbers = _every_line(column, words)
        for level, row in groupby(words, attrgetter("base")):
            place = bisect_left(numbers, (level, 0))
            distance, number = min(
                (abs(base - level), n) for base, n in numbers[max(0, place - 1) : place + 1]
            )
            for word in row:
                word.number = number if distance <= 0.65 * word.size else None


def _every_line(column: list[Word], words: list[Word]) -> list[tuple[float, int]]:
    """Baselines with their numbers. Where only every fifth is printed, those between are counted."""
    numbers = [(word.base, int(word.text)) for word in column]
    rows = sorted(set(map(round, {word.base for word in words if len(word.text) > 3})))
    counted = []
    for (top, first), (bottom, last) in pairwise(numbers):
        between = rows[bisect_left(rows, top + 3) : bisect_left(rows, bottom - 3)]
        if len(between) == last - first - 1:
            counted += [(float(base), number) for number, base in enumerate(between, first + 1)]
    return sorted(numbers + counted)
