import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from skeptree.methods.checks.lint import lint_paper
from skeptree.paper import Block
from tests.checks.papers import paper_of

# Each holds the right p where {} stands.
SPELLINGS = [
    ("t(28) = 2.20, p = {}", ".036"),
    ("t(28)=-2.20,p={}", "0.036"),
    ("t (28) = − 2.20; P = {}", "0.036"),
    ("t28 = 2.20, p = {}", ".036"),
    ("t₂₈ = 2.20, p = {}", ".036"),
    ("t[28] = 2.20 (p = {})", ".036"),
    ("t(df = 28) = 2.20, p-value = {}", ".036"),
    ("t = 2.20, df = 28, p = {}", ".036"),
    ("t = 2.20, d.f. = 28, P = {}", ".036"),
    ("t(27.6) = 2.20, p = {}", ".036"),
    ("t(1,028) = 2.20, p = {}", ".028"),
    ("t(28) = 2,20, p = {}", "0,036"),
    ("t(28) = 2·20, p = {}", "0·036"),
    ("*t*(28) = 2.20, _p_ = {}", ".036"),
    ("𝑡(28)\xa0=\u20092.20, 𝑝 = {}", ".036"),
    ("$t_{{28}}=2.20$, $p={}$", ".036"),
    (r"\(t(28)=2.20,\;\mathit{{p}}={}\)", ".036"),
    ("tð28Þ ¼ 2.20, p ¼ {}", ".036"),
    ("t(28) = 2.20, Cohen’s d = 0.80, 95% CI [0.05, 1.54], p = {}", ".036"),
    ("t(28) = 2.20, r = .38, p = {}", ".036"),
    ("F(2, 57) = 3.50, p = {}", ".037"),
    ("F(2,57) = 3.50, MSE = 12.1, ηp2 = .11, p = {}", ".037"),
    ("F2,57 = 3.50, p = {}", ".037"),
    ("F1(2, 57) = 3.50, p = {}", ".037"),
    ("$F_{{(2,57)}} = 3.50$, $p = {}$", ".037"),
    ("F(1,128) = 4.50, p = {}", ".036"),
    ("F(1, 1,280) = 4.50, p = {}", ".034"),
    ("F = 3.50, df = 2, 57, p = {}", ".037"),
    ("χ²(1, N = 1,200) = 4.50, p = {}", ".034"),
    ("χ2 (1) = 4.50, p = {}", ".034"),
    ("χ 2(1) = 4.50, p = {}", ".034"),
    ("X2(1) = 4.50, p = {}", ".034"),
    ("v2(1) = 4.50, p = {}", ".034"),
    ("χ21 = 4.50, p = {}", ".034"),
    ("χ12 = 4.50, p = {}", ".034"),
    (r"$\chi^{{2}}_{{1}}=4.50$, $p={}$", ".034"),
    (r"$\chi_1^2=4.50$, $p={}$", ".034"),
    ("chi-square(1) = 4.50, p = {}", ".034"),
    ("χ2 = 4.50, df = 1, p = {}", ".034"),
    ("r(48) = .30, p = {}", ".034"),
    ("r = −0.30, n = 50, p = {}", ".034"),
    ("z = 2.10, p = {}", ".036"),
    ("Z = 4.00, p = {}", "6.3 × 10−5"),
    ("Z = 4.00, p = {}", "6.3 × 10⁻⁵"),
    ("Z = 4.00, p = {}", "6.3e-05"),
    ("Z = 4.00, p = {}", r"$6.3\times 10^{-5}$"),
]


def lint(*paragraphs, **more):
    return lint_paper(paper_of(*paragraphs, **more))


@pytest.mark.parametrize(("form", "right"), SPELLINGS)
def test_every_spelling_passes_when_right_and_is_caught_when_wrong(form, right):
    sentence = "The groups differed, " + form + "."
    assert lint(sentence.format(right)) == []
    [finding] = lint(sentence.format(right.replace("3", "1").replace("2", "1")))
    assert finding.evidence[0].quote.startswith("The groups differed")


@pytest.mark.parametrize(
    ("result", "severity"),
    [
        ("t(28) = 1.20, p < .05", "major"),
        ("t(28) = 1.20, p b .05", "major"),
        ("t(28) = 1.20, p \\ .05", "major"),
        ("t(28) = 3.20, ns", "major"),
        ("t(28) = 3.20, p > .10", "major"),
        ("F(1, 20) < 1, p = .01", "major"),
        ("t(28) = 2.20, p < .001", "minor"),
        ("t(28) = 2.20, p = .000", "minor"),
        ("t(28) = 1.20, p = .54", "minor"),
    ],
)
def test_a_changed_decision_is_major(result, severity):
    [finding] = lint(f"We found that {result}.")
    assert (finding.severity, finding.source) == (severity, "lint")


