"""The written review as plain text, a field at a time, for pasting into a venue's form."""

from skeptree.errors import InputError
from skeptree.render import wording
from skeptree.render.escape import one_line, printable
from skeptree.result import Finding, Marks, Review
from skeptree.result.marks import apply_marks


def form_text(review: Review, marks: Marks) -> str:
    review = apply_marks(review, marks)
    if review.written is None:
        raise InputError("This run has no written review to fill a form with. `skeptree review` writes one.")
    overruled = wording.overruled(review, marks)
    opening = [
        review.notice,
        review.disclaimer,
        f"Paper: {one_line(review.paper.title)}\nForm: {one_line(review.written.venue)}",
        *(f"The review is partial. {gap.step}: {gap.reason}" for gap in review.gaps),
        _caution(overruled),
    ]
    fields = [_field(s.title, wording.without(s.text, overruled)) for s in review.written.sections]
    scores = [_field(score.name, wording.score_line(score)) for score in review.written.scores]
    return printable("\n\n".join(filter(None, [*opening, *fields, *scores]))) + "\n"


def _caution(overruled: list[Finding]) -> str:
    if not overruled:
        return ""
    titles = "; ".join(one_line(wording.title(finding)) for finding in overruled)
    return f"The text and scores were written before these findings were set aside: {titles}"


def _field(title: str, text: str) -> str:
    title = one_line(title)
    return f"{title}\n{'-' * len(title)}\n{text.strip() or 'None.'}"
