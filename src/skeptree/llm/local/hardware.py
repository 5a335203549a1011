"""The device and the precision that suit this machine."""

import os
from dataclasses import dataclass

import torch

from skeptree.errors import InputError

PRECISION_VARIABLE = "SKEPTREE_LOCAL_PRECISION"

_FLOATS = {"float32": torch.float32, "bfloat16": torch.bfloat16, "float16": torch.float16}
_WORTH_QUANTISING = 1e9  # parameters; a smaller model is quick as it is, and loses more


@dataclass(frozen=True)
class Hardware:
    device: str
    dtype: torch.dtype  # of activations and the cache
    int8: bool = False  # the linear layers

    def __str__(self) -> str:
        precision = "int8" if self.int8 else str(self.dtype).removeprefix("torch.")
        return f"{self.device.upper()}, {precision}"


def chosen_precision() -> str:
    """The user's choice, or "" to leave it to `hardware_for`."""
    precision = os.environ.get(PRECISION_VARIABLE, "")
    if precision not in ("", "int8", *_FLOATS):
        raise InputError(f"{PRECISION_VARIABLE} is {precision!r}. Choose from: int8, {', '.join(_FLOATS)}.")
    return precision


def hardware_for(parameters: int, precision: str = "") -> Hardware:
    device = "cuda" if torch.cuda.is_available() else "mps" if torch.backends.mps.is_available() else "cpu"
    x86 = torch.cpu.get_capabilities().get("avx2", False)
    if precision == "int8":
        if not x86:
            raise InputError(f"{PRECISION_VARIABLE}=int8 needs an x86 processor with AVX2.")
        return Hardware("cpu", cpu_float(), int8=True)
    if precision:
        return Hardware(device, _FLOATS[precision])
    if device == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        return Hardware(device, torch.bfloat16 if native else torch.float16)
    if device == "mps":
        return Hardware(device, torch.bfloat16)
    if parameters < _WORTH_QUANTISING:
        return Hardware(device, torch.float32)
    return Hardware(device, cpu_float(), int8=bool(x86))


def cpu_float() -> torch.dtype:
    """Without instructions for it, bfloat16 is emulated and several times slower than float32."""
    has = torch.cpu.get_capabilities()
    return torch.bfloat16 if has.get("avx512_bf16") or has.get("bf16") else torch.float32
