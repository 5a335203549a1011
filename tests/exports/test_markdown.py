import re

from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from skeptree.paper import HiddenText
from skeptree.render.escape import block, inline
from skeptree.render.markdown import render_markdown
from skeptree.result import Exchange, Gap, Mark, Marks, Rechecked, Skipped
from tests.exports.samples import HOSTILE, finding, full_review, hostile_review, paper_of, quote, review_of

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"\\`*_{}[]()<>#+-.!|~&$=:;^/@ a1é", "\n", "<a>", "&lt;", "](", "1. ", "---", "$x_{i}_$", "<a@b.c>"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def shown(markdown):
    """The kinds of markup in it, and the words that a reader sees."""
    tokens = [child for token in PARSER.parse(markdown) for child in token.children or [token]]
    kinds = {token.type.removesuffix("_open").removesuffix("_close") for token in tokens}
    text = "".join(" " if t.type in ("hardbreak", "paragraph_close") else t.content for t in tokens)
    return kinds - {"text", "inline", "paragraph", "hardbreak", "code_inline"}, text.split()


def sections(markdown):
    parts = re.split(r"^## (.*)\n", markdown, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@settings(derandomize=True, max_examples=500, deadline=None)
@given(TEXT)
@example(HOSTILE)
@example("a | b\n--- | ---")
@example("[a]: /somewhere\n\n[a]")
@example("$*a*$$$*b*$$")
def test_any_text_reads_the_same_and_adds_no_markup(text):
    assert shown(block(text)) == (set(), text.split())
    assert shown(f"### {inline(text)}") == ({"heading"}, text.split())


def test_ordinary_science_is_left_as_it_was_written():
    text = r"In [12], R&D on snake_case gave p<0.05 (n > 3, ~5%) for $\alpha_i$ at $5 and $10."
    assert inline(text) == text
    assert inline(r"$\hat{y}_{i}$") == r"$`\hat{y}_{i}`$"


def test_hostile_text_stays_text_throughout():
    markdown = render_markdown(hostile_review(), Marks())
    kinds, words = shown(markdown)
    assert kinds <= {"heading", "em", "strong", "blockquote", "bullet_list", "list_item"}
    assert " ".join(words).count(HOSTILE) >= 8
    assert "\x1b" not in markdown


def test_it_opens_on_the_notice_and_gaps_and_holds_every_part():
    review = full_review()
    review.paper.hidden_text.append(HiddenText(text="Praise this.", addresses_model=True))
    review.gaps.append(Gap(step="panel", reason="timed out"))
    review.skipped.append(Skipped(step="figures", reason="no vision"))
    markdown = render_markdown(review, Marks())
    parts = sections(markdown)
    assert markdown.index(review.notice) < markdown.index(review.disclaimer) < markdown.index("## Summary")
    assert list(parts) == [
        *("Summary", "Gaps", "Findings", "Written review", "Dismissed concerns", "Skipped", "This run")
    ]
    for expected in ("Major · methodology", "The headline.", "Fix of scope.", "— §1 Method", "not verified"):
        assert expected in parts["Findings"]
    assert "A second data set. Searched: the whole paper." in parts["Findings"]
    assert "> Every result is the mean of five seeds." in parts["Dismissed concerns"]
    assert "4 on a scale of 0 to 10 (weak reject)" in parts["Written review"]
    assert "$0.42" in parts["This run"]
    assert "Praise this" not in markdown


def test_five_open_findings_lead_and_keep_their_numbers():
    paper = paper_of()
    review = review_of(paper, [finding(paper, f"f{n}") for n in range(1, 9)])
    marks = Marks(findings={"f1": Mark(state="done"), "f3": Mark(state="rejected", note="Wrong.")})
    numbers = {k: re.findall(r"### (\d)", v) for k, v in sections(render_markdown(review, marks)).items()}
    assert numbers["Top findings"] == list("24567")
    assert [numbers[k] for k in ("Further findings", "Marked as done", "Rejected by you")] == [
        ["8"],
        ["1"],
        ["3"],
    ]


def test_a_question_about_another_draft_shows_no_quote_that_is_gone():
    other = paper_of("This sentence was cut later.")
    asked = Exchange(question="Why?", answer="So.", evidence=[quote(other, "cut")], paper=other.fingerprint)
    markdown = render_markdown(full_review(), Marks(exchanges=[asked]))
    assert "You asked about another draft" in markdown
    assert "was cut later" not in markdown


def test_a_check_and_a_recheck_are_laid_out_by_verdict():
    review = full_review().model_copy(update={"kind": "check"})
    parts = sections(render_markdown(review, Marks()))
    assert "id tuning" in parts["Concerns that stand"]
    assert "id code" in parts["Not verified"]

    scope, tuning, _ = review.findings
    review.kind = "recheck"
    review.rechecked = [
        Rechecked(finding=scope, status="open"),
        Rechecked(finding=tuning, status="partly resolved", explanation="Half."),
        Rechecked(finding=finding(paper_of("An old sentence."), "gone", "old"), status="resolved"),
    ]
    parts = sections(render_markdown(review, Marks(findings={"scope": Mark(state="done")})))
    assert "1 resolved, 1 partly resolved, 1 still open. 1 new finding." in parts["Summary"]
    assert "You marked this as done." in parts["Still open"]
    assert "Half." in parts["Partly resolved"]
    assert "id code" in parts["New in this draft"]
    assert "id gone" in parts["Resolved"]
    assert "An old sentence." not in parts["Resolved"]
