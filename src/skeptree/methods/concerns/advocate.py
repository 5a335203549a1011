"""The defence. It reads the whole paper, window by window, before anything is called missing."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from skeptree.llm import Reply
from skeptree.methods.concerns.case import Case, Plea, Stance, charge, ids_of
from skeptree.methods.job import Job
from skeptree.methods.labels import one_each
from skeptree.methods.showing import Window
from skeptree.methods.tasks import together
from skeptree.result import Turn

TASK = """\
Role: the authors' advocate. For each concern, search all of the text above, with its tables, footnotes and \
appendices, for the best honest defence, and take one stance:
- answered: the paper provides what the concern says is lacking, or explains it away.
- stated: the authors themselves admit this very limitation, or say that they left this out and why.{admitted}
- mistaken: the concern misreads the paper or miscalculates.
- unfair: it would fit any paper, or asks for what no claim here depends on.
- conceded: none of these. Cite the passages that come closest to settling it, and say why they fall short.
A defence counts only if you cite the sentences that make it. Text on the same topic is no answer, describing \
a choice is not admitting that it is a weakness, and a right number in one place does not excuse a wrong one \
in another. If only part is answered, say which part. If the paper refers this very point to a figure or to a \
supplement that you lack, cite that.

{concerns}"""


class Defence(BaseModel):
    id: str
    evidence: list[str] = Field(description="ids")
    response: str
    stance: Stance


class Defences(Reply):
    step = "defences"
    defences: list[Defence]


async def defend(job: Job, cases: Sequence[Case], step: str) -> None:
    readings = await together(_read(job, cases, window, step) for window in job.windows)
    for case in cases:
        case.searched_all = all(readings)
        case.pleas = [reading[case.label] for reading in readings if reading]
        for plea in case.defence:
            action = (
                "rebutted" if plea.contests else "conceded" if plea.stance == "conceded" else "cited nothing"
            )
            evidence = job.evidence(sentence.id for sentence in plea.cited)
            case.concern.trail.append(Turn(role="advocate", action=action, text=plea.text, evidence=evidence))


async def _read(job: Job, cases: Sequence[Case], window: Window, step: str) -> dict[str, Plea] | None:
    def doubt(reply: Defences) -> str | None:
        bare = [d.id for d in reply.defences if d.stance not in ("conceded", "unfair") and not d.evidence]
        if bare:
            return f"Cite the sentences behind your defence of {', '.join(bare)}, or concede."
        return job.unresolved(id for defence in reply.defences for id in defence.evidence)

    with job.attempt(f"defence ({step})"):
        reply = await job.ask(
            Defences,
            TASK.format(
                admitted=f" Admissions noted so far: {ids_of(job.stated)}." if job.stated else "",
                concerns="\n\n".join(charge(job, case) for case in cases),
            ),
            window=window,
            judge=True,
            check=lambda reply: one_each([case.label for case in cases], reply.defences),
            doubt=doubt,
            choices={"id": [case.label for case in cases]},
            counts={"defences": (len(cases), len(cases)), "evidence": (0, 5)},
            max_tokens=300 + 300 * len(cases),
        )
        return {
            d.id: Plea(d.stance, job.prose(d.response), job.sentences(d.evidence)) for d in reply.defences
        }
    return None
