"""What a step asks of a model."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Generic, TypeVar

from pydantic import BaseModel


class Reply(BaseModel):
    """The typed answer to one kind of step. On the wire it is {"reply": {"step": <step>, <fields>}}.

    Fields are strings, numbers, booleans, string literals, and lists or plain models of those, all
    required. Their descriptions are shown to the model after the task.
    """

    step: ClassVar[str]


R = TypeVar("R", bound=Reply)


@dataclass(frozen=True)
class Request(Generic[R]):
    """Sent as: instructions, prefix, a cache point, images, task, the shape of the reply."""

    reply: type[R]
    task: str
    instructions: str = ""
    prefix: str = ""  # the paper; byte-identical across the calls that carry it
    # Hosted caches are separate for each schema, so calls on one prefix all send the union of these.
    family: tuple[type[Reply], ...] = ()
    images: tuple[bytes, ...] = ()  # PNG

    # Each returns what is wrong with a reply, in words for the model, or None.
    check: Callable[[R], str | None] | None = None  # still wrong after the retries: StepFailed
    doubt: Callable[[R], str | None] | None = None  # asked again once, then accepted as it is

    # By field name, at any depth. Enforced where decoding can be constrained at no cost to the cache.
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)  # of a string, or a list's strings
    counts: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # fewest and most items
    brief: bool = False  # each free text is a sentence or two

    max_tokens: int = 4000  # of the reply proper; a backend adds room for reasoning
    temperature: float = 0.0  # dropped for models that refuse it
    repeat: int = 0  # tells deliberate repeats of one request apart
    closing: bool = False  # may spend what a cap keeps back for finishing the review
