"""What a way of reaching a model provides. Journal, retries, limits and caps are `Model`'s job."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from skeptree.review import Usage


@dataclass(frozen=True)
class Facts:
    name: str  # as shown in every output
    context: int  # tokens
    destination: str | None  # where the paper is sent; None if it stays on this machine
    concurrency: int  # calls at once, unless the user says
    vision: bool = False
    small: bool = False  # needs short steps, and its word that something is missing is not enough
    likelihoods: bool = False  # `Backend.losses` works


@dataclass(frozen=True)
class Prompt:
    instructions: str
    prefix: str
    task: str  # ends with the reply's shape, and on a retry with what was wrong
    schema: dict[str, Any]  # this reply alone, with the request's choices and counts; no $ref
    shared_schema: dict[str, Any]  # portable, and the same for the whole family
    max_tokens: int
    temperature: float = 0.0
    images: tuple[bytes, ...] = ()
    brief: bool = False


@dataclass(frozen=True)
class Completion:
    text: str
    usage: Usage
    cut_short: bool = False


class Backend(ABC):
    """Cheap to make: a run that is all in the journal loads no weights and sends no prompt."""

    facts: Facts

    @abstractmethod
    async def complete(self, prompt: Prompt) -> Completion: ...

    async def losses(self, pairs: Sequence[tuple[str, str]]) -> tuple[list[float], Usage]:
        """For each (text, continuation): the continuation's mean negative log-likelihood."""
        raise NotImplementedError(f"{self.facts.name} gives no prompt likelihoods")

    async def close(self) -> None:  # noqa: B027 - most backends hold nothing
        """Frees connections, threads and memory."""
