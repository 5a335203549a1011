"""The first reading: what the paper is, its field, and the limitations that its authors admit.

It comes before the fan-out, so it also warms the cache.
"""

import re

from pydantic import Field

from skeptree.llm import Reply
from skeptree.methods.job import Job
from skeptree.methods.showing import Window
from skeptree.methods.tasks import together
from skeptree.packs import shipped_fields
from skeptree.paper import Sentence

TASK = """\
Role: first reader. Say what the paper claims and how it supports that, without judging it. Name its real \
strengths. Choose its field from these:
{fields}
Then list every sentence, in any section, footnote or appendix, in which the authors themselves admit a \
limitation, a caveat or a failure of their own work, or leave something to future work. A weakness that you \
notice and they do not own up to is not an admission, and neither is their criticism of other work."""

_LIMITATIONS_HEADING = re.compile(
    r"[\W\d]*(?:[A-Z][\d.]*\s+)?(?:study\s+)?(?:limitations?|caveats|threats to validity)\b"
    r"(?!\s+(?:of|in)\s+(?!our|this|the (?:present |current )?(?:study|work)))",
    re.IGNORECASE,
)
_ADMISSION = re.compile(
    r"\b(?:limitations? of (?:our|this|the present)|(?:a|one|another|main) (?:\w+ )?(?:limitation|caveat) is"
    r"|(?:to|for|as) future (?:work|research)|beyond the scope of|we (?:acknowledge|caution)"
    r"|we (?:did|do|could|have) not (?:test|evaluate|explore|consider|study|address|measure))",
    re.IGNORECASE,
)


class Survey(Reply):
    step = "survey"
    summary: str = Field(description="short")
    strengths: list[str]
    field: str
    admissions: list[str] = Field(description="sentence ids")


async def survey(job: Job) -> None:
    job.show("survey", None, "First reading", "working")
    read = [s for s in await together(_read(job, window) for window in job.windows) if s]
    admitted = {s.id for s in job.paper.sentences.values() if _under_limitations(job, s)}
    if job.plan.small or len(read) < len(job.windows):
        admitted |= {s.id for s in admissions_by_wording(job)}
    admitted |= {sentence.id for part in read for sentence in job.sentences(part.admissions)}
    job.stated = [sentence for sentence in job.paper.sentences.values() if sentence.id in admitted]
    if read:
        job.summary = job.prose(read[0].summary)
        job.strengths = [job.prose(strength) for strength in read[0].strengths]
        chosen = next((pack for pack in shipped_fields() if pack.name == read[0].field), None)
        if chosen and job.field_chosen_by != "user":
            job.field, job.field_chosen_by = chosen, "model"
    job.show("survey", None, f"First reading (field: {job.field.name})", "done" if read else "failed")


def admissions_by_wording(job: Job) -> list[Sentence]:
    return [
        s for s in job.paper.sentences.values() if _under_limitations(job, s) or _ADMISSION.search(s.text)
    ]


async def _read(job: Job, window: Window) -> Survey | None:
    names = [pack.name for pack in shipped_fields()]

    def doubt(reply: Survey) -> str | None:
        wrong_field = None if reply.field in names else f"field must be one of: {', '.join(names)}."
        return wrong_field or job.unresolved(reply.admissions)

    with job.attempt("first reading"):
        return await job.ask(
            Survey,
            TASK.format(fields="\n".join(f"- {pack.name}: {pack.covers}" for pack in shipped_fields())),
            window=window,
            doubt=doubt,
            choices={"field": names, "admissions": window.ids},
            # A small model calls any sentence an admission, so wording finds them instead.
            counts={"strengths": (1, 1), "admissions": (0, 0)} if job.plan.small else {"strengths": (0, 4)},
        )
    return None


def _under_limitations(job: Job, sentence: Sentence) -> bool:
    title = job.paper.section_title(sentence.passage)
    return sentence.passage.kind == "paragraph" and bool(_LIMITATIONS_HEADING.match(title))
