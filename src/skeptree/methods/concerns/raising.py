"""What every source of concerns is told, and how its reply becomes findings."""

import re
from collections.abc import Awaitable, Sequence
from textwrap import shorten

from skeptree.methods.concerns.probing import plainly
from skeptree.methods.concerns.shapes import Concerns, Raised
from skeptree.methods.job import Job
from skeptree.methods.showing import Window
from skeptree.result import Absence, Category, Finding, Turn, finding_id

STANDARD = """\
A concern is one problem, particular to this paper, that puts one of its claims at risk. Be concrete: give the \
numbers, names and conditions. Before saying that something is missing, look for it everywhere, tables and \
appendices included. Leave out what would fit any paper. There is no quota."""

_TOKENS_A_CONCERN = 500
_GIST_CHARS = 180
_SAYS_ABSENT = re.compile(
    r"\b(?:lack\w*|missing|absen\w+|omit\w*|unclear|without (?:any|\w+ing)|no \w+(?: \w+){0,2} (?:is|are|was|were)"
    r"|(?:is|are|has|provides|gives|reports) no)\b"
    r"|(?:\bnot|n['’]t|\bnever|\bfails? to)(?: \w+ly| been)? (?:provid|report|specif|includ|stat|describ|explain"
    r"|mention|address|discuss|giv|show|measur|test|evaluat|compar|validat|consider|account|back|support|offer|detail)",
    re.IGNORECASE,
)


def guidance(job: Job, *, norms: bool = True) -> str:
    """What a raiser should know beyond its own brief."""
    parts = [STANDARD]
    if norms and job.field_chosen_by != "default" and not job.plan.small:
        parts.append("This field expects: " + " ".join(job.field.norms))
    if job.stated and not job.plan.small:  # a small model repeats whatever it is told to avoid
        admitted = ", ".join(sentence.id for sentence in job.stated)
        parts.append(
            f"The authors already admit limitations at {admitted}. Raise one only to go well beyond it."
        )
    return "\n".join(parts)


async def beyond(known: Awaitable[list[Finding]] | None) -> str:
    """Left alone, every source finds the same glaring flaw. This sends the skeptics elsewhere."""
    # The words first raised, since the debate may be rewriting the rest at this moment.
    titles = (
        [shorten(concern.trail[0].text, _GIST_CHARS, placeholder="…") for concern in await known]
        if known
        else []
    )
    if not titles:
        return ""
    return "\n- ".join(
        ["\nAnother reader has raised the points below. Find what they missed, not these again.", *titles]
    )


async def ask_for_concerns(
    job: Job,
    task: str,
    window: Window,
    *,
    most: int,
    category: Category | None = None,
    temperature: float = 0.0,
) -> Concerns:
    if job.plan.small:
        return await plainly(job, task, window, most=most, category=category, temperature=temperature)

    def doubt(reply: Concerns) -> str | None:
        if len(reply.concerns) > most:
            return f"Give at most {most}."
        if any(not raised.evidence for raised in reply.concerns):
            return "Every concern needs at least one id in evidence."
        return job.unresolved(id for raised in reply.concerns for id in raised.evidence)

    def check(reply: Concerns) -> str | None:
        return None if all(raised.claim.strip() for raised in reply.concerns) else "A claim is empty."

    return await job.ask(
        Concerns,
        task,
        window=window,
        check=check,
        doubt=doubt,
        choices={"category": [category]} if category else {},
        counts={"concerns": (0, most), "evidence": (1, 5)},
        max_tokens=300 + _TOKENS_A_CONCERN * most,
        temperature=temperature,
    )


def as_findings(job: Job, raised: Sequence[Raised], source: str, place: str = "") -> list[Finding]:
    """Cuts the quotes. `place` keeps ids apart when one source is asked more than once."""
    findings: list[Finding] = []
    for concern in raised:
        claim, evidence = job.prose(concern.claim), job.evidence(concern.evidence)
        repeats = sum(earlier.claim == claim for earlier in findings)
        findings.append(
            Finding(
                id=finding_id(f"{source}/{place}/{repeats}", claim),
                title=job.prose(concern.title).rstrip("."),
                claim=claim,
                threatens=job.prose(concern.threatens),
                fix=job.prose(concern.fix),
                category=concern.category,
                severity=concern.severity,
                evidence=evidence,
                source=source,
                absence=absence_in(job, claim, concern.missing),
                trail=[Turn(role="raiser", action="raised", text=claim, evidence=evidence)],
            )
        )
    return findings


def absence_in(job: Job, claim: str, missing: str) -> Absence | None:
    """The record of a claim that something is lacking, before anyone has searched for it."""
    missing = "" if missing.strip(" .").lower() in ("none", "nothing", "n/a") else job.prose(missing)
    if job.plan.small:  # it is not asked, so go by what the claim says
        missing = (missing or claim) if _SAYS_ABSENT.search(claim) else ""
    return Absence(sought=missing, searched="No defence searched the paper for it.") if missing else None
