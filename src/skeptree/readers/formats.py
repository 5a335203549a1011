"""Chooses a file's reader, and refuses what none can read."""

from pathlib import Path

from skeptree.errors import InputError
from skeptree.paper import Paper


def read_source(source: str | Path, *, supplement: bool = False) -> Paper:
    path = Path(source)
    if not path.is_file():
        raise InputError(f"{path} does not exist.")
    if path.suffix.lower() == ".pdf":
        from skeptree.readers.pdf import read_pdf

        return read_pdf(path)
    from skeptree.readers.markup.markdown import read_markdown

    return read_markdown(path)
