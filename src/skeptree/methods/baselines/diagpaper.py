"""DIAGPaper, as Tree-of-Concerns ran it: a reviewer for each of twenty criteria, and an author who replies."""

from functools import partial
from typing import Literal

from pydantic import BaseModel, Field

from skeptree.llm import Reply
from skeptree.methods.baselines.plain import ask, each_part, keep, raised
from skeptree.methods.job import Job
from skeptree.methods.tasks import together
from skeptree.result import Category, Finding, Turn

CRITERIA: dict[str, tuple[Category, list[str]]] = {
    "Motivation": ("scope", ["The problem is shown to matter", "The gap in existing work is real"]),
    "Related work": ("literature", ["The closest work is discussed", "The difference from it is clear"]),
    "Consistency": ("consistency", ["The claims match the results", "Terms and numbers agree throughout"]),
    "Method": (
        "theoretical",
        [
            "The assumptions are stated and reasonable",
            "The design choices are justified",
            "The derivations are correct",
            "The method is described well enough to rebuild",
        ],
    ),
    "Data": (
        "methodology",
        [
            "The data suit the question",
            "There are enough data, and they are varied",
            "Collection and preparation are documented",
            "Training and test data are kept apart",
        ],
    ),
    "Experiments": (
        "methodology",
        [
            "The baselines are strong and fairly run",
            "The measures capture what is claimed",
            "Ablations show what each part adds",
            "Variation and significance are reported",
            "Costs and failures are analysed",
        ],
    ),
    "Writing": ("clarity", ["The text, tables and notation can be followed"]),
}

REVIEWER = """\
You review this paper on one criterion only. {area}: {criterion}. If the paper falls short of it, give the \
one weakness that matters most. If it does not, give none."""

AUTHOR = """\
You wrote this paper, and you are honest. A reviewer says:

{claim}

Answer the reviewer. Then grade the criticism's validity (full, partial or invalid), and the evidence for it \
in the paper (substantial, moderate or weak)."""


class Weakness(BaseModel):
    description: str
    quote: str = Field(description='supporting words copied from the paper, or ""')


class Diagnosis(Reply):
    step = "diagnosis"
    weaknesses: list[Weakness]


class Rebuttal(Reply):
    step = "author_grade"
    response: str
    validity: Literal["full", "partial", "invalid"]
    support: Literal["substantial", "moderate", "weak"]


_FAMILY = (Diagnosis, Rebuttal)


async def diagpaper(job: Job) -> None:
    found = await together(
        each_part(job, criterion, partial(_diagnose, job, area, criterion))
        for area, (_, criteria) in CRITERIA.items()
        for criterion in criteria
    )
    keep(job, (concern for concerns in found for concern in concerns))


async def _diagnose(job: Job, area: str, criterion: str, text: str) -> list[Finding]:
    diagnosis = await ask(
        job,
        Diagnosis,
        REVIEWER.format(area=area, criterion=criterion),
        text,
        family=_FAMILY,
        check=lambda given: "Give one weakness at most." if len(given.weaknesses) > 1 else None,
        counts={"weaknesses": (0, 1)},
        temperature=0.3,
        max_tokens=600,
    )
    concerns = (raised(job, one.description, one.quote, CRITERIA[area][0]) for one in diagnosis.weaknesses)
    return [await _graded(job, concern, text) for concern in concerns]


async def _graded(job: Job, concern: Finding, text: str) -> Finding:
    task = AUTHOR.format(claim=concern.claim)
    reply = await ask(job, Rebuttal, task, text, judge=True, family=_FAMILY, temperature=0.2, max_tokens=600)
    job.debated += 1
    concern.trail.append(Turn(role="advocate", action=f"graded {reply.validity}", text=reply.response))
    concern.severity = "major" if reply.validity == "full" else "minor"
    # The author cites no passage, so nothing here can be called answered.
    fell = reply.validity == "invalid" or reply.support == "weak"
    return concern.dismissed("unsupported", reply.response) if fell else concern
