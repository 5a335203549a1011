"""A reply that answers several labelled things in one call."""

from collections.abc import Sequence
from typing import Protocol


class Labelled(Protocol):
    id: str


def one_each(labels: Sequence[str], items: Sequence[Labelled]) -> str | None:
    """A complaint unless the items answer each label exactly once."""
    complete = sorted(item.id for item in items) == sorted(labels)
    return None if complete else f"Give exactly one item for each of: {', '.join(labels)}."
