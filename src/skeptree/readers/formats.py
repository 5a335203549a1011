"""Chooses a source's reader, and refuses what none can read."""

import codecs
import re
from pathlib import Path

from skeptree.errors import InputError
from skeptree.paper import Paper
from skeptree.readers.arxiv import arxiv_id, download
from skeptree.readers.bundle import is_tar
from skeptree.readers.document import MAX_FILE_BYTES, MAX_TEXT_CHARACTERS, Format, printable

SUFFIXES: dict[str, Format] = {
    ".pdf": "pdf",
    ".docx": "docx",
    **dict.fromkeys([".tex", ".ltx", ".latex", ".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz"], "latex"),
    **dict.fromkeys([".xml", ".nxml", ".jats"], "jats"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".md", ".mmd", ".markdown", ".txt", ".qmd", ".rmd"], "markdown"),
}
_READABLE = "PDF, LaTeX (a file, folder, zip or tarball), Word (.docx), JATS, HTML, Markdown and plain text"
_PDF, _ZIP, _TARBALL, _PAGE, _TEXT = "a PDF", "a zip archive or Word file", "a tarball", "a web page", "text"
_OLD_WORD = "an old Word file (.doc), or one with a password"
_SIGNATURES = {
    b"PK\x03\x04": _ZIP,
    b"\x1f\x8b": _TARBALL,
    b"\xd0\xcf\x11\xe0": _OLD_WORD,
    b"{\\rtf": "an RTF file",
    b"%!PS": "a PostScript file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"version https://git-lfs": "a Git LFS pointer",
}
_EXPECTED = {".pdf": {_PDF}, ".docx": {_ZIP}} | {
    suffix: {_ZIP, _TARBALL} for suffix in (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz")
}
_FEWEST_LETTERS = 40
_FEWEST_WITHOUT_SECTIONS = 200  # more than a note to self or an error page holds


def read_source(source: str | Path, *, supplement: bool = False) -> Paper:
    try:
        path = _located(source)
        paper = _read(path, "latex" if path.is_dir() else _format(path))
    except OSError as error:
        raise InputError(printable(f"Cannot read {error.filename or source}: {error.strerror}.")) from error
    except RecursionError:
        raise InputError(printable(f"{source} is nested too deeply to be read. Give its PDF.")) from None
    letters = sum(len(re.findall(r"\w", passage.text)) for passage in paper.passages[:200])
    if letters < (1 if supplement else _FEWEST_LETTERS if paper.sections else _FEWEST_WITHOUT_SECTIONS):
        cause = f": {paper.gaps[0]}" if paper.gaps else ""
        raise InputError(f"{paper.documents[0].name} holds no paper, or next to no visible text{cause}.")
    paper.title = paper.title or printable(path.stem)
    paper.gaps = [printable(gap) for gap in paper.gaps]
    return paper


def _located(source: str | Path) -> Path:
    path = Path(source).expanduser()
    if str(source) and path.exists():
        return path
    if identifier := arxiv_id(str(source)):
        return download(identifier)
    if re.match("https?:/", str(source)):
        raise InputError(f"Only arXiv addresses are fetched. Download {source} and give the file.")
    raise InputError(printable(f"{source or 'The empty path'} does not exist."))


def _format(path: Path) -> Format:
    name, suffix = printable(path.name), path.suffix.lower()
    if not path.is_file():
        raise InputError(f"{name} is not a regular file. Save it to disk first.")
    size = path.stat().st_size
    if not size:
        raise InputError(f"{name} is empty.")
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{name} has {size / 10**6:,.0f} MB, above the limit of {MAX_FILE_BYTES // 10**6} MB."
        )
    content = _content(path)
    if suffix not in SUFFIXES:
        if content in (_PDF, _TARBALL):  # arXiv's downloads have no extension
            return "pdf" if content == _PDF else "latex"
        raise InputError(f"{name} is not in a format that can be read. These are: {_READABLE}.")
    if content not in _EXPECTED.get(suffix, {_TEXT, _PAGE}):
        remedy = (
            "Save it as .docx or PDF, without a password" if content == _OLD_WORD else "Rename or replace it"
        )
        raise InputError(f"{name} is named {suffix}, but it is {content}. {remedy}.")
    if SUFFIXES[suffix] == "markdown" and size > 2 * MAX_TEXT_CHARACTERS:
        raise InputError(f"{name} has more text than the limit of {2 * MAX_TEXT_CHARACTERS // 10**6} MB.")
    return SUFFIXES[suffix]


def _content(path: Path) -> str:
    """What the file is, by its first bytes."""
    with path.open("rb") as file:
        head = file.read(1024)
    if known := next((kind for signature, kind in _SIGNATURES.items() if head.startswith(signature)), None):
        return known
    if is_tar(head):
        return _TARBALL
    if head.startswith(b"%PDF-") or (b"%PDF-" in head and path.suffix.lower() == ".pdf"):
        return _PDF
    if re.search(rb"<(!doctype )?html", head, re.I):
        return _PAGE
    in_text = b"\0" not in head or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return _TEXT if in_text or path.suffix.lower() not in _EXPECTED else "other data"


def _read(path: Path, format: Format) -> Paper:
    match format:
        case "pdf":
            from skeptree.readers.pdf import read_pdf

            return read_pdf(path)
        case "latex":
            from skeptree.readers.latex import read_latex

            return read_latex(path)
        case "docx":
            from skeptree.readers.markup.word import read_word

            return read_word(path)
        case "jats":
            from skeptree.readers.markup.jats import read_jats

            return read_jats(path)
        case "html":
            from skeptree.readers.markup.webpage import read_webpage

            return read_webpage(path)
        case "markdown":
            from skeptree.readers.markup.markdown import read_markdown

            return read_markdown(path)
