"""Splitting a question into smaller ones, from the paper's outline alone."""

from skeptree.llm import Reply
from skeptree.methods.job import Job
from skeptree.methods.showing import outline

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

BROAD = "about one aspect of it"
NARROW = "narrow enough for a few passages to answer: ask for the exact detail, comparison or reason"


class Subquestions(Reply):
    step = "subquestions"
    questions: list[str]


async def decompose(job: Job, question: str, depth: int) -> list[str]:
    """The children of a question at `depth`; the root is at 0."""
    if not job.plan.decompose:
        return [question]
    width, last = job.plan.widths[depth], depth + 1 == len(job.plan.widths)

    def check(reply: Subquestions) -> str | None:
        return (
            "This question is too broad to answer as it is. Split it."
            if not depth and not any(text.strip() for text in reply.questions)
            else None
        )

    reply = await job.ask(
        Subquestions,
        TASK.format(
            outline=outline(job.paper), width=width, grain=NARROW if last else BROAD, question=question
        ),
        check=check,
        counts={"questions": (0 if depth else 1, width)},
        max_tokens=200 + 120 * width,
    )
    return [text.strip() for text in dict.fromkeys(reply.questions) if text.strip()][:width]
