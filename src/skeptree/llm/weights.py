"""Lets an embedded model's weights outlast one review, for a process that goes on to the next paper."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class KeptWeights:
    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] | None = None

    def keep(self) -> None:
        if self._kept is None:
            self._kept = {}

    def release(self) -> None:
        self._kept = None

    def loaded(self, key: Hashable, load: Callable[[], T]) -> T:
        kept = {} if self._kept is None else self._kept
        weights: T = kept[key] if key in kept else kept.setdefault(key, load())
        return weights


WEIGHTS = KeptWeights()
