"""Draws a part of a page."""

import io
from pathlib import Path

import pypdfium2

from skeptree.paper import Box
from skeptree.paper.pdfium_lock import PDFIUM

_LONGEST_SIDE = 4000  # pixels; a poster at 150 dpi would otherwise fill memory


def crop_png(path: Path, box: Box, dpi: int = 150) -> bytes:
    """The part of the page inside `box`, as a viewer shows it."""
    with PDFIUM, pypdfium2.PdfDocument(path) as document:
        page = document[box.page - 1]
        width, height = page.get_size()
        longest = max((box.x1 - box.x0) * width, (box.y1 - box.y0) * height, 1)
        scale = min(dpi / 72, _LONGEST_SIDE / longest)
        margins = (box.x0 * width, (1 - box.y1) * height, (1 - box.x1) * width, box.y0 * height)
        slack = 2 / scale  # PDFium rounds margins up, and refuses a crop that leaves nothing
        bitmap = page.render(scale=scale, crop=[max(0, m - slack) for m in margins], draw_annots=False)
        picture = bitmap.to_pil().convert("RGB")
        bitmap.close()
    png = io.BytesIO()
    picture.save(png, "PNG")
    return png.getvalue()
