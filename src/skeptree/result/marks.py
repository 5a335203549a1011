"""What the user adds to a review. Stored apart from it, so that it survives a rerun."""

from collections import Counter
from itertools import pairwise
from typing import Literal

from pydantic import BaseModel

from skeptree.paper import Paper
from skeptree.result.anchors import still_there
from skeptree.result.evidence import Evidence
from skeptree.result.findings import Dismissed, Finding, Reason, Turn
from skeptree.result.review import Review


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

    def in_draft(self, paper: Paper) -> "Exchange":
        """With only the quotes that this draft holds. An outcome lapses with any quote that it rested on."""
        evidence = still_there(self.evidence, paper)
        lapsed = {"outcome": "unchanged", "reason": None} if len(evidence) < len(self.evidence) else {}
        return self.model_copy(update={"evidence": evidence, **lapsed})


class Marks(BaseModel):
    format: int = 1
    findings: dict[str, Mark] = {}  # by finding id
    exchanges: list[Exchange] = []

    def of(self, finding: Finding) -> Mark:
        return self.findings.get(finding.id, Mark())


def apply_marks(review: Review, marks: Marks) -> Review:
    """The review after the user's objections. An exchange that is already in a trail is not applied again."""
    if not any(exchange.finding for exchange in marks.exchanges):
        return review
    lists = {
        "findings": [finding.model_copy(deep=True) for finding in review.findings],
        "dismissed": [concern.model_copy(deep=True) for concern in review.dismissed],
    }
    review = review.model_copy(update=lists)
    seen: Counter[tuple[str, str, str]] = Counter()
    for exchange in marks.exchanges:
        if concern := review.concern(exchange.finding) if exchange.finding else None:
            said = concern.id, exchange.question, exchange.answer
            seen[said] += 1
            if seen[said] > _times_in_trail(concern, exchange):
                _apply(review, concern, exchange.in_draft(review.paper))
    return review


def _times_in_trail(concern: Finding, exchange: Exchange) -> int:
    return sum(
        (asked.role, asked.text, answered.text) == ("user", exchange.question, exchange.answer)
        for asked, answered in pairwise(concern.trail)
    )


def _apply(review: Review, concern: Finding, exchange: Exchange) -> None:
    stands = any(concern is c for finding in review.findings for c in (finding, *finding.merged))
    possible = {"dismissed": stands, "downgraded": stands, "reinstated": not stands}
    outcome = exchange.outcome if possible.get(exchange.outcome) else "unchanged"
    concern.trail += [
        Turn(role="user", action="asked" if outcome == "unchanged" else "objected", text=exchange.question),
        Turn(role="moderator", action=outcome, text=exchange.answer, evidence=exchange.evidence),
    ]
    if outcome == "dismissed":
        _take_out(review, concern)
        review.dismissed.append(
            concern.dismissed(exchange.reason or "answered", exchange.answer, exchange.evidence)
        )
    elif outcome == "reinstated":
        _take_out(review, concern)
        _rank(review, _reinstated(concern, exchange))
    elif outcome == "downgraded" and concern.severity == "major":
        concern.severity = "minor"
        if any(concern is finding for finding in review.findings):
            _take_out(review, concern)
            _rank(review, concern)


def _reinstated(concern: Finding, exchange: Exchange) -> Finding:
    """A dismissed concern holds the passages that answered it, so its own come from its trail."""
    raised = [quote for turn in concern.trail if turn.role == "raiser" for quote in turn.evidence]
    fields = {name: getattr(concern, name) for name in Finding.model_fields}
    own = raised if isinstance(concern, Dismissed) else concern.evidence
    return Finding(**{**fields, "evidence": own + [quote for quote in exchange.evidence if quote not in own]})


def _take_out(review: Review, concern: Finding) -> None:
    review.findings = [finding for finding in review.findings if finding is not concern]
    review.dismissed = [other for other in review.dismissed if other is not concern]
    for end in (*review.findings, *review.dismissed):
        end.merged = [other for other in end.merged if other is not concern]


def _rank(review: Review, finding: Finding) -> None:
    """Places it between the major findings and the minor ones."""
    majors = [n for n, other in enumerate(review.findings, 1) if other.severity == "major"]
    review.findings.insert(max(majors, default=0), finding)
