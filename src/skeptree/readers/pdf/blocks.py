"""Writes printed lines as a block of text that remembers where each piece came from."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import groupby

from skeptree.paper import Block, PassageKind, Span
from skeptree.paper.sentences import sentence_ranges
from skeptree.readers.pdf.lines import spell
from skeptree.readers.pdf.model import Line, Rect, Word
from skeptree.readers.pdf.spelling import Speller
from skeptree.readers.pdf.tables import Cell


@dataclass(slots=True)
class _Placed:
    start: int
    end: int
    word: Word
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
            if index:
                joint = separator or self._speller.joint(text, line.text)
                if joint is None:
                    text = text[:-1]
                    placed[-1].end -= 1
                text += joint or ""
            for piece, word in zip(spell(line), line.words, strict=True):
                placed.append(_Placed(len(text) + piece.startswith(" "), len(text) + len(piece), word, line))
                text += piece
        return text


def _block(kind: PassageKind, text: str, placed: list[_Placed]) -> Block:
    starts = [start for start, _ in sentence_ranges(text, kind)]
    pieces = [piece for piece in placed if piece.end > piece.start]
    if not all(text[start - 1].isspace() for start in starts[1:]):
        pieces = [part for piece in pieces for part in _cut(piece, starts)]
    groups = groupby(pieces, lambda piece: (piece.line, bisect_right(starts, piece.start)))
    spans = [_span(list(group)) for _, group in groups]
    unreliable = any(piece.word.doubtful or piece.line.page.scanned for piece in placed)
    return Block(kind, text, spans=spans, unreliable=unreliable)


def _cut(piece: _Placed, starts: list[int]) -> list[_Placed]:
    """Chinese and Japanese begin a sentence with no space, so in the middle of a word."""
    index = bisect_right(starts, piece.start)
    if index == len(starts) or starts[index] >= piece.end:
        return [piece]
    w, at = piece.word, starts[index]
    x = w.x0 + w.width * (at - piece.start) / (piece.end - piece.start)
    left, right = (
        Word(x0, w.y0, x1, w.y1, "", w.base, w.size, w.font, number=w.number)
        for x0, x1 in ((w.x0, x), (x, w.x1))
    )
    return [
        _Placed(piece.start, at, left, piece.line),
        *_cut(_Placed(at, piece.end, right, piece.line), starts),
    ]


def _span(pieces: list[_Placed]) -> Span:
    line, words = pieces[0].line, [piece.word for piece in pieces]
    rect = Rect(min(word.x0 for word in words), line.y0, max(word.x1 for word in words), line.y1)
    if line.page.scanned:  # the sheet may lie askew
        rect.y0, rect.y1 = min(word.y0 for word in words), max(word.y1 for word in words)
    number = next((word.number for word in words if word.number is not None), None)
    return Span(start=pieces[0].start, end=pieces[-1].end, box=line.page.box(rect), line=number)
