"""What every concern goes through, whatever raised it: defence, rejoinder, ruling."""

from collections.abc import Sequence
from itertools import groupby

from skeptree.llm import estimate_tokens
from skeptree.methods.concerns.advocate import defend
from skeptree.methods.concerns.case import Case, Plea, cited_by_anyone, transcript
from skeptree.methods.concerns.moderator import moderate
from skeptree.methods.concerns.pools import Raised, pools
from skeptree.methods.concerns.rejoinder import rejoin
from skeptree.methods.concerns.unverified import GIVEN, mark_unverified, put_as_question
from skeptree.methods.concerns.weighing import weigh
from skeptree.methods.job import Job
from skeptree.methods.showing import excerpts
from skeptree.methods.tasks import together
from skeptree.result import Dismissed, Finding, Turn
from skeptree.runs.events import NodeState

_CLOSEST_SHOWN = 3
_CONTEXT_A_CONCERN = 2400  # tokens: its excerpts, both sides and the ruling, or its share beside a window
_WEIGHED = {
    "answered": "This passage appears to answer it.",
    "stated": "The authors appear to admit it here.",
    "stands": "None of the closest passages appears to answer or admit it.",
}


async def debate(job: Job, raised: Raised, *, leads: int = 0) -> list[Case]:
    """A case for each concern, in order. Its concern is a `Dismissed` if it fell."""
    apart = pools(job.journal, raised) if job.plan.pooled else [raised]
    heard = await together(_debate(job, pool, leads) for pool in apart)
    return [case for parent in raised for cases in heard for case in cases if case.parent == parent]


