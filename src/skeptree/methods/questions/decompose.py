"""Splitting a question into smaller ones, from the paper's outline alone."""

from collections.abc import Sequence

from pydantic import BaseModel

from skeptree.llm import Reply
from skeptree.methods.job import Job
from skeptree.methods.labels import one_each
from skeptree.methods.showing import outline
from skeptree.result import QuestionNode

ROOT = (
    "What would expert reviewers hold against this paper? Weigh its motivation and novelty over the closest "
    "work, whether the method is sound and fully explained, whether the evidence and comparisons support the "
    "claims, and how far and at what cost the results carry over to real use."
)

TASK = """\
Role: you plan a review, and have seen only this outline.
{outline}

Split the question below into at most {width} questions that together cover it and do not overlap. Make each \
particular to this paper and {grain}. If it needs no splitting, give none.
Question: {question}"""

SIBLINGS = """\
Role: you plan a review, and have seen only this outline.
{outline}

Split each question below into at most {width} questions that together cover it. No two should overlap. Make \
each particular to this paper and {grain}. For one that needs no splitting, give none.
{questions}"""

BROAD = "about one aspect of it"
NARROW = "narrow enough for a few passages to answer: ask for the exact detail, comparison or reason"


class Subquestions(Reply):
    step = "subquestions"
    questions: list[str]


class Split(BaseModel):
    id: str
    questions: list[str]


class Splits(Reply):
    step = "splits"
    splits: list[Split]


async def decompose(job: Job, question: str, depth: int) -> list[str]:
    """The children of a question at `depth`; the root is at 0."""
    if not job.plan.decompose:
        return [question]
    width = job.plan.widths[depth]

    def check(reply: Subquestions) -> str | None:
        return (
            "This question is too broad to answer as it is. Split it."
            if not depth and not any(text.strip() for text in reply.questions)
            else None
        )

    reply = await job.ask(
        Subquestions,
        TASK.format(outline=outline(job.paper), width=width, grain=_grain(job, depth), question=question),
        check=check,
        counts={"questions": (0 if depth else 1, width)},
        max_tokens=200 + 120 * width,
    )
    return _distinct(reply.questions)[:width]


async def decompose_siblings(job: Job, nodes: Sequence[QuestionNode], depth: int) -> list[list[str]]:
    """The children of each. Pooled siblings share one call, and so one copy of the outline."""
    if len(nodes) == 1:
        return [await decompose(job, nodes[0].question, depth)]
    width, ids = job.plan.widths[depth], [node.id for node in nodes]
    reply = await job.ask(
        Splits,
        SIBLINGS.format(
            outline=outline(job.paper),
            width=width,
            grain=_grain(job, depth),
            questions="\n".join(f"Question {node.id}: {node.question}" for node in nodes),
        ),
        check=lambda reply: one_each(ids, reply.splits),
        choices={"id": ids},
        counts={"splits": (len(ids), len(ids)), "questions": (0, width)},
        max_tokens=200 + 120 * width * len(ids),
    )
    by_id = {split.id: split.questions for split in reply.splits}
    return [_distinct(by_id[id])[:width] for id in ids]


def _grain(job: Job, depth: int) -> str:
    return NARROW if depth + 1 == len(job.plan.widths) else BROAD


def _distinct(questions: Sequence[str]) -> list[str]:
    return [text.strip() for text in dict.fromkeys(questions) if text.strip()]
