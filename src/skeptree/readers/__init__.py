"""A file becomes a `Paper`. Each format's reader is imported when a file needs it."""

from collections.abc import Iterable
from pathlib import Path

from skeptree.paper import Figure, Paper, Passage, join

__all__ = ["picture_of", "read_paper"]


def read_paper(source: str | Path, supplements: Iterable[str | Path] = ()) -> Paper:
    """Reads a file, a LaTeX folder or an arXiv id. Supplements follow it as appendices."""
    from skeptree.readers.formats import read_source
    from skeptree.readers.hidden import flag_instructions

    paper = read_source(source)
    for supplement in supplements:
        paper = join(paper, read_source(supplement, supplement=True))
    return flag_instructions(paper)


def picture_of(paper: Paper, item: Figure | Passage) -> bytes | None:
    """A PNG of a figure, table or passage for a vision model, or None if the source holds no picture of it."""
    from skeptree.readers.pictures import picture

    return picture(paper, item)
