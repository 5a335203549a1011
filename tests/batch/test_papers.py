from pathlib import Path

import pytest

from skeptree.batch.papers import find_papers, named_apart
from skeptree.errors import InputError
from skeptree.runs import ignore
from tests.batch.papers import write_paper


def found(papers, output=None, emit=ignore):
    return named_apart(find_papers(papers, output, emit), {})


def test_a_folder_gives_papers_and_latex_projects_but_no_reviews_or_litter(tmp_path):
    names = "a.PDF x/A.tar.gz index.html.md README.md data.csv ._a.pdf ~$a.docx out/a.md tex/figure.pdf macros.tex"
    for name in [*names.split(), "a.review/journal.jsonl", "a.review/review.md"]:
        write_paper(tmp_path / name)
    (tmp_path / "tex" / "main.tex").write_text(r"\documentclass{article}")
    (tmp_path / "x" / "loop").symlink_to(tmp_path)
    notes = []
    items = found(tmp_path, tmp_path / "out", notes.append)
    assert {item.shown: item.name for item in items} == {
        "a.PDF": "a",
        "index.html.md": "index.html-2",
        "tex": "tex",
        "x/A.tar.gz": "A-2",
    }
    assert "not papers: 3" in notes[0].text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_list_is_read_relative_to_itself(tmp_path, encoding):
    paper = write_paper(tmp_path / "papers" / "naïve one.md")
    lines = '# mine\r\n"papers\\naïve one.md" \r\n\r\n2401.01230\r\npapers/naïve one.md\r\nmissing.pdf\r\n'
    (tmp_path / "list.txt").write_bytes(lines.encode(encoding))
    assert [(item.name, item.sources[0]) for item in found(tmp_path / "list.txt")] == [
        ("naïve one", str(paper)),
        ("2401.01230", "2401.01230"),
        ("missing", str(tmp_path / "missing.pdf")),
    ]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_table_gives_names_and_supplements(tmp_path, separator):
    text = 'Submissions,,\n\nID, Path,Supplement\n007,"a b.pdf",s.pdf\n,,\n../up,b.pdf,\n'
    (tmp_path / "list.csv").write_text(text.replace(",", separator))
    assert [(item.name, [Path(s).name for s in item.sources]) for item in found(tmp_path / "list.csv")] == [
        ("007", ["a b.pdf", "s.pdf"]),
        ("_up", ["b.pdf"]),
    ]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("list.txt", "\n", "no papers"),
        ("list.csv", "1,a.pdf\n", "Head the one"),
        ("list.csv", "id,path\n1,\n", "names no paper"),
        ("list.tsv", 'path\ttitle\na.pdf\t"Fast\nb.pdf\tSlow\n', "Line 2 .* opens a quote"),
        ("list.csv", 'path,title\na.pdf,"Fast\nb.pdf,Slow\nc.pdf,"Odd" one\n', "Line 2 .* opens a quote"),
        ("paper.pdf", "%PDF", "use `review`"),
    ],
)
def test_an_unusable_list_says_why(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        found(tmp_path / name)


def test_a_cell_may_hold_commas_quotes_lines_and_the_words_of_a_header(tmp_path):
    rows = ["id;path;keywords", '1;a.pdf;"Two\nlines"', "2;b.pdf;OCR, PDF, layout", '3;c.pdf;"Fast" sorts']
    (tmp_path / "list.csv").write_text("\n".join(rows))
    assert [item.shown for item in found(tmp_path / "list.csv")] == ["a.pdf", "b.pdf", "c.pdf"]


def test_another_programs_review_json_hides_no_paper(tmp_path):
    write_paper(tmp_path / "2" / "paper.md")
    (tmp_path / "2" / "review.json").write_text("{}")
    assert [item.shown for item in found(tmp_path)] == ["2/paper.md"]


def test_a_caller_can_name_the_runs(tmp_path):
    assert [item.name for item in found({"x": tmp_path / "a.md", "y": tmp_path / "a.md"})] == ["x", "y"]
    assert [item.name for item in found(["a/p.md", "b/p.md", "p-2.md"])] == ["p", "p-3", "p-2"]
