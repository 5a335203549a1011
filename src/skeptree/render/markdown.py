"""`review.md`."""

from skeptree.render.escape import block, inline
from skeptree.render.outline import Aside, Bullets, Heading, Part, Prose, outline
from skeptree.render.wording import Remark
from skeptree.result import Evidence, Marks, Review


def render_markdown(review: Review, marks: Marks) -> str:
    return "\n\n".join(filter(None, map(_typeset, outline(review, marks)))) + "\n"


def _typeset(part: Part) -> str:
    match part:
        case Heading(level, text):
            number, dot, rest = text.partition(". ")  # a heading's number needs no escape
            return "#" * level + " " + (number + dot + inline(rest) if number.isdigit() else inline(text))
        case Aside(text):
            return f"*{inline(text)}*"
        case Bullets(items):
            return "\n".join(f"- {_labelled(item.label, inline(item.text))}" for item in items)
        case Prose(text):
            return block(text, lists=True)
        case Remark(label, text, quotes):
            return "\n\n".join([_labelled(label, block(text)), *map(_quoted, quotes)])


def _labelled(label: str, markdown: str) -> str:
    if not label.strip():
        return markdown
    return f"**{inline(label)}:** {markdown}" if markdown else f"**{inline(label)}.**"


def _quoted(evidence: Evidence) -> str:
    return f"> {inline(evidence.quote)}  \n> — {inline(evidence.place)}"
