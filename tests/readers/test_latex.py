from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skeptree.errors import InputError
from skeptree.readers import read_paper
from tests.readers.samples import FILLER, all_text, document, latex, outline, saved, texts

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_example_paper():
    paper = read_paper(EXAMPLES / "paper.tex")
    assert paper.title == "MarginGate: Smoothing Only the Doubtful Labels in Noisy Text Classification"
    assert "by 6.3 points" in paper.abstract
    assert ["GCE", "94.0", "91.9", "86.3"] in next(p.cells for p in paper.passages if p.kind == "table")
    assert [figure.label for figure in paper.figures] == ["Table 1", "Figure 1"]
    assert len(paper.references) == 6
    assert (paper.hidden_text, paper.gaps, paper.documents[0].undefined) == ([], [], [])
    assert not any(p.unreliable for p in paper.passages)


@pytest.mark.parametrize(
    ("preamble", "body", "printed"),
    [
        ("", r"Na\"{\i}ve \c{C}a\u g, ``5\%''---\$3~each", "Naïve Çağ, “5%”—$3 each"),
        (r"\newcommand{\sys}{\textsc{Sys}\xspace}", r"\sys is \sys.", "Sys is Sys."),
        (r"\newcommand\hi[2][Dr]{#1 #2}", r"\hi{A} and \hi[Ms]{B}", "Dr A and Ms B"),
        (r"\def\pair(#1,#2){#2/#1}", r"\pair(a,b) c", "b/a c"),
        (r"\NewDocumentCommand\n{so}{\IfBooleanT{#1}{S}\IfNoValueTF{#2}{-}{#2}}", r"\n*[x] \n", "Sx -"),
        (r"\let\old\emph\renewcommand\emph[1]{<\old{#1}>}", r"\emph{a}", "<a>"),
        (r"\expandafter\def\csname my\endcsname{mine}", r"\my", "mine"),
        (r"\makeatletter\def\two{\@ifstar{B}{A}}\makeatother", r"\two{}\two*", "AB"),
        (r"\newenvironment{said}[1]{#1: }{ End.}", r"\begin{said}{She}Hi.\end{said}", "She: Hi. End."),
        (r"\newcommand\R{\ensuremath{\mathbb{R}}}", r"\R{} and $\R^2$", r"$\mathbb{R}$ and ${\mathbb{R}}^2$"),
        (r"\DeclareMathOperator{\tr}{tr}", r"\(\tr A\)", r"$\operatorname{tr}A$"),
        ("", r"$\text{if $y$ holds}$ ok", r"$\text{if $y$ holds}$ ok"),
        (r"\newif\ifanon\anontrue", r"\ifanon A\else B\fi", "A"),
        (r"\def\v{2}", r"\ifnum\v>1 A\else B\fi", "A"),
        (r"\newtoggle{t}\toggletrue{t}", r"\iftoggle{t}{A}{B}\ifthenelse{\equal{a}{b}}{C}{D}", "AD"),
        (r"\newacronym{nn}{NN}{neural net}", r"\gls{nn}, \glspl{nn}", "neural net (NN), NNs"),
        ("", r"\verb|a%b{| \url{http://x.org/a%20~b}", "a%b{ http://x.org/a%20~b"),
        ("", r"\href{https://x.org/code}{Our code} is free", "Our code (https://x.org/code) is free"),
        ("", r"A \revised{kept claim} \vspace*{-2mm}\SI{5}{\milli\second}", "A kept claim 5 ms"),
        (r"\newcommand\todo[1]{\textcolor{red}{[TODO: #1]}}", r"x \todo{rerun}", "x [TODO: rerun]"),
        ("", "one } stray brace", "one stray brace"),
        ("", "Мы 提出 uma ação", "Мы 提出 uma ação"),
    ],
)
def test_text_reads_as_it_prints(tmp_path, preamble, body, printed):
    assert texts(latex(tmp_path, body, preamble)) == [printed]


@pytest.mark.parametrize(
    "body", [r"We see \ours win.", r"\ours{} wins.", r"\begin{tabular}{ll}\ours&1\\a&2\end{tabular}"]
)
def test_an_unknown_word_leaves_a_mark_and_no_hole(tmp_path, body):
    passage = latex(tmp_path, body).passages[0]
    assert r"\ours " in passage.text
    assert passage.unreliable


def test_a_stray_dollar_spoils_one_paragraph(tmp_path):
    paper = latex(tmp_path, "It costs $5 each.\n\nThe next is fine.")
    assert [p.unreliable for p in paper.passages[:2]] == [True, False]
    assert texts(paper)[1] == "The next is fine."


