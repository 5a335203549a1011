"""A first draft of a Limitations section, from the findings that stand."""

from dataclasses import dataclass

from skeptree.render import wording
from skeptree.render.escape import inline, one_line
from skeptree.render.latex import STAND_INS, latex
from skeptree.render.wording import sentence
from skeptree.result import Finding, Marks, Review
from skeptree.result.marks import apply_marks

_MISTAKES = ("consistency", "clarity", "literature")  # to be put right, not owned up to


@dataclass(frozen=True)
class _Draft:
    preface: str
    paragraphs: list[tuple[str, str]]  # a run-in heading and its text
    left_out: list[str]


def limitations_markdown(review: Review, marks: Marks) -> str:
    draft = _draft(review, marks)
    paragraphs = [f"**{inline(heading)}** {inline(text)}" for heading, text in draft.paragraphs]
    left_out = [f"*{inline(line)}*" for line in draft.left_out]
    return "\n\n".join(["## Limitations", f"*{inline(draft.preface)}*", *paragraphs, *left_out]) + "\n"


def limitations_latex(review: Review, marks: Marks) -> str:
    draft = _draft(review, marks)
    paragraphs = [f"\\paragraph{{{latex(heading)}}}\n{latex(text)}" for heading, text in draft.paragraphs]
    body = "\n\n".join([r"\section*{Limitations}", f"\\emph{{{latex(draft.preface)}}}", *paragraphs])
    stand_ins = [f"\\providecommand{{\\{a}}}{{\\{b}}}\n" for a, b in STAND_INS.items() if f"\\{a}{{" in body]
    # Even in a comment, TeX would read ^^M as the end of the line.
    left_out = [f"\n% {one_line(line).replace('^^', '^ ^')}\n" for line in draft.left_out]
    return "".join([*stand_ins, body, "\n", *left_out])


def _draft(review: Review, marks: Marks) -> _Draft:
    review = apply_marks(review, marks)
    standing = [finding for _, finding in wording.numbered(review, marks)]
    limits = [finding for finding in standing if not _why_left_out(finding)]
    paragraphs = [
        (sentence(finding.title or finding.category.capitalize()), _text(finding)) for finding in limits
    ]
    if review.stated_limitations:
        paragraphs.append(("Already in the paper.", " ".join(q.quote for q in review.stated_limitations)))
    preface = [
        review.notice,
        review.disclaimer,
        *(f"The review is partial. {gap.step}: {sentence(gap.reason)}" for gap in review.gaps),
        "Check each point and put it in your own words." if limits else "No open finding is a limitation.",
    ]
    left_out = [f"Left out, as {why}: {f.claim}" for f in standing if (why := _why_left_out(f))]
    return _Draft(" ".join(filter(None, preface)), paragraphs, left_out)


def _why_left_out(finding: Finding) -> str:
    if finding.form == "question":
        return "it was not verified"
    if finding.unfair:
        return "it may be an unfair demand"
    return "it is better fixed than admitted" if finding.category in _MISTAKES else ""


def _text(finding: Finding) -> str:
    remedy = finding.fix and f"What would address it: {finding.fix}"
    return " ".join(sentence(text) for text in (finding.claim, finding.threatens, remedy) if text.strip())
