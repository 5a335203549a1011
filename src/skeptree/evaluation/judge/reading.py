"""Judgements that need the paper: how good each finding and review is, and why a finding matched nothing."""

from collections.abc import Callable, Sequence
from typing import Literal, get_args

from pydantic import BaseModel, Field

from skeptree.evaluation.asking import INSTRUCTIONS, all_of, each_once, numbered, within
from skeptree.evaluation.judge.matching import shuffled
from skeptree.llm import Model
from skeptree.llm.request import R, Reply, Request

LIKERT = {
    "Validity": "1 is false of this paper; 3 is partly true or arguable; 5 is clearly true and matters",
    "Specificity": "1 would fit any paper; 3 names a part of this one; 5 names the place and the fault",
    "Novelty": "1 is admitted by the authors; 3 is plain to any reader; 5 is unstated and takes insight",
}
QUALITY = {
    "Review specificity": "it points at particular claims, experiments and places",
    "Comprehensiveness": "it covers the motivation, method, evidence and presentation",
    "Technical depth": "it engages with why the method and the evidence do or do not work",
    "Accuracy": "what it says of the paper is true",
    "Constructiveness": "the authors can tell what to do next",
    "Overall": "it would help the authors and an editor",
}
QUALITY_RUNS = 3

Cause = Literal["too narrow", "plausible", "already stated", "wrong"]
CAUSES: tuple[Cause, ...] = get_args(Cause)


class FindingRating(BaseModel):
    finding: int
    validity: int
    specificity: int
    novelty: int

    @property
    def scores(self) -> tuple[int, ...]:
        return self.validity, self.specificity, self.novelty


class FindingRatings(Reply):
    step = "rate_findings"
    ratings: list[FindingRating]


class ReviewRating(Reply):
    step = "rate_review"
    reasoning: str = Field(description="A few sentences")
    review_specificity: int
    comprehensiveness: int
    technical_depth: int
    accuracy: int
    constructiveness: int
    overall: int

    @property
    def scores(self) -> dict[str, int]:
        return {name: getattr(self, name.lower().replace(" ", "_")) for name in QUALITY}


class FindingCause(BaseModel):
    finding: int
    cause: Cause


class Causes(Reply):
    step = "explain_unmatched"
    causes: list[FindingCause]


class PaperKind(Reply):
    step = "classify_paper"
    type: Literal["method", "theory", "benchmark or data set", "empirical study", "system", "survey"]
    field: Literal[
        "language",
        "vision",
        "reinforcement learning",
        "other machine learning",
        "other computer science",
        "life sciences",
        "physical sciences",
        "social sciences",
        "mathematics",
        "other",
    ]


async def rate_findings(judge: Model, paper: str, findings: Sequence[str]) -> list[dict[str, int]]:
    if not findings:
        return []
    order = shuffled(findings)
    task = f"""\
{numbered("Finding", (findings[rank] for rank in order))}

Rate each of these findings about the paper, on its own, from 1 to 5 on three scales.
{_rubric(LIKERT)}"""

    def check(reply: FindingRatings) -> str | None:
        wrong = each_once([rating.finding for rating in reply.ratings], len(findings), "finding")
        return wrong or within((score for rating in reply.ratings for score in rating.scores), 1, 5, "rating")

    reply = await judge.ask(_on_paper(FindingRatings, task, paper, check))
    by_rank = {order[rating.finding - 1]: rating.scores for rating in reply.ratings}
    return [dict(zip(LIKERT, by_rank[rank], strict=True)) for rank in range(len(findings))]


async def rate_review(judge: Model, paper: str, review: str) -> list[dict[str, int]]:
    """The scores of each of three runs."""
    task = f"""\
<review>
{review}
</review>

Rate this review of the paper from 1 (useless) to 10 (as good as the best expert's) on how far each of the \
following holds. Length earns nothing by itself, and neither does being kind or harsh.
{_rubric(QUALITY)}"""

    def check(reply: ReviewRating) -> str | None:
        return within(reply.scores.values(), 1, 10, "rating")

    requests = (_on_paper(ReviewRating, task, paper, check, 0.7, run) for run in range(QUALITY_RUNS))
    return [reply.scores for reply in await all_of(map(judge.ask, requests))]


async def explain_unmatched(
    judge: Model, paper: str, findings: Sequence[str], comments: Sequence[str]
) -> list[Cause]:
    if not findings:
        return []
    task = f"""\
{numbered("Comment", comments)}

{numbered("Finding", findings)}

None of the findings raises the same issue as any of the comments. Give each finding the first cause that fits.
- wrong: the paper contradicts or answers it
- already stated: the authors admit it themselves
- too narrow: it is true, but a small detail, or a fragment of what a comment says
- plausible: it is a fair criticism that the comments happen not to make"""

    def check(reply: Causes) -> str | None:
        return each_once([one.finding for one in reply.causes], len(findings), "finding")

    reply = await judge.ask(_on_paper(Causes, task, paper, check))
    return [one.cause for one in sorted(reply.causes, key=lambda one: one.finding)]


async def classify_paper(judge: Model, title: str, abstract: str) -> dict[str, str]:
    task = f"Title: {title}\n\nAbstract: {abstract}\n\nSay what this paper mainly contributes, and its field."
    kind = await judge.ask(Request(PaperKind, task, INSTRUCTIONS, max_tokens=200))
    return {"type": kind.type, "field": kind.field}


def _rubric(scales: dict[str, str]) -> str:
    return "\n".join(f"- {name}: {meaning}" for name, meaning in scales.items())


def _on_paper(
    reply: type[R],
    task: str,
    paper: str,
    check: Callable[[R], str | None],
    temperature: float = 0.0,
    repeat: int = 0,
) -> Request[R]:
    return Request(
        reply,
        task,
        INSTRUCTIONS,
        prefix=paper,
        family=(FindingRatings, ReviewRating, Causes),
        check=check,
        temperature=temperature,
        repeat=repeat,
    )