def test_references_read_as_they_print(tmp_path):
    body = r"""
    \ref{m}|\ref{lem}|\eqref{e2}|\ref{sub}|\ref{right}|\cref{t}|\Cref{m,i}|\autoref{app}|\ref{extra}|\ref{two}
    \section{Intro}\label{i} \section*{Aside} \section{Method}\label{m}
    \begin{thm}A\end{thm}\begin{lem}[Key]\label{lem}B\end{lem}
    \begin{align}a\nonumber\\ b\begin{cases}1\\2\end{cases}\\ c\label{e2}\end{align}
    \begin{subequations}\begin{gather}x\\y\label{sub}\end{gather}\end{subequations}
    \begin{figure}\subfloat[L]{}\begin{subfigure}{2cm}\caption{R}\label{right}\end{subfigure}\caption{F}\end{figure}
    \begin{table*}[t]\caption{\label{t}T}\end{table*}
    \begin{enumerate}\item a \item b\label{two}\end{enumerate}
    \appendix\renewcommand\thefigure{S\arabic{figure}}\setcounter{figure}{0}
    \section{More}\subsection{Deep}\label{app}\begin{figure}\caption{G}\label{extra}\end{figure}"""
    paper = latex(tmp_path, body, r"\newtheorem{thm}{Theorem}[section]\newtheorem{lem}[thm]{Lemma}")
    assert texts(paper)[0] == "2|2.2|(2)|3b|1b|Table 1|Sections 2 and 1|Appendix A.1|S1|2"
    assert "Lemma 2.2 (Key). B" in texts(paper)
    assert outline(paper)[1:] == [
        ("Aside", 1, False),
        ("2 Method", 1, False),
        ("A More", 1, True),
        ("A.1 Deep", 2, True),
    ]
    assert [figure.label for figure in paper.figures] == ["Figure 1", "Table 1", "Figure S1"]


def test_a_table_in_a_resizebox_keeps_its_cells(tmp_path):
    table = r"""\resizebox{\linewidth}{!}{\begin{tabular}{@{}l|cc@{}}\toprule
    & \multicolumn{2}{c}{Score} \\ \cmidrule(lr){2-3}
    \multirow{2}{*}{\makecell{two\\lines}} & \bf 1.0 & R\&D \\[2pt] & $3$ & 4 \\ \bottomrule\end{tabular}}"""
    assert latex(tmp_path, table).passages[0].cells == [
        ["", "Score", ""],
        ["two lines", "1.0", "R&D"],
        ["", "$3$", "4"],
    ]


def test_floats_and_footnotes_do_not_cut_a_sentence(tmp_path):
    paper = latex(tmp_path, "One\\footnote{Note.}\n\\begin{figure}\\caption{Cap.}\\end{figure}\nsentence.")
    assert texts(paper) == ["One sentence.", "Footnote 1: Note.", "Figure 1: Cap."]


def test_passages_know_their_file_and_line(tmp_path):
    files = {"Parts/Sé ction.tex": "% note\n\nSecond \\name.\n", "mine.sty": r"\newcommand{\name}{part}"}
    paper = latex(tmp_path, "First.\n\n\\input{parts/sé ction}", r"\usepackage{mine}", files)
    assert [(p.text, p.file, p.line) for p in paper.passages[:2]] == [
        ("First.", "main.tex", 3),
        ("Second part.", "Parts/Sé ction.tex", 3),
    ]


def test_subfiles_and_imports(tmp_path):
    files = {
        "a.tex": "\\documentclass[main]{subfiles}\\usepackage{x}\\begin{document}From a.\\end{document} Not this.",
        "b/one.tex": r"\input{two}",
        "b/two.tex": "From two.",
    }
    assert texts(latex(tmp_path, "\\subfile{a}\n\n\\import{b/}{one}", files=files)) == [
        "From a.",
        "From two.",
    ]


BIB = r"""@string{j = "J. Things"}
@article{smith, author = {Smith, J. and M{\"u}ller, K. and Li, X.}, title={A {T}itle & 5% more}, journal=j, year=2020}
@book(berg, author="Jan van der Berg and Ann Lee", title="Book", year="1999")
@misc{unused, author={{The Organisation}}, title={Unused}, year={2021}}"""


def test_author_year_citations_from_a_database(tmp_path):
    body = r"\citet{smith} \citep[see][p.~3]{smith,berg}\bibliography{refs}"
    paper = latex(tmp_path, body, r"\usepackage{natbib}", {"refs.bib": BIB})
    assert texts(paper) == [
        "Smith et al. (2020) (see Smith et al., 2020; van der Berg and Lee, 1999, p. 3)",
        "J. Smith, K. Müller, X. Li. 2020. A Title & 5% more. J. Things.",
        "Jan van der Berg, Ann Lee. 1999. Book.",
    ]


