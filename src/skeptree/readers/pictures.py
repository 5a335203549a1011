"""Pictures of figures, tables and passages, for a model that can see."""

import io
from functools import reduce
from pathlib import Path

from PIL import Image

from skeptree.errors import InputError
from skeptree.paper import Box, Figure, Paper, Passage
from skeptree.paper.pdfium_lock import PDFIUM
from skeptree.readers.bundle import open_bundle

_LONGEST_SIDE = 1600
_MOST_PANELS = 12
_MOST_PIXELS = 80_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "BMP", "WEBP")  # not EPS, which Pillow hands to Ghostscript
_SUFFIXES = ("", ".jpg", ".png", ".tif", ".gif")  # JATS leaves them out


def picture(paper: Paper, item: Figure | Passage) -> bytes | None:
    passage = paper.passage(item.caption) if isinstance(item, Figure) else item
    document = paper.documents[passage.document] if paper.documents else None
    if not (document and document.path and document.path.exists()):
        return None
    if document.format == "pdf":
        from skeptree.readers.pdf import crop_png

        box = item.box if isinstance(item, Figure) else _around(passage)
        return crop_png(document.path, box) if box else None
    files = [file for figure in paper.figures if figure.caption == passage.id for file in figure.files]
    panels = [_panel(document.path, name) for name in files]
    # Part of a figure would mislead: the model would miss what the caption describes.
    complete = [panel for panel in panels if panel]
    return _side_by_side(complete) if 0 < len(complete) == len(panels) <= _MOST_PANELS else None


def _around(passage: Passage) -> Box | None:
    """The passage on its first page."""
    boxes = [span.box for span in passage.spans if span.box.page == passage.page]
    return reduce(Box.union, boxes) if boxes else None


def _panel(source: Path, name: str) -> Image.Image | None:
    try:
        bundle = open_bundle(source)
        found = next(filter(None, (bundle.find(name + suffix) for suffix in _SUFFIXES)), None)
        data = bundle.read(found) if found else b""
        image = (
            _first_page(data) if data.startswith(b"%PDF-") else Image.open(io.BytesIO(data), formats=_FORMATS)
        )
        if image is None or image.width * image.height > _MOST_PIXELS:
            return None
        image = image.convert("RGBA")
    except (InputError, OSError, ValueError, Image.DecompressionBombError):
        return None
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    return image


def _first_page(data: bytes) -> Image.Image | None:
    import pypdfium2

    with PDFIUM:
        try:
            with pypdfium2.PdfDocument(data) as pdf:
                page = pdf[0]
                image: Image.Image = page.render(scale=min(4, _LONGEST_SIDE / max(page.get_size()))).to_pil()
                return image.copy()
        except pypdfium2.PdfiumError:
            return None


def _side_by_side(panels: list[Image.Image]) -> bytes:
    columns = 1 if len(panels) == 1 else 2 if len(panels) <= 4 else 3
    width, height = max(panel.width for panel in panels), max(panel.height for panel in panels)
    sheet = Image.new("RGB", (width * columns, height * -(-len(panels) // columns)), "white")
    for n, panel in enumerate(panels):
        sheet.paste(panel, (n % columns * width, n // columns * height), panel)
    sheet.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    png = io.BytesIO()
    sheet.save(png, "PNG")
    return png.getvalue()
