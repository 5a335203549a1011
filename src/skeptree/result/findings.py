"""A concern, from the moment it is raised until it ends as a finding or is dismissed."""

import hashlib
from typing import Literal

from pydantic import BaseModel

from skeptree.result.evidence import Evidence

Category = Literal[
    "scope",
    "methodology",
    "theoretical",
    "reproducibility",
    "fairness",
    "consistency",
    "literature",
    "clarity",
]
Severity = Literal["major", "minor"]
Reason = Literal["answered", "stated", "withdrawn", "unsupported", "unfair"]


class Turn(BaseModel):
    """One entry in a concern's trail."""

    role: Literal["raiser", "advocate", "skeptic", "moderator", "panel", "user"]
    action: str  # such as "raised", "rebutted", "revised", "stands", "merged"
    text: str = ""
    evidence: list[Evidence] = []


class Absence(BaseModel):
    """What lies behind a claim that the paper lacks something."""

    sought: str
    searched: str  # how much of the paper the defence read
    closest: list[Evidence] = []
    shortfall: str = ""  # why the closest passages do not settle it


class Work(BaseModel):
    """Another publication, as a scholarly service returned it."""

    title: str
    authors: list[str] = []
    year: int | None = None
    url: str = ""
    abstract: str = ""


class Finding(BaseModel):
    id: str
    title: str = ""  # a few words; may be empty
    claim: str
    threatens: str = ""  # the paper's own claim that is at risk, and why
    fix: str = ""
    form: Literal["claim", "question"] = "claim"  # a question was not verified
    category: Category = "methodology"
    severity: Severity = "minor"
    evidence: list[Evidence] = []
    quoted: list[str] = []  # a baseline's quotes as it wrote them, found in the paper or not
    source: str = ""  # "close-reading", "questions", "skeptic:scope", a check's name, "given"
    question: str | None = None  # id of the QuestionNode that led to it
    absence: Absence | None = None
    beyond_stated: str = ""  # how it goes further than a limitation that the authors admit
    unfair: str = ""  # `check` flags an unfair concern here and keeps it
    works: list[Work] = []
    trail: list[Turn] = []
    merged: list["Finding"] = []  # the other concerns that the panel folded into this one

    def dismissed(
        self, reason: Reason, explanation: str, evidence: list[Evidence] | None = None
    ) -> "Dismissed":
        fields = {**dict(self), "evidence": evidence or self.evidence}
        return Dismissed(**fields, reason=reason, explanation=explanation)


class Dismissed(Finding):
    """Where the reason is "answered" or "stated", `evidence` holds the passages that did so."""

    reason: Reason
    explanation: str = ""


def finding_id(source: str, claim: str) -> str:
    """The same concern gets the same id in every run, so the user's marks follow it."""
    return "f" + hashlib.sha256(f"{source}\n{claim}".encode()).hexdigest()[:8]
