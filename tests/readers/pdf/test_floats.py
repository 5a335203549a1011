import io

import pytest
from PIL import Image

from skeptree.readers.pdf import crop_png
from tests.readers.pdf.builder import Sheet, opening_page, sentences

CELLS = [
    ["Method", "Accuracy", "Time (s)"],
    ["Plain baseline", "71.2", "3"],
    ["Ours", "", "12"],
    ["Oracle", "99.0", "1"],
]


def table(sheet, y, cells=CELLS, rules="booktabs"):
    for row, texts in enumerate(cells):
        for x, text in zip((156, 280, 380), texts, strict=True):
            sheet.text(x, y + 12 + 16 * row, text, 9)
    heights = {"booktabs": [0, 1, len(cells)], "grid": range(len(cells) + 1), "none": []}[rules]
    for row in heights:
        sheet.fill(150, y + 16 * row, 310, 0.6)
    for x in (150, 274, 374, 460) if rules == "grid" else ():
        sheet.fill(x, y, 0.6, 16 * len(cells))
    return y + 16 * len(cells)


def tables(paper):
    return [passage.cells for passage in paper.passages if passage.kind == "table"]


def points(box):
    return box.x0 * 612, box.y0 * 792, box.x1 * 612, box.y1 * 792


@pytest.mark.parametrize("rules", ["booktabs", "grid", "none"])
@pytest.mark.parametrize("above", [True, False], ids=["caption above", "caption below"])
def test_stacked_tables_keep_their_cells_and_their_captions(read, rules, above):
    sheet, other = opening_page(), [[cell.replace("Ours", "Theirs") for cell in row] for row in CELLS]
    for number, (y, cells) in enumerate([(330, CELLS), (440, other)], 1):
        end = table(sheet, y, cells, rules)
        sheet.centred(y - 8 if above else end + 15, f"Table {number}: Results on the test set.", 9)
    sheet.paragraph(72, 560, after := " ".join(sentences(5, 3)))
    paper = read(sheet)
    assert tables(paper) == [CELLS, other]
    assert [(figure.kind, figure.label) for figure in paper.figures] == [
        ("table", "Table 1"),
        ("table", "Table 2"),
    ]
    assert paper.passages[-1].text == after
    assert "Plain baseline | 71.2 | 3" in [sentence.text for sentence in paper.sentences.values()]


def test_a_table_needs_no_caption_and_a_cell_may_wrap(read):
    sheet = opening_page()
    table(
        sheet, 330, [CELLS[0], ["Baseline trained on", "71.2", "3"], ["the whole corpus", "", ""], CELLS[3]]
    )
    assert tables(read(sheet)) == [
        [CELLS[0], ["Baseline trained on the whole corpus", "71.2", "3"], CELLS[3]]
    ]


def test_a_table_in_apa_style(read):
    sheet = Sheet().text(72, 80, "Table 1", font="B").text(72, 104, "Accuracy by Method", font="I")
    sheet.text(150, table(sheet, 120) + 14, "Note. Means of five runs.", 9)
    paper = read(opening_page(), sheet)
    assert [(p.kind, p.text) for p in paper.passages[-3::2]] == [
        ("caption", "Table 1 Accuracy by Method"),
        ("footnote", "Note. Means of five runs."),
    ]
    assert tables(paper) == [CELLS]


def test_a_sideways_table_is_read_upright(read):
    wide = Sheet(792, 612).text(150, 110, "Table 1: Results.", 9)
    table(wide, 120)
    paper = read(opening_page(), Sheet(operators=["0 1 -1 0 612 0 cm", *wide.operators]))
    assert tables(paper) == [CELLS]
    assert points(paper.figures[0].box) == pytest.approx((117, 329, 188, 645), abs=3)


def test_a_figure_is_boxed_with_its_labels_and_without_its_neighbours(read, path):
    sheet = opening_page().centred(322, "Table 1: Results.", 9)
    table(sheet, 330)
    sheet.fill(120, 430, 380, 0.6).fill(120, 530, 380, 0.6).fill(200, 450, 60, 80, "1 0 0 rg")
    sheet.text(290, 545, "Epoch", 8, "H").text(112, 500, "Loss", 8, "H", matrix="0 1 -1 0")
    sheet.centred(565, "Fig. 2. Loss by epoch.", 9).paragraph(72, 600, " ".join(sentences(5, 3)))
    paper = read(sheet)
    figure = paper.figures[1]
    assert tables(paper) == [CELLS]
    assert (figure.label, paper.passage(figure.caption).text) == ("Fig. 2", "Fig. 2. Loss by epoch.")
    assert points(figure.box) == pytest.approx((102, 427, 503, 550), abs=3)
    assert [(p.text, p.unreliable) for p in paper.passages if "Epoch" in p.text] == [("Epoch Loss", True)]
    picture = Image.open(io.BytesIO(crop_png(path, figure.box, dpi=72)))
    assert picture.size == pytest.approx((401, 123), abs=8)
    assert picture.getpixel((130, 60)) == (255, 0, 0)


def test_figures_side_by_side(read):
    sheet = opening_page()
    for number, x in enumerate((90, 340), 1):
        sheet.fill(x, 330, 180, 100, "0.5 g").text(x + 20, 448, f"Figure {number}: One of a pair.", 9)
    left, right = (points(figure.box) for figure in read(sheet).figures)
    assert (left[0], left[2], right[0], right[2]) == pytest.approx((87, 273, 337, 523), abs=3)


def test_a_mention_at_the_start_of_a_line_is_no_caption(read):
    sheet = opening_page().text(
        72, 400, "Table 2 shows the effect of the sample size on the error of the estimate."
    )
    sheet.text(
        72,
        430,
        "The effect of the size of the sample on the error of the estimate "
        + "that the model gives of the rate is shown in",
    )
    assert read(sheet.text(72, 442, "Figure 3. It is small.")).figures == []


def test_a_legend_with_no_picture_has_no_box(read):
    paper = read(opening_page(), Sheet().text(72, 80, "Supplementary Figure S1. The design of the study."))
    assert [(figure.label, figure.box) for figure in paper.figures] == [("Supplementary Figure S1", None)]


def test_an_algorithm_is_a_listing(read):
    sheet = (
        opening_page().fill(72, 330, 468, 0.8).text(72, 341, "Algorithm 1", font="B").text(130, 341, "Search")
    )
    sheet.fill(72, 346, 468, 0.5).text(80, 358, "1: repeat", font="B").text(80, 370, "2: halve the range")
    paper = read(sheet.fill(72, 376, 468, 0.5))
    assert (paper.passages[-1].kind, paper.passages[-1].text) == ("code", "1: repeat\n2: halve the range")
    assert not paper.figures
