"""Earlier findings are judged while new concerns are sought; the written review covers what is left of both."""

from skeptree.llm import Reply
from skeptree.methods.concerns.advocate import Defences
from skeptree.methods.concerns.panel import Decisions, convene
from skeptree.methods.concerns.shapes import Concerns
from skeptree.methods.job import Job
from skeptree.methods.recheck.carry import Carrier, distinct
from skeptree.methods.recheck.changes import Changes
from skeptree.methods.recheck.fresh import new_concerns, reopened
from skeptree.methods.recheck.judging import Progress, Verdict, judge
from skeptree.methods.recheck.linted import Relint
from skeptree.methods.survey import Survey, survey
from skeptree.methods.tasks import together
from skeptree.methods.writing import Written, write_review
from skeptree.packs import shipped_fields
from skeptree.paper import Paper
from skeptree.result import Dismissed, Finding, Gap, Marks, Rechecked, Review, Skipped, Turn
from skeptree.runs.events import NodeState

FAMILY: tuple[type[Reply], ...] = (Survey, Progress, Concerns, Defences, Decisions, Written)

_SAME_TEXT = "The text is the same as in the earlier draft."
_STAGE = "earlier"
_EARLIER_RUN = ", in an earlier run"


def unchanged(earlier: Review, paper: Paper, changes: Changes) -> Review:
    """The earlier review, pinned to the new file. No model is needed, and nothing is resolved."""
    carrier = Carrier(paper, changes)
    findings = [carrier.carried(finding) for finding in earlier.findings]
    return Review(
        kind="recheck",
        run=earlier.run,
        gaps=[Gap(step="reading", reason=reason) for reason in paper.gaps],
        skipped=[
            Skipped(step="recheck", reason=f"{_SAME_TEXT} Pictures are not compared."),
            *_inherited(earlier),
        ],
        summary=earlier.summary,
        findings=findings,
        dismissed=[carrier.carried(concern) for concern in earlier.dismissed],
        rechecked=[
            Rechecked(finding=was, status="open", explanation=_SAME_TEXT, evidence=now.evidence)
            for was, now in zip(earlier.findings, findings, strict=True)
        ],
        written=earlier.written,
        stated_limitations=carrier.kept(earlier.stated_limitations),
        paper=paper,
    )


async def run_recheck(job: Job, earlier: Review, marks: Marks, changes: Changes) -> None:
    await survey(job)
    same_field = next((field for field in shipped_fields() if field.name == earlier.run.field), None)
    if same_field and job.field_chosen_by != "user" and earlier.run.field_chosen_by != "default":
        job.field, job.field_chosen_by = same_field, earlier.run.field_chosen_by  # the same norms for both
    job.skipped += _inherited(earlier)
    job.skip("full review", f"Only changes were examined. The earlier review was by {earlier.run.model}.")
    if any(finding.source == "figures" for finding in earlier.findings):
        job.skip("figures", "Pictures are not compared, so a finding on one is judged by the text alone.")

    carrier, lint = Carrier(job.paper, changes), Relint(earlier.paper, job.paper)
    fallen = [_carry_dismissed(carrier, concern) for concern in earlier.dismissed]
    revived = [concern for concern in fallen if not isinstance(concern, Dismissed)]
    left, raised = await together(
        [
            _judge_earlier(job, earlier.findings, changes, carrier, lint),
            new_concerns(job, changes, earlier.findings, revived),
        ]
    )

    # The panel sees only the new ones: merging would take an earlier finding's id, and its marks, away.
    job.keep(concern for concern in raised if isinstance(concern, Dismissed))
    job.keep(await convene(job, [concern for concern in raised if not isinstance(concern, Dismissed)]))
    job.keep(concern for concern in fallen if isinstance(concern, Dismissed))
    taken = {concern.id for concern in (*earlier.findings, *earlier.dismissed)}
    facts = [finding for finding in lint.new() if finding.id not in taken]
    findings = sorted([*left, *job.findings, *facts], key=lambda finding: finding.severity != "major")

    job.findings = [_as_it_stands(job, f) for f in findings if marks.of(f).state != "rejected"]
    await write_review(job, after_gaps=bool(_inherited(earlier)))
    job.findings = findings


def _inherited(earlier: Review) -> list[Skipped]:
    """Running the recheck again cannot fill the earlier run's gaps, so they are not gaps of this one."""
    older = [skipped for skipped in earlier.skipped if skipped.step.endswith(_EARLIER_RUN)]
    return older + [Skipped(step=gap.step + _EARLIER_RUN, reason=gap.reason) for gap in earlier.gaps]


def _carry_dismissed(carrier: Carrier, was: Dismissed) -> Finding:
    now = carrier.carried(was)
    answer_cut = was.reason in ("answered", "stated") and was.evidence and not now.evidence
    return reopened(was, now) if answer_cut else now


async def _judge_earlier(
    job: Job, findings: list[Finding], changes: Changes, carrier: Carrier, lint: Relint
) -> list[Finding]:
    """Fills `job.rechecked`, and returns those that are not resolved, as they stand in the new draft."""
    job.show(_STAGE, None, "Earlier findings", "working")
    pairs = [(was, carrier.carried(was)) for was in findings]
    for was, _ in pairs:
        job.show(was.id, _STAGE, was.title or was.claim, "working")
    verdicts = iter(await judge(job, changes, [(was, now) for was, now in pairs if not lint.settles(was)]))
    left = []
    for was, now in pairs:
        verdict = _relinted(job, lint, now) if lint.settles(was) else next(verdicts)
        entry = _record(job, was, now, verdict)
        job.rechecked.append(entry)
        left += [now] if entry.status != "resolved" else []
        label = f"{was.title or was.claim} ({entry.status})"
        state: NodeState = "done" if entry.status == "resolved" else "stands"
        job.show(was.id, _STAGE, label, state if verdict.judged else "failed")
    job.show(_STAGE, None, "Earlier findings", "done")
    return left


def _relinted(job: Job, lint: Relint, finding: Finding) -> Verdict:
    successor = lint.successor(finding)
    if successor is None:
        return Verdict("resolved", "The same check, run on this draft, no longer finds it.", judged=True)
    finding.claim, finding.fix, finding.evidence = successor.claim, successor.fix, successor.evidence
    return Verdict("open", "The same check, run on this draft, still finds it.", judged=True)


def _record(job: Job, was: Finding, now: Finding, verdict: Verdict) -> Rechecked:
    """Writes the verdict into the finding as carried over."""
    about = " ".join(quote.quote for quote in was.evidence) or was.claim
    cited = job.evidence(sentence.id for sentence in verdict.cited)
    now.evidence = now.evidence or cited or job.evidence(sentence.id for sentence in job.closest(about, 1))
    evidence = distinct(cited or now.evidence)
    now.trail.append(
        Turn(role="moderator", action=verdict.status, text=verdict.explanation, evidence=evidence)
    )
    if now.absence and verdict.judged:
        now.absence.closest, now.absence.shortfall = evidence, verdict.explanation
        now.absence.searched = "The earlier draft, and then this revision."
    elif now.absence:
        now.absence.searched = "Only the earlier draft."
    return Rechecked(finding=was, status=verdict.status, explanation=verdict.explanation, evidence=evidence)


def _as_it_stands(job: Job, finding: Finding) -> Finding:
    """For the written review, which must not fault what the revision has put right."""
    for entry in job.rechecked:
        if entry.finding.id == finding.id and entry.status == "partly resolved":
            claim = f"{finding.claim} The revision deals with part of this. {entry.explanation}"
            return finding.model_copy(update={"claim": claim})
    return finding
