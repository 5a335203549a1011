"""Finds out what a reader can see by drawing the page with and without its text.

One test then covers every way of hiding: colour, transparency, clipping, layers that are off and shapes on top.
"""

import ctypes
import math
import re
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from skeptree.paper import HiddenText
from skeptree.readers.pdf.characters import Run
from skeptree.readers.pdf.model import Font, Page, Word

Pixels = NDArray[np.uint8]

_SMALLEST = 3.0  # points
_NO_INK = 8  # of 255: a word that changes no pixel by more is not there
_FAINT = 26  # nor is a whole run that stays within this
_LAYERS = 6
_LONGEST_SIDE = 1700  # pixels
_UNPAINTED = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)


class Canvas:
    """Draws a page with only some of its text."""

    def __init__(self, source: pypdfium2.PdfPage, page: Page) -> None:
        self._source, self.page = source, page
        self.scale = min(1.0, _LONGEST_SIDE / max(page.width, page.height))
        self.objects = 0
        self.pictured = 0.0  # the area under images, as a share of the page
        self._order: dict[bytes, int] = {}
        self._switch_off_text(source.raw, pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject, 1)
        self._hide_notes()
        self.background = self.draw([])

    def _switch_off_text(self, parent: Any, count: Any, child: Any, zoom: float) -> None:
        for index in range(count(parent)):
            handle = child(parent, index)
            kind = pdfium.FPDFPageObj_GetType(handle)
            self.objects += 1
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                pdfium.FPDFPageObj_SetIsActive(handle, False)
                self._order[bytes(handle)] = self.objects
            elif kind in (pdfium.FPDF_PAGEOBJ_FORM, pdfium.FPDF_PAGEOBJ_IMAGE):
                m = pdfium.FS_MATRIX()
                pdfium.FPDFPageObj_GetMatrix(handle, m)
                area = zoom * abs(m.a * m.d - m.b * m.c)
                if kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                    self.pictured += area / (self.page.width * self.page.height)
                else:
                    self._switch_off_text(
                        handle, pdfium.FPDFFormObj_CountObjects, pdfium.FPDFFormObj_GetObject, area
                    )

    def as_written(self, runs: list[Run]) -> list[Word]:
        """PDFium sorts a line from the left, which shuffles a hidden sentence into the one printed over it."""
        ordered = sorted(runs, key=lambda run: self._order.get(bytes(run.handle), 0))
        return [word for run in ordered for word in run.words]

    def _hide_notes(self) -> None:
        """A reader's notes and highlights are no part of the paper, but a box laid over its text hides it."""
        for index in range(pdfium.FPDFPage_GetAnnotCount(self._source.raw)):
            note = pdfium.FPDFPage_GetAnnot(self._source.raw, index)
            if pdfium.FPDFAnnot_GetSubtype(note) != pdfium.FPDF_ANNOT_SQUARE:
                pdfium.FPDFAnnot_SetFlags(note, pdfium.FPDF_ANNOT_FLAG_HIDDEN)
            pdfium.FPDFPage_CloseAnnot(note)

    def draw(self, runs: list[Run], *, scale: float | None = None, colour: bool = False) -> Pixels:
        for run in runs:
            pdfium.FPDFPageObj_SetIsActive(run.handle, True)
        bitmap = self._source.render(
            scale=scale or self.scale, rotation=-self.page.turns % 4 * 90, grayscale=not colour
        )
        pixels: Pixels = bitmap.to_numpy().copy()
        bitmap.close()
        for run in runs:
            pdfium.FPDFPageObj_SetIsActive(run.handle, False)
        return pixels if colour else pixels.reshape(pixels.shape[:2])

    def area(self, x0: float, y0: float, x1: float, y1: float) -> tuple[slice, slice]:
        s = self.scale
        rows = slice(int(y0 * s) if y0 > 0 else 0, int(y1 * s) + 1 if y1 > 0 else 0)
        return rows, slice(int(x0 * s) if x0 > 0 else 0, int(x1 * s) + 1 if x1 > 0 else 0)

    def core(self, word: Word) -> tuple[slice, slice]:
        """The pixels that the word's own letters fill, clear of the lines above and below."""
        hangs = word.y1 - word.base > word.size  # a tall bracket, whatever letter its font calls it
        if (
            word.turned
            or word.font.maths
            or hangs
            or word.text in "ˆˇ"
            or not any(map(str.isalnum, word.text))
        ):
            return self.area(word.x0, word.y0, word.x1, word.y1)
        inset = 1 if word.x1 - word.x0 > 4 else 0
        return self.area(word.x0 + inset, word.base - 0.5 * word.size, word.x1 - inset, word.base - 0.5)


def hidden_words(runs: list[Run], canvas: Canvas) -> dict[Word, str]:
    """The words that cannot be seen, each with the way it is hidden."""
    hidden: dict[Word, str] = {}
    fills = {run: _fill(run) for run in runs}
    for run in runs:
        unpainted = pdfium.FPDFTextObj_GetTextRenderMode(run.handle) in _UNPAINTED
        for word in run.words:
            if how := "invisible" if unpainted else _misplaced(word, canvas.page):
                hidden[word] = how
    cores = {word: canvas.core(word) for run in runs for word in run.words if word not in hidden}
    layers = _layers([run for run in runs if any(word in cores for word in run.words)], cores, fills, canvas)
    hidden |= {word: "overprinted" for run in layers.pop() for word in run.words}
    for depth, layer in enumerate(layers):
        if not layer:
            continue
        ink = _difference(canvas.draw(layer), canvas.background)
        if depth == 0:
            _weigh_fonts(layer, cores, ink)
        unseen = _unseen(layer, cores, ink)
        if any(max(fills[run][:3]) - min(fills[run][:3]) > _FAINT for run, _ in unseen):  # red on green shows
            ink = _difference(canvas.draw(layer, colour=True), canvas.draw([], colour=True)).max(axis=2)
            unseen = _unseen(layer, cores, ink)
        hidden |= {word: _how(fills[run], canvas.background[cores[word]]) for run, word in unseen}
    return hidden


