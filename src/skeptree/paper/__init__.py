"""A paper as data: sections, passages, their places on the page, and the sentences a model can point at."""

from skeptree.paper.assemble import Block, assemble, join
from skeptree.paper.model import (
    Box,
    Document,
    Figure,
    HiddenText,
    Paper,
    Passage,
    PassageKind,
    Section,
    Sentence,
    Span,
)

__all__ = [
    "Block",
    "Box",
    "Document",
    "Figure",
    "HiddenText",
    "Paper",
    "Passage",
    "PassageKind",
    "Section",
    "Sentence",
    "Span",
    "assemble",
    "join",
]
