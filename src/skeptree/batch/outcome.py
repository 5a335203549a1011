"""How each paper of a batch ended."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from skeptree.result import Usage

Status = Literal["complete", "partial", "failed", "waiting"]


class Outcome(BaseModel):
    name: str  # of its run folder
    source: str  # as the user listed it
    status: Status = "waiting"
    problem: str = ""
    capped: bool = False  # a cap refused it a call of ordinary size
    title: str = ""
    findings: int | None = None
    dismissed: int | None = None
    rating: float | None = None
    notice: str = ""
    usage: Usage = Usage()

    # What it was made from.
    settings_digest: str = ""
    paper_digest: str = ""
    file_stamp: str = ""

    @property
    def unanswered(self) -> bool:
        return self.status == "partial" and not self.usage.calls


@dataclass(frozen=True)
class Batch:
    output: Path
    outcomes: list[Outcome]  # in the order of the papers

    @property
    def complete(self) -> bool:
        return all(outcome.status == "complete" for outcome in self.outcomes)

    @property
    def usage(self) -> Usage:
        return sum((outcome.usage for outcome in self.outcomes), Usage())

    @property
    def tally(self) -> str:
        statuses = [outcome.status for outcome in self.outcomes]
        counts = (
            f"{statuses.count(s):,} {s}"
            for s in ("complete", "partial", "failed", "waiting")
            if s in statuses
        )
        return f"{len(statuses):,} paper{'s' * (len(statuses) != 1)}: {', '.join(counts)}."
