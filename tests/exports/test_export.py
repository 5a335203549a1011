import shutil

import pytest
import typer
from typer.testing import CliRunner

from skeptree.api.export import export, exported
from skeptree.api.marks import mark
from skeptree.cli.export import command
from skeptree.errors import InputError
from tests.exports.samples import finding, full_review, hostile_review, paper_of, review_of, saved
from tests.exports.test_pdf import annotations, blank_pdf, printed


@pytest.fixture
def pdf_run(tmp_path):
    source = tmp_path / "paper.pdf"
    source.write_bytes(blank_pdf())
    paper = paper_of(printed("A sentence.", 1), name=source.name, format="pdf", content=source.read_bytes())
    return saved(review_of(paper, [finding(paper, "f", "sentence")]), tmp_path / "run", source)


@pytest.fixture
def run(tmp_path):
    return saved(full_review(), tmp_path / "text")


@pytest.mark.parametrize("to", ["html", "md", "form", "limitations", "limitations-md"])
def test_every_text_export_names_the_model(run, to):
    assert "Written by a language model (some-model)" in export(run, to).read_text("utf-8")


def test_a_moved_folder_exports_without_the_original(pdf_run, tmp_path):
    (tmp_path / "paper.pdf").unlink()
    moved = shutil.move(pdf_run, tmp_path / "elsewhere")
    path = export(moved, "pdf")
    assert path == moved / "exports" / "paper.review.pdf"
    assert len(annotations(path.read_bytes())) == 2


@pytest.mark.parametrize(
    "name", ["paper.pdf", "link.pdf", "renamed.pdf", "edited/paper.pdf", "run/review.json"]
)
def test_neither_the_source_nor_the_run_is_overwritten(pdf_run, tmp_path, name):
    (tmp_path / "link.pdf").symlink_to(tmp_path / "paper.pdf")
    shutil.copy(tmp_path / "paper.pdf", tmp_path / "renamed.pdf")
    (tmp_path / "edited").mkdir()
    (tmp_path / "edited" / "paper.pdf").write_bytes(b"a later draft")
    before = (tmp_path / name).read_bytes()
    with pytest.raises(InputError, match="Choose another name"):
        export(pdf_run, "pdf", tmp_path / name)
    assert (tmp_path / name).read_bytes() == before


def test_an_export_that_the_author_worked_in_is_kept(run):
    path = export(run, "limitations")
    assert path.with_suffix(".md").read_text().startswith("## Limitations")
    path.write_text("My own words.")
    notes = []
    export(run, "limitations", on_event=notes.append)
    [kept] = (run / "exports" / "replaced").iterdir()
    assert kept.read_text() == "My own words."
    assert str(kept) in notes[0].text


def test_what_cannot_be_exported_says_why(run, pdf_run):
    next((pdf_run / "source").iterdir()).write_bytes(b"another file")
    for folder, to, output, cause in [
        (run, "pdf", None, "not a PDF"),
        (pdf_run, "pdf", None, "missing or has changed"),
        (pdf_run, "form", None, "no written review"),
        (run, "odt", None, "Choose one of"),
        (run / "none", "md", None, "holds no review.json"),
        (run, "md", run / "review.json" / ".." / ".lock" / "x.md", "Cannot write"),
    ]:
        (run / ".lock").touch()
        with pytest.raises(InputError, match=cause):
            export(folder, to, output)


def test_the_form_leaves_out_a_rejected_finding(run):
    mark(run, "tuning", "rejected", redraw=False)
    form = exported(run, "form").content.decode()
    assert "Weaknesses\n----------\n1. Claim of scope.\n\nRating" in form
    assert "set aside: Title of tuning" in form


def test_the_command_prints_a_path_or_the_text(tmp_path):
    app = typer.Typer()
    app.command()(command)
    run, file = saved(hostile_review(), tmp_path / "run"), tmp_path / "new" / "limits.md"
    assert CliRunner().invoke(app, [str(run), "--to", "limitations", "-o", str(file)]).stdout == f"{file}\n"
    assert file.read_text("utf-8").startswith("## Limitations")
    form = CliRunner().invoke(app, [str(run), "--to", "form", "-o", "-"]).stdout
    assert "<script>" in form
    assert "\x1b" not in form
