"""The review as a Word document of its own, for a paper that is not one."""

import io
from datetime import datetime

import docx
from docx.document import Document
from docx.shared import Inches, Pt, RGBColor

from skeptree.render.comments import author
from skeptree.render.escape import one_line, printable
from skeptree.render.outline import Aside, Bullets, Heading, Part, Prose, outline
from skeptree.render.wording import Remark
from skeptree.result import Marks, Review

_INK, _GREY = RGBColor(0x22, 0x22, 0x22), RGBColor(0x5A, 0x5A, 0x5A)
_LONGEST_PROPERTY = 255


def plain_docx(review: Review, marks: Marks) -> bytes:
    document = docx.Document()
    _style(document)
    properties = document.core_properties
    properties.title = one_line(review.paper.title)[:_LONGEST_PROPERTY]
    properties.author = one_line(author(review))[:_LONGEST_PROPERTY]
    properties.comments = ""
    properties.created = properties.modified = datetime.fromisoformat(review.run.created)
    for part in outline(review, marks):
        _typeset(document, part)
    output = io.BytesIO()
    document.save(output)
    return output.getvalue()


def _style(document: Document) -> None:
    styles = document.styles
    styles["Normal"].paragraph_format.space_after = Pt(6)
    for level, size in ((1, 18), (2, 14), (3, 11.5)):
        heading = styles[f"Heading {level}"]
        heading.font.size, heading.font.color.rgb = Pt(size), _INK
        heading.paragraph_format.space_before, heading.paragraph_format.space_after = Pt(size + 2), Pt(3)
    styles["Quote"].paragraph_format.left_indent = styles["Quote"].paragraph_format.right_indent = Inches(
        0.35
    )
    styles["Caption"].font.bold, styles["Caption"].font.color.rgb = False, _GREY
    styles["Caption"].paragraph_format.space_after = Pt(6)
    styles["Caption"].paragraph_format.keep_with_next = True


def _typeset(document: Document, part: Part) -> None:
    match part:
        case Heading(level, text):
            document.add_heading(one_line(text), level)
        case Aside(text):
            document.add_paragraph(one_line(text), "Caption")
        case Bullets(items):
            for item in items:
                _remark(document, item, "List Bullet")
        case Prose(text):
            for paragraph in printable(text).strip().split("\n\n"):
                document.add_paragraph(paragraph)
        case Remark():
            _remark(document, part, "Normal")


def _remark(document: Document, remark: Remark, style: str) -> None:
    paragraph = document.add_paragraph(style=style)
    if remark.label:
        paragraph.add_run(one_line(remark.label) + (": " if remark.text else ".")).bold = True
    paragraph.add_run(printable(remark.text).strip())
    for quote in remark.quotes:
        place = document.add_paragraph(one_line(quote.quote), "Quote").add_run(f" — {one_line(quote.place)}")
        place.italic, place.font.color.rgb = False, _GREY
