"""What goes in the margin of the author's own file, whether that is a PDF or a Word document."""

from dataclasses import dataclass

from skeptree.render import wording
from skeptree.render.outline import tally
from skeptree.render.wording import Remark
from skeptree.result import Evidence, Finding, Marks, Review, Severity
from skeptree.result.marks import apply_marks


@dataclass(frozen=True)
class Comment:
    heading: str
    remarks: list[Remark]
    quote: Evidence | None = None  # None: it belongs to no place in the main file
    severity: Severity | None = None

    def lines(self, *, with_quote: bool = False) -> list[tuple[str, str]]:
        """Label and text of each paragraph. A comment that sits on its quote need not repeat it."""
        lines = []
        for remark in self.remarks:
            lines.append((remark.label, remark.text))
            quotes = (quote for quote in remark.quotes if with_quote or quote is not self.quote)
            lines += [("", f"“{quote.quote}” ({quote.place})") for quote in quotes]
        return lines


def author(review: Review) -> str:
    return f"Skeptree ({review.run.model})"


def comments(review: Review, marks: Marks) -> list[Comment]:
    """An opening note, then one comment at each quote of each open finding."""
    review = apply_marks(review, marks)
    found = [_opening(review, marks)]
    for number, finding in wording.numbered(review, marks):
        heading = f"{number}. {wording.title(finding)}"
        quotes = [quote for quote in finding.evidence if quote.document == 0]
        remarks = [Remark("", wording.tags(finding)), *wording.remarks(finding, marks.of(finding))]
        first = quotes[0] if quotes else None
        found.append(Comment(heading, remarks + _progress(review, finding), first, finding.severity))
        found += [
            Comment(
                f"{heading} (further quote)", [Remark("", finding.claim, [quote])], quote, finding.severity
            )
            for quote in quotes[1:]
        ]
    return found


def _opening(review: Review, marks: Marks) -> Comment:
    remarks = [
        Remark("Notice", review.notice),
        Remark("", wording.disclaimer(review, marks)),
        Remark("Result", tally(review, marks)),
        *(Remark(f"Gap in {gap.step}", gap.reason) for gap in review.gaps),
        Remark("", "\n".join(f"{n}. {wording.title(f)}" for n, f in wording.numbered(review, marks))),
    ]
    return Comment("Skeptree review", [remark for remark in remarks if remark.text])


def _progress(review: Review, finding: Finding) -> list[Remark]:
    return [
        Remark(f"In this draft ({entry.status})", entry.explanation)
        for entry in review.rechecked
        if entry.finding.id == finding.id
    ]
