"""Runs of tokens with what the model remembers of them. Branches share the runs that they open with."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

Tokens = tuple[int, ...]


@dataclass(eq=False)
class Segment:
    before: tuple["Segment", ...]
    tokens: list[int]
    shallow: bool = False  # read only as far as the layers whose attention is watched
    fed: int = 0  # how many of the tokens the model has read
    users: int = 0
    memory: dict[int, Any] = field(default_factory=dict)  # the runner's own

    @property
    def start(self) -> int:
        return sum(len(segment.tokens) for segment in self.before)


@dataclass(frozen=True)
class Feed:
    """A segment's next tokens, in one step of the model."""

    segment: Segment
    count: int
    logits: int = 0  # for how many of the last of them
    watched: Sequence[
        int
    ] = ()  # bounds of passages in the segment before; their attention replaces the logits

    @property
    def tokens(self) -> list[int]:
        return self.segment.tokens[self.segment.fed : self.segment.fed + self.count]


class SharedSegments:
    """Holds about `room` tokens. The shortest go first, so that a paper outlasts all else."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._held: dict[tuple[bool, tuple[Tokens, ...]], Segment] = {}

    def acquire(
        self, parts: Sequence[Tokens], shallow: bool = False
    ) -> tuple[tuple[Segment, ...], int] | None:
        """A segment for each part, and how many of their tokens were here. None if it must wait for room."""
        keys = [(shallow, tuple(parts[: depth + 1])) for depth in range(len(parts))]
        new = sum(len(part) for key, part in zip(keys, parts, strict=True) if key not in self._held)
        in_use = sum(len(segment.tokens) for segment in self._held.values() if segment.users)
        if new and in_use and in_use + new > self._room:
            return None
        path: tuple[Segment, ...] = ()
        for key, part in zip(keys, parts, strict=True):
            segment = self._held.setdefault(key, Segment(path, list(part), shallow))
            segment.users += 1
            path += (segment,)
        self._make_room()
        return path, sum(map(len, parts)) - new

    def release(self, path: Sequence[Segment]) -> None:
        for segment in path:
            segment.users -= 1

    def _make_room(self) -> None:
        while sum(len(segment.tokens) for segment in self._held.values()) > self._room:
            built_on = {earlier for segment in self._held.values() for earlier in segment.before}
            idle = [
                key for key, segment in self._held.items() if not segment.users and segment not in built_on
            ]
            if not idle:
                return
            del self._held[min(idle, key=lambda key: len(self._held[key].tokens))]
