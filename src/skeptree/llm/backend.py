"""What a way of reaching a model provides. Journal, retries, limits and caps are `Model`'s job."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from skeptree.result import Usage


@dataclass(frozen=True)
class Facts:
    name: str  # as shown in every output
    context: int  # tokens
    destination: str | None  # where the paper is sent; None if it stays on this machine
    concurrency: int  # calls at once, unless the user says
    vision: bool = False
    small: bool = False  # needs short steps, and its word that something is missing is not enough
    likelihoods: bool = False  # `Backend.losses` works
    attention: bool = False  # `Backend.attention` works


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
    repeat: int = 0  # tells deliberate repeats apart
    cuts: int = 0  # how many replies to it were cut short; `max_tokens` has already grown


@dataclass(frozen=True)
class Completion:
    text: str
    usage: Usage
    cut_short: bool = False
    refused: bool = False


class Transient(Exception):
    """A call failed in a way that the next may not."""

    def __init__(
        self,
        message: str,
        *,
        busy: bool = False,  # the provider wants fewer calls
        retry_after: float | None = None,
        maybe_billed: bool = False,  # the prompt went out, and no answer says that it was dropped
        unreachable: bool = False,
    ) -> None:
        super().__init__(message)
        self.busy, self.retry_after = busy, retry_after
        self.maybe_billed, self.unreachable = maybe_billed, unreachable


class Backend(ABC):
    """Cheap to make: a run that is all in the journal loads no weights and sends no prompt."""

    facts: Facts
    timeout: float | None = None  # seconds for a call, unless the user says
    warms_cache = False  # one call on a prefix should finish before the others start
    shares_schema = False  # `Prompt.shared_schema` is sent, and is part of the cache's key
    cut_remedy: str | None = None  # given by a backend whose server might cut a prompt and not say so

    @property
    def identity(self) -> str:
        """Goes into the journal's keys, so it differs whenever the answers would."""
        return self.facts.name

    def output_limit(self, prompt: Prompt) -> int:
        """`max_tokens` with room for reasoning. The prompt that `complete` gets has this limit."""
        return prompt.max_tokens

    @abstractmethod
    async def complete(self, prompt: Prompt) -> Completion: ...

    async def losses(self, pairs: Sequence[tuple[str, str]]) -> tuple[list[float], Usage]:
        """For each (text, continuation): the continuation's mean negative log-likelihood."""
        raise NotImplementedError(f"{self.facts.name} gives no prompt likelihoods")

    async def attention(self, passages: Sequence[str], query: str) -> tuple[list[float], Usage]:
        """For each passage: how much the model attends to it while it reads the query after them all."""
        raise NotImplementedError(f"{self.facts.name} does not show its attention")

    async def close(self) -> None:  # noqa: B027 - most backends hold nothing
        """Frees connections, threads and memory."""
