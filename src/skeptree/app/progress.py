"""What a run has reported so far, as trees that can be drawn."""

import threading

from skeptree.render.report.trees import Node
from skeptree.runs import Event, NodeChanged, Note, Spent

_STATES = {"done": "plain", "stands": "major"}
_NOTES_SHOWN = 5


class Progress:
    """A listener. The run's thread writes to it and the server's threads read it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._nodes: dict[str, NodeChanged] = {}
        self.notes: list[str] = []
        self.spent: Spent | None = None

    def __call__(self, event: Event) -> None:
        with self._lock:
            if isinstance(event, NodeChanged):
                self._nodes[event.id] = event
            elif isinstance(event, Note):
                self.notes = [*self.notes, event.text][-_NOTES_SHOWN:]
            else:
                self.spent = event

    def stages(self) -> list[Node]:
        with self._lock:
            events = list(self._nodes.values())
        stages: list[Node] = []
        nodes: dict[str | None, Node] = {}
        for event in events:
            node = Node(event.id, event.label, _STATES.get(event.state, event.state))
            if parent := nodes.get(event.parent):
                parent.children.append(node)
            else:
                node.caption = event.label.removesuffix(" skeptic")
                stages.append(node)
            nodes[event.id] = node
        return stages
