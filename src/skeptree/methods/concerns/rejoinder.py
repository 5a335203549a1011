"""Whoever raised a concern hears the defence, then maintains, narrows or withdraws it."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from skeptree.llm import Reply
from skeptree.methods.concerns.case import Case, cited_by_anyone, transcript
from skeptree.methods.concerns.exhibits import exhibits
from skeptree.methods.concerns.raising import absence_in
from skeptree.methods.job import Job
from skeptree.methods.labels import one_each
from skeptree.result import Reason, Turn

TASK = """\
Role: the skeptic who raised the concerns below. The authors' advocate contests them. Go by what the cited \
text says, not by the advocate's account of it. For each, choose:
- withdraw: the text settles it.
- revise: the text settles part. Rewrite the concern to keep only what is left, so that it stands alone and \
is true. Add no new charge.
- maintain: the defence misses the point. Say why.

{exhibits}

{cases}"""
LOOK_UP = "Look up each cited sentence in the paper above."


class Rejoinder(BaseModel):
    id: str
    response: str
    action: Literal["maintain", "revise", "withdraw"]
    claim: str = Field(description='this and the rest are "" unless you revise')
    threatens: str
    fix: str
    title: str
    missing: str = Field(description="what you still say the paper lacks, if anything")


class Rejoinders(Reply):
    step = "rejoinders"
    rejoinders: list[Rejoinder]


async def rejoin(job: Job, cases: Sequence[Case], step: str) -> None:
    transcripts = "\n\n".join(transcript(job, case) for case in cases)
    shown = exhibits(job, Rejoinders, cited_by_anyone(job, cases), transcripts)
    with job.attempt(f"skeptic's reply ({step})"):
        reply = await job.ask(
            Rejoinders,
            TASK.format(exhibits=shown.text or LOOK_UP, cases=transcripts),
            window=shown.window,
            check=lambda reply: one_each([case.label for case in cases], reply.rejoinders),
            choices={"id": [case.label for case in cases]},
            counts={"rejoinders": (len(cases), len(cases))},
            max_tokens=300 + 500 * len(cases),
        )
        by_label = {rejoinder.id: rejoinder for rejoinder in reply.rejoinders}
        for case in cases:
            _apply(job, case, by_label[case.label])


def _apply(job: Job, case: Case, rejoinder: Rejoinder) -> None:
    concern = case.concern
    case.rejoinder = job.prose(rejoinder.response)
    revised = rejoinder.action == "revise" and bool(rejoinder.claim.strip())
    action = "withdrew" if rejoinder.action == "withdraw" else "revised" if revised else "maintained"
    concern.trail.append(Turn(role="skeptic", action=action, text=case.rejoinder))
    if revised:
        concern.claim = job.prose(rejoinder.claim)
        concern.threatens = job.prose(rejoinder.threatens) or concern.threatens
        concern.fix = job.prose(rejoinder.fix) or concern.fix
        concern.title = job.prose(rejoinder.title).rstrip(".")
        concern.absence = absence_in(job, concern.claim, rejoinder.missing)
    elif rejoinder.action == "withdraw":
        # The author wants to know what settled it more than who gave way.
        stance = case.defence[0].stance
        reason: Reason = (
            "answered" if stance == "answered" else "stated" if stance == "stated" else "withdrawn"
        )
        evidence = job.evidence(sentence.id for sentence in case.cited_in_defence)
        case.concern = concern.dismissed(reason, case.defence[0].text, evidence)
