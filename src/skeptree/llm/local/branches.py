"""The kinds of work that the engine does: scoring a text, watching where the model looks, writing a reply."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from llguidance import LLMatcher
from numpy.typing import NDArray
from torch import Tensor

from skeptree.errors import ModelError, StepFailed
from skeptree.llm.backend import Prompt
from skeptree.llm.local.restraint import Restraint
from skeptree.llm.local.segments import Feed, Segment, Tokens
from skeptree.llm.local.vocabulary import Vocabulary

_LEAST_ODDS = 0.05  # sampling ignores tokens less likely than this share of the likeliest
_SEARCH = "Find the sentences of the paper that are relevant to the reviewer's comment."
_BEFORE_QUERY = "\n\nWhich sentence above answers this comment?\nComment:"


class Branch(ABC):
    shared: list[Tokens]  # what it may have in common with others
    opening: Tokens  # the rest of what it reads
    shallow = False

    @property
    def length(self) -> int:
        return sum(map(len, self.shared)) + len(self.opening)

    @abstractmethod
    def feed(self, own: Segment, count: int) -> Feed:
        """What it wants back from reading its next `count` tokens."""

    @abstractmethod
    def advance(self, logits: Tensor) -> list[int]:
        """The tokens to read next. The branch ends when nothing is left to read."""


class Scoring(Branch):
    def __init__(self, vocabulary: Vocabulary, text: str, continuation: str) -> None:
        *parts, last = vocabulary.paragraphs(text)
        self._targets = vocabulary.continuation(text, continuation)
        self.shared = [part for part in (*parts, last[:-1]) if part]
        self.opening = (last[-1], *self._targets[:-1])
        self._losses: list[float] = []

    @property
    def loss(self) -> float:
        return sum(self._losses) / max(1, len(self._losses))

    def feed(self, own: Segment, count: int) -> Feed:
        return Feed(own, count, logits=count)

    def advance(self, logits: Tensor) -> list[int]:
        if targets := self._targets[len(self._losses) :][: len(logits)]:
            losses = torch.nn.functional.cross_entropy(logits, torch.tensor(targets), reduction="none")
            self._losses += losses.tolist()
        return []


class Watching(Branch):
    """Reads a query after some passages, and writes nothing. Where the model looks is the answer."""

    shallow = True

    def __init__(self, vocabulary: Vocabulary, passages: Sequence[str], query: str) -> None:
        parts = [vocabulary.encode(passage) for passage in passages]
        self._bounds = [0, *accumulate(map(len, parts))]
        text = (*(token for part in parts for token in part), *vocabulary.encode(_BEFORE_QUERY))
        self.shared = [vocabulary.chat(_SEARCH, "", "")[0], text]
        self.opening = vocabulary.encode(f" {query}")
        self._seen: list[Tensor] = []

    @property
    def attention(self) -> Tensor:
        """By head and passage."""
        return torch.cat(self._seen).mean(0)

    def feed(self, own: Segment, count: int) -> Feed:
        return Feed(own, count, watched=self._bounds)

    def advance(self, logits: Tensor) -> list[int]:
        self._seen.append(logits)
        return []


class Writing(Branch):
    """A reply that can only be JSON of the prompt's schema. Tokens that the schema forces cost no step."""

    def __init__(self, vocabulary: Vocabulary, prompt: Prompt, context: int) -> None:
        self._vocabulary, self._temperature = vocabulary, prompt.temperature
        self._matcher = LLMatcher(vocabulary.constrained, _grammar(prompt.schema), log_level=0)
        self._restraint = Restraint(vocabulary, prompt.brief)
        self._random = np.random.default_rng(list(hashlib.sha256(repr(prompt).encode()).digest()))
        self.written: list[int] = []
        *self.shared, task = vocabulary.chat(prompt.instructions, prompt.prefix, prompt.task)
        self.opening = (*task, *self._write([]))
        self.prompt_length = self.length - len(self.written)
        self._room = min(prompt.max_tokens, context - self.prompt_length)

    @property
    def text(self) -> str:
        return self._vocabulary.constrained.decode_str(self.written)

    @property
    def finished(self) -> bool:
        return self._matcher.is_stopped()

    def feed(self, own: Segment, count: int) -> Feed:
        return Feed(own, count, logits=int(own.fed + count == len(own.tokens)))

    def advance(self, logits: Tensor) -> list[int]:
        if self.finished:
            return []
        if logits.isnan().any():
            raise ModelError(
                "The embedded model's arithmetic overflowed. Set SKEPTREE_LOCAL_PRECISION=float32."
            )
        allowed = np.frombuffer(self._matcher.compute_logit_bias(), dtype=np.uint8)
        scores = np.where(allowed[: logits.shape[1]] > 0, logits[0].numpy()[: len(allowed)], -np.inf)
        new = self._write([self._restraint.amend(self._sample(scores), scores)])
        return [] if self.finished or len(self.written) >= self._room else new

    def _sample(self, scores: NDArray[np.float32]) -> int:
        if self._temperature <= 0:
            return int(scores.argmax())
        likely = np.flatnonzero(scores >= scores.max() + np.log(_LEAST_ODDS))
        odds = np.exp((scores[likely].astype(float) - scores.max()) / self._temperature).cumsum()
        return int(likely[np.searchsorted(odds, self._random.random() * odds[-1])])

    def _write(self, chosen: list[int]) -> list[int]:
        self._matcher.consume_tokens(chosen)
        forced = self._matcher.compute_ff_tokens()
        self._matcher.consume_tokens(forced)
        if self._matcher.is_error():
            raise StepFailed(f"The reply could not be held to its schema: {self._matcher.get_error()[:200]}")
        self.written += chosen + forced
        self._restraint.note(chosen + forced)
        return chosen + forced


def _grammar(schema: dict[str, Any]) -> str:
    # With one layout, keys and punctuation are forced, and no reply can trail off in white space.
    return LLMatcher.grammar_from_json_schema(
        json.dumps(schema),
        overrides={"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "},
    )
