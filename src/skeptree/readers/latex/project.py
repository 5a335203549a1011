"""The files of a LaTeX project: which is the main one, and what its includes name."""

import hashlib
import posixpath
import re
from collections.abc import Sequence

from skeptree.errors import InputError
from skeptree.readers.bundle import Bundle
from skeptree.readers.document import MAX_TEXT_CHARACTERS, printable
from skeptree.readers.latex.tokens import Token, Tokens, tokenize, without_comments
from skeptree.readers.text import decode

_WHOLE_DOCUMENT = re.compile(
    r"\\document(?:class|style)\s*(?:\[[^\]]*\])?\s*\{(?!subfiles|standalone|[^}]*\.tex)"
)
_INCLUDE = re.compile(r"\\(?:input|include|subfile)\s*\{([^}]+)\}")
_ASIDE = re.compile(
    r"supp|appendi|rebuttal|response|reply|cover|letter|slides|poster|diff|backup|\bold\b|_old", re.I
)
_TEMPLATE = re.compile(
    r"\\(?:icml)?title\b[^\n]{0,60}(?:instructions for|formatting instructions|author guidelines|template|bare demo)",
    re.I,
)


class Project:
    def __init__(self, bundle: Bundle, main: str) -> None:
        self.bundle, self.main = bundle, main
        self.folders = [posixpath.dirname(main), ""]  # where names are looked up; \import adds to them
        self.picture_folders = [""]
        self.open_files: list[str] = []
        self.sources: dict[str, str] = {}
        self.comments: list[str] = []
        self.gaps: list[str] = []
        self._digest = hashlib.sha256()

    @property
    def sha256(self) -> str:
        """Of the files read so far, in order. For a single file it is that file's own hash."""
        return self._digest.hexdigest()

    def find(self, name: str, suffixes: Sequence[str] = ("",)) -> str | None:
        name = name.strip('" ')
        folders = [*self.folders, *(posixpath.dirname(file) for file in self.open_files[-1:])]
        found = (self.bundle.find(posixpath.join(f, name + suffix)) for f in folders for suffix in suffixes)
        return next(filter(None, found), None)

    def text(self, name: str) -> str:
        if name not in self.sources:
            data = self.bundle.read(name)
            self._digest.update(data)
            self.sources[name] = decode(data, printable(name))
        return self.sources[name]

    def open(self, name: str) -> Tokens:
        """The file's tokens. It counts as open until the engine meets the last of them."""
        package = name.endswith(".sty")
        comments = None if package or name in self.sources or name.endswith(".bbl") else self.comments
        text = self.text(name)
        if len(text) > MAX_TEXT_CHARACTERS:
            raise InputError(
                f"{printable(name)} has more than the limit of {MAX_TEXT_CHARACTERS:,} characters."
            )
        self.open_files.append(name)
        return [*tokenize(text, printable(name), comments, package), Token("end of file", "")]


def main_file(bundle: Bundle) -> str:
    """The document that the others serve: no supplement, letter or left-over template, and then the longest."""
    sources = {
        name: without_comments(bundle.read(name).decode("latin-1").replace("\0", "").replace("\r", "\n"))
        for name in bundle.names
        if name.lower().endswith((".tex", ".ltx"))
    }
    if not sources:
        others = [name for name in bundle.names if name.lower().endswith((".pdf", ".docx", ".md"))]
        remedy = (
            f"Name the paper's own file, such as {printable(others[0])}."
            if others
            else "There is no paper in it."
        )
        raise InputError(f"{bundle.path.name} holds no .tex file. {remedy}")
    whole = [name for name, text in sources.items() if _WHOLE_DOCUMENT.search(text)]
    whole = whole or [
        name for name, text in sources.items() if "\\begin{document}" in text or len(sources) == 1
    ]
    if not whole:
        raise InputError(f"No .tex file in {bundle.path.name} has a \\documentclass. Name the main file.")

    def length(name: str, seen: set[str]) -> int:
        seen.add(name)
        stems = (
            posixpath.join(folder, stem) for stem in _INCLUDE.findall(sources[name]) for folder in folders
        )
        parts = (bundle.find(stem.removesuffix(".tex") + ".tex") for stem in stems)
        return len(sources[name]) + sum(
            length(part, seen) for part in parts if part in sources and part not in seen
        )

    ranks = {}
    for name in whole:
        folders = [posixpath.dirname(name)]
        stem = posixpath.splitext(name)[0]
        ranks[name] = (
            not _TEMPLATE.search(sources[name]),
            not _ASIDE.search(name),
            -name.count("/"),
            bundle.find(f"{stem}.bbl") is not None,
            posixpath.basename(stem).lower() == "main",
            length(name, set()),
        )
    return max(whole, key=ranks.__getitem__)
