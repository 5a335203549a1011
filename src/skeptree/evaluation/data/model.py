"""A data set, whichever layout it came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from skeptree.errors import InputError

Layout = Literal["treereview", "concerns"]
_PLAIN_NAME = re.compile(r"[\w-][\w.+-]*")


@dataclass(frozen=True)
class Gold:
    """One thing that a method should find."""

    text: str
    category: str = ""
    source: str = ""  # such as "openreview" or "followup_paper"


@dataclass(frozen=True)
class Case:
    id: str
    title: str
    abstract: str
    markdown: str
    gold: list[Gold]  # merged over reviewers
    reviewers: list[list[str]] = field(default_factory=list)  # each one's own comments
    reviews: list[str] = field(default_factory=list)  # each one's whole review
    ratings: list[float] = field(default_factory=list)  # each one's overall score
    groups: dict[str, str] = field(default_factory=dict)  # such as {"venue": "ICLR2024"}


@dataclass(frozen=True)
class Dataset:
    path: Path
    layout: Layout
    cases: list[Case]
    labels: str  # who made the gold comments
    splits: dict[str, list[str]] = field(default_factory=dict)

    def only(self, names: Sequence[str]) -> "Dataset":
        """The papers with these ids, or in the splits with these names. No names: all of them."""
        if not names:
            return self
        known = {case.id: case for case in self.cases}
        if unknown := [name for name in names if name not in known and name not in self.splits]:
            raise InputError(f"{self.path} has no paper or split named {', '.join(unknown)}.")
        ids = dict.fromkeys(paper for name in names for paper in self.splits.get(name, [name]))
        if not (cases := [known[paper] for paper in ids if paper in known]):
            raise InputError(f"{self.path} has no paper in {', '.join(names)}.")
        return replace(self, cases=cases)


def plain_name(name: str) -> str:
    """Ids come from other people's files and become the names of ours."""
    if not _PLAIN_NAME.fullmatch(name):
        raise InputError(f"{name!r} cannot be a paper's id: use letters, digits, dots and dashes.")
    return name
