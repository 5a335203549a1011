"""Panel Review: all survivors side by side, merged, corrected and ranked."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field
from rapidfuzz import fuzz, utils

from skeptree.llm import Reply, estimate_tokens
from skeptree.methods.concerns.case import ids_of
from skeptree.methods.concerns.unverified import put_as_question
from skeptree.methods.job import Job
from skeptree.methods.showing import excerpts
from skeptree.methods.tasks import together
from skeptree.result import Category, Finding, Severity, Turn

TASK = """\
Role: the panel, speaking for scope, methodology, theory, reproducibility and fairness at once. The concerns \
below were raised independently and survived the authors' defence. Turn them into the list that the authors \
should work through, the most important first. Every concern appears exactly once: as a decision's id, or \
among another's members.
- merge: the members are the same underlying problem as this one, or faults of the same experiment or \
statement that one revision would mend. Write one title, \
claim and fix that keep the specific points and numbers of each, briefly. Never merge unrelated problems.
- downgrade, to minor; reclassify, to another category; otherwise endorse.
- reject, only on a clear ground: unfair, unsupported, or answered or stated in sentences that you cite.
Rank by what the paper stands to lose with expert reviewers, and by how certain the fault is:
1. Flaws that undermine a main result.
2. Plain faults that anyone can verify on the page: a false statement, numbers or descriptions that conflict, \
an omitted fact without which a main result cannot be interpreted. These rank high even when minor.
3. What most reviewers would press on: a missing comparison or ablation, novelty over the closest work, \
motivation, reach and cost, a method that cannot be followed.
4. Conjectures about what might go wrong, and fine points that few readers would notice.
A concern that both the close reading and the questions raised is one that reviewers will raise too. \
Many authors act on the first ten only. Make those ten different problems that between them cover each kind \
of objection that holds: the best concern of a new kind goes before a third one about the same experiment.
{context}
{concerns}"""

RANK = """\
Role: the panel. Order these concerns about the paper by how much they matter. An error in a main result \
comes first, and a general wish last. Name each once.

