"""The ruling. The moderator is shown the cited text itself, since a real quote can be beside the point."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from skeptree.llm import Reply
from skeptree.methods.concerns.case import Case, cited_by_anyone, ids_of, transcript
from skeptree.methods.concerns.exhibits import exhibits
from skeptree.methods.concerns.raising import absence_in
from skeptree.methods.concerns.unverified import put_as_question
from skeptree.methods.job import Job
from skeptree.methods.labels import one_each
from skeptree.paper import Sentence
from skeptree.paper.search import Index
from skeptree.result import Category, Severity, Turn

TASK = """\
Role: moderator. Rule on each concern. {view} Weigh the text itself above what either side says of it.
- stands: a real problem is left that the text neither answers nor admits.
- answered: the cited text gives what was said to be lacking, or shows the concern to be mistaken. Text that \
is merely on the topic does not.
- stated: the authors admit substantially this limitation, or say that they left this out and why. Restating \
it in more detail, or asking them to remedy it, is still stated. It stands only if the concern, in its own \
words, goes materially further, such as by showing that a main claim fails.
{grounds}
- unfair: it would fit any paper, or asks only for state-of-the-art results, for more experiments that no \
claim needs, or for another method or topic, or faults simplicity, a negative result or the English. A \
named test or discussion that would show whether the results are general or useful is fair. {unfair}
- unclear: only something that nobody here can see would settle it: a figure, unreliable text, or a \
supplement that the paper cites for this very point.
{extra}
{exhibits}
{admitted}
{cases}"""

IN_EXCERPTS = """\
The advocate searched the whole paper and you see only excerpts, so what the advocate could not find is \
absent, and facts that the advocate does not dispute are true."""
IN_THE_PAPER = """\
Look up the sentences that each side cites in the paper above, and read them in their place. The advocate has \
searched it, so what neither of you finds is absent."""
UNSUPPORTED = """\
- unsupported: the text that the concern cites does not say what is attributed to it, or is beside the \
point. For something missing, it is enough to cite the claim or experiment that needs it."""
GIVEN = """\
These concerns come from a reviewer who could not cite ids. Rule on each one's central assertion: if the paper \
shows that to be untrue, it is answered, even if more could always be asked."""
LEADS = """\
Where a concern stands and points to a deeper or neighbouring problem, give up to {most} leads: distinct \
things for the skeptic to examine next, not rewordings."""

_ADMISSIONS_A_CASE = 3


class Ruling(BaseModel):
    id: str
    reasoning: str = Field(description="brief, for the authors")
    verdict: Literal["stands", "answered", "stated", "unsupported", "unfair", "unclear"]
    evidence: list[str] = Field(description="ids that answer or admit it, or come closest")
    severity: Severity
    beyond_stated: str = Field(
        description='only if the authors admit this same weakness in part: what the concern adds. Usually ""'
    )
    leads: list[str] = Field(description="what to examine next")


class Rulings(Reply):
    step = "rulings"
    rulings: Sequence[Ruling]


class GivenRuling(Ruling):
    """A concern from elsewhere arrives as bare text, so the moderator also fills in the rest."""

    verdict: Literal["stands", "answered", "stated", "unfair", "unclear"]
    title: str = Field(description="the concern in under ten words")
    category: Category
    missing: str = Field(description='what it says the paper lacks, or ""')
    fix: str = Field(description='what the authors should do if it stands, or ""')


class GivenRulings(Rulings):
    step = "given_rulings"
    rulings: list[GivenRuling]


async def moderate(job: Job, cases: Sequence[Case], step: str, *, given: bool, leads: int) -> None:
    if not cases:
        return
    admissions = _admissions_near(job, cases)
    kind = GivenRulings if given else Rulings
    transcripts = "\n\n".join(transcript(job, case) for case in cases)
    shown = exhibits(job, kind, [*cited_by_anyone(job, cases), *admissions], transcripts)

    def among_seen(ruling: Ruling) -> list[str]:
        return [sentence.id for sentence in job.sentences(ruling.evidence) if sentence.id in shown.ids]

    def doubt(reply: Rulings) -> str | None:
        bare = [r.id for r in reply.rulings if r.verdict in ("answered", "stated") and not among_seen(r)]
        return f"Cite the sentences that answer or admit {', '.join(bare)}." if bare else None

    with job.attempt(f"ruling ({step})"):
        reply = await job.ask(
            kind,
            TASK.format(
                view=IN_THE_PAPER if shown.window else IN_EXCERPTS,
                grounds="" if given else UNSUPPORTED,
                unfair="Also unfair in this field: " + " ".join(job.field.unfair) if job.field.unfair else "",
                extra=GIVEN if given else LEADS.format(most=leads) if leads else "",
                exhibits=shown.text,
                admitted=f"Possible admissions, related or not: {ids_of(admissions)}.\n"
                if admissions
                else "",
                cases=transcripts,
            ),
            window=shown.window,
            judge=True,
            check=lambda reply: one_each([case.label for case in cases], reply.rulings),
            doubt=doubt,
            choices={"id": [case.label for case in cases], "evidence": shown.ids},
            counts={"rulings": (len(cases), len(cases)), "leads": (0, leads)},
            max_tokens=300 + 400 * len(cases),
        )
        by_label = {ruling.id: ruling for ruling in reply.rulings}
        for case in cases:
            ruling = by_label[case.label]
            _apply(job, case, ruling.model_copy(update={"evidence": among_seen(ruling)}))
            case.leads = [job.prose(lead) for lead in ruling.leads if lead.strip()][:leads]
        return
    for case in cases:
        put_as_question(job, case.concern, "The ruling on it failed.")


def _apply(job: Job, case: Case, ruling: Ruling) -> None:
    concern, verdict = case.concern, ruling.verdict
    reasoning, evidence = job.prose(ruling.reasoning), job.evidence(ruling.evidence)
    concern.severity = ruling.severity
    if isinstance(ruling, GivenRuling):
        concern.title, concern.category = job.prose(ruling.title).rstrip("."), ruling.category
        concern.fix, concern.absence = job.prose(ruling.fix), absence_in(job, concern.claim, ruling.missing)
        concern.unfair = reasoning if verdict == "unfair" else ""
        verdict = "stands" if verdict == "unfair" else verdict
    if verdict in ("answered", "stated") and not evidence:
        evidence = job.evidence(s.id for s in case.cited_in_defence) if case.contested else []
        verdict = verdict if evidence else "unclear"
    concern.trail.append(Turn(role="moderator", action=verdict, text=reasoning, evidence=evidence))
    if verdict == "stands":
        concern.beyond_stated = job.prose(ruling.beyond_stated)
    elif verdict == "unclear":
        put_as_question(job, concern, "The text alone does not settle it.")
    else:
        case.concern = concern.dismissed(
            verdict, reasoning, evidence if verdict in ("answered", "stated") else []
        )


def _admissions_near(job: Job, cases: Sequence[Case]) -> list[Sentence]:
    if len(job.stated) <= _ADMISSIONS_A_CASE:
        return job.stated
    index = Index([sentence.text for sentence in job.stated])
    near = {position for case in cases for position in index.best(case.concern.claim, _ADMISSIONS_A_CASE)}
    return [job.stated[position] for position in sorted(near)]
