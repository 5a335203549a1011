"""The question tree and the debate trees, laid out for drawing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from skeptree.render.report.concerns import Concerns, anchor
from skeptree.review import DebateNode, QuestionNode

_WIDTH, _LEAST_STEP, _LEVEL, _TOP = 600, 15, 46, 34
_CAPTIONED = 3  # leaves' worth of room under a caption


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
        return round(self.width * 5.5 / self.radius)


def draw(roots: Sequence[Node]) -> Drawing:
    """Leaves are spaced evenly, and a parent is centred above its children."""
    room = sum(map(_room, roots)) or 1
    step = max(_WIDTH / room, _LEAST_STEP)
    _place(roots, 0, _TOP, step)
    nodes = [node for root in roots for node in root.walk()]
    return Drawing(nodes, room * step, max((node.y for node in nodes), default=0) + 16, min(10, step * 0.42))


def _room(node: Node) -> int:
    return max(sum(map(_room, node.children)) + (1 if node.caption else 0), _CAPTIONED if node.caption else 1)


def _place(siblings: Sequence[Node], left: float, y: float, step: float) -> None:
    for node in siblings:
        width = _room(node) * step
        spare = width - sum(map(_room, node.children)) * step
        _place(node.children, left + spare / 2, y + _LEVEL, step)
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
