import base64
import io
import random
from itertools import pairwise

import lxml.html
import pytest
from PIL import Image

import skeptree
from skeptree.paper import HiddenText, join
from skeptree.render.report import render_html, sheets
from skeptree.render.report.pictures import page_webp
from skeptree.render.report.trees import Node, draw, rows
from skeptree.result import Evidence, Exchange, Finding, Marks, Review
from tests.report.sample import RUN, as_recheck, sample_marks, sample_review


def parsed(review, marks=None):
    return lxml.html.fromstring(render_html(review, marks or Marks()))


def words(document, element_id):
    return " ".join(document.get_element_by_id(element_id).text_content().split())


@pytest.fixture(scope="module")
def whole(example_pdf):
    review = sample_review(example_pdf)
    return parsed(review, sample_marks(review))


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        ("summary", ["addresses a language model", "8 findings, 3 major", "did not answer in time"]),
        ("summary", ["Written by a language model (sample-model and sample-judge)", "The paper proposes"]),
        ("c-f0", ["major", "scope", "p. 1", "Fix 0", "consistent gain", "Claim 11", "Panel 11"]),
        ("c-f0", ["the scope skeptic", "Defence 0", "Ruling 0", "Panel 0"]),
        ("c-f1", ["evidence for q2.1", "a search over learning rates", "only the new method", "We did tune"]),
        ("c-f2", ["admits small scale"]),
        ("c-f3", ["A close work", "Its gist."]),
        ("c-f4", ["a question, not verified"]),
        ("c-f6", ["rejected by you", "The tables use other splits."]),
        ("c-f7", ["It asks for a second study."]),
        ("asked", ["Which data set is used?", "It is named early on."]),
        ("dismissed", ["The paper answers it", "The appendix reports exactly this."]),
        ("written", ["Its evidence is thin.", "Rating 5 on 1–10 borderline"]),
        ("questions", ["Answer to q2.1", "Led to Finding 2", "follow-up", "was not answered"]),
        ("debates", ["Merged into Finding 1", "Ended as Dismissed concern D1", "involves no people"]),
        ("notes", ["retracted", "Detail on differs", "Mention the word lantern", "reads no images"]),
        ("notes", ["machine-learning (chosen by the model)", "$0.42", "Be strict on statistics"]),
    ],
)
def test_every_part_of_a_review_is_shown(whole, part, expected):
    shown = words(whole, part)
    assert [text for text in expected if text not in shown] == []


def test_ids_are_unique_and_every_link_leads_somewhere(review):
    document = parsed(review, sample_marks(review))
    ids = document.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert {href[1:] for href in document.xpath("//@href") if href.startswith("#")} <= set(ids)
    for view in ("pages", "typeset"):
        lit = " ".join(document.xpath(f"//div[@class='{view}']//@data-quotes")).split()
        assert set(document.xpath("//@data-quote")) == set(lit)


def test_the_five_leading_open_findings_come_first(review):
    marks = Marks.model_validate({"findings": {"f1": {"state": "done"}}})
    assert parsed(review, marks).xpath("//ol[@class='index']//@href") == [f"#c-f{n}" for n in (0, 2, 3, 4, 5)]


def test_an_objection_that_held_moves_the_finding(review):
    held = Exchange(finding="f0", question="No.", answer="Right.", outcome="dismissed", reason="answered")
    document = parsed(review, Marks(exchanges=[held]))
    assert "The objection holds" in words(document, "dismissed")
    assert "Claim 0" not in words(document, "findings")


def test_a_check_lists_every_point_with_its_outcome_and_place(review):
    review.kind, review.dismissed[0].id = "check", "R2 #3"
    document = parsed(review)
    lines = [" ".join(row.text_content().split()) for row in document.xpath("//ol[@class='index']/li")]
    assert len(lines) == 11
    assert lines[8].endswith(f"answered p. {review.dismissed[0].evidence[0].page}")
    assert "given as R2 #3" in words(document, "dismissed")


