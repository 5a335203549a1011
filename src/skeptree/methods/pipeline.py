"""A review, from a read paper to ranked findings.

        ┌ question tree ─┐
survey ─┼ five skeptics ─┼→ concerns → debate → panel → findings → written review
        ├ close reading ─┤                └───────┴───→ dismissed
        └ checks ────────┘
"""

import asyncio
from collections.abc import Awaitable, Sequence
from typing import NamedTuple

from skeptree.errors import InputError
from skeptree.llm import Reply
from skeptree.methods import checks, close_reading
from skeptree.methods.baselines import BASELINES
from skeptree.methods.checks import contradictions
from skeptree.methods.concerns.advocate import Defences
from skeptree.methods.concerns.debate import debate, undebated
from skeptree.methods.concerns.moderator import Rulings
from skeptree.methods.concerns.panel import Decisions, convene
from skeptree.methods.concerns.rejoinder import Rejoinders
from skeptree.methods.concerns.shapes import Concerns
from skeptree.methods.concerns.skeptics import grow_forest
from skeptree.methods.job import Job
from skeptree.methods.plan import METHODS
from skeptree.methods.questions import tree
from skeptree.methods.questions.leaves import Answers
from skeptree.methods.survey import Survey, survey
from skeptree.methods.tasks import together
from skeptree.methods.writing import Written, write_review
from skeptree.result import Finding

# The replies of the calls that carry the paper. They go out as one schema, so they share one cache.
FAMILY: tuple[type[Reply], ...] = (Survey, Concerns, Answers, Defences, Decisions, Written, *checks.REPLIES)
# A large batch cites more than the cached paper costs.
POOLED_FAMILY: tuple[type[Reply], ...] = (*FAMILY, Rejoinders, Rulings)


class Source(NamedTuple):
    name: str
    label: str
    concerns: Awaitable[list[Finding]]


def method_names() -> list[str]:
    return [*METHODS, *BASELINES]


def require_method(name: str) -> None:
    if name not in method_names():
        raise InputError(f"There is no method {name!r}. Choose from: {', '.join(method_names())}.")


async def run_review(job: Job) -> None:
    plan = job.plan
    if plan.method in BASELINES:
        with job.attempt(plan.method):
            await BASELINES[plan.method](job)
        return

    job.family = POOLED_FAMILY if plan.pooled else FAMILY
    questions = tree.Tree(job)
    opening = [survey(job)] if plan.survey else []
    await together([*opening, questions.plant()] if plan.questions else opening)

    for concerns in await together(_branches(job, questions)):
        job.keep(concerns)

    if plan.panel:
        survivors, job.findings = job.findings, []
        job.keep(await convene(job, survivors))
    if plan.checks:
        job.findings = with_facts(job.findings, checks.lint_paper(job.paper))
        for reason in checks.lint_skipped(job.paper):
            job.skip("lint", reason)
    await write_review(job)


def _branches(job: Job, questions: tree.Tree) -> list[Awaitable[list[Finding]]]:
    """Each raises and debates its concerns without waiting for the others."""
    plan, branches, known = job.plan, [], None
    checked = [
        Source(name, name.capitalize(), run(job)) for name, run in checks.CHECKS.items() if plan.checks
    ]
    if not checked:
        job.skip("checks", f"Figures, contradictions, lint and literature are not part of {plan.method}.")
    if plan.close_reading:
        first = asyncio.ensure_future(close_reading.read_closely(job))
        known = None if plan.small else first  # a small model repeats whatever it is told to avoid
        # Both are one reading of the paper, begun at the same moment.
        alike = [source for source in checked if plan.pooled and source.name == contradictions.SOURCE]
        checked = [source for source in checked if source not in alike]
        branches.append(
            _raise_and_debate(job, [Source(close_reading.SOURCE, "Close reading", first), *alike])
        )
    if plan.questions:
        branches.append(
            _raise_and_debate(job, [Source(tree.SOURCE, "Question tree", questions.raise_concerns())])
        )
    if plan.skeptics != "none":
        branches.append(grow_forest(job, known))
    return [*branches, *(_raise_and_debate(job, [source]) for source in checked)]


def with_facts(ranked: list[Finding], facts: list[Finding]) -> list[Finding]:
    """Lint's findings need no debate. A major one is certain, so it leads; the rest are chores."""
    return [f for f in facts if f.severity == "major"] + ranked + [f for f in facts if f.severity != "major"]


async def _raise_and_debate(job: Job, sources: Sequence[Source]) -> list[Finding]:
    names = [source.name for source in sources]
    raised = dict(zip(names, await together(_raise(job, source) for source in sources), strict=True))
    if job.plan.debate:
        ended = [case.concern for case in await debate(job, raised)]
    else:
        ended = undebated(job, [concern for concerns in raised.values() for concern in concerns])
    for name, label, _ in sources:
        job.show(name, None, label, "done" if raised[name] else "failed" if job.gaps else "abstained")
    return ended


async def _raise(job: Job, source: Source) -> list[Finding]:
    job.show(source.name, None, source.label, "working")
    with job.attempt(source.name):
        return await source.concerns
    return []
