"""How a small model raises concerns.

Asked for weaknesses, it repeats the paper's claims and its stated limitations. But it can point at the sentences
that answer a plain question, and it can judge those sentences once they are put before it alone.
"""

import re
from collections.abc import Sequence

from pydantic import BaseModel, Field

from skeptree.llm import Reply
from skeptree.methods.concerns.probes import HEADLINE, PROBES, Probe, Search
from skeptree.methods.concerns.shapes import Concerns, Raised
from skeptree.methods.job import Job
from skeptree.methods.showing import Window
from skeptree.methods.tasks import together
from skeptree.packs.model import Lens
from skeptree.paper import Sentence
from skeptree.result import Category

FIND = "Find the sentences that answer this question: {question}"
EXAMINE = """\
Role: strict reviewer. The paper says:
<excerpts>
{excerpts}
</excerpts>
{question}"""

_SILENT = "The excerpts are not about this"
_MOST_UNPROMPTED = 2
_FOUND = 2  # sentences for one question
_DECIMAL = re.compile(r"\d+\.\d+")
_SHORTEST = 20  # characters; less is a heading run into its paragraph
_LONGEST_EXCERPT = 600  # characters


class Found(Reply):
    step = "found"
    evidence: list[str] = Field(description="ids")


class Examined(Reply):
    step = "examined"
    facts: str = Field(description="what the excerpts say about this")
    answer: str
    weakness: str = Field(description="what is wrong, and why it matters")
    fix: str = Field(description="what the authors should do")


class Weakness(BaseModel):
    weakness: str = Field(description="what is wrong, and why it matters")
    evidence: list[str] = Field(description="ids")
    fix: str = Field(description="what the authors should do")


class Weaknesses(Reply):
    step = "weaknesses"
    weaknesses: list[Weakness]


async def probed(job: Job, lens: Lens | None) -> Concerns | None:
    """What one skeptic raises, or with no lens all five. None if every step failed."""
    probes = [probe for probe in (*PROBES, *_of_the_field(job)) if lens in (None, probe.lens)]
    outcomes = [raised for raised in await together(_follow(job, p) for p in probes) if raised is not None]
    concerns = [concern for raised in outcomes for concern in raised]
    why_none = "" if concerns else "Its questions about the usual faults turned up nothing."
    return Concerns(concerns=concerns, none_because=why_none) if outcomes else None


def _of_the_field(job: Job) -> list[Probe]:
    """A field's own questions are broad for a small model, so they are asked only if the user chose it."""
    briefs = job.field.skeptics if job.field_chosen_by == "user" else {}
    return [
        Probe(
            lens,
            (Search(brief.question),),
            brief.question,
            f"A problem of {lens}",
            "There is no problem",
            "minor",
        )
        for lens, brief in briefs.items()
    ]


async def _follow(job: Job, probe: Probe) -> list[Raised] | None:
    if not any(_offered(job, window, probe.find[0].wording) for window in job.windows):
        return []
    with job.attempt(f"{probe.lens} skeptic"):
        found = await together(_find(job, search, window) for search in probe.find for window in job.windows)
        sentences = job.sentences(id for ids in found for id in ids)
        telling = any(re.search(probe.needs, sentence.text, re.I) for sentence in sentences)
        return await _examine(job, probe, sentences) if telling else []
    return None


def _offered(job: Job, window: Window, wording: str = "") -> list[str]:
    stated = {sentence.id for sentence in job.stated}
    return [
        s.id
        for s in window.sentences
        if s.id not in stated
        and len(s.text) >= _SHORTEST
        and s.passage.kind not in ("front", "reference")
        and re.search(wording, s.text, re.I)
    ]


async def _find(job: Job, search: Search, window: Window) -> list[str]:
    ids = _offered(job, window, search.wording)
    if len(ids) <= _FOUND:
        return ids
    reply = await job.ask(
        Found,
        FIND.format(question=search.question),
        window=window,
        choices={"evidence": ids},
        counts={"evidence": (1, _FOUND)},
        max_tokens=100,
    )
    return [id for id in reply.evidence if id in ids][:_FOUND]


async def unmatched_headlines(job: Job) -> list[Raised]:
    """A number that only the abstract gives was derived from the results, rightly or wrongly."""
    body = " ".join(p.text for p in job.paper.passages if p.kind not in ("abstract", "reference"))
    printed = set(_DECIMAL.findall(body))
    abstract = [s for s in job.paper.sentences.values() if s.passage.kind == "abstract"]
    headline = next((s for s in abstract if set(_DECIMAL.findall(s.text)) - printed), None)
    if not headline:
        return []
    near = [s for s in job.closest(headline.text, 10) if s not in abstract and _DECIMAL.search(s.text)]
    return await _examine(job, HEADLINE, [headline, *near[:_FOUND]]) if near else []


async def plainly(
    job: Job,
    task: str,
    window: Window,
    *,
    most: int,
    category: Category | None = None,
    temperature: float = 0.0,
) -> Concerns:
    """`ask_for_concerns` in a shape that a small model does not mistake: to it, a "claim" is the paper's own."""
    most = min(most, _MOST_UNPROMPTED)
    reply = await job.ask(
        Weaknesses,
        task,
        window=window,
        choices={"evidence": _offered(job, window) or window.ids},
        counts={"weaknesses": (0, most), "evidence": (1, _FOUND)},
        max_tokens=100 + 300 * most,
        temperature=temperature,
    )
    concerns = [
        Raised(
            evidence=each.evidence,
            claim=each.weakness,
            threatens="",
            fix=each.fix,
            title="",
            missing="",
            category=category or "methodology",
            severity="minor",  # these are seldom more than plausible
        )
        for each in reply.weaknesses[:most]
        if each.weakness.strip()
    ]
    return Concerns(concerns=concerns, none_because="")


async def _examine(job: Job, probe: Probe, sentences: Sequence[Sentence]) -> list[Raised]:
    answers = [probe.sound, probe.fault, _SILENT]
    excerpts = "\n".join(sentence.text[:_LONGEST_EXCERPT] for sentence in sentences)
    reply = await job.ask(
        Examined,
        EXAMINE.format(excerpts=excerpts, question=probe.question)
        + f"\nAnswer with one of: {'; '.join(answers)}.",
        check=lambda reply: (
            None if reply.answer in answers else f"answer must be one of: {'; '.join(answers)}."
        ),
        choices={"answer": answers},
        max_tokens=500,
    )
    if reply.answer != probe.fault or len(reply.weakness.split()) < 4:
        return []
    return [
        Raised(
            evidence=[sentence.id for sentence in sentences],
            claim=reply.weakness,
            threatens="",
            fix=reply.fix,
            title="" if job.settings.language else probe.fault,
            missing="",
            category=probe.lens,
            severity=probe.severity,
        )
    ]
