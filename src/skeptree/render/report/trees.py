"""The question tree and the debate trees, laid out for drawing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from skeptree.render.report.concerns import Concerns, anchor
from skeptree.result import DebateNode, QuestionNode

_WIDTH, _LEVEL, _TOP, _LETTER = 600, 46, 34, 8
_STEPS = range(40, 14, -1)  # between leaves: the widest that fits


@dataclass
class Node:
    anchor: str
    title: str
    state: str  # "major", "minor", "dismissed", "abstained", "failed", "working" or "plain"
    caption: str = ""  # above it
    label: str = ""  # inside it
    follow_up: bool = False
    concern: str | None = None
    children: list["Node"] = field(default_factory=list)
    x: float = 0
    y: float = 0

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Drawing:
    nodes: list[Node]
    width: float
    height: float
    radius: float

    @property
    def least_width(self) -> int:
        """In pixels. A narrow screen shrinks the drawing this far, and then scrolls it."""
        return round(self.width * 4.5 / self.radius)


def rows(roots: Sequence[Node]) -> list[list[Node]]:
    """Trees that are too wide to stand side by side go on, like words, in the next row."""
    filled: list[list[Node]] = []
    for root in roots:
        if filled and _width([*filled[-1], root], _STEPS[-1]) <= _WIDTH:
            filled[-1].append(root)
        else:
            filled.append([root])
    return filled


def draw(roots: Sequence[Node]) -> Drawing:
    """Leaves are spaced evenly, and a parent is centred above its children."""
    step = next((s for s in _STEPS if _width(roots, s) <= _WIDTH), _STEPS[-1])
    width = max(_width(roots, step), _WIDTH)
    _place(roots, 0, width, _TOP, step)
    nodes = [node for root in roots for node in root.walk()]
    return Drawing(nodes, width, max((node.y for node in nodes), default=0) + 16, min(10, step * 0.42))


def _width(siblings: Sequence[Node], step: int) -> int:
    return sum(
        max(_width(node.children, step) + step * bool(node.caption), step, _LETTER * len(node.caption))
        for node in siblings
    )


def _place(siblings: Sequence[Node], left: float, right: float, y: float, step: int) -> None:
    """Spare room is shared out between the trees, and lies at the sides within one."""
    spare = right - left - _width(siblings, step)
    between = spare / len(siblings) if y == _TOP and siblings else 0
    left += 0 if between else spare / 2
    for node in siblings:
        width = _width([node], step) + between
        _place(node.children, left, left + width, y + _LEVEL, step)
        node.x, node.y = round(left + width / 2, 1), y
        left += width


def question_node(question: QuestionNode, concerns: Concerns) -> Node:
    standing = [entry for entry in concerns.from_question(question.id) if entry.state != "dismissed"]
    return Node(
        anchor("question", question.id),
        question.question,
        standing[0].state if standing else "plain" if question.answer else "failed",
        caption="" if "." in question.id else question.id.upper(),
        label=standing[0].label if standing else "",
        follow_up=question.follow_up,
        children=[question_node(child, concerns) for child in question.children],
    )


def debate_node(debate: DebateNode, concerns: Concerns) -> Node:
    end = concerns.end_of(debate.concern)
    idle = "abstained" if debate.abstained else "plain" if debate.children else "failed"
    return Node(
        anchor("debate", debate.id),
        debate.topic,
        end.state if end else idle,
        caption="" if "." in debate.id else debate.id.capitalize(),
        label=end.label if end and end.state != "dismissed" else "",
        concern=debate.concern,
        children=[debate_node(child, concerns) for child in debate.children],
    )
