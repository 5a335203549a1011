import pytest

from tests.readers.pdf.builder import Sheet, opening_page, sentences, text_of, width_of


def prose(seed, count=5):
    return " ".join(sentences(count, seed))


def sections(*headings, size=10):
    """Each heading, given as text, size, font and x, with a paragraph under it."""
    sheet, y = Sheet().centred(70, "A Study of Small Things", 17, "B"), 110
    for seed, (text, heading_size, font, x) in enumerate(headings):
        x = (612 - width_of(text, heading_size, font)) / 2 if x is None else x
        sheet.text(x, y, text, heading_size, font)
        y = sheet.paragraph(72, y + 16, prose(seed, 3), size=size) + 14
    return sheet


def outline(paper):
    return [(section.title, section.level) for section in paper.sections]


def kinds(paper, kind):
    return [passage.text for passage in paper.passages if passage.kind == kind]


def test_numbers_give_levels(read):
    titles = [
        ("1 Introduction", 1),
        ("2 Model", 1),
        ("2.1 Encoder", 2),
        ("2.1.1 Depth", 3),
        ("3 Findings", 1),
    ]
    assert outline(read(sections(*((t, 12 if n == 1 else 10, "B", 72) for t, n in titles)))) == titles


def test_roman_numerals_hold_letters(read):
    headings = [("I. INTRODUCTION", 10, "R", None), ("II. THE MODEL", 10, "R", None)]
    headings += [("A. The encoder", 10, "I", 72), ("III. FINDINGS", 10, "R", None)]
    assert [level for _, level in outline(read(sections(*headings)))] == [1, 1, 2, 1]


def test_type_gives_levels_where_there_are_no_numbers(read):
    headings = [("Method", 10, "B", None), ("Participants", 10, "B", 72), ("The first sample", 10, "I", 72)]
    paper = read(sections(*headings, ("Results", 10, "B", None)))
    assert outline(paper) == [("Method", 1), ("Participants", 2), ("The first sample", 3), ("Results", 1)]


def test_a_run_in_heading_and_a_theorem_are_text(read):
    sheet = opening_page().text(72, 400, "Data.", font="B").text(100, 400, "We use the same data as before.")
    sheet.text(72, 430, "Theorem 1", font="B").paragraph(72, 446, prose(3))
    paper = read(sheet)
    assert outline(paper) == [("1 Introduction", 1)]
    assert "Data. We use the same data as before." in kinds(paper, "paragraph")


@pytest.mark.parametrize("label", ["heading", "run-in", "none"])
def test_front_matter(read, label):
    sheet = (
        Sheet().centred(80, "A Study of Small Things", 17, "B").centred(100, "and of Their Causes", 17, "B")
    )
    sheet.centred(135, "Anonymous", 12, "B").centred(150, "An Unnamed Institute")
    if label == "heading":
        sheet.centred(185, "Abstract", 12, "B")
    y = sheet.paragraph(110, 205, "Abstract: " * (label == "run-in") + prose(1), width=392, size=9)
    sheet.text(110, y + 8, "Keywords: size, cause", 9).text(72, y + 45, "1 Introduction", 12, "B")
    sheet.paragraph(72, y + 65, prose(2, 12))
    paper = read(sheet)
    assert paper.title == "A Study of Small Things and of Their Causes"
    assert paper.abstract == prose(1)
    assert kinds(paper, "front") == ["Anonymous", "An Unnamed Institute", "Keywords: size, cause"]
    assert outline(paper) == [("1 Introduction", 1)]


@pytest.mark.parametrize(
    ("label", "heading"), [("", True), ("[{}] ", True), ("{}. ", True), ("[{}] ", False)], ids=str
)
def test_references_are_entries_and_what_follows_is_an_appendix(read, label, heading):
    entries = [f"{label.format(n)}Anonymous ({2000 + n}). {prose(n, 2)} Journal, {n}." for n in range(1, 7)]
    sheet, y = Sheet().text(72, 80, "References" if heading else "", 12, "B"), 100
    for entry in entries:
        first, rest = entry[:90].rsplit(" ", 1)[0], entry[len(entry[:90].rsplit(" ", 1)[0]) :]
        y = sheet.text(72, y, first, 9).paragraph(86, y + 10.8, rest, 400, 9)
    sheet.text(72, y + 30, "A Proofs", 12, "B").paragraph(72, y + 50, prose(9))
    paper = read(sections(*((f"{n} Part of the work", 12, "B", 72) for n in range(1, 7))), sheet)
    assert [entry.text for entry in paper.references] == entries
    assert (paper.sections[-1].title, paper.sections[-1].level, paper.sections[-1].appendix) == (
        "A Proofs",
        1,
        True,
    )
    assert not any(section.appendix for section in paper.sections[:-1])


def test_a_footnote_comes_after_the_paragraph_that_it_divides(read):
    first, second = opening_page(), Sheet()
    first.paragraph(72, 650, prose(4, 3)[:-1] + " and so the sentence runs")
    first.fill(72, 706, 100, 0.5).text(72, 714, "1", 6).text(76, 717, "A remark.", 8)
    second.paragraph(72, 80, "on to the next page. " + prose(5))
    paper = read(first, second)
    assert "the sentence runs on to the next page." in paper.passages[-2].text
    assert (paper.passages[-1].kind, paper.passages[-1].text) == ("footnote", "¹A remark.")
    assert {span.box.page for span in paper.passages[-2].spans} == {1, 2}


def test_heads_page_numbers_stamps_and_watermarks_are_dropped(read):
    sheets = [opening_page(), Sheet(), Sheet()]
    for number, sheet in enumerate(sheets, 1):
        sheet.paragraph(72, 400, prose(number, 12))
    clean = text_of(read(*sheets))
    for number, sheet in enumerate(sheets, 1):
        sheet.text(72, 40, "SMALL THINGS", 9).text(520, 40, str(180 + number), 9).centred(
            760, f"Page {number} of 3"
        )
        sheet.text(150, 600, "For Peer Review", 60, "H", "0.8 g", "0.707 0.707 -0.707 0.707")
        sheet.text(200, 340, "DRAFT", 60, "H", "0.8 g")
        sheet.text(30, 600, "Downloaded on 1 May 2026 by a guest", 9, matrix="0 1 -1 0")
    paper = read(*sheets)
    assert text_of(paper) == clean
    assert paper.title == "A Study of Small Things"


def test_a_display_formula_is_an_unreliable_equation(read):
    sheet = opening_page().text(260, 340, "y =", font="I").text(282, 333, "a + b", font="I")
    sheet.fill(281, 337, 24, 0.5).text(290.5, 347, "c", font="I").text(528, 340, "(1)")
    sheet.paragraph(72, 375, prose(3))
    (equation,) = (passage for passage in read(sheet).passages if passage.kind == "equation")
    assert (equation.text, equation.unreliable) == ("y = (a + b)/(c) (1)", True)
