"""The top level of `review.json`."""

from typing import Any, Literal

from pydantic import BaseModel, computed_field

from skeptree.paper import Paper
from skeptree.result.evidence import Evidence
from skeptree.result.findings import Dismissed, Finding, Work

FORMAT = 1


class Gap(BaseModel):
    """Something that failed. Running the same command again tries it again."""

    step: str
    reason: str


class Skipped(BaseModel):
    """Something that did not apply."""

    step: str
    reason: str


class Counts(BaseModel):
    questions: int = 0
    debated: int = 0


class Usage(BaseModel):
    calls: int = 0
    input_tokens: int = 0  # cached ones included
    cached_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None  # None: the price is not known

    def __add__(self, other: "Usage") -> "Usage":
        costs = [cost for cost in (self.cost_usd, other.cost_usd) if cost is not None]
        return Usage(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            cached_tokens=self.cached_tokens + other.cached_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost_usd=sum(costs) if costs else None,
        )


class QuestionNode(BaseModel):
    id: str  # "q2", "q2.1"
    question: str
    answer: str = ""  # empty if its step failed
    evidence: list[Evidence] = []
    follow_up: bool = False
    children: list["QuestionNode"] = []


class DebateNode(BaseModel):
    """A skeptic (at the top) or one of its concerns, whose debate is in that concern's trail."""

    id: str  # "scope", "scope.1", "scope.1.2"
    topic: str
    concern: str | None = None  # finding id; see Review.concern
    abstained: str = ""  # why nothing was raised here
    children: list["DebateNode"] = []


class FormSection(BaseModel):
    title: str
    text: str  # plain text; blank lines part paragraphs


class Score(BaseModel):
    name: str
    value: float
    lowest: float
    highest: float
    meaning: str = ""
    overall: bool = False


class WrittenReview(BaseModel):
    venue: str
    sections: list[FormSection]
    scores: list[Score] = []


class ReferenceCheck(BaseModel):
    passage: str
    result: Literal["found", "differs", "not found", "unavailable"]
    detail: str = ""
    retracted: bool = False
    work: Work | None = None


class Rechecked(BaseModel):
    """A finding on an earlier draft, judged against this one."""

    finding: Finding  # as it was; its evidence points into the earlier draft
    status: Literal["resolved", "partly resolved", "open"]
    explanation: str = ""
    evidence: list[Evidence] = []  # from this draft


class Provenance(BaseModel):
    version: str
    created: str  # ISO 8601, UTC
    model: str
    judge_model: str | None = None
    method: str
    effort: str
    field: str = ""
    field_chosen_by: Literal["user", "model", "default"] = "default"
    settings: dict[str, Any] = {}  # the others that shape the result; never a key
    seconds: float = 0


class Review(BaseModel):
    format: int = FORMAT
    kind: Literal["review", "check", "recheck"] = "review"
    run: Provenance
    gaps: list[Gap] = []
    skipped: list[Skipped] = []
    counts: Counts = Counts()
    summary: str = ""  # of the paper
    findings: list[Finding] = []  # most important first
    dismissed: list[Dismissed] = []
    rechecked: list[Rechecked] = []
    written: WrittenReview | None = None
    stated_limitations: list[Evidence] = []
    questions: list[QuestionNode] = []
    debates: list[DebateNode] = []
    references: list[ReferenceCheck] = []
    usage: Usage = Usage()
    paper: Paper

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> Literal["complete", "partial"]:
        return "partial" if self.gaps else "complete"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def disclaimer(self) -> str:
        models = " and ".join(filter(None, [self.run.model, self.run.judge_model]))
        return (
            f"Written by a language model ({models}) with Skeptree. It can be wrong. It is not an official "
            "review, nor a basis for accepting or rejecting a paper."
        )

    @computed_field  # type: ignore[prop-decorator]
    @property
    def notice(self) -> str:
        """Stands at the top of every output; empty for most papers."""
        return hidden_text_notice(self.paper)

    def concern(self, concern_id: str) -> Finding | None:
        """A concern by its id, whether it stands, was merged into another or was dismissed."""
        ends = [*self.findings, *self.dismissed]
        return next((c for end in ends for c in (end, *end.merged) if c.id == concern_id), None)


def hidden_text_notice(paper: Paper) -> str:
    if not any(hidden.addresses_model for hidden in paper.hidden_text):
        return ""
    return (
        "This file holds hidden text that addresses a language model. Venues place such text in reviewers' "
        "copies to enforce their rules on these tools, so check that your venue allows this use. The hidden "
        "text is shown to no model and does not count against the paper."
    )
