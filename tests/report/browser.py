"""Chromium for a module of tests. Playwright's event loop must be gone before other modules start theirs."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

HOSTILE = (
    '</script></style></title></textarea>"\'><img src=x onerror="window.ran=1"><script>window.ran=1</script>'
    " <!-- {{ 7*7 }} &amp; a<b $5 and $10"
)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not on the PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """Fails its test on a script error, a breach of the page's policy or a request for anything outside."""
    context = browser.new_context(viewport={"width": 1400, "height": 900}, reduced_motion="reduce")
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
    own = ("file:", "data:", "http://127.0.0.1:")
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    context.close()
    assert faults == []
