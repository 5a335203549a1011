"""Where the paper disagrees with itself. The model finds the places, and code does the arithmetic."""

import re

from pydantic import BaseModel, Field

from skeptree.llm import Reply
from skeptree.methods.checks.arithmetic import Outcome, compare, significant_digits
from skeptree.methods.concerns.probing import unmatched_headlines
from skeptree.methods.concerns.raising import as_findings
from skeptree.methods.concerns.shapes import Raised
from skeptree.methods.job import Job
from skeptree.methods.showing import Window, packed, shown
from skeptree.methods.tasks import together
from skeptree.paper import Sentence
from skeptree.result import Finding, Severity

SOURCE = "contradictions"
TASK = """\
Role: consistency checker. Find where the paper disagrees with itself, at most {most} conflicts, the gravest \
first.
1. Trace each claim of the abstract, introduction and conclusion to the result that should support it. It \
conflicts if that result shows less, the opposite, or another setting.
2. Compare each number in the prose with the table or passage that it comes from.
3. Compare the set-up wherever it is described twice: data, participants, splits, models, settings, \
exclusions, definitions and formulas.
Cite both places, and say in the claim what each one says. Rounding, and numbers for different conditions, \
are not conflicts. There is no quota.
If a conflict is that one number should equal another, give `printed` (the number that the paper states) and \
`formula` (what it should equal, in the paper's own numbers with + - * / and brackets, in the same unit). A \
program works it out. Otherwise leave both "".{derived}{claims}"""

DERIVED = """
Under `derived`, list up to {most} other important numbers that the paper derives from numbers that it also \
prints: differences, percentages, ratios, averages and totals. Do not work them out: the program does."""

_MOST_DERIVED = 8
_CONCLUSION = re.compile(r"conclu|summary|discussion", re.IGNORECASE)


class Conflict(BaseModel):
    evidence: list[str] = Field(description="ids: the statement, then what conflicts with it")
    claim: str
    printed: str = Field(description='such as "7.5"')
    formula: str = Field(description='such as "(86.3 - 80.1) / 80.1 * 100"')
    threatens: str = Field(description="which claim of the paper is at risk")
    fix: str
    title: str = Field(description="under ten words")
    severity: Severity


class Derived(BaseModel):
    evidence: list[str] = Field(description="the id of the number, then those of its inputs")
    what: str = Field(description='such as "the gain over the baseline"')
    printed: str
    formula: str


class Conflicts(Reply):
    step = "conflicts"
    conflicts: list[Conflict]
    derived: list[Derived]


async def raise_concerns(job: Job) -> list[Finding]:
    if job.plan.small:
        job.skip(
            SOURCE, "A model this small compares only a number in the abstract with the closest results."
        )
        return as_findings(job, await unmatched_headlines(job), SOURCE)
    parts = await together(_read(job, window) for window in job.windows)
    return [concern for part in parts for concern in part]


async def _read(job: Job, window: Window) -> list[Finding]:
    most = max(job.plan.points // len(job.windows), 3)
    claims = _claims_outside(job, window)
    numbers = significant_digits(" ".join(passage.text for passage in job.paper.passages))

    def doubt(reply: Conflicts) -> str | None:
        if len(reply.conflicts) > most:
            return f"Give at most {most} conflicts."
        faults = [f'"{c.title}": {fault}' for c in reply.conflicts if (fault := _fault(job, c, numbers))]
        unresolved = job.unresolved(id for conflict in reply.conflicts for id in conflict.evidence)
        return unresolved or (" ".join([*faults, "Correct these or leave them out."]) if faults else None)

    with job.attempt(SOURCE):
        reply = await job.ask(
            Conflicts,
            TASK.format(
                most=most,
                derived=DERIVED.format(most=_MOST_DERIVED),
                claims=f"\nFrom other parts of the paper:\n{shown(job.paper, claims)}" if claims else "",
            ),
            window=window,
            check=lambda reply: (
                None if all(c.claim.strip() for c in reply.conflicts) else "A claim is empty."
            ),
            doubt=doubt,
            choices={"evidence": [*window.ids, *(sentence.id for sentence in claims)]},
            counts={"conflicts": (0, most), "derived": (0, _MOST_DERIVED), "evidence": (1, 6)},
            max_tokens=300 + 400 * most + 100 * _MOST_DERIVED,
        )
        raised = {(c.printed, *c.evidence[:1]) for c in reply.conflicts}
        sums = [_as_conflict(d) for d in reply.derived if (d.printed, *d.evidence[:1]) not in raised]
        wrong_sums = [c for c in sums if _outcome(c) and not _fault(job, c, numbers)]
        conflicts = reply.conflicts + wrong_sums[:_MOST_DERIVED]
        findings = as_findings(job, [_raised(c) for c in conflicts], SOURCE, str(window.number))
        faults = [_fault(job, conflict, numbers) for conflict in conflicts]
        return [
            f.dismissed("unsupported", why) if why else f for f, why in zip(findings, faults, strict=True)
        ]
    return []


def _claims_outside(job: Job, window: Window) -> tuple[Sentence, ...]:
    """The abstract and conclusions, so that each part of a long paper is compared with them."""
    inside, paper = set(window.ids), job.paper
    outside = [s for s in paper.sentences.values() if s.id not in inside]
    closing = [
        s
        for s in outside
        if s.passage.kind == "paragraph" and _CONCLUSION.search(paper.section_title(s.passage))
    ]
    closing.sort(key=lambda s: "conclu" not in paper.section_title(s.passage).lower())
    claims = [s for s in outside if s.passage.kind == "abstract"] + closing
    return next(packed(paper, claims, min(job.raiser.facts.context // 10, 4000)), ())


def _outcome(conflict: Conflict) -> Outcome | None:
    return compare(conflict.printed, conflict.formula)


def _fault(job: Job, conflict: Conflict, numbers: set[str]) -> str | None:
    """Why the conflict is not borne out, in words that suit both the model and the authors."""
    outcome = _outcome(conflict)
    if outcome and outcome.agrees:
        return f"{outcome.working or conflict.formula} agrees with {conflict.printed}, allowing for rounding."
    if outcome and significant_digits(f"{conflict.printed} {conflict.formula}") - numbers - {"", "1"}:
        return "The arithmetic uses a number that the paper does not print."
    places = len(job.sentences(conflict.evidence))
    if places < (1 if outcome else 2):
        return "It does not cite both of the places that are said to conflict."
    return None


def _as_conflict(derived: Derived) -> Conflict:
    return Conflict(
        evidence=derived.evidence,
        claim=f"The paper gives {derived.printed} for {derived.what}, which its own numbers do not yield.",
        printed=derived.printed,
        formula=derived.formula,
        threatens="",
        fix="Recompute the number, or say how it was obtained.",
        title="A derived number does not match its inputs",
        severity="minor",
    )


def _raised(conflict: Conflict) -> Raised:
    outcome = _outcome(conflict)
    working = f" Computed: {outcome.working}." if outcome and outcome.working and not outcome.agrees else ""
    fields = conflict.model_dump(exclude={"printed", "formula"}) | {"claim": conflict.claim + working}
    return Raised(**fields, missing="", category="consistency")
