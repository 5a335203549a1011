"""PDFium's list of the characters on a page, cut into pieces and repaired."""

import ctypes
import math
import re
import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise, repeat
from typing import Any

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


def _unchecked(function: Any, result: Any) -> Any:
    """The same function without ctypes' checks, which cost more than the call, at every character."""
    bare = ctypes.cast(function, ctypes.PYFUNCTYPE(result))
    bare.argtypes = None  # type: ignore[assignment]
    return bare


_code_at = _unchecked(pdfium.FPDFText_GetUnicode, ctypes.c_uint)
_object_at = _unchecked(pdfium.FPDFText_GetTextObject, ctypes.c_void_p)
_unmapped_at = _unchecked(pdfium.FPDFText_HasUnicodeMapError, ctypes.c_int)
_box_at = _unchecked(pdfium.FPDFText_GetLooseCharBox, ctypes.c_int)
_matrix_at = _unchecked(pdfium.FPDFText_GetMatrix, ctypes.c_int)
_size_at = _unchecked(pdfium.FPDFText_GetFontSize, ctypes.c_double)
_origin_at = _unchecked(pdfium.FPDFText_GetCharOrigin, ctypes.c_int)


@dataclass(eq=False, slots=True)
class Run:
    """One text object: words that are painted alike."""

    handle: Any
    font: Font
    size: float
    angle: float  # quarter turns anticlockwise
    pieces: list[tuple[int, int]] = field(default_factory=list)  # ranges of characters with no space in them
    words: list[Word] = field(default_factory=list)


