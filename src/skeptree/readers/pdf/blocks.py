"""Writes printed lines as a block of text that remembers where each piece came from."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise

from skeptree.paper import Block, PassageKind, Span
from skeptree.paper.sentences import sentence_ranges
from skeptree.readers.pdf.model import Line, Rect
from skeptree.readers.pdf.spelling import Speller
from skeptree.readers.pdf.tables import Cell


@dataclass(slots=True)
class _Placed:
    start: int
    end: int
    line: Line


class Writer:
    def __init__(self, speller: Speller) -> None:
        self._speller = speller

    def text(self, lines: list[Line]) -> str:
        return self._write(lines, "", [])

    def block(self, kind: PassageKind, lines: list[Line]) -> Block:
        placed: list[_Placed] = []
        text = self._write(lines, "", placed, "\n" if kind == "code" else "")
        block = _block(kind, text, placed)
        block.unreliable |= kind == "equation"  # fractions, limits and matrices do not survive as one line
        return block

    def table(self, rows: list[list[Cell]]) -> Block:
        placed: list[_Placed] = []
        text, cells = "", []
        for row in rows:
            texts: list[str] = []
            text += "\n" * bool(text)
            for cell in row:
                text += " | " * bool(texts)
                start, text = len(text), self._write(cell, text, placed)
                texts.append(text[start:])
            cells.append(texts)
        block = _block("table", text, placed)
        block.cells = cells
        return block

    def _write(self, lines: list[Line], text: str, placed: list[_Placed], separator: str = "") -> str:
        for index, line in enumerate(lines):
            joint = (separator or self._speller.joint(text, line.text)) if index else ""
            if joint is None:
                text = text[:-1]
                placed[-1].end -= 1
            text += (joint or "") + line.text
            placed.append(_Placed(len(text) - len(line.text), len(text), line))
        return text


def _block(kind: PassageKind, text: str, placed: list[_Placed]) -> Block:
    starts = [start for start, _ in sentence_ranges(text, kind)]
    spans = []
    for piece in placed:
        cuts = starts[bisect_right(starts, piece.start) : bisect_left(starts, piece.end)]
        for start, end in pairwise([piece.start, *cuts, piece.end]):
            if length := len(text[start:end].rstrip()):
                spans.append(_span(piece, start, start + length))
    unreliable = any(piece.line.page.scanned or any(w.doubtful for w in piece.line.words) for piece in placed)
    return Block(kind, text, spans=spans, unreliable=unreliable)


def _span(piece: _Placed, start: int, end: int) -> Span:
    line = piece.line
    rect = Rect(line.x0, line.y0, line.x1, line.y1)
    if start > piece.start:
        rect.x0 = _x_at(line, start - piece.start, opening=True)
    if end < piece.end:
        rect.x1 = _x_at(line, end - piece.start, opening=False)
    rect.x0, rect.x1 = sorted((rect.x0, rect.x1))
    if line.page.scanned:  # the sheet may lie askew
        rect.y0, rect.y1 = min(word.y0 for word in line.words), max(word.y1 for word in line.words)
    number = next((word.number for word in line.words if word.number is not None), None)
    return Span(start=start, end=end, box=line.page.box(rect), line=number)


def _x_at(line: Line, offset: int, opening: bool) -> float:
    """Where a place in the line's text is printed. In Chinese and Japanese it can be inside a word."""
    index = (bisect_right if opening else bisect_left)(line.ends, offset)
    word, end = line.words[index], line.ends[index]
    return word.x1 - word.width * min(1.0, (end - offset) / max(1, len(word.text)))
