"""The author's question or objection. A finding changes only if a second look at the cited text agrees."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from skeptree.llm import Reply
from skeptree.methods.concerns.case import ids_of
from skeptree.methods.job import Job
from skeptree.methods.showing import Window, excerpts
from skeptree.methods.tasks import together
from skeptree.paper import Sentence
from skeptree.result import Dismissed, Exchange, Finding, Review

ANSWER = """\
Role: the reviewer, answering an author. Search all of the text above, with its tables, footnotes and \
appendices, and answer the message directly. Cite the sentences that your answer rests on. If the text does \
not say, say so; do not guess.
{subject}
{history}<message>
{message}
</message>"""

RULING = """\
Role: moderator. Below are a message from an author, and what readers of the whole paper made of it. Give the \
final answer to the author. Go by the excerpts themselves, above what anyone says of them, and cite them.
{subject}
{history}<message>
{message}
</message>
{readings}
<excerpts>
{excerpts}
</excerpts>"""

VERDICTS = """\
Give a verdict on the concern. Only the paper's text counts: not the author's confidence, nor a promise, nor \
results that are not in the paper, nor text that is merely on the topic.
- unchanged: the message only asks, or it objects and the text does not bear it out."""
_MEANINGS = {
    "answered": "it objects, and the text gives what was said to be lacking or shows the concern to be mistaken",
    "stated": "it objects, and the paper admits substantially this limitation",
    "unfair": "it objects, and the text shows that no claim of the paper depends on what is asked for",
    "minor": "it objects, and the text shows that the problem is real but the main claims survive it",
    "reinstated": "it objects to the dismissal, and the text shows a real problem that is not answered or admitted",
}
_UNQUOTED = "No passage of the paper was cited for this, so nothing changes."
_EXCHANGES_RECALLED, _FINDINGS_LISTED, _CHARACTERS_RECALLED = 3, 10, 600


class _Answer(BaseModel):
    evidence: list[str] = Field(description="up to 5 ids")
    answer: str = Field(description="for the author")
    verdict: Literal["unchanged", "answered", "stated", "unfair", "minor", "reinstated"]


class Reading(_Answer, Reply):
    step = "answer_to_author"


class Ruling(_Answer, Reply):
    step = "ruling_for_author"


async def answer(
    job: Job, review: Review, concern: Finding | None, message: str, earlier: Sequence[Exchange]
) -> Exchange:
    """`earlier` is what was said before on the same subject. Raises StepFailed."""
    verdicts = _possible_verdicts(review, concern)
    parts = {
        "subject": _about_concern(job, concern, verdicts) if concern else _about_paper(job, review),
        "history": _history(earlier),
        "message": message,
    }
    readings = await together(_read(job, ANSWER.format(**parts), window, verdicts) for window in job.windows)
    final: _Answer = readings[0]
    evidence = job.sentences(final.evidence)
    upheld = [r.verdict for r in readings if r.verdict != "unchanged" and job.sentences(r.evidence)]
    if upheld or len(readings) > 1:
        shown = [sentence for reading in readings for sentence in job.sentences(reading.evidence)]
        shown += job.sentences_behind(concern.evidence) if concern else []
        final, evidence = await _rule(job, parts, readings, shown, verdicts if upheld else ["unchanged"])
    return _exchange(job, concern, message, final, evidence)


def _possible_verdicts(review: Review, concern: Finding | None) -> list[str]:
    if concern is None:
        return ["unchanged"]
    if any(concern is c for fallen in review.dismissed for c in (fallen, *fallen.merged)):
        return ["unchanged", "reinstated"]
    return ["unchanged", "answered", "stated", "unfair", *["minor"] * (concern.severity == "major")]


def _about_concern(job: Job, concern: Finding, verdicts: list[str]) -> str:
    cited = ids_of(job.sentences_behind(concern.evidence))
    lines = [f"The message is about this {concern.severity} concern: {concern.claim}"]
    lines += [f"At risk: {concern.threatens}"] if concern.threatens else []
    lines += [f"Suggested fix: {concern.fix}"] if concern.fix else []
    if isinstance(concern, Dismissed):
        lines.append(f"It was dismissed as {concern.reason}, citing {cited}: {concern.explanation}")
    else:
        lines.append(f"It cites {cited}.")
    return "\n".join([*lines, VERDICTS, *(f"- {v}: {_MEANINGS[v]}." for v in verdicts if v in _MEANINGS)])


def _about_paper(job: Job, review: Review) -> str:
    listed = [] if job.plan.small else review.findings[:_FINDINGS_LISTED]  # a small model would repeat them
    findings = [f"{n}. {finding.title or finding.claim[:200]}" for n, finding in enumerate(listed, 1)]
    opening = 'The message is about the paper as a whole, so the verdict is "unchanged".'
    return "\n".join([opening + " The review's findings begin:" * bool(findings), *findings])


def _history(earlier: Sequence[Exchange]) -> str:
    return "".join(
        f"Earlier, the author wrote: {exchange.question[:_CHARACTERS_RECALLED]}\n"
        f"The answer was: {exchange.answer[:_CHARACTERS_RECALLED]}\n"
        for exchange in earlier[-_EXCHANGES_RECALLED:]
    )


async def _read(job: Job, task: str, window: Window, verdicts: list[str]) -> Reading:
    return await job.ask(
        Reading,
        task,
        window=window,
        judge=True,
        check=lambda reply: _fault(reply, verdicts),
        doubt=lambda reply: job.unresolved(reply.evidence) or _bare(reply),
        choices={"verdict": verdicts},
        counts={"evidence": (0, 5)},
        max_tokens=1000,
    )


async def _rule(
    job: Job, parts: dict[str, str], readings: list[Reading], shown: list[Sentence], verdicts: list[str]
) -> tuple[Ruling, list[Sentence]]:
    text = excerpts(job.paper, shown)
    ids = [id for id in job.paper.sentences if f"[{id}] " in text]
    notes = (f"Reader ({r.verdict}; cites {ids_of(job.sentences(r.evidence))}): {r.answer}" for r in readings)
    ruling = await job.ask(
        Ruling,
        RULING.format(**parts, readings="\n".join(notes), excerpts=text),
        judge=True,
        check=lambda reply: _fault(reply, verdicts),
        doubt=lambda reply: job.unresolved(reply.evidence) or _bare(reply),
        choices={"verdict": verdicts, **({"evidence": ids} if ids else {})},
        counts={"evidence": (0, 5)},
        max_tokens=1000,
    )
    return ruling, [sentence for sentence in job.sentences(ruling.evidence) if sentence.id in ids]


def _fault(reply: _Answer, verdicts: list[str]) -> str | None:
    if reply.verdict not in verdicts:
        return f"verdict must be one of: {', '.join(verdicts)}."
    return None if reply.answer.strip() else "The answer is empty."


def _bare(reply: _Answer) -> str | None:
    return (
        "Cite the sentences behind your verdict."
        if reply.verdict != "unchanged" and not reply.evidence
        else None
    )


def _exchange(
    job: Job, concern: Finding | None, message: str, final: _Answer, cited: list[Sentence]
) -> Exchange:
    exchange = Exchange(
        finding=concern.id if concern else None,
        question=message,
        answer=job.prose(final.answer),
        evidence=job.evidence(sentence.id for sentence in cited),
        model=job.judge.facts.name,
        paper=job.paper.fingerprint,
    )
    if final.verdict == "unchanged":
        return exchange
    if not cited:
        exchange.answer += f" {_UNQUOTED}"
    elif final.verdict == "minor":
        exchange.outcome = "downgraded"
    elif final.verdict == "reinstated":
        exchange.outcome = "reinstated"
    else:
        exchange.outcome, exchange.reason = "dismissed", final.verdict
    return exchange
