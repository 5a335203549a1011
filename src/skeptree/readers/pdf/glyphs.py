"""Takes words out of PDFium's list of characters, in the order that the page draws them."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from skeptree.readers.pdf.fonts import UNKNOWN, decode, describe_font
from skeptree.readers.pdf.model import Font, Page, Word
from skeptree.readers.pdf.vocabulary import CAPTION_WORD

_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_LINE_END_HYPHEN = 2


def _by_index(function: Any, result: Any) -> Any:
    """The same function on plain addresses. Typed pointers cost more than the call, at every character."""
    prototype = ctypes.CFUNCTYPE(result, ctypes.c_void_p, ctypes.c_int)
    return ctypes.cast(function, prototype)


_code_at = _by_index(pdfium.FPDFText_GetUnicode, ctypes.c_uint)
_object_at = _by_index(pdfium.FPDFText_GetTextObject, ctypes.c_void_p)
_unmapped_at = _by_index(pdfium.FPDFText_HasUnicodeMapError, ctypes.c_int)


@dataclass(eq=False)
class Run:
    """One text object: words that are painted alike."""

    handle: Any
    font: Font
    size: float
    angle: float  # quarter turns anticlockwise
    words: list[Word] = field(default_factory=list)


def read_runs(source: pypdfium2.PdfPage, number: int) -> tuple[Page, list[Run]]:
    """An empty page, turned so that its text is upright, and all its text, visible or not."""
    text_page = source.get_textpage()
    try:
        characters = _Characters(text_page.raw)
        pieces = list(characters.pieces())
        shown = source.get_rotation() // 90
        upright = _upright(pieces, shown)
        frame = _Frame(source.get_bbox(), upright)
        for run, text, first, last, spaced in pieces:
            run.words.append(characters.word(run, text, first, last, spaced, frame))
    finally:
        text_page.close()
    runs = [run for run in characters.runs.values() if run.words]
    _measure_bitmap_fonts(runs)
    return Page(number, frame.width, frame.height, (shown - upright) % 4), runs


_Piece = tuple[Run, str, int, int, bool]


class _Frame:
    def __init__(self, box: tuple[float, float, float, float], turns: int) -> None:
        left, bottom, right, top = box
        self.turns = turns
        across, down = right - left, top - bottom
        self.width, self.height = (down, across) if turns % 2 else (across, down)
        self._origin = [(left, top), (left, bottom), (right, bottom), (right, top)][turns]

    def point(self, x: float, y: float) -> tuple[float, float]:
        x, y = x - self._origin[0], y - self._origin[1]
        return ((x, -y), (y, x), (-x, y), (-y, -x))[self.turns]


class _Characters:
    def __init__(self, text_page: Any) -> None:
        self._page = text_page
        self._rect, self._x, self._y = pdfium.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
        self._fonts: dict[bytes, Font] = {}
        self.runs: dict[int, Run] = {}
        self._owners: list[Run | None] = []
        self._texts: list[str] = []
        self._read()
        for index in [i for i, text in enumerate(self._texts) if text in _ACCENTS]:
            self._place_accent(index)

    def _read(self) -> None:
        address = ctypes.cast(self._page, ctypes.c_void_p).value
        current, run, plain = None, None, False
        for index in range(pdfium.FPDFText_CountChars(self._page)):
            code, unmapped = _code_at(address, index), _unmapped_at(address, index)
            if code in (32, 10, 13, 9) and not (unmapped and code != 32):
                text = " "
            elif handle := _object_at(address, index):
                if handle != current or run is None:
                    current, run = handle, self.runs.get(handle) or self._run(handle, index)
                    plain = not run.font.maths
                if plain and 32 < code < 127 and not unmapped:
                    text = chr(code)
                elif code == _LINE_END_HYPHEN and pdfium.FPDFText_IsHyphen(self._page, index):
                    text = "-\n"
                else:
                    text = decode(code, bool(unmapped), run.font)
            else:
                text = " "
            self._texts.append(text)
            self._owners.append(None if text.isspace() else run)

    def _run(self, address: int, index: int) -> Run:
        handle = ctypes.cast(address, pdfium.FPDF_PAGEOBJECT)
        m = pdfium.FS_MATRIX()
        pdfium.FPDFText_GetMatrix(self._page, index, m)
        size = pdfium.FPDFText_GetFontSize(self._page, index)
        height = abs(size * (m.a * m.d - m.b * m.c)) / (math.hypot(m.a, m.b) or 1)
        angle = math.atan2(m.b * size, m.a * size) / (math.pi / 2) % 4
        self.runs[address] = Run(
            handle, self._font(pdfium.FPDFTextObj_GetFont(handle)), round(height, 1), angle
        )
        return self.runs[address]

    def _font(self, handle: Any) -> Font:
        key = bytes(handle)
        if key not in self._fonts:
            name = ctypes.create_string_buffer(256)
            pdfium.FPDFFont_GetBaseFontName(handle, name, len(name))
            flags = max(0, pdfium.FPDFFont_GetFlags(handle))
            font = describe_font(name.value.decode("latin-1"), flags)
            self._fonts[key] = font._replace(serial=0 if font.name else len(self._fonts))
        return self._fonts[key]

    def _box(self, index: int) -> tuple[float, float, float, float]:
        rect = self._rect
        pdfium.FPDFText_GetLooseCharBox(self._page, index, rect)
        return rect.left, rect.bottom, rect.right, rect.top

    def _place_accent(self, index: int) -> None:
        """TeX draws an accent as a character of its own, over its letter."""
        left, bottom, right, top = self._box(index)
        x, y = (left + right) / 2, (bottom + top) / 2
        for other in (index + sign * step for step in range(1, 100) for sign in (1, -1)):
            letter = self._texts[other] if 0 <= other < len(self._texts) else ""
            if letter.isalpha() and letter not in _ACCENTS:
                left, bottom, right, top = self._box(other)
                if left < x < right and bottom < y < top + (top - bottom) / 3:
                    accented = letter.replace("ı", "i") + _ACCENTS[self._texts[index]]
                    self._texts[other], self._texts[index] = unicodedata.normalize("NFC", accented), ""
                    return

    def pieces(self) -> Iterator[_Piece]:
        run, text, first, last, spaced = None, "", 0, 0, True
        for index, (owner, character) in enumerate(
            zip([*self._owners, None], [*self._texts, " "], strict=True)
        ):
            if not character:
                continue
            if owner is not run or text[-1:] == "\n":
                if run:
                    yield run, text.rstrip(), first, last, spaced
                run, text, first, spaced = owner, "", index, run is None
            text, last = text + character, index

    def word(self, run: Run, text: str, first: int, last: int, spaced: bool, frame: _Frame) -> Word:
        a = self._box(first)
        b = self._box(last) if last != first else a
        x0, y0 = frame.point(min(a[0], b[0]), min(a[1], b[1]))
        x1, y1 = frame.point(max(a[2], b[2]), max(a[3], b[3]))
        x0, x1, y0, y1 = min(x0, x1), max(x0, x1), min(y0, y1), max(y0, y1)
        pdfium.FPDFText_GetCharOrigin(self._page, first, self._x, self._y)
        base = frame.point(self._x.value, self._y.value)[1]
        turned = 0.06 < (run.angle - frame.turns) % 4 < 3.94
        if not text.isascii():  # PDFium hands over characters beyond the basic plane in two halves
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return Word(x0, y0, x1, y1, text, base, run.size, run.font, spaced, UNKNOWN in text, turned)


def _upright(pieces: list[_Piece], shown: int) -> int:
    """The rotation at which the page reads. A figure full of turned labels does not turn its caption."""
    weights: Counter[int] = Counter({shown: 0})
    captioned = set()
    for run, text, *_ in pieces:
        weights[round(run.angle) % 4] += len(text) if run.size >= 3 or not run.font.name else 0
        if text[0].isupper() and re.fullmatch(CAPTION_WORD, text):
            captioned.add(round(run.angle) % 4)
    most, weight = weights.most_common(1)[0]
    return shown if weight <= 2 * weights[shown] or captioned == {shown} else most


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
