import pytest

from skeptree.render.latex import latex
from skeptree.render.limitations import limitations_latex, limitations_markdown
from skeptree.result import Mark, Marks
from tests.exports.samples import finding, full_review, hostile_review


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5% of R&D, a_b #1", r"5\% of R\&D, a\_b \#1"),
        ("$5 and $10", r"\$5 and \$10"),
        ("p<0.05 --seed", r"p\textless{}0.05 -{}-seed"),
        (
            "α ≤ 10⁻³ naïve",
            r"\ensuremath{\alpha} \ensuremath{\leq} 10\textsuperscript{\ensuremath{-}}"
            r"\textsuperscript{3} naïve",
        ),
        (r"rate $\frac{\alpha_i^2}{n} ≤ 1$", r"rate $\frac{\alpha_i^2}{n} \leq  1$"),
    ],
)
def test_text_is_escaped_and_mathematics_is_kept(text, expected):
    assert latex(text) == expected


@pytest.mark.parametrize(
    "formula",
    [r"\input{x}", r"\def\a{b}", "^^5cinput", "a % b", "a}{b", "{a", "a^b^c", "x_", r"\frac{a}", r"\mine"],
)
def test_a_formula_that_could_run_or_break_is_printed_as_text(formula):
    assert latex(f"${formula}$").startswith(r"\$")


@pytest.mark.parametrize("render", [limitations_latex, limitations_markdown])
def test_only_limitations_that_stand_are_drafted(render):
    review = full_review()
    review.findings.append(finding(review.paper, "sum", category="consistency"))
    draft, _, left_out = render(review, Marks(findings={"tuning": Mark(state="done")})).partition("Left out")
    assert "some-model" in draft
    assert "Claim of scope. The headline. What would address it: Fix of scope." in draft
    assert draft.count("Claim of") == 1
    assert ["Claim of code." in left_out, "Claim of sum." in left_out, "tuning" in left_out] == [
        True,
        True,
        False,
    ]


def test_hostile_text_runs_no_command():
    draft = limitations_latex(hostile_review(), Marks())
    assert not any(danger in draft for danger in (r"\input", r"\write", "^^", "\x00"))
    assert r"\textbackslash{}input\{secret\}" in draft
