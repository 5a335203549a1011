"""A concern while it is being debated, and how it is laid before each role."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from skeptree.methods.job import Job
from skeptree.paper import Sentence
from skeptree.result import Finding

Stance = Literal["answered", "stated", "mistaken", "unfair", "conceded"]


@dataclass(frozen=True)
class Plea:
    """What the advocate said after reading one window."""

    stance: Stance
    text: str
    cited: list[Sentence]

    @property
    def contests(self) -> bool:
        """A rebuttal counts only with a passage. Unfairness is about the concern, so it needs none."""
        return self.stance == "unfair" or (self.stance != "conceded" and bool(self.cited))


@dataclass
class Case:
    label: str  # "c1": short, and free of anything that changes between runs
    concern: Finding  # becomes a Dismissed if it falls
    parent: str = ""  # the progress node that it appears under; one skeptic speaks for all its cases
    pleas: list[Plea] = field(default_factory=list)
    searched_all: bool = False  # the advocate got through every window
    rejoinder: str = ""
    leads: list[str] = field(default_factory=list)  # what the moderator thinks worth going into

    @property
    def contested(self) -> bool:
        return any(plea.contests for plea in self.pleas)

    @property
    def defence(self) -> list[Plea]:
        """One window's rebuttal outweighs the other windows' finding nothing."""
        return [plea for plea in self.pleas if plea.contests] or self.pleas

    @property
    def cited_in_defence(self) -> list[Sentence]:
        return list({s.id: s for plea in self.defence for s in plea.cited}.values())


def ids_of(sentences: Iterable[Sentence]) -> str:
    return ", ".join(sentence.id for sentence in sentences) or "nothing"


def charge(job: Job, case: Case) -> str:
    concern = case.concern
    lines = [f"Concern {case.label}: {concern.claim}"]
    lines += [f"At risk: {concern.threatens}"] if concern.threatens else []
    lines += [f"Said to be missing: {concern.absence.sought}"] if concern.absence else []
    lines += [f"Cites: {ids_of(job.sentences_behind(concern.evidence))}"] if concern.evidence else []
    lines += [f"Other work: {work.title} ({work.year}). {work.abstract[:600]}" for work in concern.works]
    if concern.source == "figures":
        lines.append("The reviewer was shown the picture. Take what it says the picture shows as true.")
    if concern.source == "literature":
        lines.append("What it says of other publications comes from scholarly databases. Take that as true.")
    return "\n".join(lines)


def transcript(job: Job, case: Case) -> str:
    lines = [charge(job, case)]
    lines += [f"Advocate ({p.stance}; cites {ids_of(p.cited)}): {p.text}" for p in case.defence]
    lines += [f"Skeptic: {case.rejoinder}"] if case.rejoinder else []
    return "\n".join(lines)


def cited_by_anyone(job: Job, cases: Iterable[Case]) -> list[Sentence]:
    return [
        s for case in cases for s in (*job.sentences_behind(case.concern.evidence), *case.cited_in_defence)
    ]
