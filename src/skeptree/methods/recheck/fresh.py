"""Concerns that the revision brought in. They are debated like any other."""

from collections.abc import Sequence

from rapidfuzz import fuzz, utils

from skeptree.methods.concerns.debate import debated
from skeptree.methods.concerns.raising import as_findings, ask_for_concerns, guidance
from skeptree.methods.job import Job
from skeptree.methods.recheck.changes import Changes
from skeptree.methods.recheck.listing import id_ranges
from skeptree.methods.showing import Window, shown
from skeptree.methods.tasks import together
from skeptree.result import Dismissed, Finding, Turn

SOURCE = "revision"
TASK = """\
Role: expert reviewer, reading a revision. These sentences are new or reworded: {changed}. The rest was \
reviewed before. Give the weaknesses that the changes bring in, at most {most}, the gravest first: a new claim \
without support, a new result that is unsound, or a number or statement that now disagrees with another part. \
Every concern must cite a changed sentence.
{guidance}{known}"""

_SAME_WORDS = 90  # of 100
_CHANGED_TEXT_SHOWN = 3000  # characters


async def new_concerns(
    job: Job, changes: Changes, known: Sequence[Finding], reopened: Sequence[Finding]
) -> list[Finding]:
    """As the debate left them, for `Job.keep`. `known` are the earlier draft's findings."""
    job.show(SOURCE, None, "New concerns in what changed", "working")
    fresh = {sentence.id for sentence in changes.fresh}
    windows = [window for window in job.windows if fresh & set(window.ids)]
    parts = await together(_raise(job, window, fresh, known) for window in windows)
    raised = [_screened(job, concern, fresh, known) for part in parts for concern in part]
    heard = await debated(job, [*(c for c in raised if not isinstance(c, Dismissed)), *reopened], SOURCE)
    job.show(SOURCE, None, "New concerns in what changed", "done" if heard else "abstained")
    return [*heard, *(concern for concern in raised if isinstance(concern, Dismissed))]


def reopened(was: Dismissed, now: Dismissed) -> Finding:
    """A concern whose answer was cut from the paper is heard again, if what it was about is still there."""
    own = [quote for turn in now.trail if turn.role == "raiser" for quote in turn.evidence]
    fields = {name: getattr(now, name) for name in Finding.model_fields}
    why = f"The passage that had {was.reason} it is not in this draft."
    trail = [*now.trail, Turn(role="moderator", action="reopened", text=why)]
    concern = Finding(**{**fields, "evidence": own, "trail": trail})
    return (
        concern if own else concern.dismissed("withdrawn", "The text that it was about is not in this draft.")
    )


async def _raise(job: Job, window: Window, fresh: set[str], known: Sequence[Finding]) -> list[Finding]:
    changed = [sentence for sentence in window.sentences if sentence.id in fresh]
    text = shown(job.paper, changed)
    most = min(job.plan.points, 1 + len(changed))
    listed = [] if job.plan.small else [f"- {finding.title or finding.claim[:200]}" for finding in known]
    task = TASK.format(
        changed=id_ranges(changed),
        most=most,
        guidance=guidance(job),
        known="\n".join(["\nAlready raised, and not to be repeated:", *listed]) if listed else "",
    )
    if len(text) <= _CHANGED_TEXT_SHOWN:
        task += f"\nThe changed sentences again:\n{text}"
    with job.attempt("new concerns"):
        reply = await ask_for_concerns(job, task, window, most=most)
        # Ids are salted with the draft, so none can be that of a concern carried over.
        return as_findings(job, reply.concerns, SOURCE, f"{job.paper.fingerprint}/{window.number}")
    return []


def _screened(job: Job, concern: Finding, fresh: set[str], known: Sequence[Finding]) -> Finding:
    if concern.evidence and not any(
        sentence.id in fresh for sentence in job.sentences_behind(concern.evidence)
    ):
        return concern.dismissed("withdrawn", "It cites nothing that changed, and only changes are examined.")
    for finding in known:
        if fuzz.ratio(concern.claim, finding.claim, processor=utils.default_process) >= _SAME_WORDS:
            return concern.dismissed("withdrawn", f"It repeats the earlier finding {finding.id}.")
    return concern
