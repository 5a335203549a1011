import pytest
from playwright.sync_api import expect

import skeptree
from tests.app.driving import PAPER
from tests.report.browser import HOSTILE


def press(within, name):
    within.get_by_role("button", name=name).click()


def upload(page, name, text):
    page.set_input_files("[name=paper]", {"name": name, "mimeType": "text/plain", "buffer": text.encode()})
    press(page, "Continue")


def test_from_upload_through_progress_to_highlight_download_and_deletion(page, serve, examples, held):
    app = serve(price=(2, 10))
    page.goto(app.address)
    upload(page, "empty.pdf", "")
    expect(page.locator(".status.failure")).to_contain_text("empty.pdf")
    page.set_input_files("[name=paper]", examples / "paper.pdf")
    press(page, "Continue")

    expect(page.locator("#estimate")).to_contain_text("to a server on this machine")
    expect(page.get_by_label("Provider and model")).to_be_hidden()
    page.get_by_label("A hosted model").check()
    expect(page.get_by_label("Provider and model")).to_be_visible()
    expect(page.locator("#estimate")).to_contain_text("Name the model")
    expect(page.locator("#start")).to_be_disabled()
    page.get_by_label("as configured").check()
    press(page, "Start the review")

    expect(page.locator("#growth")).to_contain_text("12 calls")
    expect(page.locator("#growth .node.working").first).to_be_visible()
    held.set()

    page.locator(".index a").first.click()
    lit = page.locator(".pages .lit.current").first
    expect(lit).to_be_in_viewport()
    expect(page.locator(".sheet img").first).to_have_js_property("naturalWidth", 1240)

    press(page, "Download")
    with page.expect_download() as download:
        page.get_by_role("link", name="Your PDF with highlights").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
    links = page.locator("#downloads a").evaluate_all("all => all.map(link => link.href)")
    assert [app.client.get(link).status_code for link in links] == [200] * 7

    page.get_by_role("link", name="← Runs").click()
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Delete MarginGate")
    expect(page.locator(".runs")).to_have_count(0)


def test_marks_survive_a_restart(page, serve):
    app = serve()
    page.goto(app.address + app.reviewed())
    first, second = (page.locator("#ranked > article").nth(n) for n in (0, 1))
    for key in "jxjr":
        page.keyboard.press(key)
    page.keyboard.type("Not so: see x < 3.")
    press(second, "Reject the finding")
    expect(page.locator("#tally")).to_contain_text("You marked 1 as done and rejected 1.")

    app = serve()
    press(first, "Open again")
    expect(first.locator(".status.failure")).to_contain_text("does not answer")
    page.goto(app.address)
    page.get_by_role("link", name="Naps and recall").click()
    expect(first).to_contain_text("marked done")
    expect(second.locator(".note")).to_contain_text("Not so: see x < 3.")
    press(first, "Open again")
    expect(page.locator("#tally")).to_contain_text("You marked 0 as done")


@pytest.mark.parametrize("verdict", ["unchanged", "answered"])
def test_an_answer_appears_with_its_quotes_and_may_dismiss_the_finding(page, serve, standin, verdict):
    app = serve(method="close-reading")
    page.goto(app.address + app.reviewed())
    finding = page.locator("#" + page.locator("#ranked > article").first.get_attribute("id"))
    page.get_by_label("Ask about the paper").fill("Half a thought")
    press(finding, "Ask or object")
    page.keyboard.type("The method says so.")
    standin.overrides["*"] = lambda call: 401
    press(finding, "Send")
    expect(finding.locator(".status.failure")).to_be_visible()

    standin.overrides["*"] = lambda call: {"answer": "So it does.", "verdict": verdict}
    press(finding, "Send")
    expect(finding.locator(".exchange")).to_contain_text("So it does.")
    expect(page.locator("#dismissed" if verdict == "answered" else "#findings")).to_contain_text(
        "So it does."
    )
    expect(page.get_by_label("Ask about the paper")).to_have_value("Half a thought")
    finding.locator(".exchange .place").first.click()
    expect(page.locator(".typeset .lit.current").first).to_be_in_viewport()


def test_a_revision_is_rechecked(page, serve):
    app = serve()
    run = app.reviewed()
    page.goto(app.address + run)
    press(page, "Check a revision")
    upload(
        page, "revised.md", PAPER.replace("We chose the groups ourselves", "We drew the groups by lot, not")
    )
    press(page, "Check the revision")
    earlier = len(skeptree.load(app.folder(run)).findings)
    expect(page.locator("#tally")).to_contain_text(f"Of {earlier} earlier findings")
    expect(page.locator(".typeset")).to_contain_text("by lot")
    page.get_by_role("link", name="The earlier draft’s review").click()
    expect(page.locator(".typeset")).to_contain_text("ourselves")


def test_hostile_text_stays_text_on_every_page(page, serve, standin, monkeypatch, held):
    def harmless():
        assert page.evaluate("window.ran") is None
        assert page.locator("[onerror]").count() == 0
        assert page.locator("script").count() == 1

    monkeypatch.setattr("tests.standin.Call.text", lambda call, *_, **__: f"{call.random.random()} {HOSTILE}")
    app = serve()
    page.goto(app.address)
    upload(page, "&lt;b&gt;'.md", PAPER.replace("Naps and recall", f"`{HOSTILE}`"))
    expect(page.locator("h1")).to_contain_text(HOSTILE)
    page.get_by_text("Field, venue").click()
    page.get_by_label("Notes for the reviewer").fill(HOSTILE)
    harmless()
    press(page, "Start the review")
    expect(page.locator("#growth")).to_contain_text(HOSTILE)
    harmless()
    held.set()

    finding = page.locator("#ranked > article").first
    press(finding, "Reject or note")
    finding.get_by_label("Your note").fill(HOSTILE)
    press(finding, "Save the note only")
    expect(finding.locator(".note")).to_contain_text(HOSTILE)
    page.reload()
    expect(finding.get_by_label("Your note")).to_have_value(HOSTILE)
    harmless()
    page.goto(app.address)
    expect(page.locator(".runs")).to_contain_text(HOSTILE)
    harmless()
