"""Five skeptics, each growing a tree of concerns from its own brief. They share nothing."""

from collections.abc import Awaitable, Sequence
from dataclasses import dataclass

from skeptree.methods.concerns.case import Case
from skeptree.methods.concerns.debate import debate
from skeptree.methods.concerns.probing import probed
from skeptree.methods.concerns.raising import as_findings, ask_for_concerns, beyond, guidance
from skeptree.methods.concerns.shapes import Concerns
from skeptree.methods.job import Job
from skeptree.methods.showing import Window
from skeptree.methods.tasks import together
from skeptree.packs.model import LENSES, Brief, Lens
from skeptree.result import DebateNode, Dismissed, Finding

ARGUE = """\
Role: the {name} skeptic. {brief}
{guidance}
{question} Give the one strongest concern of this kind that the authors have not admitted. If your lens does \
not apply to this paper, or shows nothing real, raise none and say why."""

EXPAND = """\
Role: the {name} skeptic. {brief}
{guidance}
This concern of yours stood: {parent}
Follow each lead below to at most one further concern, in order. It must be a different problem, with a \
different fix. Pass over a lead that comes to nothing.
{leads}"""

GENERALIST = Brief(
    question="Where is this paper weakest?",
    brief="You examine its scope, methodology, theory, reproducibility and fairness alike.",
)
_TEMPERATURE = 0.3


@dataclass(frozen=True)
class Skeptic:
    lens: Lens | None
    brief: Brief
    guidance: str

    @property
    def name(self) -> str:
        return self.lens or "general"

    @property
    def source(self) -> str:
        return f"skeptic:{self.name}"


async def grow_forest(job: Job, known: Awaitable[list[Finding]] | None = None) -> list[Finding]:
    """Every concern that the skeptics raised, as its debate left it."""
    told = guidance(job, norms=False) + await beyond(known)
    five = [Skeptic(lens, job.field.skeptics[lens], told) for lens in LENSES]
    skeptics = five if job.plan.skeptics == "five" else [Skeptic(None, GENERALIST, told)]
    job.debates = [DebateNode(id=skeptic.name, topic=skeptic.brief.question) for skeptic in skeptics]
    trees = await together(_grow(job, *pair) for pair in zip(skeptics, job.debates, strict=True))
    return [concern for tree in trees for concern in tree]


async def _grow(job: Job, skeptic: Skeptic, root: DebateNode) -> list[Finding]:
    label = f"{skeptic.name.capitalize()} skeptic"
    job.show(skeptic.source, None, label, "working")
    task = ARGUE.format(
        name=skeptic.name,
        brief=skeptic.brief.brief,
        guidance=skeptic.guidance,
        question=skeptic.brief.question,
    )
    if job.plan.small:
        replies = [await probed(job, skeptic.lens)]
    else:
        replies = await together(_argue(job, skeptic, task, window, 1) for window in job.windows)
    cases = await _hear(job, skeptic, root, replies, skeptic.source, leads=job.plan.children)
    branches = await together(_expand(job, skeptic, *pair) for pair in zip(cases, root.children, strict=True))
    job.show(skeptic.source, None, label, "done" if cases else "abstained" if root.abstained else "failed")
    return [case.concern for case in cases] + [concern for branch in branches for concern in branch]


async def _expand(job: Job, skeptic: Skeptic, parent: Case, node: DebateNode) -> list[Finding]:
    if isinstance(parent.concern, Dismissed) or not parent.leads:
        return []
    anchor = job.sentences_behind(parent.concern.evidence)[0]
    window = next(window for window in job.windows if anchor.id in window.ids)

    async def follow(leads: list[str]) -> Concerns | None:
        task = EXPAND.format(
            name=skeptic.name,
            brief=skeptic.brief.brief,
            guidance=skeptic.guidance,
            parent=parent.concern.claim,
            leads="\n".join(f"- {lead}" for lead in leads),
        )
        return await _argue(job, skeptic, task, window, len(leads))

    groups = [[lead] for lead in parent.leads] if job.plan.batch == 1 else [parent.leads]
    cases = await _hear(job, skeptic, node, await together(map(follow, groups)), parent.concern.id, leads=0)
    return [case.concern for case in cases]


async def _argue(job: Job, skeptic: Skeptic, task: str, window: Window, most: int) -> Concerns | None:
    with job.attempt(f"{skeptic.name} skeptic"):
        return await ask_for_concerns(
            job, task, window, most=most, category=skeptic.lens, temperature=_TEMPERATURE
        )
    return None


async def _hear(
    job: Job,
    skeptic: Skeptic,
    node: DebateNode,
    replies: Sequence[Concerns | None],
    parent: str,
    *,
    leads: int,
) -> list[Case]:
    """Debates what was raised, and hangs it under `node`."""
    answered = [reply for reply in replies if reply]
    raised = [concern for reply in answered for concern in reply.concerns]
    failed = any(gap.step == f"{skeptic.name} skeptic" for gap in job.gaps)
    if answered and not (raised or failed) and node.concern is None:
        node.abstained = job.prose(answered[0].none_because) or "It found nothing to raise."
    concerns = as_findings(job, raised, skeptic.source, node.id)
    cases = await debate(job, concerns, parent, leads=leads)
    node.children = [
        DebateNode(
            id=f"{node.id}.{number}", topic=case.concern.title or case.concern.claim, concern=case.concern.id
        )
        for number, case in enumerate(cases, 1)
    ]
    return cases
