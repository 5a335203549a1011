"""Scores of a ranked list of findings against gold comments, given which pairs match."""

from collections.abc import Collection, Mapping, Set
from dataclasses import dataclass
from typing import Literal, TypeVar

Pair = tuple[int, int]  # a finding's rank and a gold comment's position, both from 0
Relatedness = Literal["none", "weak", "medium", "high"]
Specificity = Literal["less", "same", "more"]
T = TypeVar("T")


@dataclass(frozen=True)
class Grade:
    relatedness: Relatedness
    specificity: Specificity  # of the finding, beside the gold comment

    @property
    def aligned(self) -> bool:
        return self.relatedness in ("medium", "high") and self.specificity != "less"


@dataclass(frozen=True)
class Alignment:
    precision: float
    recall: float
    jaccard: float
    highly_related: float
    more_specific: float


def share(part: float, whole: float) -> float:
    """Zero of nothing is zero, so that a paper with no output stays in the average."""
    return part / whole if whole else 0.0


def covered(matches: Collection[Pair], top: int) -> set[int]:
    return {gold for rank, gold in matches if rank < top}


def coverage(matches: Collection[Pair], golds: int, top: int) -> float:
    """One finding may cover several comments."""
    return share(len(covered(matches, top)), golds)


def precision(matches: Collection[Pair], findings: int) -> float:
    """One to one: each finding in turn claims its first matching comment that is still free."""
    claims: dict[int, int] = {}
    for rank, gold in sorted(matches):
        if rank not in claims and gold not in claims.values():
            claims[rank] = gold
    return share(len(claims), findings)


def alignment(grades: Mapping[Pair, Grade], findings: int, golds: int) -> Alignment:
    aligned = {pair: grade for pair, grade in grades.items() if grade.aligned}
    hits, found = {rank for rank, _ in aligned}, {gold for _, gold in aligned}
    high = {rank for (rank, _), grade in aligned.items() if grade.relatedness == "high"}
    sharper = {rank for (rank, _), grade in aligned.items() if grade.specificity == "more"}
    common = (len(hits) + len(found)) / 2
    return Alignment(
        precision=share(len(hits), findings),
        recall=share(len(found), golds),
        jaccard=share(common, findings + golds - common),
        highly_related=share(len(high), findings),
        more_specific=share(len(sharper), findings),
    )


def overlap(first: Set[T], second: Set[T]) -> float:
    """The Jaccard index of what two methods cover."""
    return share(len(first & second), len(first | second))