class Characters:
    def __init__(self, text_page: Any) -> None:
        self._page = text_page
        self._address = ctypes.cast(text_page, ctypes.c_void_p)
        self._rects, self._point = (ctypes.c_float * 8)(), (ctypes.c_double * 2)()
        self._first, self._last = ctypes.byref(self._rects), ctypes.byref(self._rects, 16)
        self._x, self._y = ctypes.byref(self._point), ctypes.byref(self._point, 8)
        self._matrix = (ctypes.c_float * 6)()
        self._fonts: dict[bytes, Font] = {}
        codes = map(_code_at, repeat(self._address), range(pdfium.FPDFText_CountChars(text_page)))
        self.codes = "".join([chr(code) if code < 0x110000 else UNKNOWN for code in codes])
        self.codes = _BLANK.sub(self._blank, self.codes)
        self._accented: dict[int, str] = {}
        for match in _ACCENT.finditer(self.codes):
            self._place_accent(match.start())

    def _blank(self, match: re.Match[str]) -> str:
        """TeX's fonts have glyphs at the codes of tab and newline."""
        return match[0] if match[0] < " " and _unmapped_at(self._address, match.start()) else " "

    def runs(self) -> list[Run]:
        runs: dict[int, Run] = {}
        pieces: list[tuple[int, int]] = []
        address, current = self._address, None
        for match in _PIECE.finditer(self.codes):
            start, end = match.span()
            final = _object_at(address, end - 1)
            while start < end:
                # The characters of an object are never apart in the list, so most need no asking.
                handle = final if final == current else _object_at(address, start)
                stop = end if handle == final else start + 1
                while stop < end and _object_at(address, stop) == handle:
                    stop += 1
                if handle and handle not in runs:
                    runs[handle] = self._run(handle, start)
                if handle != current:
                    current, pieces = handle, runs[handle].pieces if handle else []
                pieces.append((start, stop))
                start = stop
        return list(runs.values())

    def origin(self, index: int) -> tuple[float, float]:
        _origin_at(self._address, index, self._x, self._y)
        return self._point[0], self._point[1]

    def edges(self, start: int, stop: int) -> Edges:
        _box_at(self._address, start, self._first)
        _box_at(self._address, stop - 1, self._last)
        x0, y1, x1, y0, left, top, right, bottom = self._rects[:]
        return (
            x0 if x0 < left else left,
            y0 if y0 < bottom else bottom,
            x1 if x1 > right else right,
            y1 if y1 > top else top,
        )

    def cut_at_gaps(self, start: int, stop: int, gap: float) -> list[tuple[int, int]]:
        boxes = pairwise(map(self._box, range(start, stop)))
        cuts = [index for index, (a, b) in enumerate(boxes, start + 1) if b[0] - a[2] > gap]
        return list(pairwise([start, *cuts, stop]))

    def is_plain(self, run: Run) -> bool:
        """Whether the run's codes are its text as they stand, which is so for most of any page."""
        start, stop = run.pieces[0][0], run.pieces[-1][1]
        codes = self.codes[start:stop]
        if run.font.maths or len(codes) == 1 or not (codes.isascii() and codes.isprintable()):
            return False
        return not (_unmapped_at(self._address, start) or any(start <= i < stop for i in self._accented))

    def text(self, run: Run, start: int, stop: int) -> str:
        text = self.codes[start:stop]
        if run.font.opaque and text in ("b", "c", "h", "m", "r") and self._descends(run, start):
            return text.translate(GREEK)
        plain = text.isascii() and text.isprintable() and self._accented.keys().isdisjoint(range(start, stop))
        if plain and not (run.font.maths or _unmapped_at(self._address, start)):
            return text
        text = "".join([self._character(run, index) for index in range(start, stop)])
        # PDFium hands over characters beyond the basic plane in two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return unicodedata.normalize("NFC", text).strip()

    def _character(self, run: Run, index: int) -> str:
        if index in self._accented:
            return self._accented[index]
        code = self.codes[index]
        if code == _LINE_END_HYPHEN and pdfium.FPDFText_IsHyphen(self._page, index):
            return "-"
        text = decode(ord(code), bool(_unmapped_at(self._address, index)), run.font)
        return self._by_shape(run, index) if text == UNKNOWN and "CMMI" in run.font.name else text

    def _descends(self, run: Run, index: int) -> bool:
        """Greek fonts keep β, χ, η, μ and ρ under Latin letters that never reach below the line."""
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        pdfium.FPDFText_GetCharBox(self._page, index, left, right, bottom, top)
        return (
            bool(run.font.name) and run.angle == 0 and self.origin(index)[1] - bottom.value > 0.12 * run.size
        )

    def _by_shape(self, run: Run, index: int) -> str:
        """Reprinting loses the names of the decimal point and the slash of TeX's italics, but not their shapes."""
        left, right, bottom, top = edges = [ctypes.c_double() for _ in range(4)]
        pdfium.FPDFText_GetCharBox(self._page, index, *edges)
        width, height = right.value - left.value, top.value - bottom.value
        if 0 < max(width, height) < 0.16 * run.size:
            return "."
        return "/" if 0.97 * run.size < height < 1.03 * run.size and width < 0.5 * run.size else UNKNOWN

    def _run(self, address: int, index: int) -> Run:
        handle = pdfium.FPDF_PAGEOBJECT.from_buffer(ctypes.c_void_p(address))
        _matrix_at(self._address, index, self._matrix)
        a, b, c, d = self._matrix[:4]
        size = _size_at(self._address, index)
        height = abs(size * (a * d - b * c)) / (math.hypot(a, b) or 1)
        angle = math.atan2(b * size, a * size) / (math.pi / 2) % 4
        return Run(handle, self._font(pdfium.FPDFTextObj_GetFont(handle)), round(height, 1), angle)

    def _font(self, handle: Any) -> Font:
        key = bytes(handle)
        if key not in self._fonts:
            name = ctypes.create_string_buffer(256)
            pdfium.FPDFFont_GetBaseFontName(handle, name, len(name))
            font = describe_font(name.value.decode("latin-1"), max(0, pdfium.FPDFFont_GetFlags(handle)))
            self._fonts[key] = font._replace(serial=0 if font.name else len(self._fonts))
        return self._fonts[key]

    def _box(self, index: int) -> Edges:
        return self.edges(index, index + 1)

    def _place_accent(self, index: int) -> None:
        """TeX draws an accent as a character of its own, over its letter."""
        left, bottom, right, top = self._box(index)
        x, y = (left + right) / 2, (bottom + top) / 2
        for other in (index + sign * step for step in range(1, 100) for sign in (-1, 1)):
            letter = self.codes[other] if 0 <= other < len(self.codes) else ""
            if letter.isalpha() and letter not in _ACCENTS:
                left, bottom, right, top = self._box(other)
                if left < x < right and bottom < y < top + (top - bottom) / 3:
                    accent = _ACCENTS.get(self.codes[index], self.codes[index])
                    self._accented |= {other: letter.replace("ı", "i") + accent, index: ""}
                    return