async def _debate(job: Job, raised: Raised, leads: int) -> list[Case]:
    fitting = max(job.context // _CONTEXT_A_CONCERN, 1)
    size = 1 if job.judge.facts.small else min(job.plan.batch, fitting)
    placed = [(_unless_unanchored(concern), parent) for parent in raised for concern in raised[parent]]
    cases = [Case(f"c{number % size + 1}", *pair) for number, pair in enumerate(placed)]
    await together(_hear(job, cases[start : start + size], leads) for start in range(0, len(cases), size))
    return cases


async def debated(job: Job, concerns: Sequence[Finding], parent: str) -> list[Finding]:
    """The concerns as the debate left them, for `Job.keep`."""
    return [case.concern for case in await _debate(job, {parent: concerns}, 0)]


def undebated(job: Job, concerns: Sequence[Finding]) -> list[Finding]:
    """For methods with no defence: quotes must still resolve, and nothing is asserted to be missing."""
    ended = [_unless_unanchored(concern) for concern in concerns]
    for concern in ended:
        if concern.absence and not isinstance(concern, Dismissed):
            # Only marked: these methods are compared with others, so their words stay their own.
            mark_unverified(concern, "This method has no defence to search for it.")
    return ended


async def _hear(job: Job, cases: Sequence[Case], leads: int) -> None:
    step, given = _sources(cases), cases[0].concern.source == GIVEN
    job.debated += len(_open(cases))
    for case in cases:
        job.show(case.concern.id, case.parent, case.concern.title or case.concern.claim, "working")

    if job.judge.facts.small:
        await together(_weigh(job, case, step, leads) for case in _open(cases))
    elif _open(cases):
        await defend(job, _open(cases), step)
        if not given:  # nobody is here to speak for a concern that came from elsewhere
            await together(rejoin(job, group, _sources(group)) for group in _contested(job, cases))
        heard = _fitting(job, [case for case in _open(cases) if case.pleas])
        await together(moderate(job, group, step, given=given, leads=leads) for group in heard)

    for case in _open(cases):
        _record_search(job, case)
    for case in cases:
        state: NodeState = "dismissed" if isinstance(case.concern, Dismissed) else "stands"
        job.show(case.concern.id, case.parent, case.concern.title or case.concern.claim, state)


def _sources(cases: Sequence[Case]) -> str:
    return ", ".join(dict.fromkeys(case.concern.source for case in cases))


def _contested(job: Job, cases: Sequence[Case]) -> list[list[Case]]:
    """Each skeptic answers for its own concerns, and never sees another's."""
    by_skeptic = groupby((case for case in cases if case.contested), key=lambda case: case.parent)
    return [group for _, own in by_skeptic for group in _fitting(job, list(own))]


def _open(cases: Sequence[Case]) -> list[Case]:
    return [case for case in cases if not isinstance(case.concern, Dismissed)]


def _fitting(job: Job, cases: list[Case]) -> list[list[Case]]:
    """Halves a batch until what both sides cite leaves room for the task and the reply."""
    record = excerpts(job.paper, cited_by_anyone(job, cases)) + "".join(
        transcript(job, case) for case in cases
    )
    if len(cases) < 2 or 2 * estimate_tokens(record) < job.context:
        return [cases]
    middle = len(cases) // 2
    return _fitting(job, cases[:middle]) + _fitting(job, cases[middle:])


def _unless_unanchored(concern: Finding) -> Finding:
    if concern.evidence or concern.source == GIVEN or isinstance(concern, Dismissed):
        return concern
    return concern.dismissed(
        "unsupported", "It points to no passage of the paper, though it was asked twice."
    )


async def _weigh(job: Job, case: Case, step: str, leads: int) -> None:
    """The same defence and ruling, in steps that a small model can do."""
    with job.attempt(f"defence ({step})"):
        weighed = await weigh(job, case.concern)
        concern, text = case.concern, _WEIGHED[weighed.outcome]
        evidence = job.evidence(sentence.id for sentence in weighed.passages)
        action = "conceded" if weighed.outcome == "stands" else "rebutted"
        concern.trail.append(Turn(role="advocate", action=action, text=text, evidence=evidence))
        concern.trail.append(Turn(role="moderator", action=weighed.outcome))
        case.searched_all = True
        if weighed.outcome == "stands":
            case.pleas = [Plea("conceded", text, weighed.passages)]
            case.leads = ["What else rests on the same weakness.", "A different problem of this kind."][
                :leads
            ]
        else:
            case.concern = concern.dismissed(weighed.outcome, text, evidence)


def _record_search(job: Job, case: Case) -> None:
    concern = case.concern
    closest = case.cited_in_defence or job.closest(concern.claim, _CLOSEST_SHOWN)
    quotes = job.evidence(sentence.id for sentence in closest)
    concern.evidence = concern.evidence or quotes
    if concern.absence and case.pleas:
        concern.absence.searched = _searched(job, case)
        concern.absence.closest = quotes[: _CLOSEST_SHOWN + 1]
        ruling = next((t.text for t in concern.trail if t.role == "moderator" and t.text), "")
        concern.absence.shortfall = ruling if case.contested else " ".join(plea.text for plea in case.pleas)
    if not case.searched_all:
        put_as_question(job, concern, "The defence could not be completed.")
    elif concern.absence and job.paper.gaps:
        put_as_question(job, concern, "Part of the paper could not be read, and it may be there.")
    elif job.judge.facts.small and (concern.absence or concern.source == GIVEN):
        put_as_question(job, concern, "A model this small often misses the passage that answers a concern.")


def _searched(job: Job, case: Case) -> str:
    if job.judge.facts.small and job.judge.facts.attention:
        return "Every sentence of the paper, of which the closest were weighed."
    if job.judge.facts.small:
        return "The passages closest to it, from the whole paper, weighed one by one."
    if not case.searched_all:
        return f"Only {len(case.pleas)} of the paper's {len(job.windows)} parts."
    supplements = len(job.paper.documents) - 1
    extent = f"All {len(job.paper.passages)} passages of the paper"
    extent += f" and its {supplements} supplement{'s' * (supplements > 1)}" if supplements > 0 else ""
    extent += f", in {len(job.windows)} parts" if len(job.windows) > 1 else ""
    unseen = " or the appendix that it cites, which was not supplied" * job.paper.lacks_its_appendix
    return f"{extent}, but not the inside of figures{unseen}."
