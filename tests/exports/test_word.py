import io
import zipfile

import docx
import pytest
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from lxml import etree

from skeptree.paper import Block
from skeptree.render.word import commented_docx, plain_docx
from skeptree.result import Marks
from tests.exports.samples import HOSTILE, finding, full_review, hostile_review, paper_of, review_of

CHANGE = 'w:id="9" w:author="Anonymous"'
BODY = [
    "<w:r><w:rPr><w:b/></w:rPr><w:t>First of all. The “effect” is la</w:t></w:r>"
    "<w:r><w:t>rge (d = 0.9). Last of all.</w:t><w:tab/><w:t>After a tab.</w:t></w:r>",
    f'<w:r><w:t xml:space="preserve">We recruited </w:t></w:r><w:del {CHANGE}><w:r><w:delText>ten</w:delText>'
    f"</w:r></w:del><w:ins {CHANGE}><w:r><w:t>forty students. All gave consent.</w:t></w:r></w:ins>",
    '<w:hyperlink w:anchor="a"><w:r><w:t>Mice were weighed. Nothing was found.</w:t></w:r></w:hyperlink>',
    '<w:r><w:t>Rats were timed. Nothing was found.</w:t></w:r><w:r><w:footnoteReference w:id="1"/></w:r>',
    '<w:r><w:t xml:space="preserve">The rate is set to </w:t></w:r>'
    "<m:oMath><m:r><m:t>α=2</m:t></m:r></m:oMath>",
]
NOTE = "<w:p><w:r><w:t>Two animals were left out. No reason is known.</w:t></w:r></w:p>"
PAPER = paper_of(
    'First of all. The "effect" is large (d = 0.9). Last of all. After a tab.',
    "We recruited forty students. All gave consent.",
    "Mice were weighed. Nothing was found.",
    "Rats were timed. Nothing was found.",
    Block("footnote", "Two animals were left out. No reason is known."),
    r"The rate is set to $\alpha = 2$",
    Block("table", "Method | Score\nOurs | 91.2"),
    "This sentence is in no part of the file.",
)


@pytest.fixture(scope="module")
def source():
    document = docx.Document()
    for runs in BODY:
        document.element.body[-1].addprevious(parse_xml(f"<w:p {nsdecls('w', 'm')}>{runs}</w:p>"))
    table = document.add_table(2, 2)
    for cell, text in zip(table._cells, ["Method", "Score", "Ours", "91.2"], strict=True):
        cell.text = text
    document.add_comment(document.paragraphs[0].runs[0], "Mine.", author="Anonymous")
    notes = f'<w:footnotes {nsdecls("w")}><w:footnote w:id="1">{NOTE}</w:footnote></w:footnotes>'
    part = Part(
        PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode(), document.part.package
    )
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    document.save(output := io.BytesIO())
    return output.getvalue()


def elements(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in ("word/document.xml", "word/footnotes.xml"):
            yield from etree.fromstring(archive.read(name)).iter()


def anchored(content):
    """Each comment of ours, with the text that it covers and all the text before that."""
    text, starts, places = "", {}, {}
    for element in elements(content):
        number = element.get(qn("w:id"))
        if element.tag in (qn("w:t"), qn("m:t")):
            text += element.text or ""
        elif element.tag == qn("w:commentRangeStart"):
            starts[number] = len(text)
        elif element.tag == qn("w:commentRangeEnd"):
            places[int(number)] = text[starts[number] :], text[: starts[number]]
    comments = docx.Document(io.BytesIO(content)).comments
    return [(c.text, *places[c.comment_id]) for c in comments if c.author == "Skeptree (some-model)"]


def letters(content):
    """Each character with its kind, its formatting and the tracked change that holds it."""
    return [
        (letter, e.tag, e.getparent().getparent().tag, e.getparent().find(qn("w:rPr")) is None)
        for e in elements(content)
        if e.tag in (qn("w:t"), qn("w:delText"), qn("w:tab"), qn("w:footnoteReference"))
        for letter in (e.text or "" if e.tag in (qn("w:t"), qn("w:delText")) else "·")
    ]


@pytest.mark.parametrize(
    ("words", "covered"),
    [
        ("effect", "The “effect” is large (d = 0.9)."),
        ("Last of all", "Last of all."),
        ("recruited", "We recruited forty students."),
        ("consent", "All gave consent."),
        ("Mice", "Mice were weighed."),
        ("rate is", "The rate is set to α=2"),
        ("Ours", "Ours91.2"),
    ],
)
def test_a_comment_covers_exactly_its_quote(source, words, covered):
    content = commented_docx(source, review_of(PAPER, [finding(PAPER, "f", words)]), Marks())
    text, found, _ = anchored(content)[1]
    assert found == covered
    assert "Fix of f." in text


def test_overlapping_comments_leave_the_text_changes_and_own_comments_alone(source):
    every = [sentence.text for sentence in PAPER.sentences.values()]
    review = review_of(PAPER, [finding(PAPER, "a", *every), finding(PAPER, "b", *every)])
    content = commented_docx(source, review, Marks())
    opening, *found = anchored(content)
    assert review.disclaimer in opening[0]
    assert [place for _, *place in found[: len(every)]] == [place for _, *place in found[len(every) :]]
    assert letters(content) == letters(source)
    assert next(iter(docx.Document(io.BytesIO(content)).comments)).text == "Mine."


def test_a_repeated_sentence_is_told_apart_by_its_surroundings(source):
    second = finding(PAPER, "f", "Nothing")
    second.evidence[0] = second.evidence[0].model_copy(update={"passage": "p4", "start": 17, "end": 35})
    _, _, before = anchored(commented_docx(source, review_of(PAPER, [second]), Marks()))[1]
    assert before.endswith("Rats were timed. ")


def test_a_quote_from_a_footnote_is_given_at_the_notes_mark(source):
    content = commented_docx(source, review_of(PAPER, [finding(PAPER, "f", "No reason")]), Marks())
    text, covered, before = anchored(content)[1]
    assert (covered, before[-35:]) == ("", "Rats were timed. Nothing was found.")
    assert "“No reason is known.”" in text


def test_a_quote_that_a_reader_respelled_is_fitted_to_its_words(source):
    paper = paper_of("We recruited^{12} forty students.")
    content = commented_docx(source, review_of(paper, [finding(paper, "f", "forty")]), Marks())
    assert anchored(content)[1][1] == "We recruited forty students."


def test_a_quote_that_cannot_be_placed_is_given_in_a_comment_at_the_top(source):
    review = review_of(PAPER, [finding(PAPER, "f", "no part")])
    text, _, before = anchored(commented_docx(source, review, Marks()))[1]
    assert before == ""
    assert "“This sentence is in no part of the file.”" in text


def test_the_plain_report_holds_the_review():
    review = full_review()
    paragraphs = [
        (p.style.name, p.text) for p in docx.Document(io.BytesIO(plain_docx(review, Marks()))).paragraphs
    ]
    assert ("Caption", review.disclaimer) in paragraphs
    assert ("Heading 3", "2. Title of tuning") in paragraphs
    assert ("Quote", "Our method was tuned for 200 trials. — §1 Method") in paragraphs


def test_hostile_text_stays_text(source):
    plain = docx.Document(io.BytesIO(plain_docx(hostile_review(), Marks())))
    assert sum(HOSTILE in paragraph.text for paragraph in plain.paragraphs) >= 8
    assert HOSTILE in anchored(commented_docx(source, hostile_review(), Marks()))[1][0]
