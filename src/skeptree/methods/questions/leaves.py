"""Answering the questions at the bottom of the tree."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from skeptree.llm import Reply
from skeptree.methods.job import Job
from skeptree.methods.questions.chunks import Chunks
from skeptree.methods.showing import Window, shown
from skeptree.methods.tasks import together
from skeptree.paper import Sentence
from skeptree.result import QuestionNode

TASK = """\
{excerpts}Role: careful reader. Answer each question from the text above alone, with its specifics. Say \
plainly what the text leaves open, unexplained or unconvincing. {caution}
{questions}"""

PARTIAL = "You see only part of the paper, so say that something is not in this part, never that the paper lacks it."


class Answer(BaseModel):
    id: str
    evidence: list[str] = Field(description="ids")
    answer: str = Field(description="at most a paragraph")


class Answers(Reply):
    step = "answers"
    answers: list[Answer]


async def answer_leaves(job: Job, leaves: Sequence[QuestionNode], chunks: Chunks | None) -> None:
    """Siblings share a call when it carries the whole paper."""
    if chunks:
        with job.attempt(f"ranking chunks for {', '.join(leaf.id for leaf in leaves)}"):
            best = await chunks.best_for([leaf.question for leaf in leaves])
            await together(_from_chunks(job, *pair) for pair in zip(leaves, best, strict=True))
    else:
        groups = [[leaf] for leaf in leaves] if job.plan.small else [leaves]
        await together(_from_paper(job, group) for group in groups)


async def _from_paper(job: Job, leaves: Sequence[QuestionNode]) -> None:
    for answers in await together(_ask(job, leaves, window=window) for window in job.windows):
        _record(job, leaves, answers)


async def _from_chunks(job: Job, leaf: QuestionNode, chunks: Sequence[tuple[Sentence, ...]]) -> None:
    _record(job, [leaf], await _ask(job, [leaf], chunks=chunks))


async def _ask(
    job: Job,
    leaves: Sequence[QuestionNode],
    *,
    window: Window | None = None,
    chunks: Sequence[tuple[Sentence, ...]] = (),
) -> list[Answer]:
    ids = [leaf.id for leaf in leaves]

    def check(reply: Answers) -> str | None:
        complete = sorted(answer.id for answer in reply.answers if answer.answer.strip()) == sorted(ids)
        return None if complete else f"Give exactly one answer for each of: {', '.join(ids)}."

    with job.attempt(f"question {', '.join(ids)}"):
        reply = await job.ask(
            Answers,
            TASK.format(
                excerpts="".join(f"<excerpt>\n{shown(job.paper, chunk)}\n</excerpt>\n" for chunk in chunks),
                caution="" if window and len(job.windows) == 1 else PARTIAL,
                questions="\n".join(f"Question {leaf.id}: {leaf.question}" for leaf in leaves),
            ),
            window=window,
            check=check,
            doubt=lambda reply: job.unresolved(id for answer in reply.answers for id in answer.evidence),
            choices={
                "id": ids,
                "evidence": window.ids if window else [s.id for chunk in chunks for s in chunk],
            },
            counts={"answers": (len(ids), len(ids)), "evidence": (0, 2 if job.plan.small else 6)},
            max_tokens=200 + 600 * len(ids),
        )
        return reply.answers
    return []


def _record(job: Job, leaves: Sequence[QuestionNode], answers: Sequence[Answer]) -> None:
    by_id = {leaf.id: leaf for leaf in leaves}
    for answer in answers:
        leaf = by_id[answer.id]
        leaf.answer = f"{leaf.answer}\n\n{job.prose(answer.answer)}".strip()
        leaf.evidence += job.evidence(answer.evidence)
