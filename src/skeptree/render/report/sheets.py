"""The paper as its real pages, with a patch over each quoted line and the findings' numbers in the margin."""

import base64
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from pypdfium2 import PdfiumError

from skeptree.paper import Box, Paper
from skeptree.render.report.concerns import Entry
from skeptree.render.report.pictures import page_sizes, page_webp
from skeptree.render.report.quotes import Quote, Quotes

PageAddress = Callable[[int, int], str]  # of a picture, from the document's index and the page's number

MOST_EMBEDDED = 60  # a longer file would be too large to mail, so it keeps only the pages that are quoted
_TAG_HEIGHT = 0.025  # of the page


@dataclass(frozen=True)
class Tag:
    entry: Entry
    side: str
    top: float


@dataclass
class Sheet:
    document: int
    number: int
    path: Path
    size: tuple[float, float]
    address: str = ""
    patches: list[tuple[Quote, Box]] = field(default_factory=list)

    @property
    def tags(self) -> list[Tag]:
        """One for each finding on the page, beside its first line, pushed down where they would collide."""
        first: dict[str, tuple[Entry, Box]] = {}
        for quote, box in sorted(self.patches, key=lambda patch: patch[1].y0):
            for entry in quote.findings:
                first.setdefault(entry.anchor, (entry, box))
        tags, free = [], {"left": 0.0, "right": 0.0}
        for entry, box in first.values():
            side = "right" if box.x0 > 0.48 else "left"
            tags.append(Tag(entry, side, min(max(box.y0, free[side]), 1 - _TAG_HEIGHT)))
            free[side] = tags[-1].top + _TAG_HEIGHT
        return tags


def sheets_of(paper: Paper, quotes: Quotes, address: PageAddress | None) -> list[Sheet]:
    """Without `address`, the pictures are drawn now and embedded."""
    by_place = {
        (index, number): Sheet(index, number, document.path, size)
        for index, document in enumerate(paper.documents)
        if document.format == "pdf" and document.path
        for number, size in enumerate(page_sizes(document.path), 1)
    }
    for quote in quotes:
        for span in quote.passage.spans_of(quote.start, quote.end):
            if sheet := by_place.get((quote.passage.document, span.box.page)):
                sheet.patches.append((quote, span.box))
    sheets = list(by_place.values())
    if address:
        for sheet in sheets:
            sheet.address = address(sheet.document, sheet.number)
        return sheets
    if len(sheets) > MOST_EMBEDDED:
        sheets = [sheet for sheet in sheets if sheet.patches or sheet.number == 1]
    with ThreadPoolExecutor(4) as pool:  # drawing takes turns, encoding does not
        list(pool.map(_embed, sheets))
    return [sheet for sheet in sheets if sheet.address]


def _embed(sheet: Sheet) -> None:
    try:
        picture = page_webp(sheet.path, sheet.number)
    except (PdfiumError, OSError):  # the page's quotes are then shown in the typeset text
        return
    sheet.address = "data:image/webp;base64," + base64.b64encode(picture).decode()
