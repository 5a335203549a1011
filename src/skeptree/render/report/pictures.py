"""The pages of a PDF as pictures, small enough to mail."""

import io
from functools import lru_cache
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image

from skeptree.paper.pdfium_lock import PDFIUM

_WIDTH, _MOST_HEIGHT = 1240, 2480  # pixels: 150 dpi on A4
_MOST_BYTES = 200_000  # 20 pages in base64 stay under 6 MB
_SIXTEEN_LEVELS = [round(value / 17) * 17 for value in range(256)] * 3


def page_sizes(path: Path) -> list[tuple[float, float]]:
    """Empty if the file can no longer be opened."""
    with PDFIUM:
        try:
            with pdfium.PdfDocument(path) as pdf:
                return [pdf.get_page_size(index) for index in range(len(pdf))]
        except (pdfium.PdfiumError, OSError):
            return []


def page_webp(path: Path, page: int) -> bytes:
    return _encoded(path.resolve(), path.stat().st_mtime_ns, page)


@lru_cache(maxsize=64)  # the app draws the report again after every mark
def _encoded(path: Path, modified: int, page: int) -> bytes:
    """Print is smaller and sharper without loss; photographs and scans are not."""
    picture = _drawn(path, page)
    encoded = _webp(picture.point(_SIXTEEN_LEVELS), lossless=True, quality=10, method=1)
    shrink = 1.0
    while len(encoded) > _MOST_BYTES:
        size = (max(1, round(picture.width * shrink)), max(1, round(picture.height * shrink)))
        encoded = _webp(picture.resize(size), quality=30, method=2)
        shrink *= 0.95 * (_MOST_BYTES / len(encoded)) ** 0.6
    return encoded


def _drawn(path: Path, number: int) -> Image.Image:
    with PDFIUM, pdfium.PdfDocument(path) as pdf:
        page = pdf[number - 1]
        scale = min(_WIDTH / page.get_width(), _MOST_HEIGHT / page.get_height())
        bitmap = page.render(scale=scale, rev_byteorder=True)
        picture: Image.Image = bitmap.to_pil().convert("RGB")
        bitmap.close()  # here, not later in a finaliser that holds no lock
        return picture


def _webp(picture: Image.Image, **how: int) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "WEBP", **how)
    return buffer.getvalue()
