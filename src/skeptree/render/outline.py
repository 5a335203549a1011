"""The review as a document: what comes in which order. Markdown and Word only typeset it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skeptree.render import wording
from skeptree.render.wording import Remark, count
from skeptree.result import Finding, Marks, Rechecked, Review
from skeptree.result.marks import apply_marks

LEADING = 5
_TITLES = {"review": "Review", "check": "Concerns checked", "recheck": "Revision checked"}


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Aside:
    """Small print: a finding's tags, the disclaimer."""

    text: str


@dataclass(frozen=True)
class Bullets:
    items: list[Remark]


@dataclass(frozen=True)
class Prose:
    """A section of the written review, which may hold lists of its own."""

    text: str


Part = Heading | Aside | Bullets | Prose | Remark


def outline(review: Review, marks: Marks) -> list[Part]:
    review = apply_marks(review, marks)
    standing = {"review": _ranked, "check": _checked, "recheck": _rechecked}[review.kind]
    return [
        *_opening(review, marks),
        *standing(review, marks),
        *_marked(review, marks),
        *_written(review, marks),
        *_dismissed(review, marks),
        *_asked(review, marks),
        *_closing(review),
    ]


def tally(review: Review, marks: Marks) -> str:
    """The result in a sentence or two."""
    if review.kind == "recheck":
        statuses = Counter(entry.status for entry in review.rechecked)
        new = {f.id for f in review.findings} - {entry.finding.id for entry in review.rechecked}
        return (
            f"Of {count(len(review.rechecked), 'earlier finding')}: {statuses['resolved']} resolved, "
            f"{statuses['partly resolved']} partly resolved, {statuses['open']} still open. "
            f"{count(len(new), 'new finding')}."
        )
    majors = sum(finding.severity == "major" for finding in review.findings)
    if review.kind == "check":
        given = count(len(review.findings) + len(review.dismissed), "concern")
        result = f"Of {given}: {len(review.findings)} standing, {len(review.dismissed)} dismissed."
    else:
        dismissed = f"; {count(len(review.dismissed), 'other concern')} dismissed" * bool(review.dismissed)
        result = f"{count(len(review.findings), 'finding')}, {majors} major{dismissed}."
    done, rejected = (len(wording.numbered(review, marks, state)) for state in ("done", "rejected"))
    return result + (f" You marked {done} as done and rejected {rejected}." if done or rejected else "")


def _opening(review: Review, marks: Marks) -> Iterator[Part]:
    yield Heading(1, ": ".join(filter(None, [_TITLES[review.kind], review.paper.title])))
    if review.notice:
        yield Remark("Notice", review.notice)
    yield Aside(wording.disclaimer(review, marks))
    yield Heading(2, "Summary")
    if review.summary:
        yield Remark("", review.summary)
    yield Remark("Result", tally(review, marks))
    if review.gaps:
        yield Heading(2, "Gaps")
        yield Remark("", "This is a partial result. The same command tries these steps again.")
        yield Bullets([Remark(gap.step, gap.reason) for gap in review.gaps])


def _findings(heading: str, findings: Sequence[tuple[int, Finding]], marks: Marks) -> Iterator[Part]:
    if findings:
        yield Heading(2, heading)
    for number, finding in findings:
        yield from _head(finding, f"{number}. ")
        yield from wording.remarks(finding, marks.of(finding))


def _head(finding: Finding, prefix: str = "") -> Iterator[Part]:
    yield Heading(3, prefix + wording.title(finding))
    yield Aside(f"{wording.tags(finding)} · id {finding.id}")


def _ranked(review: Review, marks: Marks) -> Iterator[Part]:
    findings = wording.numbered(review, marks)
    yield from _findings("Top findings" if findings[LEADING:] else "Findings", findings[:LEADING], marks)
    yield from _findings("Further findings", findings[LEADING:], marks)


def _checked(review: Review, marks: Marks) -> Iterator[Part]:
    findings = wording.numbered(review, marks)
    yield from _findings("Concerns that stand", [(n, f) for n, f in findings if f.form == "claim"], marks)
    yield from _findings("Not verified", [(n, f) for n, f in findings if f.form == "question"], marks)


def _rechecked(review: Review, marks: Marks) -> Iterator[Part]:
    judged = {entry.finding.id: entry for entry in review.rechecked}
    # A tick does not hide what the new draft leaves open.
    findings = [(n, f) for n, f in enumerate(review.findings, 1) if marks.of(f).state != "rejected"]
    for status, heading in (("open", "Still open"), ("partly resolved", "Partly resolved")):
        group = [(n, f) for n, f in findings if f.id in judged and judged[f.id].status == status]
        if group:
            yield Heading(2, heading)
        for number, finding in group:
            claim, *rest = wording.remarks(finding, marks.of(finding))
            ticked = [Aside("You marked this as done.")] if marks.of(finding).state == "done" else []
            yield from (*_head(finding, f"{number}. "), *ticked, claim, _verdict(judged[finding.id]), *rest)
    yield from _findings("New in this draft", [(n, f) for n, f in findings if f.id not in judged], marks)
    if resolved := [entry for entry in review.rechecked if entry.status == "resolved"]:
        yield Heading(2, "Resolved")
    for entry in resolved:
        yield from (*_head(entry.finding), Remark("", entry.finding.claim), _verdict(entry))


def _verdict(entry: Rechecked) -> Remark:
    return Remark("In this draft", entry.explanation or entry.status, entry.evidence)


def _marked(review: Review, marks: Marks) -> Iterator[Part]:
    for state, heading in (("done", "Marked as done"), ("rejected", "Rejected by you")):
        findings = wording.numbered(review, marks, state)
        if findings and (review.kind, state) != ("recheck", "done"):
            yield Heading(2, heading)
            for number, finding in findings:
                yield from (*_head(finding, f"{number}. "), Remark("", finding.claim))
                if note := marks.of(finding).note:
                    yield Remark("Your note", note)


def _written(review: Review, marks: Marks) -> Iterator[Part]:
    if not review.written:
        return
    yield Heading(2, "Written review")
    yield Aside(f"Form: {review.written.venue}")
    if overruled := wording.overruled(review, marks):
        yield Remark("Written before these were set aside", "; ".join(map(wording.title, overruled)))
    for section in review.written.sections:
        yield from (Heading(3, section.title), Prose(wording.without(section.text, overruled) or "None."))
    if review.written.scores:
        yield Heading(3, "Scores")
        yield Bullets([Remark(score.name, wording.score_line(score)) for score in review.written.scores])


def _dismissed(review: Review, marks: Marks) -> Iterator[Part]:
    if review.dismissed:
        yield Heading(2, "Dismissed concerns")
    for concern in review.dismissed:
        yield from (Heading(3, wording.title(concern)), Aside(f"Dismissed · id {concern.id}"))
        yield from wording.dismissal(concern, marks.of(concern))


def _asked(review: Review, marks: Marks) -> Iterator[Part]:
    if exchanges := [exchange for exchange in marks.exchanges if exchange.finding is None]:
        yield Heading(2, "Your questions")
    for exchange in exchanges:
        earlier = exchange.paper not in ("", review.paper.fingerprint)
        yield Remark("You asked about another draft" if earlier else "You asked", exchange.question)
        yield Remark("Answer", exchange.answer, exchange.in_draft(review.paper).evidence)


def _closing(review: Review) -> Iterator[Part]:
    if review.skipped:
        yield Heading(2, "Skipped")
        yield Bullets([Remark(skipped.step, skipped.reason) for skipped in review.skipped])
    yield Heading(2, "This run")
    yield Bullets(wording.run_facts(review))
