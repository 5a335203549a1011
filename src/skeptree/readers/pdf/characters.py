"""PDFium's list of the characters on a page, cut into pieces and repaired."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from skeptree.readers.pdf.fonts import GREEK, UNKNOWN, decode, describe_font
from skeptree.readers.pdf.model import Font, Word

_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}\u0300-\u0328]")
_BLANK = re.compile(r"[\t\n\r\xa0\u2000-\u200a\u2028\u2029\u202f\u3000]")
_PIECE = re.compile("[^ ]+")
_LINE_END_HYPHEN = "\x02"

Edges = tuple[float, float, float, float]  # left, bottom, right, top


def _by_index(function: Any, result: Any, outputs: int = 0) -> Any:
    """The same function on plain addresses. Typed pointers cost more than the call, at every character."""
    arguments = [ctypes.c_void_p, ctypes.c_int, *[ctypes.c_void_p] * outputs]
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result, *arguments))


_code_at = _by_index(pdfium.FPDFText_GetUnicode, ctypes.c_uint)
_object_at = _by_index(pdfium.FPDFText_GetTextObject, ctypes.c_void_p)
_unmapped_at = _by_index(pdfium.FPDFText_HasUnicodeMapError, ctypes.c_int)
_box_at = _by_index(pdfium.FPDFText_GetLooseCharBox, ctypes.c_int, 1)
_origin_at = _by_index(pdfium.FPDFText_GetCharOrigin, ctypes.c_int, 2)


@dataclass(eq=False)
class Run:
    """One text object: words that are painted alike."""

    handle: Any
    font: Font
    size: float
    angle: float  # quarter turns anticlockwise
    words: list[Word] = field(default_factory=list)


class Piece(NamedTuple):
    run: Run
    text: str
    edges: Edges
    origin: tuple[float, float]
    spaced: bool


class Characters:
    def __init__(self, text_page: Any) -> None:
        self._page = text_page
        self._address = ctypes.cast(text_page, ctypes.c_void_p).value
        self._rect, self._point = (ctypes.c_float * 4)(), (ctypes.c_double * 2)()
        self._fonts: dict[bytes, Font] = {}
        self._runs: dict[int, Run] = {}
        codes = map(_code_at, repeat(self._address), range(pdfium.FPDFText_CountChars(text_page)))
        self._codes = "".join([chr(code) if code < 0x110000 else UNKNOWN for code in codes])
        self._codes = _BLANK.sub(self._blank, self._codes)
        self._accented: dict[int, str] = {}
        for match in _ACCENT.finditer(self._codes):
            self._place_accent(match.start())

    def _blank(self, match: re.Match[str]) -> str:
        """TeX's fonts have glyphs at the codes of tab and newline."""
        return match[0] if match[0] < " " and _unmapped_at(self._address, match.start()) else " "

    def pieces(self) -> Iterator[Piece]:
        """Each stretch of characters that one object draws with no space in it."""
        for match in _PIECE.finditer(self._codes):
            start, end = match.span()
            final = _object_at(self._address, end - 1)
            while start < end:
                handle, stop = _object_at(self._address, start), start + 1
                if handle == final:  # the characters of an object are never apart in the list
                    stop = end
                while stop < end and _object_at(self._address, stop) == handle:
                    stop += 1
                if handle:
                    run = self._runs.get(handle) or self._run(handle, start)
                    yield from self._cut(run, start, stop, start == match.start())
                start = stop

    def _cut(self, run: Run, start: int, stop: int, spaced: bool) -> Iterator[Piece]:
        a = self._box(start)
        b = self._box(stop - 1) if stop - start > 1 else a
        edges = min(a[0], b[0]), min(a[1], b[1]), max(a[2], b[2]), max(a[3], b[3])
        # Typesetters part two table cells by letter spacing, where PDFium sees no space.
        if stop - start > 1 and edges[2] - edges[0] > (0.5 * (stop - start) + 0.9) * run.size:
            for index, (left, right) in enumerate(pairwise(map(self._box, range(start, stop))), start + 1):
                if run.font.name and right[0] - left[2] > 0.6 * run.size:
                    yield from self._cut(run, start, index, spaced)
                    yield from self._cut(run, index, stop, True)
                    return
        if text := self._text(run, start, stop):
            point = ctypes.addressof(self._point)
            _origin_at(self._address, start, point, point + 8)
            yield Piece(run, text, edges, (self._point[0], self._point[1]), spaced)

    def _text(self, run: Run, start: int, stop: int) -> str:
        text = self._codes[start:stop]
        if run.font.opaque and text in ("b", "c", "h", "m", "r") and self._descends(run, start):
            return text.translate(GREEK)
        plain = text.isascii() and text.isprintable() and not run.font.maths
        if (
            plain
            and not _unmapped_at(self._address, start)
            and self._accented.keys().isdisjoint(range(start, stop))
        ):
            return text
        text = "".join(self._character(run, index) for index in range(start, stop))
        # PDFium hands over characters beyond the basic plane in two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return unicodedata.normalize("NFC", text).strip()

    def _character(self, run: Run, index: int) -> str:
        if index in self._accented:
            return self._accented[index]
        code = self._codes[index]
        if code == _LINE_END_HYPHEN and pdfium.FPDFText_IsHyphen(self._page, index):
            return "-"
        text = decode(ord(code), bool(_unmapped_at(self._address, index)), run.font)
        return self._by_shape(run, index) if text == UNKNOWN and "CMMI" in run.font.name else text

    def _descends(self, run: Run, index: int) -> bool:
        """Greek fonts keep β, χ, η, μ and ρ under Latin letters that never reach below the line."""
        left, right, bottom, top, x, y = (ctypes.c_double() for _ in range(6))
        pdfium.FPDFText_GetCharBox(self._page, index, left, right, bottom, top)
        pdfium.FPDFText_GetCharOrigin(self._page, index, x, y)
        return bool(run.font.name) and run.angle == 0 and y.value - bottom.value > 0.12 * run.size

    def _by_shape(self, run: Run, index: int) -> str:
        """Reprinting loses the names of the decimal point and the slash of TeX's italics, but not their shapes."""
        left, right, bottom, top = edges = [ctypes.c_double() for _ in range(4)]
        pdfium.FPDFText_GetCharBox(self._page, index, *edges)
        width, height = right.value - left.value, top.value - bottom.value
        if 0 < max(width, height) < 0.16 * run.size:
            return "."
        return "/" if 0.97 * run.size < height < 1.03 * run.size and width < 0.5 * run.size else UNKNOWN

    def _run(self, address: int, index: int) -> Run:
        handle = ctypes.cast(address, pdfium.FPDF_PAGEOBJECT)
        m = pdfium.FS_MATRIX()
        pdfium.FPDFText_GetMatrix(self._page, index, m)
        size = pdfium.FPDFText_GetFontSize(self._page, index)
        height = abs(size * (m.a * m.d - m.b * m.c)) / (math.hypot(m.a, m.b) or 1)
        angle = math.atan2(m.b * size, m.a * size) / (math.pi / 2) % 4
        font = self._font(pdfium.FPDFTextObj_GetFont(handle))
        self._runs[address] = Run(handle, font, round(height, 1), angle)
        return self._runs[address]

    def _font(self, handle: Any) -> Font:
        key = bytes(handle)
        if key not in self._fonts:
            name = ctypes.create_string_buffer(256)
            pdfium.FPDFFont_GetBaseFontName(handle, name, len(name))
            font = describe_font(name.value.decode("latin-1"), max(0, pdfium.FPDFFont_GetFlags(handle)))
            self._fonts[key] = font._replace(serial=0 if font.name else len(self._fonts))
        return self._fonts[key]

    def _box(self, index: int) -> Edges:
        _box_at(self._address, index, ctypes.addressof(self._rect))
        left, top, right, bottom = self._rect[:]
        return left, bottom, right, top

    def _place_accent(self, index: int) -> None:
        """TeX draws an accent as a character of its own, over its letter."""
        left, bottom, right, top = self._box(index)
        x, y = (left + right) / 2, (bottom + top) / 2
        for other in (index + sign * step for step in range(1, 100) for sign in (-1, 1)):
            letter = self._codes[other] if 0 <= other < len(self._codes) else ""
            if letter.isalpha() and letter not in _ACCENTS:
                left, bottom, right, top = self._box(other)
                if left < x < right and bottom < y < top + (top - bottom) / 3:
                    accent = _ACCENTS.get(self._codes[index], self._codes[index])
                    self._accented |= {other: letter.replace("ı", "i") + accent, index: ""}
                    return
