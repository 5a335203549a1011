import pytest

from skeptree.errors import InputError
from skeptree.readers import picture_of, read_paper
from tests.readers.samples import FILLER, all_text, outline, png, saved, texts

JATS = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS-archivearticle1.dtd">
<article xmlns:mml="http://www.w3.org/1998/Math/MathML" xmlns:xlink="http://www.w3.org/1999/xlink">
<front><article-meta><title-group><article-title>On <italic>&beta;</italic> cells</article-title></title-group>
<abstract><sec><title>Aim</title><p>{FILLER}</p></sec></abstract></article-meta></front>
<body><sec><label>1</label><title>Results</title>
<p>We saw <fig><label>Figure 1.</label><caption><title>Cells.</title><p>More.</p></caption>
<graphic xlink:href="f1"/></fig>10<sup>3</sup> with
<inline-formula><mml:math><mml:mfrac><mml:mi>a</mml:mi><mml:mn>2</mml:mn></mml:mfrac></mml:math></inline-formula>.</p>
<sec><title>Counts</title><table-wrap><label>Table 1</label><table><tr><th>a</th><th>b</th></tr></table></table-wrap>
</sec></sec></body>
<back><ref-list><ref><label>1</label><element-citation><name><surname>Lee</surname><given-names>A</given-names></name
><article-title>Work</article-title><year>2001</year></element-citation></ref></ref-list>
<app-group><app><title>Proofs</title><p>Kept.</p></app></app-group></back>
<sub-article><body><p>Reviewer 2 objects.</p></body></sub-article></article>"""


def test_a_jats_article_without_its_reviews(tmp_path):
    paper = read_paper(saved(tmp_path, {"a.nxml": JATS, "f1.png": png()}))
    assert (paper.title, paper.abstract) == ("On β cells", f"Aim: {FILLER}")
    assert outline(paper)[1:] == [
        ("1 Results", 1, False),
        ("Counts", 2, False),
        ("References", 1, False),
        ("Proofs", 1, True),
    ]
    assert texts(paper)[1:] == [
        r"We saw 10^3 with $\frac{a}{2}$.",
        "Figure 1. Cells. More.",
        "Table 1",
        "a | b",
        "[1] Lee A. Work. 2001",
        "Kept.",
    ]
    assert picture_of(paper, paper.figures[0]).startswith(b"\x89PNG")


def test_an_entity_reaches_no_file(tmp_path):
    private = saved(tmp_path, {"private.txt": "Private words."})
    doctype = f'<!DOCTYPE article [<!ENTITY x SYSTEM "{private.as_uri()}">]>'
    source = f"{doctype}<article><body><p>{FILLER} &x;</p></body></article>"
    assert texts(read_paper(saved(tmp_path, {"a.xml": source}))) == [f"{FILLER} &x;"]


@pytest.mark.parametrize(
    ("source", "cause"), [(JATS[:900], "cut off"), ("<feed><p>News</p></feed>", "not a JATS")]
)
def test_xml_that_is_no_article(tmp_path, source, cause):
    with pytest.raises(InputError, match=cause):
        read_paper(saved(tmp_path, {"a.xml": source}))


def test_a_page_from_arxiv(tmp_path):
    page = f"""<!DOCTYPE html><html><head><title>Site</title><script>var x = "code";</script></head><body>
    <nav>Home</nav><p>Cookies</p><article><h1 class="ltx_title">The Title</h1>
    <div class="ltx_abstract"><h6>Abstract</h6><p>{FILLER}</p></div>
    <h2>1 Theory</h2><p>Let <math alttext="x_i"><mi>x</mi></math><span class="ltx_note"><sup>1</sup><span
    class="ltx_note_outer">A note.</span></span> be small.</p>
    <table class="ltx_equation ltx_eqn_table"><tr><td><math alttext="y=1"></math></td>
    <td><span class="ltx_tag">(1)</span></td></tr></table>
    <h6 class="ltx_title ltx_runin">Theorem 1.</h6>
    <ul><li class="ltx_bibitem"><span>[1]</span> <div>Lee.</div><div>Work.</div></li></ul></article></body></html>"""
    paper = read_paper(saved(tmp_path, {"a.HTM": page}))
    assert (paper.title, paper.abstract) == ("The Title", FILLER)
    assert outline(paper) == [("Abstract", 1, False), ("1 Theory", 1, False)]
    assert texts(paper) == [
        "Let $x_i$^1 be small.",
        "A note.",
        r"$$y=1 \tag{1}$$",
        "Theorem 1.",
        "[1] Lee. Work.",
    ]


def test_a_page_laid_out_with_a_table(tmp_path):
    page = f"<table><tr><td>Menu</td><td><h2>Methods</h2><p>{FILLER}</p><p>Second.</p></td></tr></table>"
    paper = read_paper(saved(tmp_path, {"a.html": page}))
    assert outline(paper) == [("Methods", 1, False)]
    assert "|" not in all_text(paper)
