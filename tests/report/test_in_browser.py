import io

import pytest
from PIL import Image
from playwright.sync_api import expect
from pydantic import BaseModel
from pypdf import PdfReader

from skeptree.render.report import render_html
from skeptree.result import Evidence, Marks, Work
from tests.report.browser import HOSTILE
from tests.report.sample import as_recheck, sample_marks


@pytest.fixture
def show(page, tmp_path):
    def show(review, marks=None, anchor=""):
        file = tmp_path / "report.html"
        file.write_text(render_html(review, marks or Marks()), "utf-8")
        page.goto(file.as_uri() + anchor)
        return page

    return show


def shown_findings(page):
    return page.locator("#ranked > article:visible").evaluate_all("all => all.map(one => one.id)")


def test_a_click_goes_from_a_finding_to_its_place_on_the_page_and_back(show, review):
    last = review.findings[2].evidence[-1]
    page = show(review)
    page.locator("#c-f2 .case > .quote").last.click()
    lit = page.locator(".pages .lit.current").first
    expect(lit).to_be_in_viewport()
    expect(page.locator('.pages .lit.faint[data-findings="c-f2"]')).to_have_count(0)
    expect(page.locator('.pages .lit.faint[data-findings="c-f0"]').first).to_be_attached()
    patch, sheet = lit.bounding_box(), page.locator(f"#page-0-{last.page} img").bounding_box()
    assert (patch["x"] - sheet["x"]) / sheet["width"] == pytest.approx(last.boxes[0].x0, abs=0.003)
    assert (patch["y"] - sheet["y"]) / sheet["height"] == pytest.approx(last.boxes[0].y0, abs=0.003)

    page.get_by_role("button", name="Text").click()
    expect(page.locator(".typeset .lit.current")).to_have_text(last.quote)
    page.get_by_role("button", name="Pages").click()

    shared = page.locator('.pages .lit[data-findings="c-f5 c-f6"]').first
    for finding in ("#c-f5", "#c-f6"):
        shared.click()
        expect(page.locator(finding)).to_be_focused()
        expect(page.locator(f"{finding} h3")).to_be_in_viewport()


def test_filters_hide_findings_and_their_highlights(show, review):
    page = show(review, sample_marks(review))
    page.get_by_label("Severity").select_option("minor")
    page.get_by_label("Your mark").select_option("open")
    assert shown_findings(page) == ["c-f3", "c-f4", "c-f7"]
    expect(page.locator("#filtered")).to_have_text("Showing 3 of 8 findings.")
    expect(page.locator('.pages .tag[href="#c-f0"]')).to_be_hidden()
    page.get_by_label("Search the findings").fill("CHECKPOINT guided")
    assert shown_findings(page) == ["c-f4"]
    page.locator(".index a").first.click()
    assert len(shown_findings(page)) == 8


def test_findings_can_be_put_in_the_papers_order(show, review):
    review.findings = review.findings[2::-1]
    page = show(review)
    page.get_by_label("Order").select_option("position")
    assert shown_findings(page) == ["c-f0", "c-f1", "c-f2"]


def test_the_keyboard_alone_will_do(show, review):
    page = show(review)
    for key in "jjjjkt":
        page.keyboard.press(key)
    expect(page.locator("#c-f2")).to_be_focused()
    expect(page.locator("#c-f2").get_by_text("Defence 2")).to_be_visible()
    page.keyboard.press("q")
    expect(page.locator(".quote.current p")).to_have_text(review.findings[2].evidence[1].quote)
    page.keyboard.press("?")
    page.get_by_label("Use these keys").uncheck()
    page.keyboard.press("Escape")
    page.keyboard.press("j")
    expect(page.locator(".concern.current")).to_have_id("c-f2")


def test_the_trees_can_be_explored(show, review):
    page = show(review, anchor="#c-f8")
    expect(page.get_by_text("The appendix reports exactly this.")).to_be_in_viewport()
    page.locator('.node[href="#question-q2.1"]').click()
    expect(page.get_by_text("Answer to q2.1.")).to_be_in_viewport()
    page.locator('.node[href="#debate-scope.1.1"]').click()
    debate = page.locator('[id="debate-scope.1.1"]')
    expect(debate.get_by_text("Ruling 5")).to_be_visible()
    debate.get_by_role("link", name="Finding 6").click()
    expect(page.locator("#c-f5")).to_be_focused()


def test_on_a_phone_the_paper_opens_over_the_review(page, show, review):
    page.set_viewport_size({"width": 340, "height": 700})
    show(review, sample_marks(review))
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    link = page.locator("#c-f3 .place").first
    link.click()
    expect(page.locator(".typeset .lit.current")).to_be_in_viewport()
    page.get_by_role("button", name="← Review").click()
    expect(page.locator("#paper")).to_be_hidden()
    expect(link).to_be_focused()


def test_dark_on_screen_and_plain_in_print(show, review):
    page = show(review)
    page.emulate_media(color_scheme="dark")
    assert max(Image.open(io.BytesIO(page.screenshot())).convert("RGB").getpixel((5, 200))) < 50
    printed = " ".join(" ".join(p.extract_text() for p in PdfReader(io.BytesIO(page.pdf())).pages).split())
    assert "The appendix reports exactly this." in printed
    assert "Any severity" not in printed


def test_a_screen_reader_finds_landmarks_and_a_name_on_every_control(show, review):
    page = show(review, sample_marks(review))
    nodes = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    named = [(n["role"]["value"], n.get("name", {}).get("value")) for n in nodes if not n["ignored"]]
    assert {("navigation", "Sections"), ("complementary", "The paper"), ("region", "Findings")} <= set(named)
    controls = ("link", "button", "combobox", "searchbox", "image", "article", "DisclosureTriangle")
    assert [role for role, name in named if role in controls and not name] == []


def test_without_scripts_a_quote_still_links_to_its_page(browser, review, tmp_path):
    (tmp_path / "report.html").write_text(render_html(review, Marks()), "utf-8")
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        page.locator("#c-f2 .case > .quote .place").last.click()
        expect(page.locator(f"#page-0-{review.findings[2].evidence[-1].page}")).to_be_in_viewport()


def poison(value):
    """Adds hostile text to every field that takes free text."""
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            poison(item)
    elif isinstance(value, BaseModel):
        for name, field in type(value).model_fields.items():
            held = getattr(value, name)
            if isinstance(held, str) and field.annotation in (str, str | None):
                if not (isinstance(value, Evidence) and name == "quote") and HOSTILE not in held:
                    setattr(value, name, held + HOSTILE)
            else:
                poison(held)


@pytest.mark.parametrize("kind", ["review", "check", "recheck"])
def test_hostile_text_stays_text(show, review, kind):
    review = as_recheck(review) if kind == "recheck" else review.model_copy(update={"kind": kind})
    marks = sample_marks(review)
    poison([review, marks])
    review.findings[0].works = [Work(title="x", url="javascript:window.ran=1")]
    page = show(review, marks)
    for key in "jtqj":
        page.keyboard.press(key)
    assert page.evaluate("window.ran") is None
    assert page.locator("script").count() == 1
    assert page.locator("[onerror], img:not([src^='data:']), a[href^='javascript']").count() == 0
    assert page.locator("h1").text_content() == review.paper.title
    assert page.locator(".fix").first.text_content().endswith(HOSTILE)
    expect(page.locator(".pages .lit.current").first).to_be_in_viewport()
