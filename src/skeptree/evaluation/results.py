"""What scoring produces, as stored in `scores.json`. Every table is a function of it."""

from typing import Literal

from pydantic import BaseModel

from skeptree.evaluation.metrics.matching import Pair
from skeptree.result import Review, Usage

Stage = Literal[
    "ranked below ten", "merged by the panel", "rejected by the panel", "dismissed in debate", "never raised"
]


class Lost(BaseModel):
    """A gold comment that the top ten missed, and the concern that came nearest to being shown."""

    gold: int
    stage: Stage
    concern: str = ""
    why: str = ""


class Scored(BaseModel):
    """One method on one paper."""

    method: str
    paper: str
    state: Literal["complete", "partial", "missing"]
    model: str = ""
    effort: str = ""
    findings: list[str] = []  # those that were scored, in order
    sources: list[str] = []  # of each
    written: str = ""
    values: dict[str, float] = {}  # by column
    failed: dict[str, str] = {}  # by metric: why it has no value
    matches: list[Pair] = []
    lost: list[Lost] = []
    causes: list[str] = []
    likert: list[dict[str, int]] = []  # for each finding
    quality: list[dict[str, int]] = []  # for each run of the judge
    panel: dict[str, int] = {}

    @classmethod
    def of(cls, method: str, paper: str, review: Review | None, top: int | None) -> "Scored":
        if review is None:
            return cls(method=method, paper=paper, state="missing")
        sections = review.written.sections if review.written else []
        return cls(
            method=method,
            paper=paper,
            state=review.status,
            model=review.run.model,
            effort=review.run.effort,
            findings=[finding.claim for finding in review.findings[:top]],
            sources=[finding.source for finding in review.findings[:top]],
            written="\n\n".join(f"{part.title}\n{part.text}" for part in sections if part.text),
        )


class Results(BaseModel):
    rows: list[Scored]
    groups: dict[str, dict[str, str]] = {}  # by paper, as the judge classed it
    judge: str = ""
    judge_usage: Usage = Usage()

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(row.method for row in self.rows))

    def of(self, method: str) -> list[Scored]:
        return [row for row in self.rows if row.method == method]

    def failed(self, method: str, metric: str) -> bool:
        return any(metric in row.failed for row in self.of(method))

    @property
    def gaps(self) -> list[str]:
        states = {"missing": "there is no review.json", "partial": "the run is partial"}
        gaps = []
        for row in self.rows:
            problems = [f"the judge failed on {metric}: {why}" for metric, why in row.failed.items()]
            problems += [states[row.state]] if row.state in states else []
            gaps += [f"{row.method} on {row.paper}: {problem}" for problem in problems]
        return gaps
