import pytest
from PIL import Image, ImageDraw

from skeptree.paper import Block, Box, Span
from tests.checks.papers import caption, paper_of

BOX = Box(page=1, x0=0.1, y0=0.1, x1=0.9, y1=0.5)
CITING = "Loss falls steadily (Figs. 1-2)."


@pytest.fixture
def pdf(tmp_path):
    page = Image.new("RGB", (300, 400), "white")
    ImageDraw.Draw(page).line([(30, 200), (270, 40)], "black", 3)
    page.save(tmp_path / "paper.pdf")
    return {"format": "pdf", "path": tmp_path / "paper.pdf"}


def test_a_figure_is_shown_with_the_text_that_cites_it_and_anchors_the_concern(check, standin, pdf):
    standin.overrides["sights"] = lambda call: {
        "concerns": [{"evidence": ["s1"], "claim": "The curve rises."}]
    }
    paper = paper_of(CITING, "Nothing to do with it.", caption("Figure 2", figure_box=BOX), **pdf)
    job, [concern] = check("figures", paper, vision=True)
    [call] = standin.calls
    assert (call.images, list(call.sentences)) == (1, ["s1", "s3"])
    assert [quote.quote for quote in concern.evidence] == ["Figure 2: What was measured.", CITING]
    assert (concern.evidence[0].boxes, concern.evidence[0].page, job.skipped) == ([BOX], 1, [])


def test_unreliable_equations_share_calls_up_to_the_efforts_limit(check, standin, pdf):
    standin.overrides["sights"] = lambda call: {"concerns": [{"evidence": [], "picture": 2}]}
    spans = [Span(start=0, end=5, box=BOX)]
    paper = paper_of(*(Block("equation", f"x = {n}", spans=spans, unreliable=True) for n in range(14)), **pdf)
    job, concerns = check("figures", paper, vision=True, effort="quick")
    assert [call.images for call in standin.calls] == [4, 4, 4]
    assert [concern.evidence[0].quote for concern in concerns] == ["x = 1", "x = 5", "x = 9"]
    assert "2 were not examined" in job.skipped[0].reason


@pytest.mark.parametrize(
    ("block", "vision", "reason"),
    [
        (caption("Figure 1", figure_box=BOX), False, "Figures were not examined"),
        (caption("Figure 1"), True, "no usable picture: Figure 1"),
        ("Only text.", True, "No figures"),
    ],
)
def test_what_is_not_examined_is_listed_with_the_reason(check, standin, pdf, block, vision, reason):
    job, concerns = check("figures", paper_of(CITING, block, **pdf), vision=vision)
    assert (concerns, standin.calls, job.gaps) == ([], [], [])
    assert reason in job.skipped[0].reason
