import pytest

from skeptree.readers import picture_of, read_paper
from tests.readers.samples import FILLER, outline, png, saved, texts

NOUGAT = r"""# A Title

Anonymous

###### Abstract

We bound \(a_i * b_i * c\) for _all_ cases.

## 1 Introduction

\[x = 1
+ 2 \tag{1}\]

Footnote 1: A note.

\begin{table}
\begin{tabular}{l c c} \hline & \multicolumn{2}{c}{Score} \\
\begin{tabular}{c} Our \\ model \end{tabular} & **8\(\pm\)2** & 5\% \\ \hline \end{tabular}
\end{table}
Table 1: Results.

Table 1 shows results.

## References

* [1] A. Author. A work. 2020.
* [2] B. Author. Another. 2021.

Text of an appendix whose heading was lost.

## Proofs

Kept.
"""


def test_a_converted_paper(tmp_path):
    paper = read_paper(saved(tmp_path, {"a.mmd": NOUGAT}))
    assert paper.title == "A Title"
    assert outline(paper) == [
        ("Abstract", 1, False),
        ("1 Introduction", 1, False),
        ("References", 1, False),
        ("Proofs", 1, True),
    ]
    assert [(p.kind, p.text, p.line) for p in paper.passages] == [
        ("front", "Anonymous", 3),
        ("abstract", "We bound $a_i * b_i * c$ for all cases.", 7),
        ("equation", r"$$x = 1 + 2 \tag{1}$$", 11),
        ("footnote", "Footnote 1: A note.", 14),
        ("table", "| Score |\nOur model | 8$\\pm$2 | 5%", 17),
        ("caption", "Table 1: Results.", 20),
        ("paragraph", "Table 1 shows results.", 22),
        ("reference", "[1] A. Author. A work. 2020.", 26),
        ("reference", "[2] B. Author. Another. 2021.", 27),
        ("paragraph", "Text of an appendix whose heading was lost.", 29),
        ("paragraph", "Kept.", 33),
    ]


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        ("It costs $5 or $10, if $a_1 < b_1$.", "It costs $5 or $10, if $a_1 < b_1$."),
        ("The <mask> and <s> tokens, a<b and c>d.", "The <mask> and <s> tokens, a<b and c>d."),
        (r"As in \[1\] and \[2\].", "As in [1] and [2]."),
        ("10<sup>3</sup> cells in H<sub>2</sub>O.", "10^3 cells in H_2O."),
        ("Code is [here](https://github.com/a/b).", "Code is here. [links: https://github.com/a/b]"),
        ("| a | b |\n|---|---|\n| $x|y$ | 2 |", "a | b\n$x|y$ | 2"),
        ("3. Third.", "3. Third."),
        ("    An indented *paragraph*.", "An indented paragraph."),
        ("A ⸨0⸩ bracket and \x1b[31m\x0ccode.", "A ⸨0⸩ bracket and [31m code."),
    ],
)
def test_text_is_kept(tmp_path, source, printed):
    assert texts(read_paper(saved(tmp_path, {"a.md": f"# T\n\n{source}\n\n{FILLER}"}))) == [printed]


def test_a_yaml_header(tmp_path):
    source = (
        f'---\ntitle: "The Title"\nabstract: |\n  Two\n  lines.\nformat: pdf\n---\n\n# Methods\n\n{FILLER}\n'
    )
    paper = read_paper(saved(tmp_path, {"a.md": source}))
    assert (paper.title, paper.abstract, paper.passages[1].line) == ("The Title", "Two lines.", 11)


def test_plain_text_gets_its_headings(tmp_path):
    source = (
        f"Um Título\n\nResumo\n{FILLER}\n\n1. Introdução\nUma frase\nem duas linhas.\n\n2.1 Dados\n\nMais.\n"
    )
    paper = read_paper(saved(tmp_path, {"a.txt": source}))
    assert (paper.title, paper.abstract) == ("Um Título", FILLER)
    assert outline(paper) == [("Resumo", 1, False), ("1. Introdução", 1, False), ("2.1 Dados", 2, False)]
    assert texts(paper) == ["Uma frase em duas linhas.", "Mais."]


def test_pictures_come_only_from_the_paper_s_folder(tmp_path):
    source = f"# T\n\n![Figure 1: In.](my%20plot.png)\n\n![](../out.png)\n\nFigure 2: Out.\n\n{FILLER}"
    paper = read_paper(saved(tmp_path, {"p/a.md": source, "p/my plot.png": png(), "out.png": png()}))
    assert [picture_of(paper, figure) is not None for figure in paper.figures] == [True, False]


def test_a_page_that_the_converter_lost_is_a_gap(tmp_path):
    paper = read_paper(saved(tmp_path, {"a.mmd": f"# T\n\n{FILLER}\n\n[MISSING_PAGE_FAIL:4]"}))
    assert paper.gaps == ["page 4 was lost when a.mmd was made"]
