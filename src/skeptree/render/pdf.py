"""The author's PDF with a highlight and a comment at each quote. Its pages are not redrawn."""

import io
from datetime import datetime
from itertools import groupby

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    NameObject,
    NumberObject,
    PdfObject,
    TextStringObject,
)

from skeptree.paper import Box
from skeptree.render.comments import Comment, author, comments
from skeptree.render.escape import one_line, printable
from skeptree.result import Marks, Review

Point = tuple[float, float]
_COLOURS = {"major": (1.0, 0.72, 0.62), "minor": (1.0, 0.92, 0.5), None: (0.7, 0.83, 1.0)}
_PRINTED = 4  # annotation flag
_NOTES_A_COLUMN = 24


def annotated_pdf(source: bytes, review: Review, marks: Marks) -> bytes:
    reader = PdfReader(io.BytesIO(source))
    writer = PdfWriter(clone_from=reader)
    writer.pdf_header = max(reader.pdf_header, "%PDF-1.4")  # the first with blending
    signature = {
        "T": TextStringObject(one_line(author(review))),
        "M": TextStringObject(datetime.fromisoformat(review.run.created).strftime("D:%Y%m%d%H%M%SZ")),
        "F": NumberObject(_PRINTED),
    }
    notes = 0
    for comment in comments(review, marks):
        boxes = [b for b in comment.quote.boxes if 1 <= b.page <= len(writer.pages)] if comment.quote else []
        common = signature | _content(comment, with_quote=not boxes)
        for number, on_page in groupby(boxes, lambda box: box.page):
            page = writer.pages[number - 1]
            highlight = _highlight(writer, page, list(on_page), _COLOURS[comment.severity])
            writer.add_annotation(page, _dictionary(**common, **highlight))
        if not boxes:
            writer.add_annotation(0, _dictionary(**common, **_note(writer.pages[0], notes)))
            notes += 1
    output = io.BytesIO()
    writer.write(output)
    return output.getvalue()


def _content(comment: Comment, *, with_quote: bool) -> dict[str, PdfObject]:
    lines = (f"{label}: {text}" if label else text for label, text in comment.lines(with_quote=with_quote))
    return {
        "Type": NameObject("/Annot"),
        "Subj": TextStringObject(one_line(comment.heading)),
        "Contents": TextStringObject(printable("\n\n".join([comment.heading, *lines]))),
        "C": _numbers(*_COLOURS[comment.severity]),
    }


def _highlight(
    writer: PdfWriter, page: PageObject, boxes: list[Box], colour: tuple[float, ...]
) -> dict[str, PdfObject]:
    quads = [_corners(page, box) for box in boxes]
    points = [point for quad in quads for point in quad]
    # Some viewers draw only what an annotation brings along.
    paths = [
        "{:.2f} {:.2f} m {:.2f} {:.2f} l {:.2f} {:.2f} l {:.2f} {:.2f} l h".format(*a, *b, *d, *c)
        for a, b, c, d in quads
    ]
    look = DecodedStreamObject()
    look.set_data("/Blend gs {} {} {} rg {} f".format(*colour, " ".join(paths)).encode())
    # Darken, since several findings on one sentence would multiply into a blot.
    blend = _dictionary(ExtGState=_dictionary(Blend=_dictionary(BM=NameObject("/Darken"))))
    look.update(
        _dictionary(
            Type=NameObject("/XObject"), Subtype=NameObject("/Form"), BBox=_around(points), Resources=blend
        )
    )
    return {
        "Subtype": NameObject("/Highlight"),
        "Rect": _around(points),
        "QuadPoints": _numbers(*(value for point in points for value in point)),
        "AP": _dictionary(N=writer._add_object(look)),
    }


def _note(page: PageObject, position: int) -> dict[str, PdfObject]:
    """An icon in the left margin, below those before it."""
    column, row = divmod(position, _NOTES_A_COLUMN)
    x, y = 0.015 + 0.045 * column, 0.03 + 0.038 * row
    icon = Box(page=1, x0=x, y0=y, x1=x + 0.035, y1=y + 0.027)
    return {
        "Subtype": NameObject("/Text"),
        "Name": NameObject("/Comment"),
        "Rect": _around(_corners(page, icon)),
    }


def _corners(page: PageObject, box: Box) -> list[Point]:
    """Top left, top right, bottom left, bottom right as displayed, in the page's own coordinates."""
    left, right = _shared(page.cropbox[0::2], page.mediabox[0::2])
    bottom, top = _shared(page.cropbox[1::2], page.mediabox[1::2])
    corners = [(box.x0, box.y0), (box.x1, box.y0), (box.x0, box.y1), (box.x1, box.y1)]
    for _ in range(int(page.rotation) // 90 % 4):
        corners = [(y, 1 - x) for x, y in corners]
    return [(left + x * (right - left), top - y * (top - bottom)) for x, y in corners]


def _shared(crop: list[float], media: list[float]) -> tuple[float, float]:
    """A viewer shows the part of the crop box that lies on the paper."""
    return max(min(crop), min(media)), min(max(crop), max(media))


def _around(points: list[Point]) -> ArrayObject:
    xs, ys = zip(*points, strict=True)
    return _numbers(min(xs), min(ys), max(xs), max(ys))


def _numbers(*values: float) -> ArrayObject:
    return ArrayObject(FloatObject(round(value, 2)) for value in values)


def _dictionary(**entries: PdfObject) -> DictionaryObject:
    return DictionaryObject({NameObject(f"/{name}"): value for name, value in entries.items()})
