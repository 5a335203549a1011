"""A reviewed paper on its way into a data set, from OpenReview or from files."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel

from skeptree.evaluation.data.files import read_json, write_json
from skeptree.evaluation.data.load import LABELS_FILE, Labels
from skeptree.paper import Paper

_POINT = re.compile(r"\n\s*\n|(?:^|\n)\s*(?:[-*•+]|\(?[A-Z]?\d{1,2}[.):])\s+")
_WEAKNESSES = re.compile(r"^\W*(?:weakness(?:es)?|cons)\b\W*?(?:\n|:[*_]*)", re.IGNORECASE | re.MULTILINE)
_NOT_CRITICISM = {"Summary", "Strengths", "Questions", "Limitations", "Rating", "Confidence"}
_SHORTEST_POINT = 30  # characters


class PeerReview(BaseModel):
    reviewer: str
    fields: dict[str, str]  # by the TreeReview benchmark's names, where it has one
    author_replies: list[str] = []

    @property
    def weakness_points(self) -> list[str]:
        """Older forms and journals have no field for them, so their prose is taken, from any such heading on."""
        prose = (text for name, text in self.fields.items() if name not in _NOT_CRITICISM)
        texts = [self.fields["Weaknesses"]] if "Weaknesses" in self.fields else prose
        return [point for text in texts for point in points_of(_WEAKNESSES.split(text, maxsplit=1)[-1])]


class Submission(BaseModel):
    id: str
    title: str
    abstract: str = ""
    keywords: list[str] = []
    venue: str = ""
    decision: str = ""  # empty if there is none yet, or the paper was withdrawn
    reviews: list[PeerReview] = []
    url: str | None = None

    @property
    def outcome(self) -> str:
        if not self.decision:
            return "unknown"
        return "reject" if re.search("reject|workshop", self.decision, re.IGNORECASE) else "accept"


@dataclass
class Built:
    added: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)


def points_of(text: str) -> list[str]:
    points = (" ".join(piece.split()).lstrip("-*• ") for piece in _POINT.split(text))
    return [point for point in points if len(point) >= _SHORTEST_POINT]


def sections_of(paper: Paper) -> list[tuple[str, int, str]]:
    """Each heading, its level and its text. What stands before the first has no heading."""
    texts: dict[int | None, list[str]] = {}
    for passage in paper.passages:
        texts.setdefault(passage.section, []).append(passage.text)
    headings = [
        (None, "", 0),
        *((n, section.title, section.level) for n, section in enumerate(paper.sections)),
    ]
    return [
        (title, level, "\n\n".join(texts.get(n, []))) for n, title, level in headings if title or n in texts
    ]


def markdown_of(paper: Paper) -> str:
    parts = [f"# {paper.title}"]
    for title, level, text in sections_of(paper):
        parts += [f"{'#' * min(level + 1, 6)} {title}" if title else "", text]
    return "\n\n".join(filter(None, parts)) + "\n"


def record_labeller(folder: Path, model: str) -> None:
    path = folder / LABELS_FILE
    labels = read_json(path, Labels) if path.exists() else Labels()
    labels.model = ", ".join(dict.fromkeys(filter(None, [*labels.model.split(", "), model])))
    write_json(path, labels.model_dump())
