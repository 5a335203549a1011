import io

import numpy
import pypdfium2
import pytest
from pypdf import PdfReader, PdfWriter
from pypdf.generic import RectangleObject

from skeptree.paper import Block, Box, Span
from skeptree.render.pdf import annotated_pdf
from skeptree.result import Mark, Marks
from tests.exports.samples import HOSTILE, finding, hostile_review, paper_of, review_of

PLACE = {"x0": 0.2, "y0": 0.3, "x1": 0.7, "y1": 0.35}


def blank_pdf(rotation=0, crop=None, password=None):
    writer = PdfWriter()
    for _ in range(2):
        page = writer.add_blank_page(400, 600).rotate(rotation)
        if crop:
            page.cropbox = RectangleObject(crop)
    if password:
        writer.encrypt("", password, algorithm="RC4-128")
    writer.write(output := io.BytesIO())
    return output.getvalue()


def printed(text, *pages):
    return Block(
        "paragraph", text, spans=[Span(start=0, end=len(text), box=Box(page=n, **PLACE)) for n in pages]
    )


def annotations(pdf):
    pages = enumerate(PdfReader(io.BytesIO(pdf)).pages, 1)
    return [(n, a.get_object()) for n, page in pages for a in page.annotations or []]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270, -90])
@pytest.mark.parametrize("crop", [None, (50, 80, 330, 500), (450, 560, -30, 100)])
def test_the_highlight_is_drawn_where_the_quote_is_displayed(rotation, crop):
    paper = paper_of(printed("A quoted sentence.", 2))
    pdf = annotated_pdf(blank_pdf(rotation, crop), review_of(paper, [finding(paper, "f", "quoted")]), Marks())
    picture = numpy.asarray(pypdfium2.PdfDocument(pdf)[1].render().to_pil().convert("RGB"))
    rows, columns = numpy.nonzero(picture.min(axis=2) < 240)
    height, width, _ = picture.shape
    drawn = [columns.min() / width, rows.min() / height, columns.max() / width, rows.max() / height]
    assert drawn == pytest.approx(list(PLACE.values()), abs=0.01)


def test_each_open_finding_is_there_and_signed_with_the_model():
    paper = paper_of(printed("Across two pages.", 1, 2), printed("Rejected later.", 1))
    findings = [finding(paper, "long", "Across"), finding(paper, "no", "Rejected"), finding(paper, "nowhere")]
    review = review_of(paper, findings)
    found = annotations(annotated_pdf(blank_pdf(), review, Marks(findings={"no": Mark(state="rejected")})))
    assert [(n, a["/Subtype"], a["/Subj"]) for n, a in found] == [
        (1, "/Text", "Skeptree review"),
        (1, "/Highlight", "1. Title of long"),
        (1, "/Text", "3. Title of nowhere"),
        (2, "/Highlight", "1. Title of long"),
    ]
    assert review.disclaimer in found[0][1]["/Contents"]
    assert "Fix of long." in found[1][1]["/Contents"]
    assert {a["/T"] for _, a in found} == {"Skeptree (some-model)"}


def test_a_quote_from_a_supplement_is_not_drawn_on_the_main_file():
    paper = paper_of(printed("From the supplement.", 2))
    paper.passages[0].document = 1
    found = annotations(annotated_pdf(blank_pdf(), review_of(paper, [finding(paper, "f", "From")]), Marks()))
    assert [a["/Subtype"] for _, a in found] == ["/Text", "/Text"]
    assert "“From the supplement.” (supplement 1, p. 2" in found[1][1]["/Contents"]


def test_comments_keep_their_text_in_a_file_with_restrictions_and_comments_of_its_own():
    review = hostile_review(paper_of(printed(HOSTILE, 1)))
    once = annotated_pdf(blank_pdf(password="owner"), review, Marks())
    found = annotations(annotated_pdf(once, review, Marks()))
    assert len(found) == 4
    assert HOSTILE in found[1][1]["/Contents"]
