"""Finds out what a reader can see by drawing the page with and without its text.

One test then covers most ways of hiding: colour, transparency, clipping, switched-off layers, shapes on top.
"""

import ctypes
import re

import numpy as np
import pypdfium2.raw as pdfium

from skeptree.paper import HiddenText
from skeptree.readers.pdf.canvas import Area, Canvas, Pixels
from skeptree.readers.pdf.characters import Run
from skeptree.readers.pdf.model import Font, Page, Word

_SMALLEST = 3.0  # points
_NO_INK = 8  # of 255: a word that changes no pixel by more is not there
_FAINT = 26  # nor is a whole run that stays within this
_LAYERS = 6
_UNPAINTED = (pdfium.FPDF_TEXTRENDERMODE_INVISIBLE, pdfium.FPDF_TEXTRENDERMODE_CLIP)

_Fill = tuple[int, ...]  # red, green, blue and opacity


def hidden_words(runs: list[Run], canvas: Canvas) -> dict[Word, str]:
    """The words that cannot be seen, each with the way it is hidden."""
    hidden: dict[Word, str] = {}
    fills = {}
    for run in runs:
        if pdfium.FPDFTextObj_GetTextRenderMode(run.handle) in _UNPAINTED:
            hidden |= dict.fromkeys(run.words, "invisible")
            continue
        hidden |= (misplaced := _misplaced(run, canvas.page))
        if len(misplaced) < len(run.words):
            fills[run] = _fill(run)
    *layers, crowded = _layers(fills, canvas)
    hidden |= {word: "overprinted" for run in crowded for word in run.words}
    for layer in filter(None, layers):
        ink = _difference(canvas.draw(layer), canvas.background)
        if layer is layers[0]:
            _weigh_fonts(layer, ink, canvas)
        unseen = _unseen(layer, ink, canvas)
        if any(max(fills[run][:3]) - min(fills[run][:3]) > _FAINT for run, _ in unseen):  # red on green shows
            ink = _difference(canvas.draw(layer, colour=True), canvas.draw([], colour=True)).max(axis=2)
            unseen = _unseen(layer, ink, canvas)
        hidden = {
            word: _how(fills[run], canvas.background[canvas.core(word)]) for run, word in unseen
        } | hidden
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


def _fill(run: Run) -> _Fill:
    red, green, blue, opacity = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(255)
    pdfium.FPDFPageObj_GetFillColor(run.handle, red, green, blue, opacity)
    return red.value, green.value, blue.value, opacity.value


def _misplaced(run: Run, page: Page) -> dict[Word, str]:
    size, across, down = run.words[0].size, 2 * page.width, 2 * page.height
    if size < _SMALLEST and size < _SMALLEST * max(page.width, page.height) / 790:
        return dict.fromkeys(run.words, "tiny")
    found = {}
    for word in run.words:
        if not (0 <= word.x0 + word.x1 <= across and 0 <= word.y0 + word.y1 <= down):
            found[word] = "off the page"
        elif word.x1 - word.x0 < 0.12 * size * len(word.text) and not word.turned:
            found |= {word: "tiny"} if sum(map(str.isalnum, word.text)) > 1 else {}
    return found


def _layers(fills: dict[Run, _Fill], canvas: Canvas) -> list[list[Run]]:
    """Sorts runs so that none can borrow another's ink. The last layer holds those that found no room."""
    layers: list[list[Run]] = [[] for _ in range(_LAYERS + 1)]
    taken = [np.zeros(canvas.background.shape, bool) for _ in range(_LAYERS)]
    for run, fill in fills.items():
        depth = int(min(fill[:3]) > 200 or fill[3] < 128)  # pale text is drawn apart
        areas = _areas(run, canvas)
        while depth < _LAYERS and any(_is_crowded(taken[depth][area]) for area in areas):
            depth += 1
        layers[depth].append(run)
        for area in areas if depth < _LAYERS else ():
            taken[depth][area] = True
    return layers


def _areas(run: Run, canvas: Canvas) -> list[Area]:
    first, last = run.words[0], run.words[-1]
    if first.turned:
        return [canvas.core(word) for word in run.words]
    if first is last and not any(map(str.isalnum, first.text)):  # accents and roots overlap by design
        return []
    left, right = min(first.x0, last.x0) + 1, max(first.x1, last.x1) - 1
    # Taller than the core, since a neighbour's ascenders and descenders are ink too.
    return [canvas.area(left, first.base - 0.62 * first.size, right, first.base + 0.15 * first.size)]


def _is_crowded(area: np.ndarray) -> bool:
    count = np.count_nonzero(area)
    return bool(count > 40 or (count > 8 and count > 0.3 * area.size))


def _difference(a: Pixels, b: Pixels) -> Pixels:
    difference: Pixels = np.maximum(a, b) - np.minimum(a, b)
    return difference


def _unseen(layer: list[Run], ink: Pixels, canvas: Canvas) -> list[tuple[Run, Word]]:
    strong, (height, width), scale = (ink > _FAINT).tobytes(), ink.shape, canvas.scale
    unseen = []
    for run in layer:
        # One row of pixels through its letters settles nearly every word, far sooner than its whole box.
        first, unsure = run.words[0], run.words
        row = int((first.base - 0.25 * first.size) * scale)
        if 0 <= row < height and not first.turned:
            at = row * width
            unsure = [
                w
                for w in unsure
                if strong.find(1, at + int(w.x0 * scale) + 1, at + int(w.x1 * scale) - 1) < 0
            ]
        strengths = [int(ink[canvas.core(word)].max(initial=0)) for word in unsure]
        shows = len(unsure) < len(run.words) or max(strengths) > _FAINT
        unseen += [
            (run, w)
            for w, strength in zip(unsure, strengths, strict=True)
            if strength <= _NO_INK or not shows
        ]
    return unseen


def _how(fill: _Fill, behind: Pixels) -> str:
    red, green, blue, opacity = fill
    shade = 0.3 * red + 0.59 * green + 0.11 * blue
    if opacity < 64:
        return "transparent"
    if behind.size and abs(shade - behind.mean()) < 2 * _FAINT:
        return "white on white" if shade > 200 else "the colour of its background"
    return "covered or clipped"


def _weigh_fonts(runs: list[Run], ink: Pixels, canvas: Canvas) -> None:
    """Where names say nothing, a font is bold if it puts down much more ink than the page's main font."""
    if not any(run.font.opaque for run in runs):
        return
    samples: dict[Font, list[Word]] = {}
    for run in runs:
        samples.setdefault(run.font, []).extend(word for word in run.words if word.text.isalpha())
    density = {}
    for font, words in samples.items():
        patches = [ink[canvas.core(word)] for word in words[:25]]
        density[font] = sum(int(patch.sum()) for patch in patches) / max(
            1, sum(patch.size for patch in patches)
        )
    usual = density[max(samples, key=lambda font: len(samples[font]))]
    for run in runs:
        if run.font.opaque and density[run.font] > 1.27 * usual:
            for word in run.words:
                word.font = run.font._replace(bold=True)
