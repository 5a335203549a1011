"""LaTeX projects in folders and archives, and what they may reach."""

import gzip
import io
import tarfile
import zipfile

import pytest

from skeptree.errors import InputError
from skeptree.readers import bundle, picture_of, read_paper
from tests.readers.samples import all_text, document, latex, png, saved, texts

PROJECT = {
    "acl_latex.tex": document("Template. " * 500, r"\title{Instructions for ACL Proceedings}"),
    "supplement.tex": document("Supplement. " * 500),
    "ours.tex": document(r"\input{parts/one}", r"\title{Ours}\graphicspath{{img/}}"),
    "parts/one.tex": r"Included. \begin{figure}\includegraphics[width=2cm]{plot}\caption{Plot.}\end{figure}",
    "img/plot.png": png(),
}


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def tarred(path, files, links=()):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, str(target)
            archive.addfile(member)
    return path


@pytest.mark.parametrize(
    "pack",
    [
        lambda folder: saved(folder, PROJECT).parent,
        lambda folder: zipped(folder / "Overleaf.ZIP", PROJECT),
        lambda folder: zipped(folder / "nested.zip", {f"top/{name}": data for name, data in PROJECT.items()}),
        lambda folder: tarred(
            folder / "arXiv-1.tar.gz", {f"./{name}": data for name, data in PROJECT.items()}
        ),
        lambda folder: tarred(folder / "2401.00001v1", PROJECT),
    ],
)
def test_a_project_reads_the_same_however_it_is_packed(tmp_path, pack):
    source = pack(tmp_path)
    paper = read_paper(source)
    assert (paper.title, texts(paper), paper.gaps) == ("Ours", ["Included.", "Figure 1: Plot."], [])
    assert paper.documents[0].name == source.name
    assert picture_of(paper, paper.figures[0]).startswith(b"\x89PNG")


def test_the_copy_in_a_run_s_folder_is_never_the_main_file(tmp_path):
    saved(tmp_path, {"src/v2/ours.tex": document("New."), "ours.review/main.tex": document("Old.")})
    assert texts(read_paper(tmp_path)) == ["New."]


def test_one_compressed_file(tmp_path):
    assert texts(read_paper(saved(tmp_path, {"1234.gz": gzip.compress(document("Alone.").encode())}))) == [
        "Alone."
    ]


def test_a_folder_s_hash_follows_the_files_that_are_read(tmp_path):
    def hash_after(files):
        saved(tmp_path, files)
        return read_paper(tmp_path).documents[0].sha256

    assert (
        hash_after(PROJECT) == hash_after({"ours.log": "noise"}) != hash_after({"parts/one.tex": "Changed."})
    )


@pytest.mark.parametrize(
    "target", ["../outside", "{outside}", "link", "parts/../../outside", ".env", "up/outside"]
)
def test_an_include_cannot_leave_the_folder(tmp_path, target):
    outside = saved(tmp_path, {"outside.tex": "Private words.", "paper/.env": "Private words."})
    (tmp_path / "paper/link.tex").symlink_to(outside)
    (tmp_path / "paper/up").symlink_to(tmp_path)
    name = target.format(outside=outside)
    paper = latex(tmp_path / "paper", rf"\input{{{name}}}\verbatiminput{{{name}.tex}}")
    assert "Private" not in paper.model_dump_json()
    assert "main.tex:3, is not in the paper's folder" in paper.gaps[0]


def test_an_archive_reaches_and_writes_nothing_outside(tmp_path):
    outside = saved(tmp_path, {"outside.tex": "Private words."})
    files = {
        "main.tex": document(r"\input{link}\input{outside}\input{../escape}"),
        "../escape.tex": "Escaped.",
    }
    paper = read_paper(tarred(tmp_path / "a.tgz", files, [("link.tex", outside)]))
    assert (texts(paper), len(paper.gaps)) == ([], 3)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.tgz", "outside.tex"]


def test_a_file_that_includes_itself_is_read_once(tmp_path):
    paper = latex(tmp_path, r"\input{a} \input{b} \input{b}", files={"a.tex": r"A\input{a}", "b.tex": "B"})
    assert (texts(paper), paper.gaps) == (["A B B"], ["a.tex includes itself, and was read once"])


def test_an_include_that_is_not_text_is_a_gap(tmp_path):
    paper = latex(tmp_path, r"Kept. \input{a}", files={"a.tex": png()})
    assert "Kept." in all_text(paper)
    assert "a.tex is not text" in paper.gaps[0]


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_archive_beyond_the_limit_is_refused(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(bundle, "MAX_EXPANDED_BYTES", 10_000)
    with pytest.raises(InputError, match="expands to more than"):
        read_paper(pack(tmp_path / "a.gz", {"main.tex": document(""), "zeros": bytes(20_000)}))


@pytest.mark.parametrize(("pack", "name"), [(zipped, "a.zip"), (tarred, "a.tgz")])
def test_a_cut_off_archive(tmp_path, pack, name):
    path = pack(tmp_path / name, PROJECT)
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(InputError, match="damaged or cut off"):
        read_paper(path)


def test_an_archive_without_latex_points_to_its_paper(tmp_path):
    with pytest.raises(InputError, match=r"no \.tex file.*paper\.pdf"):
        read_paper(zipped(tmp_path / "a.zip", {"paper.pdf": "%PDF-"}))