@pytest.mark.parametrize(
    "text",
    [
        "It held, t(28) = 2.0, p = .05.",
        "It held, t(28) < -2.5, p < .05.",
        "It held, t(28) = 9.10, p = .000.",
        "It held, t(28) = 9.10, p < .05.",
        "It held, t(280) = 19.10, p = 2.2e-16.",
        "It did not, F(1, 20) < 1, p > .3.",
        "The effect peaked at x = 10, y = −22, z = 1.5, p < .001.",
        "We set z = 0.5, p = 0.1 for the sampler.",
        "The effect used t1 = 0.5, p = 0.01.",
        "An effect arose, F(2, 57) = 1.50; post hoc, p = .01.",
        "An effect arose, Z = 4.00, p = 6.3 × 105.",
        "An effect arose, t(28) = 2.20, p = .0 36.",
        "They differed (Wilcoxon, z = 2.02, p = .063).",
        "They differed in a permutation test, t(28) = 2.20, p = .01.",
        "It held, t(28) = 2.20, p = .04².",
        "It held, t(0) = 2.20, p = .04, and r(10) = 3.1, p = .5.",
    ],
)
def test_rounding_and_doubtful_readings_raise_nothing(text):
    assert lint(text) == []


def test_a_one_sided_test_counts_only_where_declared():
    result = "Recall rose, t(28) = 1.80, p = .041"
    assert "one-sided" in lint(f"{result}.")[0].fix
    assert lint(f"{result}, one-tailed.") == []
    assert lint("All tests were one-sided.", f"{result}.") == []
    assert lint("All tests were one-sided.", f"{result}, two-tailed.")
    assert lint("All tests were one-sided.", "Recall rose, t(28) = 1.80, p = .01.")
    assert len(lint(f"{result}, one-tailed. Speed rose, t(28) = 1.90, p = .034.")) == 1


def test_a_correction_can_only_raise_p():
    declared = "We applied the Bonferroni correction."
    assert lint(declared, "Recall rose, t(28) = 2.20, p = .108.") == []
    assert lint(declared, "Recall rose, t(28) = 2.20, p = .003.")
    assert lint(declared, "Recall rose, t(28) = 2.20, p = .108, uncorrected.")
    assert lint("We did not correct for multiple comparisons.", "Recall rose, t(28) = 2.20, p = .108.")
    assert lint("Pairs were compared by Tukey's test.", "Groups differed, F(2, 57) = 3.50, p = .37.")


def test_a_sphericity_correction_is_bounded():
    declared = "Greenhouse-Geisser corrections were applied."
    assert lint(declared, "Time mattered, F(3, 57) = 3.50, p = .045.") == []
    assert lint(declared, "Time mattered, F(3, 57) = 3.50, p = .45.")


def test_a_doubtful_reading_is_not_the_authors_fault():
    wrong = "Recall rose, t(28) = 1.20, p = .01."
    assert lint(Block("table", wrong, unreliable=True)) == []
    assert lint(Block("paragraph", wrong, unreliable=True), scanned=True) == []
    assert lint(Block("paragraph", wrong.replace("1.20", "1\ufffd.20"), unreliable=True)) == []
    assert lint(Block("paragraph", f"We fitted \ufffd. {wrong}", unreliable=True))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.floats(0.05, 6), st.integers(3, 400), st.integers(1, 6), st.integers(1, 3), st.integers(2, 4))
def test_a_correctly_rounded_result_is_never_flagged(x, df, groups, places, p_places):
    r = x / (x * x + df) ** 0.5
    results = [
        (f"t({df})", x, 2 * stats.t.sf(x, df)),
        (f"F({groups}, {df})", x, stats.f.sf(x, groups, df)),
        (f"χ²({groups})", x, stats.chi2.sf(x, groups)),
        (f"r({df})", r, 2 * stats.t.sf(x, df)),
        ("z", x, 2 * stats.norm.sf(x)),
    ]
    assert lint(*(f"A test gave {n} = {s:.{places}f}, p = {p:.{p_places}f}." for n, s, p in results)) == []


def test_repeats_and_slight_differences_do_not_flood_the_list():
    gross, slight = "Recall rose, t(28) = 1.20, p = .01.", "Speed rose, t({}) = 2.171, p = .033."
    major, minor = lint(gross, slight.format(36), slight.format(38), gross)
    assert (major.severity, len(major.evidence)) == ("major", 2)
    assert minor.claim.startswith("2 p-values differ")
