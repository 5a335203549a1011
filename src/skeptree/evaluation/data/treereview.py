"""The TreeReview benchmark's layout."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from skeptree.errors import InputError
from skeptree.evaluation.data.files import read_json
from skeptree.evaluation.data.model import Case, Dataset, Gold, plain_name
from skeptree.readers.text import read_text

MARKER = "gold_review_comments.json"
SCORE_FIELDS = ("Soundness", "Presentation", "Contribution", "Confidence", "Rating")
_Splits = dict[str, dict[str, dict[str, list[str]]]]  # split, venue, decision


class _Metadata(BaseModel):
    title: str
    abstract: str = ""
    field: str = ""
    type: str = ""


class _Comments(BaseModel):
    major: list[str]
    minor: list[str] = []


class _Reviews(BaseModel):
    reviews: list[dict[str, Any]] = Field(default_factory=list)


def load(path: Path, labels: str) -> Dataset:
    metadata = read_json(path / "metadata.json", dict[str, _Metadata])
    comments = read_json(path / MARKER, dict[str, list[str] | _Comments])
    stored = read_json(path / "split.json", _Splits) if (path / "split.json").exists() else {}
    splits: dict[str, list[str]] = defaultdict(list)
    groups: dict[str, dict[str, str]] = {}
    for split, venues in stored.items():
        for venue, decisions in venues.items():
            for decision, papers in decisions.items():
                splits[split] += papers
                groups |= {paper: {"venue": venue, "decision": decision} for paper in papers}
    cases = [
        _case(path, plain_name(paper), about, comments, groups.get(paper, {}))
        for paper, about in metadata.items()
    ]
    return Dataset(path, "treereview", [case for case in cases if case.gold], labels, dict(splits))


def review_text(review: Mapping[str, Any]) -> str:
    """The prose of a review, without its scores."""
    return "\n\n".join(
        f"{name}\n{text}" for name, text in review.items() if text and name not in SCORE_FIELDS
    )


def _case(
    path: Path,
    paper: str,
    about: _Metadata,
    comments: Mapping[str, list[str] | _Comments],
    groups: dict[str, str],
) -> Case:
    merged = comments.get(paper)
    if not isinstance(merged, list):
        raise InputError(f"{path / MARKER} has no merged list of comments for {paper}.")
    reviews = read_json(path / "gold_reviews" / f"{paper}.json", _Reviews).reviews
    own = [one for key, one in comments.items() if key.rpartition("_")[0] == paper]
    ratings = [re.match(r"\s*\d+(\.\d+)?", str(review.get("Rating", ""))) for review in reviews]
    given = {"field": about.field, "type": about.type}
    return Case(
        id=paper,
        title=about.title,
        abstract=about.abstract,
        markdown=read_text(path / "papers_mmd" / f"{paper}.mmd"),
        gold=[Gold(text) for text in merged],
        reviewers=[one.major for one in own if isinstance(one, _Comments)],
        reviews=[review_text(review) for review in reviews],
        ratings=[float(rating[0]) for rating in ratings if rating],
        groups=groups | {name: value for name, value in given.items() if value},
    )
