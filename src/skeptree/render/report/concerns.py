"""How each concern is numbered, linked to and named."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from skeptree.result import Dismissed, Finding, Reason, Review

_SOURCES = {"close-reading": "the close reading", "questions": "the question tree", "given": "a reviewer"}


@dataclass(frozen=True)
class Entry:
    """A finding or a dismissed concern, in its place in the report."""

    concern: Finding
    label: str  # "3" for the third finding, "D3" for the third dismissed concern

    @property
    def anchor(self) -> str:
        return anchor("c", self.concern.id)

    @property
    def state(self) -> Literal["major", "minor", "dismissed"]:
        return "dismissed" if isinstance(self.concern, Dismissed) else self.concern.severity

    @property
    def name(self) -> str:
        return f"Dismissed concern {self.label}" if self.state == "dismissed" else f"Finding {self.label}"


class Concerns:
    def __init__(self, review: Review) -> None:
        self.findings = [Entry(finding, str(n)) for n, finding in enumerate(review.findings, 1)]
        by_reason = sorted(review.dismissed, key=lambda concern: get_args(Reason).index(concern.reason))
        self.dismissed = [Entry(concern, f"D{n}") for n, concern in enumerate(by_reason, 1)]
        self._ends = [*self.findings, *self.dismissed]
        self._by_id = {c.id: end for end in self._ends for c in (*end.concern.merged, end.concern)}

    def end_of(self, concern_id: str | None) -> Entry | None:
        """Where a concern ended: in its own entry, or in the one that it was merged into."""
        return self._by_id.get(concern_id or "")

    def from_question(self, question_id: str) -> list[Entry]:
        return [
            end
            for end in self._ends
            if any(c.question == question_id for c in (end.concern, *end.concern.merged))
        ]


def anchor(prefix: str, name: str) -> str:
    """An element id. The names of given concerns are the user's own, so they can hold anything."""
    return prefix + "-" + re.sub(r"[^A-Za-z0-9.-]", lambda odd: f"_{ord(odd[0]):x}_", name)


def source_name(source: str) -> str:
    if source.startswith("skeptic:"):
        return f"the {source.removeprefix('skeptic:')} skeptic"
    return _SOURCES.get(source) or f"the {source.removeprefix('check:')} step"