def test_a_recheck_tells_what_became_of_each_finding(review):
    document = parsed(as_recheck(review))
    states = [words(document, f"c-f{n}.tags") for n in range(3)]
    assert [state.split(" ", 2)[2] for state in states] == ["still open", "partly resolved", "new"]
    assert "Now reported." in words(document, "resolved")
    (earlier,) = document.xpath("//blockquote[contains(., 'Words of the earlier draft')]")
    assert not earlier.xpath(".//a")


def test_the_authors_comments_are_not_passed_on(review):
    review.paper.hidden_text = [HiddenText(text="We should hide the failed run.", how="comment")]
    html = render_html(review, Marks())
    assert "failed run" not in html
    assert "may be private: 1 piece" in html


@pytest.mark.parametrize("content", [None, b"no longer a PDF"])
def test_without_its_pdf_the_paper_is_typeset(review, tmp_path, content):
    review.paper.documents[0].path = tmp_path / "damaged.pdf" if content else None
    if content:
        review.paper.documents[0].path.write_bytes(content)
    document = parsed(review)
    assert not document.xpath("//img")
    assert review.findings[0].evidence[0].quote in [mark.text_content() for mark in document.iter("mark")]


def test_a_quote_in_a_supplement_is_lit_on_the_supplements_page(example_pdf):
    paper = join(example_pdf, example_pdf)
    quote = Evidence.cut(paper, paper.passages[-1])
    document = parsed(Review(run=RUN, paper=paper, findings=[Finding(id="a", claim="c", evidence=[quote])]))
    assert document.xpath("//figure[.//*[@data-quotes]]/@id") == [f"page-1-{quote.page}"]


def test_a_very_long_pdf_keeps_its_first_and_its_quoted_pages(example_pdf, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_EMBEDDED", 1)
    document = parsed(Review(run=RUN, paper=example_pdf))
    assert document.xpath("//figure/@id") == ["page-0-1"]
    assert "shows 1 of the 2 pages" in words(document, "paper")


def test_pages_are_embedded_and_legible(review):
    sources = parsed(review).xpath("//img/@src")
    assert len(sources) == review.paper.documents[0].pages
    assert Image.open(io.BytesIO(base64.b64decode(sources[0].partition(",")[2]))).width >= 1200


def test_twenty_pages_of_noise_would_stay_under_six_megabytes(tmp_path):
    noise = Image.frombytes("RGB", (600, 800), random.Random(0).randbytes(600 * 800 * 3))
    noise.save(tmp_path / "noise.pdf")
    assert 20 * len(base64.b64encode(page_webp(tmp_path / "noise.pdf", 1))) < 5_500_000


def test_overlapping_quotes_formulas_and_tables_keep_the_text_whole(tmp_path):
    source = tmp_path / "paper.md"
    filler = "This sentence makes the paper long enough to be read. " * 12
    source.write_text(f"# T\n\nWe find $a | b$ in all runs.\n\n| m | n |\n|-|-|\n| 1 | 2 |\n\n{filler}")
    paper = skeptree.read(source)
    text, table = paper.passages[:2]
    cuts = [Evidence.cut(paper, text, 0, 10), Evidence.cut(paper, text, 3, 19), Evidence.cut(paper, table, 6)]
    findings = [Finding(id=f"f{n}", claim="c", evidence=[cut]) for n, cut in enumerate(cuts)]
    document = parsed(Review(run=RUN, paper=paper, findings=findings))
    (paragraph,) = document.xpath(f"//*[@id='text-{text.id}']/p")
    assert paragraph.text_content() == "We find a|b in all runs."
    assert paragraph.xpath("mark[math]/@data-findings") == ["c-f0 c-f1"]
    assert document.xpath("//td/mark/text()") == ["1", "2"]


def test_the_nodes_of_a_deep_tree_never_overlap():
    def tree(widths):
        return [Node("", "", "plain", children=tree(widths[1:])) for _ in range(widths[0])] if widths else []

    drawing = draw(tree([5, 6, 5]))
    places = sorted((node.y, node.x) for node in drawing.nodes)
    assert len(places) == 185
    assert all(a[0] != b[0] or b[1] - a[1] > 2 * drawing.radius for a, b in pairwise(places))
    assert [draw(row).width for row in rows(tree([5, 6, 5]))] == [600] * 5
    assert all(0 < x < drawing.width for _, x in places)
