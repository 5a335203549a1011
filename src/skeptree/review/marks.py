"""What the user adds to a review. Stored apart from it, so that it survives a rerun."""

from typing import Literal

from pydantic import BaseModel

from skeptree.review.evidence import Evidence
from skeptree.review.findings import Reason


class Mark(BaseModel):
    state: Literal["open", "done", "rejected"] = "open"
    note: str = ""


class Exchange(BaseModel):
    """A question or an objection, and the model's answer."""

    finding: str | None = None  # None: about the paper
    question: str
    answer: str
    evidence: list[Evidence] = []
    outcome: Literal["unchanged", "dismissed", "downgraded", "reinstated"] = "unchanged"
    reason: Reason | None = None  # with "dismissed"
    model: str = ""
    paper: str = ""  # Paper.fingerprint of the draft that the evidence points into


class Marks(BaseModel):
    format: int = 1
    findings: dict[str, Mark] = {}  # by finding id
    exchanges: list[Exchange] = []