{concerns}"""

_SAME_WORDS = 80  # of 100
_SAME_WORDS_ON_ONE_PASSAGE = 62


class Decision(BaseModel):
    id: str
    members: list[str]
    reason: str = Field(description="one sentence, naming no concern by id")
    action: Literal["endorse", "merge", "downgrade", "reclassify", "reject"]
    category: Category
    severity: Severity
    title: str = Field(description='this, claim and fix are "" unless you merge')
    claim: str
    fix: str
    ground: Literal["none", "unfair", "unsupported", "answered", "stated"]
    evidence: list[str] = Field(description="ids behind a rejection")


class Decisions(Reply):
    step = "panel"
    decisions: list[Decision]


class Ranking(Reply):
    step = "ranking"
    order: list[str]


async def convene(job: Job, survivors: Sequence[Finding]) -> list[Finding]:
    """The survivors in rank order, less those merged into others. A rejected one is a `Dismissed`."""
    if not survivors:
        return []
    job.show("panel", None, "Panel", "working")
    ranked = await (_rank if job.judge.facts.small else _sit)(job, survivors)
    job.show("panel", None, "Panel", "done" if ranked else "failed")
    return ranked or by_severity(survivors)


def by_severity(findings: Sequence[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: (finding.severity != "major", finding.form != "claim"))


async def _sit(job: Job, survivors: Sequence[Finding]) -> list[Finding] | None:
    labelled = {f"c{number}": concern for number, concern in enumerate(survivors, 1)}
    window = job.windows[0] if len(job.windows) == 1 else None
    listing = "\n\n".join(_entry(job, label, concern) for label, concern in labelled.items())
    task = TASK.format(context=_context(job, survivors, has_paper=bool(window)), concerns=listing)
    room = job.judge.facts.context - (estimate_tokens(window.text) if window else 0)
    if len(survivors) > 2 and 2 * estimate_tokens(task) + 1000 > room:
        return await _sit_in_halves(job, survivors)

    def doubt(reply: Decisions) -> str | None:
        named = [label for decision in reply.decisions for label in {decision.id, *decision.members}]
        wrong = sorted(
            {label for label in (*labelled, *named) if named.count(label) != 1 or label not in labelled}
        )
        return f"Each concern must appear exactly once. Look again at: {', '.join(wrong)}." if wrong else None

    with job.attempt("panel"):
        reply = await job.ask(
            Decisions,
            task,
            window=window,
            judge=True,
            check=lambda reply: None if reply.decisions else "Decide on every concern.",
            doubt=doubt,
            choices={"id": list(labelled), "members": list(labelled)},
            max_tokens=500 + 250 * len(labelled),
            closing=True,
        )
        ranked = []
        for decision in reply.decisions:
            if lead := labelled.pop(decision.id, None):
                members = [
                    labelled.pop(label) for label in dict.fromkeys(decision.members) if label in labelled
                ]
                ranked += _decided(job, lead, members, decision)
        return ranked + by_severity(list(labelled.values()))  # those it passed over still stand
    return None


async def _sit_in_halves(job: Job, survivors: Sequence[Finding]) -> list[Finding]:
    """For a context too short to hold them all. Sorting by category keeps most duplicates together."""
    job.skip("one panel", "The context is too short for all concerns at once, so some findings may overlap.")
    ordered, middle = sorted(survivors, key=lambda concern: concern.category), len(survivors) // 2
    halves = [ordered[:middle], ordered[middle:]]
    ranked = await together(_sit(job, half) for half in halves)
    placed = [pair for result, half in zip(ranked, halves, strict=True) for pair in enumerate(result or half)]
    return by_severity([concern for _, concern in sorted(placed, key=lambda pair: pair[0])])


def _entry(job: Job, label: str, concern: Finding) -> str:
    facts = [concern.source, concern.category, concern.severity] + ["unverified"] * (
        concern.form == "question"
    )
    cited = ids_of(job.sentences_behind(concern.evidence))
    return f"Concern {label} ({', '.join(facts)}; cites {cited}): {concern.claim}\nFix: {concern.fix}"


def _context(job: Job, survivors: Sequence[Finding], *, has_paper: bool) -> str:
    if not has_paper:
        cited = job.sentences_behind(quote for concern in survivors for quote in concern.evidence[:1])
        return f"The paper: {job.summary}\n<excerpts>\n{excerpts(job.paper, cited)}\n</excerpts>\n"
    settled = [
        f"- {fallen.title or fallen.claim} ({fallen.reason} at {ids_of(job.sentences_behind(fallen.evidence))})"
        for fallen in job.dismissed
        if fallen.reason in ("answered", "stated")
    ]
    return (
        "Other concerns fell in debate. Check any repeat of them:\n" + "\n".join(settled) + "\n"
        if settled
        else ""
    )


def _decided(job: Job, lead: Finding, members: list[Finding], decision: Decision) -> list[Finding]:
    reason, evidence = job.prose(decision.reason), job.evidence(decision.evidence)
    ground = "unsupported" if decision.ground == "none" else decision.ground
    if decision.action == "reject" and (evidence or ground not in ("answered", "stated")):
        fallen: list[Finding] = []
        for concern in (lead, *members):
            concern.trail.append(Turn(role="panel", action="rejected", text=reason, evidence=evidence))
            fallen.append(concern.dismissed(ground, reason, evidence))
        return fallen
    severity = "minor" if decision.action == "downgrade" else decision.severity
    if members:
        action = "merged"
        _merge(lead, members, reason)
        _reword(job, lead, decision)
    elif (lead.severity, severity) == ("major", "minor"):
        action = "downgraded"
    else:
        action = "endorsed" if decision.category == lead.category else "reclassified"
    lead.category, lead.severity = decision.category, severity
    lead.trail.append(Turn(role="panel", action=action, text=reason))
    return [lead]


def _merge(lead: Finding, members: Sequence[Finding], reason: str) -> None:
    for member in members:
        member.trail.append(Turn(role="panel", action="merged", text=reason))
        lead.merged.append(member)
        lead.evidence = lead.evidence + [quote for quote in member.evidence if quote not in lead.evidence]
        lead.works = lead.works + [work for work in member.works if work not in lead.works]


def _reword(job: Job, lead: Finding, decision: Decision) -> None:
    """Takes the panel's wording, unless that would assert what a member only asks."""
    if not decision.claim.strip() or (
        lead.form == "claim" and any(m.form == "question" for m in lead.merged)
    ):
        return
    unverified, lead.form = lead.form == "question", "claim"
    lead.claim = job.prose(decision.claim)
    lead.title = job.prose(decision.title).rstrip(".") or lead.title
    lead.fix = job.prose(decision.fix) or lead.fix
    if unverified:
        put_as_question(job, lead, "Merging does not verify it.")


async def _rank(job: Job, survivors: Sequence[Finding]) -> list[Finding]:
    """A small model merges unlike things, so wording decides the merges and it only ranks."""
    distinct: list[Finding] = []
    for concern in by_severity(survivors):
        if twin := next((kept for kept in distinct if _alike(kept, concern)), None):
            _merge(twin, [concern], "It repeats another concern.")
        else:
            distinct.append(concern)
    labelled = {f"c{number}": concern for number, concern in enumerate(distinct, 1)}
    order: list[str] = []
    with job.attempt("panel"):
        reply = await job.ask(
            Ranking,
            RANK.format(concerns="\n".join(f"Concern {label}: {c.claim}" for label, c in labelled.items())),
            judge=True,
            choices={"order": list(labelled)},
            counts={"order": (1, len(labelled))},
            max_tokens=100 + 8 * len(labelled),
            closing=True,
        )
        order = [label for label in reply.order if label in labelled]
        for concern in distinct:
            concern.trail.append(Turn(role="panel", action="merged" if concern.merged else "endorsed"))
    ranked = [labelled[label] for label in dict.fromkeys([*order, *labelled])]
    return by_severity(ranked)  # its order is trusted only among equals


def _alike(one: Finding, other: Finding) -> bool:
    shared = any(quote in one.evidence for quote in other.evidence)
    if one.title or other.title:  # a probe, whose stock phrases and sentences unlike concerns share
        return shared and one.title == other.title
    likeness = fuzz.token_set_ratio(one.claim, other.claim, processor=utils.default_process)
    return likeness >= (_SAME_WORDS_ON_ONE_PASSAGE if shared else _SAME_WORDS)
