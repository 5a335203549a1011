"""The types of a paper. They are stored in `review.json`, so fields are only ever added."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from skeptree.paper.sentences import sentence_ranges

_APPENDIX = re.compile(
    r"\b(?:see|in) (?:the |our )?(?:appendix|supplement(?:ary|al)?|supporting information)\b", re.IGNORECASE
)

PassageKind = Literal[
    "front",  # authors, affiliations, keywords, licence lines
    "abstract",
    "paragraph",
    "caption",
    "table",  # a row to a line, cells joined by " | "
    "equation",
    "footnote",
    "code",
    "reference",  # one entry of the reference list
]


class Box(BaseModel):
    """Fractions of the page as a viewer shows it (rotated and cropped), from its top left corner."""

    page: int  # from 1
    x0: float
    y0: float
    x1: float
    y1: float

    def union(self, other: "Box") -> "Box":
        return Box(
            page=self.page,
            x0=min(self.x0, other.x0),
            y0=min(self.y0, other.y0),
            x1=max(self.x1, other.x1),
            y1=max(self.y1, other.y1),
        )


class Span(BaseModel):
    """Where `text[start:end]` of a passage is printed. Never more than one printed line."""

    start: int
    end: int
    box: Box
    line: int | None = None  # the number in the margin


class Section(BaseModel):
    title: str
    level: int  # 1 is the top
    appendix: bool = False


class Passage(BaseModel):
    id: str
    kind: PassageKind
    text: str  # mathematics from source formats is LaTeX between dollar signs
    page: int | None = None
    section: int | None = None  # index into Paper.sections
    document: int = 0  # index into Paper.documents
    spans: list[Span] = []
    file: str | None = None  # with `line`: the place in a LaTeX or Markdown source
    line: int | None = None
    cells: list[list[str]] = []  # tables only
    unreliable: bool = False  # the reader may have garbled it, so oddities are not the author's

    def spans_of(self, start: int, end: int) -> list[Span]:
        return [span for span in self.spans if span.start < end and start < span.end]


class Figure(BaseModel):
    """A captioned figure or table."""

    kind: Literal["figure", "table"]
    label: str  # as printed, such as "Figure 3"; empty if it has none
    caption: str  # passage id
    box: Box | None = None  # the picture without its caption, in a PDF
    files: list[str] = []  # its image files, by their names inside a source document


class HiddenText(BaseModel):
    """Text that a reader of the page cannot see. It is in no passage, so it reaches no model."""

    text: str
    page: int | None = None
    how: str = ""  # such as "white on white" or "comment"
    document: int = 0
    addresses_model: bool = False


class Document(BaseModel):
    """The paper's own file, or one supplement."""

    name: str
    format: Literal["pdf", "markdown", "latex", "docx", "jats", "html"]
    sha256: str
    pages: int | None = None
    scanned: bool = False
    undefined: list[str] = []  # cross-references and citation keys that the source uses and never defines
    path: Path | None = Field(None, exclude=True)  # where it is on this machine now


@dataclass(frozen=True)
class Sentence:
    """The unit that a model points at: a sentence, a table row, an equation or a reference."""

    id: str
    passage: Passage
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]


class Paper(BaseModel):
    title: str
    sections: list[Section]
    passages: list[Passage]  # in reading order
    figures: list[Figure] = []
    hidden_text: list[HiddenText] = []
    documents: list[Document] = []
    gaps: list[str] = []  # pages or includes that could not be read

    @property
    def abstract(self) -> str:
        return " ".join(p.text for p in self.passages if p.kind == "abstract")

    @property
    def references(self) -> list[Passage]:
        return [p for p in self.passages if p.kind == "reference"]

    @property
    def fingerprint(self) -> str:
        """Equal for two drafts exactly when their passages read the same."""
        return hashlib.sha256("\0".join(p.text for p in self.passages).encode()).hexdigest()[:16]

    @cached_property
    def lacks_its_appendix(self) -> bool:
        """It sends the reader to an appendix or supplement, and none was read."""
        has_one = any(p.section is not None and self.sections[p.section].appendix for p in self.passages)
        return not has_one and any(_APPENDIX.search(p.text) for p in self.passages if p.kind != "reference")

    @cached_property
    def sentences(self) -> dict[str, Sentence]:
        """By id, in reading order. The ids are for prompts and are never stored."""
        places = ((p, *place) for p in self.passages for place in sentence_ranges(p.text, p.kind))
        return {f"s{n}": Sentence(f"s{n}", *place) for n, place in enumerate(places, 1)}

    @cached_property
    def _passages_by_id(self) -> dict[str, Passage]:
        return {p.id: p for p in self.passages}

    def passage(self, passage_id: str) -> Passage:
        return self._passages_by_id[passage_id]

    def section_title(self, passage: Passage) -> str:
        return "" if passage.section is None else self.sections[passage.section].title
