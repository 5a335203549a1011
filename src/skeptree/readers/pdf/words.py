"""Places a page's words in a frame where its text is upright."""

import re
from collections import Counter

import pypdfium2

from skeptree.readers.pdf.characters import Characters, Edges, Run
from skeptree.readers.pdf.fonts import UNKNOWN
from skeptree.readers.pdf.model import Font, Page, Word
from skeptree.readers.pdf.vocabulary import CAPTION_WORD

_CAPTION_WORD = re.compile(CAPTION_WORD)


def read_runs(source: pypdfium2.PdfPage, number: int) -> tuple[Page, list[Run]]:
    """An empty page, turned so that its text is upright, and all its text, visible or not."""
    text_page = source.get_textpage()
    try:
        characters = Characters(text_page.raw)
        runs, shown = characters.runs(), source.get_rotation() // 90
        frame = _Frame(source.get_bbox(), _upright(runs, characters.codes, shown))
        for run in runs:
            _fill(run, characters, frame)
    finally:
        text_page.close()
    runs = [run for run in runs if run.words]
    _measure_bitmap_fonts(runs)
    return Page(number, frame.width, frame.height, (shown - frame.turns) % 4), runs


class _Frame:
    """The page's crop box, turned clockwise and measured from its top left corner."""

    def __init__(self, box: Edges, turns: int) -> None:
        self._box, self.turns = box, turns
        _, _, self.width, self.height = self.place(*box)

    def place(self, x0: float, y0: float, x1: float, y1: float) -> tuple[float, float, float, float]:
        left, bottom, right, top = self._box
        if self.turns == 0:
            return x0 - left, top - y1, x1 - left, top - y0
        if self.turns == 1:
            return y0 - bottom, x0 - left, y1 - bottom, x1 - left
        if self.turns == 2:
            return right - x1, y0 - bottom, right - x0, y1 - bottom
        return top - y1, right - x1, top - y0, right - x0


def _fill(run: Run, characters: Characters, frame: _Frame) -> None:
    origin = characters.origin(run.pieces[0][0])
    base = frame.place(*origin, *origin)[1]
    turned = 0.06 < (run.angle - frame.turns) % 4 < 3.94
    plain, codes, size = characters.is_plain(run), characters.codes, run.size
    waiting = [(start, stop, codes[start - 1] == " " or not start) for start, stop in reversed(run.pieces)]
    while waiting:
        start, stop, spaced = waiting.pop()
        x0, y0, x1, y1 = frame.place(*characters.edges(start, stop))
        # Typesetters part two table cells by letter spacing, where PDFium sees no space.
        if x1 - x0 > (0.5 * (stop - start) + 0.9) * size and run.font.name:
            first, *rest = characters.cut_at_gaps(start, stop, 0.6 * size)
            if rest:
                waiting += [*((a, b, True) for a, b in reversed(rest)), (*first, spaced)]
                continue
        if text := codes[start:stop] if plain else characters.text(run, start, stop):
            run.words.append(
                Word(x0, y0, x1, y1, text, base, size, run.font, spaced, UNKNOWN in text, turned)
            )


def _upright(runs: list[Run], codes: str, shown: int) -> int:
    """The rotation at which the page reads. A figure full of turned labels does not turn its caption."""
    weights: Counter[int] = Counter({shown: 0})
    for run in runs:
        weights[round(run.angle) % 4] += len(run.pieces)
    most, weight = weights.most_common(1)[0]
    if weight <= 2 * weights[shown]:
        return shown
    captions = (run for run in runs if any(_CAPTION_WORD.fullmatch(codes[a:b]) for a, b in run.pieces))
    return shown if {round(run.angle) % 4 for run in captions} == {shown} else most


def _measure_bitmap_fonts(runs: list[Run]) -> None:
    """A Type 3 font may state any size, so where its letters disagree with it, their width decides."""
    groups: dict[tuple[Font, float], list[Word]] = {}
    for run in runs:
        if not run.font.name:
            groups.setdefault((run.font, run.size), []).extend(run.words)
    for (_, stated), words in groups.items():
        advance = sum(w.height if w.turned else w.width for w in words) / sum(len(w.text) for w in words)
        if not 0.2 * stated < advance < 1.3 * stated:
            for word in words:
                word.size = float(round(advance / 0.48))
