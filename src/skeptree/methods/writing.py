"""The written review, in the venue's form. Its criticism comes from the surviving findings only."""

import re
from collections.abc import Mapping, Sequence

from pydantic import BaseModel, Field

from skeptree.llm import Reply
from skeptree.methods.job import Job
from skeptree.methods.questions.synthesis import answers_of
from skeptree.methods.scoring import score_at, scores_from_findings
from skeptree.methods.showing import outline
from skeptree.packs.model import FormField, Scale
from skeptree.result import Finding, FormSection, Score, WrittenReview
from skeptree.runs.events import NodeState

TASK = """\
Role: reviewer, writing for {venue}. Write the review. The findings below are all the criticism that was \
upheld: add none of your own, and put one marked unverified as a question. Group related findings into a few \
weaknesses, the gravest first, and leave small ones out. Be direct, specific and courteous.

Score on each scale, using all of it. Start from what the paper contributes, then go by what the findings do \
to its main claims, not by their number: every paper has some. Main claims intact and the work matters: near \
the top. Intact after changes that fit in a revision: above the bar. One needs new evidence: below the bar. \
One is shown false: near the bottom.
{scales}
{inquiry}
{findings}"""

_LISTED = 10


class Point(BaseModel):
    findings: list[str] = Field(description="the findings it rests on, such as f2")
    text: str


class Rating(BaseModel):
    scale: str
    value: float


class Written(Reply):
    step = "review"
    summary: str
    strengths: list[str]
    weaknesses: list[Point]
    questions: list[Point]
    limitations: str = Field(description="how well the authors state their own")
    ethics: str = Field(description='any finding that needs an ethics review, or ""')
    scores: list[Rating]


async def write_review(job: Job, *, after_gaps: bool = False) -> None:
    """`after_gaps`: the findings come from an earlier run that was partial."""
    parts = _assembled(job)
    scores = scores_from_findings(job.venue, job.findings)
    if job.plan.write:
        job.show("writing", None, "Written review", "working")
        state: NodeState = "failed"
        with job.attempt("written review"):
            parts, scores = await _written(job, parts)
            state = "done"
        job.show("writing", None, "Written review", state)
    # A failure is never a verdict: with steps missing, few findings do not mean a sound paper.
    incomplete = bool(job.gaps or job.paper.gaps or after_gaps)
    if incomplete:
        job.skip("scores", "Some steps failed, so the findings are not a basis for a score.")
    elif job.plan.small and not job.plan.write:
        job.skip("scores", "A model this small misses most faults, so finding few says nothing of the paper.")
        scores = []
    sections = [FormSection(title=field.title, text=_joined(field, parts)) for field in job.venue.sections]
    job.written = WrittenReview(
        venue=job.venue.title,
        sections=[section for section in sections if section.text],
        scores=[] if incomplete else scores,
    )


async def _written(job: Job, assembled: dict[str, str]) -> tuple[dict[str, str], list[Score]]:
    labelled = {f"f{number}": finding for number, finding in enumerate(job.findings, 1)}
    scales = {scale.name: scale for scale in job.venue.scales}

    def check(reply: Written) -> str | None:
        if sorted(rating.scale for rating in reply.scores) != sorted(scales):
            return f"Give one score on each of: {', '.join(scales)}."
        off = [
            r.scale for r in reply.scores if r.value not in [point.value for point in scales[r.scale].points]
        ]
        return f"Use only the listed values for: {', '.join(off)}." if off else None

    def upheld(points: Sequence[Point]) -> list[str]:
        cited = [set(re.findall(r"f\d+", " ".join(point.findings).lower())) for point in points]
        return [
            job.prose(point.text)
            for point, labels in zip(points, cited, strict=True)
            if labels & set(labelled)
        ]

    reply = await job.ask(
        Written,
        TASK.format(
            venue=job.venue.title,
            scales="\n".join(map(_described, scales.values())),
            # The published method writes from the tree's answers; after a debate they may hold fallen concerns.
            inquiry=_without_the_paper(job)
            + ("" if job.plan.debate else f"\nAn inquiry found:\n{answers_of(job, job.questions)}\n"),
            findings="\n".join(_entry(label, finding) for label, finding in labelled.items())
            or "No findings.",
        ),
        # A paper in several windows leaves no room for one of them and all its findings.
        window=job.windows[0] if len(job.windows) == 1 else None,
        judge=True,
        check=check,
        choices={"scale": list(scales), **({"findings": list(labelled)} if labelled else {})},
        counts={
            "scores": (len(scales), len(scales)),
            "weaknesses": (0, 8),
            "questions": (0, 6),
            "strengths": (0, 5),
        },
        max_tokens=3000,
        closing=True,
    )
    parts = {
        **assembled,
        "summary": job.prose(reply.summary),
        "strengths": _numbered([job.prose(strength) for strength in reply.strengths]),
        "weaknesses": _numbered(upheld(reply.weaknesses)) or assembled["weaknesses"],
        "questions": _numbered(upheld(reply.questions)),
        "limitations": job.prose(reply.limitations),
        "ethics": job.prose(reply.ethics),
    }
    given = {rating.scale: rating.value for rating in reply.scores}
    return parts, [score_at(scale, given[name]) for name, scale in scales.items()]


def _without_the_paper(job: Job) -> str:
    told = f"\n{outline(job.paper)}\nSummary: {job.summary}\nStrengths: {' '.join(job.strengths)}\n"
    return told if len(job.windows) > 1 else ""


def _assembled(job: Job) -> dict[str, str]:
    claims = [finding for finding in job.findings if finding.form == "claim"][:_LISTED]
    questions = [finding for finding in job.findings if finding.form == "question"][:_LISTED]
    return {
        "summary": job.summary,
        "strengths": _numbered(job.strengths),
        "weaknesses": _numbered([f"{finding.claim} {finding.threatens}".strip() for finding in claims]),
        "questions": _numbered([finding.claim for finding in questions]),
        "suggestions": _numbered([finding.fix for finding in job.findings[:_LISTED] if finding.fix]),
    }


def _entry(label: str, finding: Finding) -> str:
    return f"Finding {label} ({finding.severity}{', unverified' * (finding.form == 'question')}): {finding.claim}"


def _described(scale: Scale) -> str:
    points = "; ".join(f"{point.value:g} {point.meaning}".strip() for point in scale.points)
    return f"Scale {scale.name}: {points}" + (
        f" (the bar is {scale.accept_from:g})" if scale.accept_from else ""
    )


def _numbered(items: Sequence[str]) -> str:
    return "\n\n".join(f"{number}. {item}" for number, item in enumerate(items, 1))


def _joined(field: FormField, parts: Mapping[str, str]) -> str:
    # "Questions" needs no label for its questions; "Strengths and Weaknesses" needs both.
    shared = any(name in field.title.lower() for name in field.holds[1:])
    labels = {name: f"{name.capitalize()}:\n\n" for name in field.holds[0 if shared else 1 :]}
    return "\n\n".join(labels.get(name, "") + parts[name] for name in field.holds if parts.get(name))
