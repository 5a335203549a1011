import pytest

from skeptree.readers.pdf.fonts import UNKNOWN, decode, describe_font
from skeptree.readers.pdf.lines import build_lines
from skeptree.readers.pdf.mirror import mirror_right_to_left
from skeptree.readers.pdf.model import Font, Page, Word
from tests.readers.pdf.builder import opening_page, width_of


def font(name, encoding="/WinAnsiEncoding"):
    return {"X": f"<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding {encoding}>>"}


def line(*pieces):
    """A page that ends in one line, of pieces given as text or as text, font, size and rise."""
    sheet, x = opening_page(), 72
    for text, name, size, rise in (p if isinstance(p, tuple) else (p, "R", 10, 0) for p in pieces):
        sheet.text(x, 400 - rise, text, size, name)
        x += width_of(text, size, "H" if name == "X" else name)
    return sheet


@pytest.mark.parametrize(
    ("end", "start", "joined"),
    [
        ("we esti-", "mate it", "we estimate it"),
        ("a well-", "known fact", "a well-known fact"),
        ("the signal-", "noise ratio", "the signal-noise ratio"),
        ("for non-", "English text", "for non-English text"),
        ("with GPT-", "4 alone", "with GPT-4 alone"),
        ("both pre-", "and post-test", "both pre- and post-test"),
        ("pages 12–", "14 only", "pages 12–14 only"),
        ("at https://example.org/a-", "b/data", "at https://example.org/a-b/data"),
    ],
)
def test_line_ends(read, end, start, joined):
    lead = "This line is long enough to fill the whole measure of the page, as lines of text do, and "
    passage = read(opening_page().text(72, 400, lead + end).text(72, 412, start + ".")).passages[-1]
    assert passage.text == f"{lead}{joined}."
    assert passage.text[passage.spans[-1].start : passage.spans[-1].end] == start + "."


def test_scripts_do_not_run_into_numbers(read):
    sheet = line(
        "At 10", ("-3", "R", 7, 3.6), " of CO", ("2", "R", 7, -1.5), " with d", ("k", "I", 7, -1.5), " fixed."
    )
    assert read(sheet).passages[-1].text == "At 10⁻³ of CO₂ with d_k fixed."


def test_an_accent_drawn_apart_joins_its_letter(read):
    sheet = opening_page().text(72, 400, "The caf").text(103.2, 400, "´").text(102.6, 400, "e is open.")
    assert read(sheet).passages[-1].text == "The café is open."


def test_a_named_ligature_is_spelled_out(read):
    fonts = font("Times-Roman", "<</BaseEncoding/WinAnsiEncoding/Differences[35/fi]>>")
    assert (
        read(opening_page().text(72, 400, "The #rst one.", font="X"), fonts=fonts).passages[-1].text
        == "The first one."
    )


def test_an_unnamed_ligature_is_read_from_its_word(read):
    fonts = font("Times-Roman", "<</BaseEncoding/WinAnsiEncoding/Differences[1/g1]>>")
    sheet = opening_page().text(72, 400, "An e\x01cient and signi\x01cant e\x01ect.", font="X")
    assert read(sheet, fonts=fonts).passages[-1].text == "An efficient and significant effect."


def test_a_known_mathematics_font_is_repaired(read):
    passage = read(
        line("We found p ", ("¼", "X", 10, 0), "  .05 here."), fonts=font("ABCDEF+AdvP4C4E74")
    ).passages[-1]
    assert (passage.text, passage.unreliable) == ("We found p = .05 here.", False)


@pytest.mark.parametrize(
    ("name", "sign"), [("MathematicalPi-One", "5"), ("AdvP0000", "¼"), ("AdvP0000", "b")]
)
def test_a_font_that_cannot_be_trusted_marks_its_passage(read, name, sign):
    paper = read(line("We found p ", (sign, "X", 10, 0), "  .05 here."), fonts=font(name))
    assert [passage.unreliable for passage in paper.passages] == [False, True]


def test_the_same_characters_in_a_text_font_are_left_alone(read):
    passage = read(line("Add ¼ of the salt, says Þórður.")).passages[-1]
    assert (passage.text, passage.unreliable) == ("Add ¼ of the salt, says Þórður.", False)


@pytest.mark.parametrize(
    ("name", "code", "unmapped", "shown"),
    [
        ("CMSY10", 0, True, "−"),
        ("CMSY10", 20, True, "≤"),
        ("CMMI10", 11, True, "α"),
        ("CMMI10", 58, True, "."),
        ("CMMI10", 58, False, ":"),
        ("CMEX10", 88, False, "∑"),
        ("MT2SYT", ord("D"), False, "="),
        ("SymbolMT", 0xF063, False, "χ"),
        ("SymbolMT", 0xF0B1, False, "±"),
        ("Unheard", 0xE123, False, UNKNOWN),
        ("Unheard", 70, True, UNKNOWN),
    ],
)
def test_codes(name, code, unmapped, shown):
    assert decode(code, unmapped, describe_font(name, 0)) == shown


def test_a_page_that_reads_from_the_right():
    page = Page(1, 600, 800)
    for x, text in [(100, "יציבה."), (140, "Deep"), (180, "Net"), (220, "עם"), (260, "מדדנו")]:
        page.words.append(Word(x, 92, x + 35, 102, text, 100, 10, Font("Any")))
    mirror_right_to_left(page)
    build_lines(page)
    (row,) = page.lines
    assert row.text == "מדדנו עם Deep Net יציבה."
    assert page.box(row.words[0]).x0 == pytest.approx(260 / 600, abs=0.001)
