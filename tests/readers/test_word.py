import io

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor
from PIL import Image

from skeptree.errors import InputError
from skeptree.readers import picture_of, read_paper
from tests.readers.samples import FILLER, all_text, outline, png, texts

NS = nsdecls("w", "m")
WHITE = RGBColor(255, 255, 255)


def read(word, folder):
    word.save(folder / "a.docx")
    return read_paper(folder / "a.docx")


def test_a_styled_manuscript(tmp_path):
    word = docx.Document()
    word.add_heading("The Title", 0)
    word.add_heading("Abstract", 2)
    word.add_paragraph(FILLER)
    word.add_heading("Results", 2)
    edited = word.add_paragraph("It rose by ")._p
    edited.append(
        parse_xml(f'<w:del {NS} w:id="1" w:author="A"><w:r><w:delText>nine</w:delText></w:r></w:del>')
    )
    edited.append(parse_xml(f'<w:ins {NS} w:id="2" w:author="A"><w:r><w:t>two</w:t></w:r></w:ins>'))
    power = "<m:e><m:r><m:t>x</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup>"
    edited.append(parse_xml(f"<m:oMath {NS}><m:sSup>{power}</m:sSup></m:oMath>"))
    word.add_paragraph("Table 1. Scores.", "Caption")
    table = word.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Ours"
    table.cell(0, 1).text, table.cell(1, 1).text = "1", "2"
    word.add_picture(io.BytesIO(png("blue")))
    word.add_paragraph("Figure 1. A plot.", "Caption")
    paper = read(word, tmp_path)
    assert (paper.title, paper.abstract) == ("The Title", FILLER)
    assert outline(paper) == [("Abstract", 1, False), ("Results", 1, False)]
    assert texts(paper) == [
        "It rose by two$x^{2}$",
        "Table 1. Scores.",
        "Ours | 1\nOurs | 2",
        "Figure 1. A plot.",
    ]
    assert picture_of(paper, paper.figures[0]) is None
    assert Image.open(io.BytesIO(picture_of(paper, paper.figures[1]))).getpixel((5, 5)) == (0, 0, 255)


def test_headings_typed_in_bold(tmp_path):
    word = docx.Document()
    for text, size in [("A Typed Title", 16), ("Introduction", 14), ("Study One", 14), ("Participants", 12)]:
        run = word.add_paragraph().add_run(text)
        run.bold, run.font.size = True, Pt(size)
        word.add_paragraph(FILLER)
    paper = read(word, tmp_path)
    assert paper.title == "A Typed Title"
    assert outline(paper) == [("Introduction", 1, False), ("Study One", 1, False), ("Participants", 2, False)]


def test_headings_get_the_numbers_that_word_prints(tmp_path):
    word = docx.Document()
    levels = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="{text}"/></w:lvl>'
        for n, text in enumerate(["%1", "%1.%2"])
    )
    numbering = word.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {NS} w:abstractNumId="90">{levels}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {NS} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))
    for level in (1, 2):
        listed = f'<w:numPr {NS}><w:ilvl w:val="{level - 1}"/><w:numId w:val="90"/></w:numPr>'
        word.styles[f"Heading {level}"].element.pPr.append(parse_xml(listed))
    for text, level in [("One", 1), ("Two", 1), ("Part", 2)]:
        word.add_heading(text, level)
        word.add_paragraph(FILLER)
    assert [section.title for section in read(word, tmp_path).sections] == ["1 One", "2 Two", "2.1 Part"]


def test_hidden_runs_and_comments(tmp_path):
    word = docx.Document()
    paragraph = word.add_paragraph(FILLER)
    paragraph.add_run("secret one").font.hidden = True
    paragraph.add_run("secret two").font.color.rgb = WHITE
    paragraph.add_run("secret three").font.size = Pt(1)
    style = word.styles.add_style("Quiet", WD_STYLE_TYPE.PARAGRAPH)
    style.font.hidden = True
    word.add_paragraph("secret four", style)
    word.add_comment(paragraph.runs[0], "secret five")
    cell = word.add_table(1, 2).cell(0, 0)
    cell.paragraphs[0].add_run("White on black").font.color.rgb = WHITE
    cell._tc.get_or_add_tcPr().append(parse_xml(f'<w:shd {NS} w:val="clear" w:fill="000000"/>'))
    paper = read(word, tmp_path)
    assert "secret" not in all_text(paper)
    assert "White on black" in all_text(paper)
    assert [(piece.text, piece.how) for piece in paper.hidden_text] == [
        ("secret one", "hidden run"),
        ("secret two", "white on white"),
        ("secret three", "tiny"),
        ("secret four", "hidden run"),
        ("secret five", "comment"),
    ]


def test_a_footnote_follows_its_paragraph(tmp_path):
    import pypandoc

    source = f"# Methods\n\nMarked.^[The note.]\n\n# Results\n\n{FILLER}"
    pypandoc.convert_text(source, "docx", "markdown", outputfile=tmp_path / "a.docx")
    paper = read_paper(tmp_path / "a.docx")
    assert [(p.text, p.kind, p.section) for p in paper.passages[:2]] == [
        ("Marked.^1", "paragraph", 0),
        ("Footnote 1: The note.", "footnote", 0),
    ]


def test_an_empty_document(tmp_path):
    with pytest.raises(InputError, match="holds no"):
        read(docx.Document(), tmp_path)
