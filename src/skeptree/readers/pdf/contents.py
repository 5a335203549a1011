"""Walks the objects of a page."""

import ctypes
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

_LONGEST_REPLACEMENT = 10  # bytes: enough for a ligature or an emoji


class Contents:
    def __init__(self, source: pypdfium2.PdfPage) -> None:
        self.count = 0
        self.texts: list[Any] = []  # in the order of drawing
        self.image_area = 0.0
        self._walk(source.raw, pdfium.FPDFPage_CountObjects, pdfium.FPDFPage_GetObject, 1)

    def _walk(self, parent: Any, count: Any, child: Any, zoom: float) -> None:
        for index in range(count(parent)):
            handle = child(parent, index)
            kind = pdfium.FPDFPageObj_GetType(handle)
            self.count += 1
            if kind == pdfium.FPDF_PAGEOBJ_TEXT:
                self.texts.append(handle)
                _drop_replacement(handle)
            elif kind == pdfium.FPDF_PAGEOBJ_IMAGE:
                self.image_area += zoom * _area(handle)
            elif kind == pdfium.FPDF_PAGEOBJ_FORM:
                self._walk(
                    handle,
                    pdfium.FPDFFormObj_CountObjects,
                    pdfium.FPDFFormObj_GetObject,
                    zoom * _area(handle),
                )


def _area(handle: Any) -> float:
    m = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(handle, m)
    return float(abs(m.a * m.d - m.b * m.c))


def _drop_replacement(handle: Any) -> None:
    """ActualText makes PDFium report any words in place of those on the page. The file is not changed."""
    for index in range(pdfium.FPDFPageObj_CountMarks(handle)):
        mark, length = pdfium.FPDFPageObj_GetMark(handle, index), ctypes.c_ulong()
        pdfium.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", None, 0, length)
        if length.value > _LONGEST_REPLACEMENT:
            pdfium.FPDFPageObjMark_RemoveParam(handle, mark, b"ActualText")
