import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skeptree.methods.checks.lint import lint_paper, lint_skipped
from skeptree.paper import Block
from tests.checks.papers import caption, paper_of, references

FLOATS = [caption("Figure 1"), caption("Figure 2"), caption("Figure 3"), caption("Table 1")]
ALL_CITED = "Figures 1-3 and Table 1 hold the results."
NUMBERED = references(*(f"[{n}] Anonymous. Work number {n}. Journal of Examples, 2020." for n in range(1, 6)))
NAMED = references(
    "Alpha, A., & Beta, B. (2019). The first example of a title. Journal of Examples, 1, 1-9.",
    "Gämma, C. (2020a). The second example of a title. Journal of Examples, 2, 1-9.",
    "Delta, D., Beta, B., & Alpha, A. (2021). The third example of a title. Journal of Examples, 3, 1-9.",
)
NAMES_CITED = "It is known (Alpha & Beta, 2019; Gamma, 2020a). Notably, Delta et al. (2021) agree."


def titles(*blocks, **more):
    return [finding.title for finding in lint_paper(paper_of(*blocks, **more))]


@pytest.mark.parametrize(
    "text",
    [
        ALL_CITED,
        "See Figs. 1, 2 and 3 (Tab. I).",
        "See Fig.1a,b, fig 2(c) and FIGURE\xa03; also Table1.",
        "Figures 1 to 3 and Table 1, 25 runs each.",
        f"{ALL_CITED} We follow Table 4 of Alpha et al. (2019), their Figure 9 and [3, Table 7].",
        f"{ALL_CITED} Figure S4 and Supplementary Table 2 add detail, as does Figure 8 in the appendix.",
        f"{ALL_CITED} In this table I list what the figure 1,000 times shows.",
    ],
)
def test_every_way_of_referring_counts(text):
    assert titles(text, *FLOATS) == []


@pytest.mark.parametrize("format", ["pdf", "markdown", "latex", "docx"])
def test_absent_and_unmentioned_floats_are_found(format):
    text = "Figure 1 shows the design. Table 2 lists the scores, as do Figures 3 and 7. See Table 1."
    findings = lint_paper(paper_of(text, *FLOATS, format=format))
    assert [(finding.title, finding.evidence[0].quote[:8]) for finding in findings] == [
        ("Table 2 is missing", "Table 2 "),
        ("Figure 7 is missing", "Table 2 "),
        ("Figure 2 is never referred to", "Figure 2"),
    ]


def test_a_caption_that_the_reader_missed_is_not_a_missing_figure():
    text = f"{ALL_CITED} The trend is in Figure 4."
    assert titles(text, *FLOATS, "0.2 0.4 Figure 4: The trend over time.") == []
    assert titles(text, *FLOATS, Block("heading", "Figure 4")) == []
    assert titles(f"{text} See Figure 5.", *FLOATS, caption("Figure 5"), format="pdf") == []
    assert titles(f"{text} See Figure 5.", *FLOATS, caption("Figure 5")) == ["Figure 4 is missing"]


def test_nothing_is_called_absent_from_a_paper_that_was_not_all_read():
    paper = paper_of("See Figure 1, Figure 9 and [1-4, 9].", *FLOATS, *NUMBERED, gaps=["Page 3 is damaged."])
    assert lint_paper(paper) == []
    assert "not read" in lint_skipped(paper)[0]


def test_numbered_citations():
    assert titles("Known [1, 2] and [3]–[5], on the interval [0, 9], in [1, 100] or $x[8]$.", *NUMBERED) == []
    findings = lint_paper(paper_of("It is known [1-3], and disputed [5, 17].", *NUMBERED))
    assert [finding.title for finding in findings] == ["Reference [17] is missing", "Reference never cited"]
    assert findings[1].evidence[0].quote.startswith("[4]")


def test_an_entry_run_into_its_neighbour_is_not_missing():
    merged = Block("reference", "[6] Anonymous. Sixth. 2020. [7] Anonymous. Seventh. 2020.")
    assert titles("It is known [1-7].", *NUMBERED, merged) == []


def test_superscript_citations():
    text = "It is known¹,² and disputed.³⁻⁵ We put ²³⁸U on 10¹² plates of 4 cm²."
    assert titles(text, *NUMBERED) == []
    assert titles(f"{text} Others agree.⁴,¹⁹", *NUMBERED) == ["Reference [19] is missing"]
    assert titles("It is known¹,² and disputed.³,⁴,⁵¹ We add more.⁴", *NUMBERED) == []
    assert titles("It is known1,2 and disputed.3", *NUMBERED) == []


def test_citations_by_name():
    assert titles(f"{NAMES_CITED} Data are recent (March, 2022) and large (ImageNet 2012).", *NAMED) == []
    assert titles(f"{NAMES_CITED} Others differ (Omega et al., 2018).", *NAMED) == [
        "No reference for Omega 2018"
    ]
    assert titles(NAMES_CITED.replace("2021", "2012"), *NAMED) == ["No reference for Delta 2012"]
    assert titles(NAMES_CITED.split(". Notably")[0], *NAMED) == ["Reference never cited"]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("As Section ?? shows, it works.", "Unresolved cross-reference"),
        ("It works (??).", "Unresolved cross-reference"),
        ("It is known [?].", "Unresolved cross-reference"),
        ("See Error! Reference source not found. for more.", "Unresolved cross-reference"),
        ("It works. TODO: rerun this.", "Leftover note"),
        ("It works [citation needed].", "Leftover note"),
    ],
)
def test_leftovers_are_found(text, title):
    assert titles(text) == [title]


@pytest.mark.parametrize(
    "block",
    [
        "One wrote “why ?? TODO” and another: really??",
        "We mined TODO comments. Todo o método foi descrito.",
        Block("code", "x = y ?? 0  // TODO"),
        Block("table", "Model | Size\nA | ??"),
        Block("paragraph", "The sum ?? diverges.", unreliable=True),
    ],
)
def test_lookalikes_are_not_leftovers(block):
    assert titles(block) == []


PIECES = [
    "Figure ",
    "Tables ",
    "Fig.",
    "S",
    "IV",
    "[",
    "]",
    "(",
    ")",
    "1",
    "0",
    "9" * 30,
    ".",
    ", ",
    "-",
    " and ",
]
PIECES += [
    "t(",
    "F(1,",
    "χ²",
    "r(2)",
    "z",
    " = ",
    " < ",
    ", p = .",
    "e-",
    "??",
    "TODO",
    "$",
    "\n",
    "⁴",
    "Alpha",
    " ",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from([NUMBERED, NAMED]))
def test_no_text_breaks_lint_and_every_quote_is_the_papers_own(text, entries):
    paper = paper_of(f"{NAMES_CITED} See [1-4].", text, caption(f"Figure {text}"), *FLOATS, *entries)
    for finding in lint_paper(paper):
        assert finding.evidence
        assert all(quote.quote in paper.passage(quote.passage).text for quote in finding.evidence)
