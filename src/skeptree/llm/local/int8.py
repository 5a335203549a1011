"""Linear layers in 8-bit integers for x86 processors: half the memory of bfloat16, and twice its speed.

A few channels of a language model's activations are far larger than the rest, and would use up the 8 bits.
So weights and activations are first turned by the same Hadamard rotation, which spreads those channels out
and leaves the product unchanged. Each token has its own scale, so branches cannot affect each other.
"""

import ctypes
import math
import mmap
import sys
from collections.abc import Callable
from functools import cache

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn

from skeptree.llm.local import products

_BLOCK = 64  # channels rotated together
_LARGEST_ACTIVATION = 126  # leaves room for bfloat16's rounding
_ROWS_AT_ONCE = 128  # of a weight matrix; this much stays in the processor's cache


class _Activations:
    """Quantises a layer's input. Query, key and value share one input, as do gate and up."""

    def __init__(self) -> None:
        self._last: tuple[Tensor, Tensor, Tensor] | None = None

    def __call__(self, x: Tensor) -> tuple[Tensor, Tensor]:
        if self._last is None or self._last[0] is not x:
            turned = _rotated(x.reshape(-1, x.shape[-1]))
            scale = turned.abs().amax(-1, keepdim=True).clamp_min_(1e-12) / _LARGEST_ACTIVATION
            self._last = x, turned.div_(scale).add_(products.ZERO).round_().to(torch.uint8), scale
        return self._last[1:]


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear, activations: _Activations, scratch: Tensor) -> None:
        super().__init__()
        self._activations, self.bias = activations, linear.bias
        weights = scratch[: linear.weight.numel()].view(linear.weight.shape)
        scales, kind = torch.empty(linear.out_features), products.fastest()
        for start in range(0, linear.out_features, _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            turned = _rotated(linear.weight[rows].float())
            scales[rows] = turned.abs().amax(-1).clamp_min_(1e-12) / products.largest_weight(kind)
            weights[rows] = turned.div_(scales[rows, None]).round_()
        self._product = kind(weights, scales)
        self.weight = torch.empty(0)  # some models look up its type

    def forward(self, x: Tensor) -> Tensor:
        quantised, scale = self._activations(x)
        y = self._product(quantised, x.dtype).mul_(scale)
        return (y if self.bias is None else y.add_(self.bias)).view(*x.shape[:-1], -1)


def quantise(model: nn.Module, between_layers: Callable[[], None] = lambda: None) -> None:
    activations = _Activations()
    # One buffer for all layers: one each would leave gigabytes of holes in the heap.
    scratch = torch.empty(max(parameter.numel() for parameter in model.parameters()), dtype=torch.int8)
    embeddings = {module.weight.data_ptr() for module in model.modules() if isinstance(module, nn.Embedding)}
    for name in [name for name, module in model.named_modules() if type(module) is nn.Linear]:
        between_layers()
        linear = model.get_submodule(name)
        assert isinstance(linear, nn.Linear)
        model.set_submodule(name, Int8Linear(linear, activations, scratch))
        if linear.weight.data_ptr() not in embeddings:
            _release(linear.weight)


def _rotated(rows: Tensor) -> Tensor:
    block = math.gcd(rows.shape[1], _BLOCK)
    return (rows.reshape(-1, block) @ _rotation(block, rows.dtype)).view(rows.shape)


@cache
def _rotation(size: int, dtype: torch.dtype) -> Tensor:
    return torch.tensor(hadamard(size) / math.sqrt(size), dtype=dtype)


def _release(weight: Tensor) -> None:
    """Weights are mapped from their file, and would count as this process's memory until the last is gone."""
    if sys.platform == "linux" and weight.is_contiguous():
        start = -(-weight.data_ptr() // mmap.PAGESIZE) * mmap.PAGESIZE
        length = (weight.data_ptr() + weight.nbytes - start) // mmap.PAGESIZE * mmap.PAGESIZE
        if length > 0:
            ctypes.CDLL(None).madvise(ctypes.c_void_p(start), ctypes.c_size_t(length), mmap.MADV_DONTNEED)
