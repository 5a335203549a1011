"""Whatever the layout, the text that was typeset comes back, and each quote lies where it was printed."""

import io

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from PIL import Image

from skeptree.readers.pdf import crop_png, read_pdf
from tests.readers.pdf.builder import Sheet, opening_page, width_of, write
from tests.readers.pdf.manuscript import HEADINGS, TITLE, Layout, Manuscript

layouts = st.builds(
    Layout,
    columns=st.sampled_from([1, 2]),
    size=st.sampled_from([9, 10, 11, 12]),
    spacing=st.sampled_from([1.15, 1.2, 1.5, 2]),
    justified=st.booleans(),
    numbers=st.sampled_from(["", "acl", "iclr", "neurips", "fifth"]),
    floats=st.booleans(),
    across=st.booleans(),
    seed=st.integers(0, 1000),
)


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, deadline=None, database=None, phases=[Phase.generate]
    )


def typeset(folder, layout):
    manuscript = Manuscript(layout)
    return manuscript, read_pdf(write(folder.getbasetemp() / "typeset.pdf", manuscript.sheets))


def body_of(paper):
    return [passage for passage in paper.passages if passage.kind == "paragraph"]


@seeded(20)
@given(layout=layouts)
def test_the_text_comes_back_whole_and_in_order(tmp_path_factory, layout):
    manuscript, paper = typeset(tmp_path_factory, layout)
    assert paper.title == TITLE
    assert [section.title for section in paper.sections] == [f"{n} {h}" for n, h in enumerate(HEADINGS, 1)]
    assert " ".join(p.text for p in body_of(paper)) == " ".join(manuscript.paragraphs)
    assert all(passage.text.endswith(".") for passage in body_of(paper))
    assert len(paper.figures) == layout.floats * (len(manuscript.sheets) - 1)
    assert not paper.hidden_text


@seeded(8)
@given(layout=layouts)
def test_each_sentence_is_boxed_where_it_is_printed(tmp_path_factory, layout):
    manuscript, paper = typeset(tmp_path_factory, layout)
    for sentence in (s for s in paper.sentences.values() if s.passage.kind == "paragraph"):
        spans = sentence.passage.spans_of(sentence.start, sentence.end)
        pieces = [sentence.passage.text[span.start : span.end] for span in spans]
        assert " ".join(pieces) == sentence.text
        for span, piece in zip(spans, pieces, strict=True):
            box = span.box
            level = [
                line for line in manuscript.printed if line[0] == box.page and box.y0 < line[2] / 792 < box.y1
            ]
            _, x, _, text, _ = max(
                (line for line in level if line[1] < 612 * box.x0 + 2), key=lambda line: line[1]
            )
            assert piece in text
            if not layout.justified:
                start = 0 if text.startswith(piece) else text.rindex(piece)
                assert 612 * box.x0 == pytest.approx(x + width_of(text[:start], layout.size), abs=1.5)
                assert 612 * (box.x1 - box.x0) == pytest.approx(width_of(piece, layout.size), abs=2.5)


@seeded(20)
@given(
    rotation=st.sampled_from([0, 90, 180, 270]),
    drawn=st.sampled_from([0, 90, 180, 270]),
    crop=st.tuples(*[st.integers(0, 55)] * 4),
)
def test_a_box_holds_its_words_on_a_rotated_and_cropped_page(tmp_path_factory, rotation, drawn, crop):
    upright = opening_page().text(200, 500, "This sentence alone is red.", state="1 0 0 rg")
    width, height = (792, 612) if drawn % 180 else (612, 792)
    turn = {0: "1 0 0 1 0 0", 90: "0 1 -1 0 792 0", 180: "-1 0 0 -1 612 792", 270: "0 -1 1 0 0 612"}[drawn]
    entries = f"/Rotate {rotation}/CropBox[{crop[0]} {crop[1]} {width - crop[2]} {height - crop[3]}]"
    sheet = Sheet(width, height, entries, [f"{turn} cm", *upright.operators])
    path = write(tmp_path_factory.getbasetemp() / "turned.pdf", [sheet])

    passage = read_pdf(path).passages[-1]

    assert passage.text == "This sentence alone is red."
    (span,) = passage.spans
    whole = span.box.model_copy(update={"x0": 0, "y0": 0, "x1": 1, "y1": 1})
    pixels = np.asarray(Image.open(io.BytesIO(crop_png(path, whole, dpi=72)))).astype(int)
    rows, columns = np.nonzero(pixels[..., 0] - pixels[..., 1] > 60)
    height, width = pixels.shape[:2]
    red = (columns.min() / width, rows.min() / height, columns.max() / width, rows.max() / height)
    assert (span.box.x0, span.box.y0, span.box.x1, span.box.y1) == pytest.approx(red, abs=0.008)
