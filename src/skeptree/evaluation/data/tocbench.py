"""ToC-Bench's layout."""

from collections import defaultdict
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from skeptree.errors import InputError
from skeptree.evaluation.data.files import read_json
from skeptree.evaluation.data.model import Case, Dataset, Gold, plain_name

MARKER = "limitations.json"


class Source(BaseModel):
    kind: str  # "openreview", "followup_paper", "correction" or "expert_annotation"
    citation: str | None = None
    quote: str | None = None
    url: str | None = None


class Limitation(BaseModel):
    id: str = ""
    paper_id: str = ""
    description: str
    category: str = ""
    severity: str = "minor"
    evidence_in_paper: dict[str, Any] | None = None
    source: Source | None = None
    status: Literal["candidate", "accepted", "edited", "rejected"] = "candidate"
    annotator_notes: str | None = None
    original_description: str | None = None
    llm_confidence: float | None = None


class Section(BaseModel):
    title: str
    text: str
    order: int = 0


class StoredPaper(BaseModel):
    id: str
    title: str
    abstract: str | None = None
    authors: list[Any] = []
    year: int | None = None
    venue: str | None = None
    arxiv_id: str | None = None
    doi: str | None = None
    sections: list[Section] = []
    full_text: str | None = None

    @property
    def markdown(self) -> str:
        parts = [f"# {self.title}", *(["## Abstract", self.abstract] if self.abstract else [])]
        for section in sorted(self.sections, key=lambda section: section.order):
            if not (self.abstract and section.title.strip().casefold() == "abstract"):
                parts += [f"## {section.title}", section.text] if section.title else [section.text]
        return "\n\n".join(parts if self.sections else [*parts, "## Text", self.full_text or ""]) + "\n"


def load(path: Path, labels: str) -> Dataset:
    """Papers without a limitation are left out: there is nothing in them to cover."""
    gold: dict[Path, list[Gold]] = defaultdict(list)
    for paper, record in records(path / MARKER):
        if record.status != "rejected":
            kind = record.source.kind if record.source else ""
            gold[paper_folder(path, paper)].append(Gold(record.description, record.category, kind))
    cases, tiers = [], defaultdict(list)
    for folder, limitations in sorted(gold.items()):
        if not (folder / "paper.json").exists():
            raise InputError(f"{folder / 'paper.json'} is missing. Run: skeptree eval build papers {path}")
        stored = read_json(folder / "paper.json", StoredPaper)
        groups = {"venue": stored.venue or "", "tier": _tier(folder)}
        tiers[groups["tier"]].append(folder.name)
        cases.append(
            Case(
                id=folder.name,
                title=stored.title,
                abstract=stored.abstract or "",
                markdown=stored.markdown,
                gold=limitations,
                groups={group: value for group, value in groups.items() if value},
            )
        )
    return Dataset(path, "concerns", cases, labels, dict(tiers))


def records(path: Path) -> list[tuple[str, Limitation]]:
    """The release is one flat list; its pipeline writes a list for each paper."""
    if isinstance(read_json(path, object), list):
        return [(record.paper_id, record) for record in read_json(path, list[Limitation])]
    by_paper = read_json(path, dict[str, list[Limitation]])
    return [(paper, record) for paper, own in by_paper.items() for record in own]


def paper_folder(dataset: Path, paper_id: str) -> Path:
    return dataset / "papers" / plain_name(paper_id.replace(":", "_").replace("/", "_"))


def _tier(folder: Path) -> str:
    forum = folder / "openreview.json"
    stored = read_json(forum, object) if forum.exists() else None
    reviews = stored.get("reviews") or [] if isinstance(stored, dict) else []
    return "gold" if sum(len(review.get("weakness_points") or []) for review in reviews) >= 2 else "silver"