def list_hidden(words: list[Word], hidden: dict[Word, str], page: int) -> list[HiddenText]:
    """One entry for each unbroken stretch of hidden words."""
    stretches: list[HiddenText] = []
    previous = None
    for word in words:
        if word in hidden:
            if previous and previous in hidden:
                gap, drop = word.x0 - previous.x1, abs(word.base - previous.base)
                apart = gap > 0.15 * word.size or drop > word.size / 2 or (word.spaced and len(word.text) > 1)
                stretches[-1].text += " " * apart + word.text
            else:
                stretches.append(HiddenText(text=word.text, page=page, how=hidden[word]))
        previous = word
    return [stretch for stretch in stretches if re.search(r"[^\W_ˆˇ]", stretch.text)]


_Cores = dict[Word, tuple[slice, slice]]
_Fill = tuple[int, ...]


def _fill(run: Run) -> _Fill:
    channels = [ctypes.c_uint(value) for value in (0, 0, 0, 255)]
    pdfium.FPDFPageObj_GetFillColor(run.handle, *channels)
    return tuple(channel.value for channel in channels)


def _misplaced(word: Word, page: Page) -> str:
    if not (0 <= word.x0 + word.x1 <= 2 * page.width and 0 <= word.y0 + word.y1 <= 2 * page.height):
        return "off the page"
    if word.size < _SMALLEST and word.size < _SMALLEST * max(page.width, page.height) / 790:
        return "tiny"
    squeezed = word.x1 - word.x0 < 0.12 * word.size * len(word.text) and not word.turned
    return "tiny" if squeezed and sum(map(str.isalnum, word.text)) > 1 else ""


def _layers(runs: list[Run], cores: _Cores, fills: dict[Run, _Fill], canvas: Canvas) -> list[list[Run]]:
    """Sorts runs so that none can borrow another's ink. The last layer holds those that found no room."""
    layers: list[list[Run]] = [[] for _ in range(_LAYERS + 1)]
    taken = np.zeros((_LAYERS, *canvas.background.shape), bool)
    for run in runs:
        depth = int(min(fills[run][:3]) > 200 or fills[run][3] < 128)  # pale text is drawn apart
        for area in (areas := _areas(run, cores)):
            while depth < _LAYERS and _is_taken(taken[depth][area]):
                depth += 1
        layers[depth].append(run)
        for area in areas if depth < _LAYERS else ():
            taken[depth][area] = True
    return layers


def _areas(run: Run, cores: _Cores) -> list[tuple[slice, slice]]:
    """The cores of a run's words, joined where they touch."""
    areas: list[tuple[slice, slice]] = []
    for rows, columns in (cores[word] for word in run.words if word in cores and word.text[0].isalnum()):
        if areas and areas[-1][0] == rows and 0 <= columns.start - areas[-1][1].stop < run.size:
            areas[-1] = rows, slice(areas[-1][1].start, columns.stop)
        else:
            areas.append((rows, columns))
    return areas


def _is_taken(area: NDArray[np.bool_]) -> bool:
    count = np.count_nonzero(area)
    return bool(count > 40 or (count > 12 and count > 0.3 * area.size))


def _difference(a: Pixels, b: Pixels) -> Pixels:
    difference: Pixels = np.maximum(a, b) - np.minimum(a, b)
    return difference


def _unseen(layer: list[Run], cores: _Cores, ink: Pixels) -> list[tuple[Run, Word]]:
    unseen = []
    for run in layer:
        strengths = {word: int(ink[cores[word]].max(initial=0)) for word in run.words if word in cores}
        floor = _NO_INK if max(strengths.values()) > _FAINT else math.inf
        unseen += [(run, word) for word, strength in strengths.items() if strength <= floor]
    return unseen


def _how(fill: _Fill, behind: Pixels) -> str:
    red, green, blue, opacity = fill
    shade = 0.3 * red + 0.59 * green + 0.11 * blue
    if opacity < 64:
        return "transparent"
    if behind.size and abs(shade - behind.mean()) < 2 * _FAINT:
        return "white on white" if shade > 200 else "the colour of its background"
    return "covered or clipped"


def _weigh_fonts(runs: list[Run], cores: _Cores, ink: Pixels) -> None:
    """Where names say nothing, a font is bold if it puts down much more ink than the page's main font."""
    if not any(run.font.opaque for run in runs):
        return
    samples: dict[Font, list[Word]] = {}
    for run in runs:
        samples.setdefault(run.font, []).extend(w for w in run.words if w in cores and w.text.isalpha())
    density = {
        font: sum(int(ink[cores[w]].sum()) for w in words[:25]) / sum(ink[cores[w]].size for w in words[:25])
        for font, words in samples.items()
        if words and ink[cores[words[0]]].size
    }
    usual = density[max(density, key=lambda font: len(samples[font]))] if density else 0
    for run in runs:
        if run.font.opaque and density.get(run.font, 0) > 1.27 * usual:
            for word in run.words:
                word.font = run.font._replace(bold=True)
