"""What every export says about a finding or a run, before any markup."""

from dataclasses import dataclass, field
from itertools import pairwise

from skeptree.result import Dismissed, Evidence, Finding, Mark, Marks, Review, Score, Work

REASONS = {
    "answered": "The paper answers it",
    "stated": "The paper already admits it",
    "withdrawn": "Withdrawn in debate",
    "unsupported": "No passage supports it",
    "unfair": "Not a fair demand",
}
OUTCOMES = {
    "dismissed": "The objection holds, and the finding is dismissed.",
    "downgraded": "The objection holds in part, and the finding is now minor.",
    "reinstated": "The objection holds, and the concern is a finding again.",
}
_FIELD_CHOSEN = {"user": "as asked", "model": "chosen by the model", "default": "by default"}
_TITLE_WORDS = 10
_QUOTES = 3  # in full; the report shows them all


@dataclass(frozen=True)
class Remark:
    """A labelled paragraph, and the quotes that follow it."""

    label: str
    text: str = ""
    quotes: list[Evidence] = field(default_factory=list)


def disclaimer(review: Review, marks: Marks) -> str:
    others = {exchange.model for exchange in marks.exchanges} - {
        "",
        review.run.model,
        review.run.judge_model or "",
    }
    return review.disclaimer + f" Answers to your questions are by {' and '.join(sorted(others))}." * bool(
        others
    )


def title(finding: Finding) -> str:
    words = finding.claim.split()
    return finding.title.strip() or " ".join(words[:_TITLE_WORDS]) + "…" * (len(words) > _TITLE_WORDS)


def tags(finding: Finding) -> str:
    unverified = ["a question, not verified"] if finding.form == "question" else []
    return " · ".join([finding.severity.capitalize(), finding.category, *unverified])


def numbered(review: Review, marks: Marks, state: str = "open") -> list[tuple[int, Finding]]:
    """A finding keeps its rank as its number whatever is marked, so all exports agree."""
    return [(n, f) for n, f in enumerate(review.findings, 1) if marks.of(f).state == state]


def remarks(finding: Finding, mark: Mark) -> list[Remark]:
    """All that there is to say about a finding that stands, in reading order."""
    found = [
        Remark("", finding.claim, finding.evidence[:_QUOTES]),
        Remark("Also at", "; ".join(dict.fromkeys(quote.place for quote in finding.evidence[_QUOTES:]))),
        Remark("What it threatens", finding.threatens),
        Remark("Beyond what the paper admits", finding.beyond_stated),
        Remark("May be an unfair demand", finding.unfair),
        Remark("Fix", finding.fix),
    ]
    if absence := finding.absence:
        unseen = [quote for quote in absence.closest if quote not in finding.evidence[:_QUOTES]]
        record = [sentence(absence.sought), f"Searched: {sentence(absence.searched)}"]
        found += [
            Remark("Looked for", " ".join(record)),
            Remark("Closest passages" if absence.closest else "Result", absence.shortfall, unseen[:2]),
        ]
    found += [Remark("Related work", _cited(work)) for work in finding.works]
    # Where the panel wrote one claim for them all, their titles are enough.
    reworded = bool(finding.trail) and finding.trail[0].text != finding.claim
    others = [title(c) if reworded else c.claim for c in finding.merged if c.claim != finding.claim]
    found.append(Remark("Also raised as", " ".join(map(sentence, others))))
    return _filled([*found, *_conversation(finding), Remark("Your note", mark.note)])


def dismissal(concern: Dismissed, mark: Mark) -> list[Remark]:
    conversation = _conversation(concern)
    already_said = any(concern.explanation in remark.text for remark in conversation[1::2])
    answering = concern.evidence if concern.reason in ("answered", "stated") else []
    reason = Remark(REASONS[concern.reason], concern.explanation, answering)
    found = [
        Remark("", concern.claim),
        *(Remark("Also raised as", c.claim) for c in concern.merged if c.claim != concern.claim),
        Remark(reason.label) if already_said and concern.explanation else reason,
    ]
    return [*found, *conversation, *_filled([Remark("Your note", mark.note)])]


def overruled(review: Review, marks: Marks) -> list[Finding]:
    """Findings that the written review, which came first, may still hold against the paper."""
    objected_to = [c for c in review.dismissed if any(turn.action == "objected" for turn in c.trail)]
    return [*(f for f in review.findings if marks.of(f).state != "open"), *objected_to]


def without(text: str, findings: list[Finding]) -> str:
    """A section of the written review, less the paragraphs that state one of these findings word for word."""
    claims = [words for finding in findings for words in (finding.claim, finding.fix) if words.strip()]
    return "\n\n".join(part for part in text.split("\n\n") if not any(claim in part for claim in claims))


def score_line(score: Score) -> str:
    scale = f"{score.value:g} on a scale of {score.lowest:g} to {score.highest:g}"
    return f"{scale} ({score.meaning})" if score.meaning else scale


def run_facts(review: Review) -> list[Remark]:
    run, usage = review.run, review.usage
    cost = "price not known" if usage.cost_usd is None else _dollars(usage.cost_usd)
    tokens = f"{usage.input_tokens:,} tokens in ({usage.cached_tokens:,} cached), {usage.output_tokens:,} out"
    return _filled(
        [
            Remark("Model", run.model),
            Remark("Judge", run.judge_model or ""),
            Remark("Method", f"{run.method}, {run.effort} effort"),
            Remark("Field", run.field and f"{run.field} ({_FIELD_CHOSEN[run.field_chosen_by]})"),
            Remark("Cost", f"{cost}; {count(usage.calls, 'call')}, {tokens}" if usage.calls else "no calls"),
            Remark("Run", f"{run.created[:10]}, Skeptree {run.version}"),
        ]
    )


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" + "s" * (number != 1)


def sentence(text: str) -> str:
    text = text.strip()
    return text if not text or text.rstrip("\"'”’)")[-1:] in ".!?…。！？" else text + "."


def _conversation(concern: Finding) -> list[Remark]:
    said = []
    for asked, answered in pairwise(concern.trail):
        if asked.role == "user":
            answer = f"{answered.text} {OUTCOMES.get(answered.action, '')}".strip()
            said += [Remark(f"You {asked.action}", asked.text), Remark("Answer", answer, answered.evidence)]
    return said


def _filled(found: list[Remark]) -> list[Remark]:
    return [remark for remark in found if remark.text.strip() or remark.quotes]


def _cited(work: Work) -> str:
    authors = f"{work.authors[0]} et al." if len(work.authors) > 2 else " and ".join(work.authors)
    return ", ".join(filter(None, [authors, str(work.year or ""), work.title, work.url]))


def _dollars(cost: float) -> str:
    return "under $0.01" if 0 < cost < 0.005 else f"${cost:.2f}"
