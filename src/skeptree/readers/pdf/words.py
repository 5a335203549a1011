"""Places a page's words in a frame where its text is upright."""

import re
from collections import Counter

import pypdfium2

from skeptree.readers.pdf.characters import Characters, Edges, Piece, Run
from skeptree.readers.pdf.fonts import UNKNOWN
from skeptree.readers.pdf.model import Font, Page, Word
from skeptree.readers.pdf.vocabulary import CAPTION_WORD

_CAPTION_WORD = re.compile(CAPTION_WORD)


def read_runs(source: pypdfium2.PdfPage, number: int) -> tuple[Page, list[Run]]:
    """An empty page, turned so that its text is upright, and all its text, visible or not."""
    text_page = source.get_textpage()
    try:
        pieces = list(Characters(text_page.raw).pieces())
    finally:
        text_page.close()
    shown = source.get_rotation() // 90
    frame = _Frame(source.get_bbox(), _upright(pieces, shown))
    for piece in pieces:
        piece.run.words.append(frame.word(piece))
    runs = list(dict.fromkeys(piece.run for piece in pieces))
    _measure_bitmap_fonts(runs)
    return Page(number, frame.width, frame.height, (shown - frame.turns) % 4), runs


class _Frame:
    """The page's crop box, turned clockwise and measured from its top left corner."""

    def __init__(self, box: Edges, turns: int) -> None:
        self._box, self.turns = box, turns
        _, _, self.width, self.height = self._place(*box)

    def _place(self, x0: float, y0: float, x1: float, y1: float) -> tuple[float, float, float, float]:
        left, bottom, right, top = self._box
        if self.turns == 0:
            return x0 - left, top - y1, x1 - left, top - y0
        if self.turns == 1:
            return y0 - bottom, x0 - left, y1 - bottom, x1 - left
        if self.turns == 2:
            return right - x1, y0 - bottom, right - x0, y1 - bottom
        return top - y1, right - x1, top - y0, right - x0

    def word(self, piece: Piece) -> Word:
        run, text, edges, origin, spaced = piece
        x0, y0, x1, y1 = self._place(*edges)
        base = self._place(*origin, *origin)[1]
        turned = 0.06 < (run.angle - self.turns) % 4 < 3.94
        return Word(x0, y0, x1, y1, text, base, run.size, run.font, spaced, UNKNOWN in text, turned)


def _upright(pieces: list[Piece], shown: int) -> int:
    """The rotation at which the page reads. A figure full of turned labels does not turn its caption."""
    runs = Counter(piece.run for piece in pieces)
    weights: Counter[int] = Counter({shown: 0})
    for run, count in runs.items():
        weights[round(run.angle) % 4] += count
    most, weight = weights.most_common(1)[0]
    if weight <= 2 * weights[shown]:
        return shown
    captioned = {round(p.run.angle) % 4 for p in pieces if _CAPTION_WORD.fullmatch(p.text)}
    return shown if captioned == {shown} else most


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
