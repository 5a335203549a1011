"""Answering a question from its children's answers, or asking for more first."""

from collections.abc import Sequence

from pydantic import Field

from skeptree.llm import Reply
from skeptree.methods.concerns.case import ids_of
from skeptree.methods.job import Job
from skeptree.result import QuestionNode

TASK = """\
Role: reviewer of "{title}". Answer the question from the findings below. Keep their specifics, draw out what \
only appears when they are put together, and end on what is weak, unexplained or unsupported. {follow_ups}
Question: {question}

{children}"""

MAY_ASK = (
    "If the evidence is too thin or conflicts on a point that matters, also ask up to {most} new, narrow "
    "follow-up questions that the paper could answer. Otherwise ask none."
)
MUST_ANSWER = "Ask no follow-up questions."


class Synthesis(Reply):
    step = "synthesis"
    answer: str = Field(description="one or two paragraphs")
    evidence: list[str] = Field(description="ids cited above")
    follow_ups: list[str]


def answers_of(job: Job, nodes: Sequence[QuestionNode]) -> str:
    return "\n\n".join(
        f"Q: {node.question}\nA (cites {ids_of(job.sentences_behind(node.evidence))}): {node.answer}"
        for node in nodes
        if node.answer
    )


async def synthesise(job: Job, node: QuestionNode, allowance: int) -> list[str]:
    """Answers `node` as well as it can now, and returns the follow-up questions that would improve that."""
    cited = [s.id for child in node.children for s in job.sentences_behind(child.evidence)]
    reply = await job.ask(
        Synthesis,
        TASK.format(
            title=job.paper.title,
            follow_ups=MAY_ASK.format(most=allowance) if allowance else MUST_ANSWER,
            question=node.question,
            children=answers_of(job, node.children),
        ),
        check=lambda reply: None if reply.answer.strip() else "The answer is empty.",
        choices={"evidence": list(dict.fromkeys(cited))} if cited else {},
        counts={"follow_ups": (0, allowance), "evidence": (0, 8 if cited else 0)},
    )
    node.answer, node.evidence = job.prose(reply.answer), job.evidence(reply.evidence)
    asked = {child.question for child in node.children}
    return [text for text in dict.fromkeys(map(job.prose, reply.follow_ups)) if text and text not in asked][
        :allowance
    ]
