"""Draws a page with only some of its text."""

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from skeptree.readers.pdf.characters import Run
from skeptree.readers.pdf.contents import Contents
from skeptree.readers.pdf.model import Page, Word

Pixels = NDArray[np.uint8]
Area = tuple[slice, slice]

_LONGEST_SIDE = 1700  # pixels


class Canvas:
    def __init__(self, source: pypdfium2.PdfPage, page: Page, contents: Contents) -> None:
        self._source, self.page, self._texts = source, page, contents.texts
        self.scale = min(1.0, _LONGEST_SIDE / max(page.width, page.height))
        self.pictured = contents.image_area / (page.width * page.height)
        for handle in contents.texts:
            pdfium.FPDFPageObj_SetIsActive(handle, False)
        self._hide_notes()
        self.background = self.draw([])

    def as_written(self, runs: list[Run]) -> list[Word]:
        """PDFium sorts a line from the left, which shuffles a hidden sentence into the one printed over it."""
        order = {bytes(handle): index for index, handle in enumerate(self._texts)}
        ordered = sorted(runs, key=lambda run: order.get(bytes(run.handle), 0))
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
        # Always in colour first: on a grey bitmap PDFium leaves out whatever is half transparent.
        bitmap = self._source.render(
            scale=scale or self.scale,
            rotation=-self.page.turns % 4 * 90,
            rev_byteorder=True,
            prefer_bgrx=True,
        )
        pixels: Pixels = np.asarray(bitmap.to_pil().convert("RGB" if colour else "L"))
        bitmap.close()
        for run in runs:
            pdfium.FPDFPageObj_SetIsActive(run.handle, False)
        return pixels

    def area(self, x0: float, y0: float, x1: float, y1: float) -> Area:
        s = self.scale
        rows = slice(int(y0 * s) if y0 > 0 else 0, int(y1 * s) + 1 if y1 > 0 else 0)
        return rows, slice(int(x0 * s) if x0 > 0 else 0, int(x1 * s) + 1 if x1 > 0 else 0)

    def core(self, word: Word) -> Area:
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
