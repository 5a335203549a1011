"""What the layout rules work on. Lengths are points from the top left of a page turned so its text is upright."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from skeptree.paper import Box, HiddenText

_GRID = 10_000  # steps across a page; finer boxes would only lengthen the review's file


@dataclass(slots=True, eq=False)
class Rect:
    x0: float
    y0: float
    x1: float
    y1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0

    @property
    def height(self) -> float:
        return self.y1 - self.y0

    @property
    def xmid(self) -> float:
        return (self.x0 + self.x1) / 2

    @property
    def ymid(self) -> float:
        return (self.y0 + self.y1) / 2

    @property
    def is_rule(self) -> bool:
        return self.height <= 4 and self.width >= 15

    def shared_width(self, other: "Rect") -> float:
        return min(self.x1, other.x1) - max(self.x0, other.x0)

    def shared_height(self, other: "Rect") -> float:
        return min(self.y1, other.y1) - max(self.y0, other.y0)

    def holds(self, other: "Rect") -> bool:
        """Whether the centre of `other` is inside."""
        return self.x0 <= other.xmid <= self.x1 and self.y0 <= other.ymid <= self.y1


def bounds(rects: Iterable[Rect]) -> Rect:
    x0, y0, x1, y1 = zip(*[(r.x0, r.y0, r.x1, r.y1) for r in rects], strict=True)
    return Rect(min(x0), min(y0), max(x1), max(y1))


class Font(NamedTuple):
    name: str
    bold: bool = False
    italic: bool = False
    maths: bool = False
    mono: bool = False
    opaque: bool = False  # its name is a serial number, which says nothing of its weight or its alphabet
    serial: int = 0  # tells apart the nameless fonts of a page


@dataclass(slots=True, eq=False)
class Word(Rect):
    """Characters in one font with no space between them, so often only a part of a word."""

    text: str
    base: float
    size: float
    font: Font
    spaced: bool = True  # white space comes before it
    doubtful: bool = False  # the page may show other characters
    turned: bool = False  # it does not run from left to right
    number: int | None = None  # of its line, in the margin


@dataclass(slots=True, eq=False)
class Line(Rect):
    """Words on one baseline. Size and font are those of most of its characters."""

    words: list[Word]
    text: str
    base: float
    size: float
    font: Font
    page: "Page"
    order: int  # its place among the lines that the page draws
    lane: Rect  # the column that it stands in
    ends: Sequence[int] = ()  # where each word ends in the text
    is_wordy: bool = False  # long enough, and with letters enough, to be running text
    parts: "list[Line] | None" = None  # of a row that was drawn in several goes

    @property
    def is_centred(self) -> bool:
        return self.x0 - self.lane.x0 > self.size and abs(self.xmid - self.lane.xmid) < 1.2 * self.size


@dataclass(eq=False)
class Page:
    number: int
    width: float
    height: float
    turns: int = 0  # quarter turns clockwise from this page to the one that a viewer shows
    words: list[Word] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    marks: list[Rect] = field(default_factory=list)  # all that is drawn and is not text
    hidden: list[HiddenText] = field(default_factory=list)
    scanned: bool = False
    mirrored: bool = False

    def box(self, rect: Rect) -> Box:
        shares = (rect.x0 / self.width, rect.y0 / self.height, rect.x1 / self.width, rect.y1 / self.height)
        x0, y0, x1, y1 = [0 if share < 0 else _GRID if share > 1 else int(share * _GRID) for share in shares]
        if self.mirrored:
            x0, x1 = _GRID - x1, _GRID - x0
        for _ in range(self.turns % 4):
            x0, y0, x1, y1 = _GRID - y1, x0, _GRID - y0, x1
        return Box(page=self.number, x0=x0 / _GRID, y0=y0 / _GRID, x1=x1 / _GRID, y1=y1 / _GRID)


class Body:
    """How the document sets its running text."""

    def __init__(self, pages: list[Page]) -> None:
        styles: Counter[tuple[float, Font]] = Counter()
        steps: dict[int, Counter[float]] = {}
        for page in pages:
            above = None
            for line in page.lines:
                # Reference lists and tables can outweigh the text, but they come late and hold many digits.
                plain = line.is_wordy and sum(map(str.isdigit, line.text)) < 4
                early = page.number <= 0.6 * len(pages) + 1
                styles[line.size, line.font] += len(line.text) * (6 if plain else 1) * (3 if early else 1)
                step = line.base - above.base if above and above.is_wordy and same_size(above, line) else 0
                if 0.9 * line.size < step < 3.2 * line.size:
                    steps.setdefault(round(line.size), Counter())[round(2 * step) / 2] += 1
                above = line
        self.size, self.font = max(styles, key=styles.__getitem__, default=(10.0, Font("")))
        self._pitches = {size: c.most_common(1)[0][0] for size, c in steps.items() if c.total() >= 3}

    def pitch(self, size: float) -> float:
        """The usual distance between the baselines of a paragraph in this size."""
        return self._pitches.get(round(size), 1.25 * size)

    def fits(self, line: Line) -> bool:
        return abs(line.size - self.size) <= 0.045 * self.size


def same_size(a: Line, b: Line) -> bool:
    return abs(a.size - b.size) <= 0.045 * max(a.size, b.size)
