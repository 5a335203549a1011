"""What a run reports while it works. Displays listen; they never steer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from skeptree.result import Usage

NodeState = Literal["working", "done", "stands", "dismissed", "abstained", "failed"]


@dataclass(frozen=True)
class Note:
    """Something the user should read, such as the size of a download."""

    text: str


@dataclass(frozen=True)
class NodeChanged:
    """A stage, question or concern appeared or moved on. A parent is announced before its children."""

    id: str
    parent: str | None
    label: str
    state: NodeState


@dataclass(frozen=True)
class Spent:
    """The run's totals so far, replies replayed from the journal included."""

    usage: Usage
    replayed: int = 0  # how many of the calls came from the journal


Event = Note | NodeChanged | Spent
Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The listener of a caller who wants no progress."""
