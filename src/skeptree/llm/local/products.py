"""Unsigned 8-bit rows times signed 8-bit weights, by whichever of oneDNN's kernels suits the processor."""

from abc import ABC, abstractmethod
from functools import cache

import torch
from torch import Tensor

ZERO = 128  # rows are unsigned: oneDNN has no fast kernel for signed ones on most processors
_USUAL_ROWS = 16


class Product(ABC):
    def __init__(self, weights: Tensor, scales: Tensor) -> None:
        self._scales, self._zeros = scales, torch.zeros(len(scales), dtype=torch.long)
        self._packed = self._pack(weights)

    @abstractmethod
    def _pack(self, weights: Tensor) -> Tensor:
        """A copy in the kernel's own layout."""

    @abstractmethod
    def __call__(self, rows: Tensor, dtype: torch.dtype) -> Tensor: ...


class MatrixProduct(Product):
    def _pack(self, weights: Tensor) -> Tensor:
        packed: Tensor = torch.ops.onednn.qlinear_prepack(weights, [_USUAL_ROWS, weights.shape[1]])
        return packed

    def __call__(self, rows: Tensor, dtype: torch.dtype) -> Tensor:
        result: Tensor = torch.ops.onednn.qlinear_pointwise(
            rows, 1.0, ZERO, self._packed, self._scales, self._zeros, None, 1.0, 0, dtype, "none", [], ""
        )
        return result


class Convolution(Product):
    """The same product, as a 1x1 convolution over an image whose pixels are the rows."""

    _GEOMETRY = ([1, 1], [0, 0], [1, 1], 1)  # stride, padding, dilation, groups

    def _pack(self, weights: Tensor) -> Tensor:
        image = [1, weights.shape[1], 1, _USUAL_ROWS]
        packed: Tensor = torch.ops.onednn.qconv_prepack(
            weights[..., None, None], self._scales, 1.0, ZERO, *self._GEOMETRY, image
        )
        return packed

    def __call__(self, rows: Tensor, dtype: torch.dtype) -> Tensor:
        image = rows[None, None].permute(0, 3, 1, 2)
        weights = self._packed, self._scales, self._zeros
        result: Tensor = torch.ops.onednn.qconv_pointwise(
            image, 1.0, ZERO, *weights, None, *self._GEOMETRY, 1.0, 0, dtype, "none", [], ""
        )
        return result[0, :, 0].T


def fastest() -> type[Product]:
    """With plain AVX2, a matrix product of a few rows takes four times as long as the convolution."""
    has = torch.cpu.get_capabilities()
    return MatrixProduct if has.get("avx512_f") or has.get("avx_vnni") else Convolution


@cache
def largest_weight(kind: type[Product]) -> int:
    """Without VNNI, pairs of products are added in 16 bits and overflow, unless weights keep to 7."""
    product = kind(torch.full((64, 64), 127, dtype=torch.int8), torch.ones(64))
    result = product(torch.full((16, 64), 255, dtype=torch.uint8), torch.float32)
    return 127 if bool((result == 64 * 127 * 127).all()) else 63
