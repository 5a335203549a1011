"""What every reader says of its file, and how large a file may be."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from skeptree.paper import Document

Format = Literal["pdf", "markdown", "latex", "docx", "jats", "html"]

MAX_FILE_BYTES = 200 * 10**6
MAX_EXPANDED_BYTES = 10**9
MAX_ARCHIVE_FILES = 20_000
MAX_TEXT_CHARACTERS = 10**7  # a thousand dense pages hold about half of that


def describe(
    path: Path,
    format: Format,
    *,
    pages: int | None = None,
    scanned: bool = False,
    undefined: Sequence[str] = (),
    sha256: str | None = None,
) -> Document:
    """`sha256` is for a source of several files; it defaults to the hash of the file at `path`."""
    if sha256 is None:
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    return Document(
        name=printable(path.name or path.resolve().name),
        format=format,
        sha256=sha256,
        pages=pages,
        scanned=scanned,
        undefined=list(undefined),
        path=path.absolute(),
    )


def printable(name: str) -> str:
    """A file name that JSON can hold, though its bytes be in an old encoding."""
    return name.encode(errors="replace").decode()
