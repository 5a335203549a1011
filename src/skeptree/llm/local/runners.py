"""One step of the model over some segments: packed together, or one by one where the architecture needs it."""

import copy
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

import torch
import transformers
from torch import Tensor

from skeptree.llm.local.attention import DeepEnough, PackedStep, packed_attention
from skeptree.llm.local.segments import Feed

_PACKED = "skeptree"
_PACKABLE_LAYERS = {"full_attention", "sliding_attention"}

transformers.AttentionInterface.register(_PACKED, packed_attention)


class Runner(ABC):
    branches: int  # how many may be under way at once
    reads: int  # tokens of prompts in one step

    def __init__(self, model: Any, between_layers: Callable[[], None]) -> None:
        self._model, self._between_layers = model, between_layers

    @abstractmethod
    def step(self, feeds: Sequence[Feed]) -> list[Tensor]:
        """For each feed, the logits or attention that it asks for. A segment comes after those that it follows."""


class PackedRunner(Runner):
    branches = 24

    def __init__(self, model: Any, between_layers: Callable[[], None]) -> None:
        super().__init__(model, between_layers)
        model.set_attn_implementation(_PACKED)
        self.reads = 192 if model.device.type == "cpu" else 512
        # The middle layers match meaning. Earlier ones match words, and later ones prepare the next token.
        layers = self._layers = model.config.get_text_config().num_hidden_layers
        self._watched_layers = range(layers // 3, 2 * layers // 3 + 1)

    def step(self, feeds: Sequence[Feed]) -> list[Tensor]:
        device = self._model.device
        ends = accumulate(feed.count for feed in feeds)
        wanted = [row for feed, end in zip(feeds, ends, strict=True) for row in range(end - feed.logits, end)]
        last = None if wanted else self._layers - 1  # mere reading needs only its keys and values
        if feeds[0].segment.shallow:
            last = self._watched_layers[-1]
        packed = PackedStep(feeds, device, self._watched_layers, last, self._between_layers)
        try:
            logits = self._model(
                input_ids=torch.tensor([[token for feed in feeds for token in feed.tokens]], device=device),
                position_ids=packed.positions[None],
                logits_to_keep=torch.tensor(wanted or [0], device=device),
                use_cache=False,
                packed_step=packed,
            ).logits[0, : len(wanted)]
        except DeepEnough:
            return [torch.cat(layers, dim=1) if layers else torch.empty(0) for layers in packed.watched]
        return list(logits.float().cpu().split([feed.logits for feed in feeds]))


class SeparateRunner(Runner):
    """For recurrent and convolutional layers, which would carry one branch over into the next.

    Each segment starts from a copy of the model's own cache, so the paper is still read only once.
    """

    branches = 1
    reads = 256
    _cache_name = ""  # differs between architectures and versions of transformers

    def step(self, feeds: Sequence[Feed]) -> list[Tensor]:
        return [self._one(feed) for feed in feeds]

    def _one(self, feed: Feed) -> Tensor:
        self._between_layers()
        segment = feed.segment
        if not segment.fed and segment.before:
            segment.memory = copy.deepcopy(segment.before[-1].memory)
        cache = {self._cache_name: segment.memory[0]} if segment.memory else {}
        output = self._model(
            input_ids=torch.tensor([feed.tokens], device=self._model.device), use_cache=True, **cache
        )
        self._cache_name = next(name for name in output if "cache" in name or name == "past_key_values")
        segment.memory[0] = output[self._cache_name]
        logits: Tensor = output.logits[0, feed.count - feed.logits :]
        return logits.float().cpu()


def packable(model: Any) -> bool:
    return (
        model.is_backend_compatible()
        and set(getattr(model.config.get_text_config(), "layer_types", None) or ()) <= _PACKABLE_LAYERS
        and {"logits_to_keep", "position_ids"} <= set(inspect.signature(model.forward).parameters)
    )


def runner_for(model: Any, between_layers: Callable[[], None] = lambda: None) -> Runner:
    return (PackedRunner if packable(model) else SeparateRunner)(model, between_layers)
