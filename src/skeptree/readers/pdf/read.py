"""From a file to a `Paper`: the steps of the layout, in order."""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from skeptree.errors import InputError
from skeptree.paper import Block, Paper, assemble
from skeptree.readers.document import describe
from skeptree.readers.pdf.blocks import Writer
from skeptree.readers.pdf.captions import Float, find_captions
from skeptree.readers.pdf.columns import Grid, find_grids, split_columns
from skeptree.readers.pdf.floats import place_floats
from skeptree.readers.pdf.flow import join_broken, mark_footnotes
from skeptree.readers.pdf.fonts import UNKNOWN, doubt_symbol_fonts
from skeptree.readers.pdf.front import mark_front, mark_title
from skeptree.readers.pdf.furniture import drop_furniture
from skeptree.readers.pdf.headings import mark_headings
from skeptree.readers.pdf.line_numbers import lift_line_numbers
from skeptree.readers.pdf.lines import build_lines, in_drawing_order, merge_rows, turned_lines
from skeptree.readers.pdf.mirror import mirror_right_to_left
from skeptree.readers.pdf.model import Body, Line, Page, Rect
from skeptree.readers.pdf.outline import mark_appendices, set_levels
from skeptree.readers.pdf.pages import Source, read_pages
from skeptree.readers.pdf.paragraphs import Part, split_paragraphs
from skeptree.readers.pdf.references import split_references
from skeptree.readers.pdf.spelling import Speller, mend_ligatures
from skeptree.readers.pdf.tables import table_cells

_TITLE_NOTE = re.compile(r"(?:[*∗†‡⋆☆,¹²³ ]|\^[a-z]\)){1,8}$")
_PADDING = 3  # points around a figure


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Every word is an object that lives to the end, so looking for garbage among them only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def read_pdf(path: Path) -> Paper:
    source = read_pages(path)
    pages = source.pages
    _find_lines(pages)
    writer = Writer(Speller(line for page in pages for line in page.lines))
    parts = _find_parts(source)
    gaps = [f"Page {number} {cause}" for number, cause in sorted(source.gaps.items())]
    if not any(part.kind not in ("title", "label", "heading") for part in parts):
        raise InputError(
            f"{path.name} has no text that can be read." + "".join(f" {gap}" for gap in gaps[:1])
        )
    title = next((_TITLE_NOTE.sub("", writer.text(part.lines)) for part in parts if part.kind == "title"), "")
    document = describe(path, "pdf", pages=source.count, scanned=any(p.scanned and p.lines for p in pages))
    blocks = (block for part in parts for block in _blocks(part, writer))
    return assemble(
        title or Path(document.name).stem, blocks, document, [h for page in pages for h in page.hidden], gaps
    )


def _find_lines(pages: list[Page]) -> None:
    doubt_symbol_fonts(pages)
    lift_line_numbers(pages)
    for page in pages:
        mirror_right_to_left(page)
        build_lines(page)
        for line in page.lines:
            if UNKNOWN in line.text:
                mend_ligatures(line)
    drop_furniture(pages)


def _find_parts(source: Source) -> list[Part]:
    body, grids = Body(source.pages), find_grids(source.pages)
    floats = {}
    for page in source.pages:
        split_columns(page.lines, grids[page])
        floats[page] = find_captions(page, body)
    place_floats(floats, body)
    parts = [part for page in source.pages for part in _page_parts(page, floats[page], grids[page], body)]
    mark_title(parts, body, source.stated_title)
    mark_footnotes(parts, body)
    mark_headings(parts, body, source.bookmarks)
    mark_front(parts, body)
    set_levels(parts)
    parts = split_references(parts, body)
    mark_appendices(parts)
    return join_broken(parts, body)


def _page_parts(page: Page, floats: list[Float], grid: Grid, body: Body) -> list[Part]:
    # A wide picture under the title parts the authors from the columns below it.
    teasers = [f for f in floats if f.caption and page.number == 1]
    walls = [replace(f.caption[0], x0=f.area.x0, x1=f.area.x1) for f in teasers if f.area]
    parts: list[Part] = []
    for column in split_columns(page.lines + walls, grid):
        parts += split_paragraphs(merge_rows([x for x in column.lines if x not in walls], column.lane), body)
    for float_ in floats:
        lines = float_.caption or float_.lines
        earlier = (index for index, part in enumerate(parts) if _precedes(part.lines[0], lines[0]))
        parts.insert(max(earlier, default=-1) + 1, Part(lines, "float", float_=float_))
    if turned := turned_lines(page.words, page):
        parts.append(Part(turned, "turned"))
    return parts


def _precedes(line: Line, other: Line) -> bool:
    above = line.base < other.base and line.lane.shared_width(other) > 0
    return above or line.x1 < other.lane.x0 or (abs(line.base - other.base) < 30 and line.x1 < other.x0)


def _blocks(part: Part, writer: Writer) -> Iterator[Block]:
    if part.float_:
        yield from _float_blocks(part.float_, part.page, writer)
    elif part.kind == "heading":
        yield Block("heading", writer.text(part.lines), level=part.level, appendix=part.appendix)
    elif part.kind == "table":
        yield writer.table(table_cells(part.lines, part.page.marks))
    elif part.kind == "equation":
        yield writer.block("equation", in_drawing_order(part.lines))
    elif part.kind == "turned":
        yield _labels(part.lines, writer)
    elif part.kind not in ("title", "label", "float"):
        yield writer.block(part.kind, part.lines)


def _labels(lines: list[Line], writer: Writer) -> Block:
    """The words inside a picture. Their order is a guess."""
    block = writer.block("caption", lines)
    block.unreliable = True
    return block


def _float_blocks(float_: Float, page: Page, writer: Writer) -> Iterator[Block]:
    caption, area = writer.block("caption", float_.caption), float_.area
    if not float_.continued and float_.kind != "algorithm":
        caption.caption_of, caption.label = float_.kind, float_.label
        if area:
            padded = Rect(area.x0 - _PADDING, area.y0 - _PADDING, area.x1 + _PADDING, area.y1 + _PADDING)
            caption.figure_box = page.box(padded)
    yield caption
    lines = [x for x in float_.lines + turned_lines(float_.words, page) if x.text.strip(UNKNOWN + " ")]
    if lines and float_.kind == "algorithm":
        yield writer.block("code", merge_rows(lines))
    elif lines and float_.kind == "table":
        yield writer.table(table_cells(lines, float_.marks))
    elif lines:
        yield _labels(lines, writer)
    yield writer.block("footnote", merge_rows(float_.notes))
