import pytest

from tests.readers.pdf.builder import Sheet, opening_page, sentences, text_of
from tests.readers.pdf.manuscript import Layout, Manuscript

STYLES = {
    "acl": Layout(columns=2, size=11, numbers="acl"),
    "iclr": Layout(columns=1, numbers="iclr", paragraphs=8),
    "neurips": Layout(columns=1, numbers="neurips", paragraphs=8),
    "word": Layout(columns=1, size=12, spacing=2, justified=False, numbers="word"),
    "between columns": Layout(columns=2, numbers="neurips"),
    "every fifth line": Layout(columns=2, numbers="fifth"),
}


def numbered_spans(paper):
    return [(p.text[s.start : s.end], s) for p in paper.passages if p.kind == "paragraph" for s in p.spans]


@pytest.mark.parametrize("style", STYLES)
def test_no_margin_number_is_left_in_the_text(read, style):
    manuscript = Manuscript(STYLES[style])
    assert text_of(read(*manuscript.sheets)) == " ".join(["Anonymous", *manuscript.paragraphs])


@pytest.mark.parametrize("style", [style for style in STYLES if style != "iclr"])
def test_each_span_keeps_the_number_of_its_line(read, style):
    manuscript = Manuscript(STYLES[style])
    lines = {number: text for *_, text, number in manuscript.printed}
    spans = numbered_spans(read(*manuscript.sheets))
    assert all(piece in lines[span.line] for piece, span in spans if span.line is not None)
    assert sum(span.line is not None for _, span in spans) >= len(spans) * (0.7 if "fifth" in style else 1)


def test_a_ruler_gives_each_line_its_nearest_number(read):
    for _, span in numbered_spans(read(*Manuscript(STYLES["iclr"]).sheets)):
        y = 80 + 11.9 * (span.line - 54 * (span.box.page - 1))
        assert y == pytest.approx(792 * span.box.y1 - 2.2, abs=6.1)


def test_the_numbers_of_a_reference_list_stay(read):
    last = Sheet().text(72, 80, "References", 12, "B")
    for number in range(1, 31):
        last.text(72, 90 + 14 * number, str(number)).text(
            95, 90 + 14 * number, f"Anonymous. Title. {1980 + number}."
        )
    paper = read(opening_page(), last)
    assert [entry.text.split()[0] for entry in paper.references] == [str(n) for n in range(1, 31)]


def test_the_first_column_of_a_table_stays(read):
    sheet = Sheet().text(72, 80, "Table 1: Items.", 9)
    for y in (90, 106, 480):
        sheet.fill(72, y, 300, 0.6)
    sheet.text(76, 101, "Item").text(150, 101, "Wording")
    for number in range(1, 26):
        sheet.text(76, 106 + 14 * number, str(number)).text(
            150, 106 + 14 * number, sentences(1, number)[0][:30]
        )
    (table,) = (passage for passage in read(opening_page(), sheet).passages if passage.kind == "table")
    assert [row[0] for row in table.cells] == ["Item", *map(str, range(1, 26))]