@pytest.mark.parametrize(("style", "printed"), [("plain", "[2] [1]"), ("unsrt", "[1] [2]")])
def test_numbers_follow_the_bibliography_style(tmp_path, style, printed):
    body = rf"\cite{{berg}} \cite{{smith}}\bibliographystyle{{{style}}}\bibliography{{refs}}"
    assert texts(latex(tmp_path, body, files={"refs.bib": BIB}))[0] == printed


def test_a_compiled_list_is_used_unless_it_is_stale(tmp_path):
    bbl = r"\begin{thebibliography}{1}\bibitem[{Smith et~al.(2020)Smith, Li}]{smith} As printed.\end{thebibliography}"
    paper = latex(tmp_path, r"\citep{smith}\bibliography{refs}", files={"main.bbl": bbl})
    assert texts(paper) == ["(Smith et al., 2020)", "As printed."]
    assert outline(paper) == [("References", 1, False)]
    paper = latex(tmp_path, r"\citep{smith,berg}\bibliography{refs}", files={"refs.bib": BIB})
    assert (len(paper.references), paper.documents[0].undefined) == (2, [])


def test_the_list_that_biber_writes(tmp_path):
    bbl = r"""\entry{k}{article}{}
      \name{author}{1}{}{%
        {{hash=1}{%
           family={Lee},
           familyi={L\bibinitperiod},
           given={Ann\bibnamedelima B.},
           giveni={A\bibinitperiod}}}%
      }
      \field{title}{A Title}
      \field{year}{2001}
    \endentry"""
    paper = latex(
        tmp_path, r"\autocite{k}\printbibliography", r"\addbibresource{gone.bib}", {"main.bbl": bbl}
    )
    assert (texts(paper), paper.gaps) == (["[1]", "[1] Ann B. Lee. 2001. A Title."], [])


def test_keys_that_are_never_defined(tmp_path):
    paper = latex(
        tmp_path, "\\ref{gone} \\cite{lost} % \\label{gone}\n\\bibliography{refs}", files={"refs.bib": BIB}
    )
    assert (paper.documents[0].undefined, texts(paper)) == (["gone", "lost"], ["?? [?]"])


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        ("", r"\ref{a}\input{missing}"),
        ("", r"\cite{a}\bibliography{missing}"),
        (r"\externaldocument{supplement}", r"\ref{a}"),
        ("", r"\ref{a}\begin{tcolorbox}[label=a]x\end{tcolorbox}"),
        ("", r"\ref{a}\figureFromOurClass{file}{a}"),
        ("", r"\pageref{LastPage}"),
        ("", r"\iffalse\ref{a}\cite{b}\fi"),
    ],
)
def test_a_key_is_not_undefined_when_we_may_have_missed_it(tmp_path, preamble, body):
    paper = latex(tmp_path, body, preamble)
    assert paper.documents[0].undefined == []
    assert "?" not in all_text(paper)


def test_a_macro_without_end_is_cut_short(tmp_path):
    assert latex(tmp_path, r"Before \a after.", r"\def\a{\a\a}").passages[0].unreliable


def test_macros_that_multiply_are_refused(tmp_path):
    names = "abcdefghijk"
    preamble = r"\def\a{" + "x" * 100_000 + "}"
    preamble += "".join(rf"\def\{name}{{{(chr(92) + names[n]) * 9}}}" for n, name in enumerate(names[1:]))
    with pytest.raises(InputError, match="expands without end"):
        latex(tmp_path, r"\k", preamble)


PIECES = r"""
{ } $ $$ & \\ [ ] # #1 % * word \par \begin{tabular}{ll} \end{tabular} \begin{figure} \end{figure} \caption \section
\label{a} \ref{a} \cite{b} \footnote \item \begin{enumerate} \begin{align} \end{align} \[ \] \( \) \def\x \x
\newcommand \let \iftrue \else \fi \ifx \ifnum \color{white} \textcolor \multicolumn \input \bibitem \" \begin \end
\csname \expandafter \author \title \begin{thebibliography} \end{thebibliography} \newtheorem \verb \subfloat \tag
\documentclass \begin{abstract} \resizebox \gls \href \makecell \begin{subequations}
"""


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=25))
def test_no_jumble_of_commands_crashes_or_loses_what_came_before(tmp_path_factory, pieces):
    path = saved(tmp_path_factory.getbasetemp(), {"jumble.tex": document(f"{FILLER}\n\n{' '.join(pieces)}")})
    paper = read_paper(path)
    assert FILLER in [paper.title, *(p.text for p in paper.passages)]
    assert "\0" not in paper.model_dump_json().replace("\\u0000", "\0")
