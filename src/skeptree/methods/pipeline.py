"""A review, from a read paper to ranked findings.

        ┌ question tree ─┐
survey ─┼ five skeptics ─┼→ concerns → debate → panel → findings → written review
        ├ close reading ─┤                └───────┴───→ dismissed
        └ checks ────────┘
"""

import asyncio
from collections.abc import Awaitable

from skeptree.errors import InputError
from skeptree.llm import Reply
from skeptree.methods import checks, close_reading
from skeptree.methods.baselines import BASELINES
from skeptree.methods.concerns.advocate import Defences
from skeptree.methods.concerns.debate import debated, undebated
from skeptree.methods.concerns.panel import Decisions, convene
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

    questions = tree.Tree(job)
    opening = [survey(job)] if plan.survey else []
    await together([*opening, questions.plant()] if plan.questions else opening)

    branches, known = [], None
    if plan.close_reading:
        first = asyncio.ensure_future(close_reading.read_closely(job))
        known = None if plan.small else first  # a small model repeats whatever it is told to avoid
        branches.append(_raise_and_debate(job, close_reading.SOURCE, "Close reading", first))
    if plan.questions:
        branches.append(_raise_and_debate(job, tree.SOURCE, "Question tree", questions.raise_concerns()))
    if plan.skeptics != "none":
        branches.append(grow_forest(job, known))
    if plan.checks:
        branches += [
            _raise_and_debate(job, name, name.capitalize(), check(job))
            for name, check in checks.CHECKS.items()
        ]
    else:
        job.skip("checks", f"Figures, contradictions, lint and literature are not part of {plan.method}.")
    for concerns in await together(branches):
        job.keep(concerns)

    if plan.panel:
        survivors, job.findings = job.findings, []
        job.keep(await convene(job, survivors))
    if plan.checks:
        job.findings = with_facts(job.findings, checks.lint_paper(job.paper))
        for reason in checks.lint_skipped(job.paper):
            job.skip("lint", reason)
    await write_review(job)


def with_facts(ranked: list[Finding], facts: list[Finding]) -> list[Finding]:
    """Lint's findings need no debate. A major one is certain, so it leads; the rest are chores."""
    return [f for f in facts if f.severity == "major"] + ranked + [f for f in facts if f.severity != "major"]


async def _raise_and_debate(
    job: Job, name: str, label: str, source: Awaitable[list[Finding]]
) -> list[Finding]:
    job.show(name, None, label, "working")
    with job.attempt(name):
        concerns = await source
        ended = await debated(job, concerns, name) if job.plan.debate else undebated(job, concerns)
        job.show(name, None, label, "done" if concerns else "failed" if job.gaps else "abstained")
        return ended
    job.show(name, None, label, "failed")
    return []
