"""Attention for many branches packed into one sequence.

Each segment keeps its own keys and values. All the rows that can see a segment attend to it in one product,
so the paper's cache is read once a step and never copied. A row's results over its segments are then joined
by their log-sum-exps, which gives exactly the softmax over all of them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor

from skeptree.llm.local.segments import Feed, Segment

_GROWTH = 128  # tokens by which a segment's buffer grows


@dataclass(frozen=True)
class _View:
    """Some rows of the step, and the part of one segment that they attend to."""

    rows: Tensor
    segment: Segment
    keys: slice
    causal: bool = False  # the rows are these very keys


class DeepEnough(Exception):
    """Ends a step whose remaining layers would give nothing that is wanted."""


class PackedStep:
    def __init__(
        self,
        feeds: Sequence[Feed],
        device: torch.device,
        watched_layers: range,
        last_layer: int | None,
        between_layers: Callable[[], None],
    ) -> None:
        self._feeds, self._between_layers = feeds, between_layers
        self._offsets = [0, *accumulate(feed.count for feed in feeds)]
        places = [f.segment.start + f.segment.fed + n for f in feeds for n in range(f.count)]
        self.positions = torch.tensor(places, device=device)
        self._last_position = max(places)
        self._views = self._plan(device)
        self._rows = torch.cat([view.rows for view in self._views])
        self._layer = 0
        self._watched_layers, self._last_layer = watched_layers, last_layer
        self.watched: list[list[Tensor]] = [[] for _ in feeds]  # by feed and layer

    def _plan(self, device: torch.device) -> list[_View]:
        own, onlookers = [], dict[Segment, list[int]]()
        for feed, offset in zip(self._feeds, self._offsets, strict=False):
            segment, rows = feed.segment, range(offset, offset + feed.count)
            for earlier in segment.before:
                onlookers.setdefault(earlier, []).extend(rows)
            index, end = torch.tensor(rows, device=device), segment.fed + feed.count
            if feed.count == 1:
                own.append(_View(index, segment, slice(0, end)))
                continue
            if segment.fed:
                own.append(_View(index, segment, slice(0, segment.fed)))
            own.append(_View(index, segment, slice(segment.fed, end), causal=True))
        shared = [
            _View(torch.tensor(r, device=device), s, slice(0, len(s.tokens))) for s, r in onlookers.items()
        ]
        return sorted(shared, key=lambda view: view.segment.start) + own

    def attend(
        self, query: Tensor, key: Tensor, value: Tensor, scale: float, options: dict[str, Any]
    ) -> Tensor:
        """From (heads, rows, width) to (rows, heads, width). Called once for each layer, in order."""
        self._between_layers()
        for feed, offset, watched in zip(self._feeds, self._offsets, self.watched, strict=False):
            rows = slice(offset, offset + feed.count)
            _remember(feed.segment, self._layer, key[:, rows], value[:, rows])
            if feed.watched and self._layer in self._watched_layers:
                watched.append(
                    _watch(feed, self._layer, query[:, rows] * scale, options.get("sliding_window"))
                )
        if self._layer == self._last_layer:
            raise DeepEnough
        results = [self._part(view, query, scale, options) for view in self._views]
        self._layer += 1
        outputs, sums = (torch.cat(parts, dim=1).transpose(0, 1) for parts in zip(*results, strict=True))
        return _joined(outputs, sums, self._rows, query.shape[1], options.get("s_aux")).to(query.dtype)

    def _part(
        self, view: _View, query: Tensor, scale: float, options: dict[str, Any]
    ) -> tuple[Tensor, Tensor]:
        keys, values = (buffer[:, view.keys] for buffer in view.segment.memory[self._layer])
        window, softcap = options.get("sliding_window"), options.get("softcap")
        if window and window > self._last_position:
            window = None
        query = query.index_select(1, view.rows)
        if query.is_cpu and not window and not softcap and keys.shape == values.shape:
            return _fused(query, keys, values, scale, view.causal)
        hidden = None
        if view.causal or window:
            places = view.segment.start + torch.arange(view.keys.start, view.keys.stop, device=query.device)
            distance = self.positions[view.rows, None] - places
            hidden = (distance < 0) | (distance >= window) if window else distance < 0
        return _plain(query, keys, values, scale, hidden, softcap)


def packed_attention(
    module: torch.nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    *,
    packed_step: PackedStep,
    scaling: float | None = None,
    **options: Any,
) -> tuple[Tensor, None]:
    """The function that `transformers` calls in place of its own attention."""
    scale = query.shape[-1] ** -0.5 if scaling is None else scaling
    return packed_step.attend(query[0], key[0], value[0], scale, options)[None], None


def _remember(segment: Segment, layer: int, key: Tensor, value: Tensor) -> None:
    end = segment.fed + key.shape[1]
    held = segment.memory.get(layer)
    if held is None or held[0].shape[1] < end:
        size = len(segment.tokens) + (_GROWTH if held else 0)
        grown = [new.new_empty(new.shape[0], size, new.shape[2]) for new in (key, value)]
        for buffer, old in zip(grown, held or (), strict=False):
            buffer[:, : segment.fed] = old[:, : segment.fed]
        held = segment.memory[layer] = grown
    held[0][:, segment.fed : end] = key
    held[1][:, segment.fed : end] = value


def _watch(feed: Feed, layer: int, query: Tensor, window: int | None) -> Tensor:
    """The share of attention that each passage gets, by row and head."""
    own, (heads, rows, width) = feed.segment, query.shape
    earlier = [segment.memory[layer][0][:, : len(segment.tokens)] for segment in own.before]
    keys = torch.cat([*earlier, own.memory[layer][0][:, : own.fed + rows]], dim=1)
    scores = (query.reshape(keys.shape[0], -1, width) @ keys.mT).view(heads, rows, -1).float()
    places = torch.arange(keys.shape[1], device=query.device)
    distance = places[-rows:, None] - places
    shares = scores.masked_fill_((distance < 0) | (distance >= (window or len(places))), -torch.inf).softmax(
        -1
    )
    before_each = [own.before[-1].start + bound - 1 for bound in feed.watched]
    return shares.cumsum(-1)[..., before_each].diff().transpose(0, 1).cpu()


def _fused(query: Tensor, keys: Tensor, values: Tensor, scale: float, causal: bool) -> tuple[Tensor, Tensor]:
    heads, rows, width = query.shape
    # The heads that share keys become rows of one head, so that the keys are read once.
    folded = query if causal else query.reshape(keys.shape[0], -1, width)
    output, sums = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu(
        folded[None], keys[None], values[None], is_causal=causal, scale=scale
    )
    return output.reshape(heads, rows, width), sums.reshape(heads, rows)


def _plain(
    query: Tensor, keys: Tensor, values: Tensor, scale: float, hidden: Tensor | None, softcap: float | None
) -> tuple[Tensor, Tensor]:
    heads, rows, width = query.shape
    scores = ((query * scale).reshape(keys.shape[0], -1, width) @ keys.mT).view(heads, rows, -1).float()
    if softcap:
        scores = (scores / softcap).tanh() * softcap
    if hidden is not None:
        scores.masked_fill_(hidden, -1e30)  # not infinite: a window may hide a whole segment from a row
    weights = scores.softmax(-1).to(values.dtype).view(keys.shape[0], -1, keys.shape[1])
    return (weights @ values).view(heads, rows, -1), scores.logsumexp(-1)


def _joined(outputs: Tensor, sums: Tensor, rows: Tensor, count: int, sinks: Tensor | None) -> Tensor:
    top = sums.new_full((count, sums.shape[1]), -torch.inf)
    top.scatter_reduce_(0, rows[:, None].expand_as(sums), sums, "amax")
    weights = (sums - top[rows]).exp()
    total = torch.zeros_like(top) if sinks is None else (sinks.float() - top).exp()
    total.index_add_(0, rows, weights)
    joined = sums.new_zeros(count, *outputs.shape[1:])
    return joined.index_add_(0, rows, outputs * (weights / total[rows])[..., None])
