"""Faults planted in real files of each format, and found through the command."""

import json

import pypandoc
import pytest
from typer.testing import CliRunner

from skeptree.api.lint import lint
from skeptree.cli import build

MARKDOWN = """\
# Naps and recall

## Results

Napping improved recall of the word pairs in the afternoon session, *t*(28) = 2.20, *p* = {p}. Table 1 gives
the means of both groups, and Table {table} their spread, as in earlier work (Alpha et al., 2019; {name}, 2020).
The effect was similar in younger and in older participants, and did not depend on the hour. {note}

Table 1: Words recalled.

| Group | Mean |
|---|---|
| Nap | 21 |

## References

Alpha, A., Beta, B., & Gamma, C. (2019). The first example of a title. Journal of Examples, 1, 1-9.

Delta, D. (2020). The second example of a title, as Alpha cites it. Journal of Examples, 2, 1-9.
"""
CLEAN = MARKDOWN.format(p=".036", table=1, name="Delta", note="")
FAULTY = MARKDOWN.format(p=".36", table=3, name="Omega", note="TODO: rerun.")
TITLES = {
    "The p-value does not match its statistic",
    "Table 3 is missing",
    "No reference for Omega 2020",
    "Reference never cited",
    "Leftover note",
}
LATEX = r"""
\documentclass{article}\title{Naps and recall}\begin{document}\maketitle\section{Results}
Napping improved recall of the word pairs in the afternoon session, $\chi^2(1, N=90) = 2.50$, $p < .05$.
Table~\ref{means} gives the means of both groups, as in earlier work \cite{first,absent}.
The effect was similar in younger and in older participants. % TODO: nobody sees this
\begin{table}\caption{Words recalled.}\label{means}\begin{tabular}{ll}Nap & 21\end{tabular}\end{table}
\begin{figure}\caption{The design.}\label{design}\end{figure}
\begin{thebibliography}{9}\bibitem{first} Anonymous. The first example of a title. 2019.\end{thebibliography}
\end{document}
"""


def saved(text, path):
    if path.suffix == ".md":
        path.write_text(text)
    else:
        pypandoc.convert_text(text, path.suffix[1:], "gfm", outputfile=path)
    return path


@pytest.mark.parametrize("suffix", ["md", "docx", "html"])
def test_planted_faults_are_found_and_the_clean_paper_passes(tmp_path, suffix):
    assert lint(saved(CLEAN, tmp_path / f"clean.{suffix}")) == []
    assert {finding.title for finding in lint(saved(FAULTY, tmp_path / f"faulty.{suffix}"))} == TITLES


def test_latex_faults_name_the_key_and_the_line(tmp_path):
    (tmp_path / "paper.tex").write_text(LATEX)
    p_value, unresolved, unmentioned = lint(tmp_path / "paper.tex")
    assert (p_value.severity, p_value.evidence[0].file) == ("major", "paper.tex")
    assert "uses absent without" in unresolved.claim
    assert unmentioned.title == "Figure 1 is never referred to"


def test_the_command_prints_text_or_json(tmp_path):
    path = str(saved(FAULTY, tmp_path / "paper.md"))
    plain, as_json = (CliRunner().invoke(build(), ["lint", path, *flags]) for flags in ([], ["--json"]))
    assert (plain.exit_code, as_json.exit_code) == (0, 0)
    assert plain.stdout.startswith("1. [major] t(28) = 2.20 gives p = 0.0362, but the paper reports p = .36.")
    findings = json.loads(as_json.stdout)["findings"]
    assert {finding["title"] for finding in findings} == TITLES
    assert all(finding["evidence"] and finding["fix"] and finding["trail"] for finding in findings)
