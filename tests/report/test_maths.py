import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skeptree.render.report.maths import prose


def parsed(text):
    return lxml.html.fragment_fromstring(f"<div>{prose(text)}</div>")


@pytest.mark.parametrize(
    ("text", "tag", "shown"),
    [
        (r"a $\frac{x}{2}$ b", "mfrac", "a x2 b"),
        (r"$$x_i < \alpha$$", "msub", "xi<α"),
        (r"\(n^2\)", "msup", "n2"),
        ("the $k$th of CO$_2$e", "msub", "the kth of CO2e"),
        (r"$\boldsymbol\theta \mathbf{W_i}$", "msub", "𝜽𝐖𝐢"),
        (r"$$\begin{aligned}a&=b\\c&=d\end{aligned}\label{x}$$", "mtable", "a=bc=d"),
        (r"$\text{<b>x</b>}$", "mtext", "<b>x</b>"),
    ],
)
def test_mathematics_is_typeset(text, tag, shown):
    element = parsed(text)
    assert element.find(f".//math//{tag}") is not None
    assert element.text_content() == shown


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and $10, or $5-$10.",
        "US$ and CA$ differ",
        "$HOME/$USER",
        "df$age + df$sex",
        r"$\mymacro{x}$",
        r"$\frac{1$",
        r"$\href{javascript:alert(1)}{x}$",
        r"$\def\a{\a\a}\a$",
        "$5% more$",
    ],
)
def test_what_is_not_understood_stays_as_written(text):
    element = parsed(text)
    assert (element.text, len(element)) == (text, 0)


def test_a_formula_cannot_recolour_or_cover_the_page():
    assert not parsed(r"$\color{white}x\hspace{9000em}y$").xpath("//*[@mathcolor or @width or @style]")


PIECES = [
    r"\text{",
    r"\color{",
    r"\hspace{",
    "}",
    "{",
    "^",
    "_",
    "x",
    '"',
    "<img src=x>",
    "&#x3C;",
    "$",
    r"\\",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_no_formula_adds_anything_but_mathml(latex):
    for element in parsed(f"${latex}$").iterdescendants():
        assert element.tag.startswith("m")
        assert not {"src", "href", "style"} & set(element.attrib)
