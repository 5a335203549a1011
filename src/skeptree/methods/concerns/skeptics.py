"""Five skeptics, each growing a tree of concerns from its own brief. None sees another's concerns."""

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
from skeptree.runs.events import NodeState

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

    @property
    def label(self) -> str:
        return f"{self.name.capitalize()} skeptic"


@dataclass(frozen=True)
class Argued:
    """What one skeptic raised at one node of its tree."""

    skeptic: Skeptic
    node: DebateNode
    concerns: list[Finding]

    @property
    def parent(self) -> str:
        return self.node.concern or self.skeptic.source


async def grow_forest(job: Job, known: Awaitable[list[Finding]] | None = None) -> list[Finding]:
    """Every concern that the skeptics raised, as its debate left it."""
    told = guidance(job, norms=False) + await beyond(known)
    five = [Skeptic(lens, job.field.skeptics[lens], told) for lens in LENSES]
    skeptics = five if job.plan.skeptics == "five" else [Skeptic(None, GENERALIST, told)]
    job.debates = [DebateNode(id=skeptic.name, topic=skeptic.brief.question) for skeptic in skeptics]
    trees = list(zip(skeptics, job.debates, strict=True))
    grown = await together(_grow(job, group) for group in job.plan.sharing_calls(trees))
    concerns = [concern for group in grown for concern in group]
    return [concern for skeptic in skeptics for concern in concerns if concern.source == skeptic.source]


async def _grow(job: Job, trees: Sequence[tuple[Skeptic, DebateNode]]) -> list[Finding]:
    for skeptic, _ in trees:
        job.show(skeptic.source, None, skeptic.label, "working")
    openings = await together(_open(job, *tree) for tree in trees)
    cases = await _hear(job, openings, leads=job.plan.children)
    nodes = [(skeptic, node) for skeptic, root in trees for node in root.children]
    promising = [
        (skeptic, node, case)
        for (skeptic, node), case in zip(nodes, cases, strict=True)
        if case.leads and not isinstance(case.concern, Dismissed)
    ]

    async def deepen(branches: Sequence[tuple[Skeptic, DebateNode, Case]]) -> list[Case]:
        return await _hear(job, await together(_expand(job, *branch) for branch in branches), leads=0)

    deeper = await together(map(deepen, job.plan.sharing_calls(promising)))
    for skeptic, root in trees:
        state: NodeState = "done" if root.children else "abstained" if root.abstained else "failed"
        job.show(skeptic.source, None, skeptic.label, state)
    return [case.concern for group in (cases, *deeper) for case in group]


async def _open(job: Job, skeptic: Skeptic, root: DebateNode) -> Argued:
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
    argued, answered = _argued(job, skeptic, root, replies), [reply for reply in replies if reply]
    failed = any(gap.step == f"{skeptic.name} skeptic" for gap in job.gaps)
    if answered and not (argued.concerns or failed):
        root.abstained = job.prose(answered[0].none_because) or "It found nothing to raise."
    return argued


async def _expand(job: Job, skeptic: Skeptic, node: DebateNode, parent: Case) -> Argued:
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
    return _argued(job, skeptic, node, await together(map(follow, groups)))


async def _argue(job: Job, skeptic: Skeptic, task: str, window: Window, most: int) -> Concerns | None:
    with job.attempt(f"{skeptic.name} skeptic"):
        return await ask_for_concerns(
            job, task, window, most=most, category=skeptic.lens, temperature=_TEMPERATURE
        )
    return None


def _argued(job: Job, skeptic: Skeptic, node: DebateNode, replies: Sequence[Concerns | None]) -> Argued:
    raised = [concern for reply in replies if reply for concern in reply.concerns]
    return Argued(skeptic, node, as_findings(job, raised, skeptic.source, node.id))


async def _hear(job: Job, arguments: Sequence[Argued], *, leads: int) -> list[Case]:
    """Debates what was raised, and hangs each concern under its node."""
    cases = await debate(job, {argued.parent: argued.concerns for argued in arguments}, leads=leads)
    for argued in arguments:
        own = [case.concern for case in cases if case.parent == argued.parent]
        argued.node.children = [
            DebateNode(id=f"{argued.node.id}.{n}", topic=concern.title or concern.claim, concern=concern.id)
            for n, concern in enumerate(own, 1)
        ]
    return cases
