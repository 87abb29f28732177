"""Saves what training changed in an encoder, and applies it to the pretrained weights again.

A change has one of three forms: a whole tensor, the two matrices of a low-rank adapter, or a rounded
difference from the pretrained matrix.
"""

from collections.abc import Mapping

import numpy as np
import torch
from torch import nn

_DOWN, _UP = ".lora_A.default.weight", ".lora_B.default.weight"
_LEVELS, _STEP = ".levels", ".step"
# By the number of bits, the step with the least squared error on a standard normal distribution.
_BEST_STEP = {1: 1.596, 2: 0.996, 3: 0.586, 4: 0.335}


def rounded_difference(name: str, difference: np.ndarray, bits: int) -> dict[str, np.ndarray]:
    """`difference` is (rows, columns). Each row gets evenly spaced levels that are centred on zero."""
    step = (_BEST_STEP[bits] * np.sqrt((difference**2).mean(axis=1, keepdims=True))).astype(np.float32)
    levels = np.floor(difference / step.clip(min=1e-12) + 2 ** (bits - 1)).clip(0, 2**bits - 1)
    planes = np.stack([levels.astype(np.uint8) >> bit & 1 for bit in range(bits)])
    return {name + _LEVELS: np.packbits(planes, axis=2), name + _STEP: step}


def _difference(packed: np.ndarray, step: np.ndarray, columns: int) -> np.ndarray:
    planes = np.unpackbits(packed, axis=2, count=columns)
    levels = sum(plane << bit for bit, plane in enumerate(planes))
    return (np.asarray(levels, dtype=np.float32) - (2 ** len(planes) - 1) / 2) * step


@torch.no_grad()
def apply_changes(changes: Mapping[str, np.ndarray], encoder: nn.Module) -> None:
    """Raises `AttributeError`, `KeyError` or `RuntimeError` if they were made for another shape."""
    for name, saved in changes.items():
        if name.endswith(_DOWN):
            layer = name.removesuffix(_DOWN)
            update = changes[layer + _UP].astype(np.float32) @ saved.astype(np.float32)
            encoder.get_parameter(f"{layer}.weight").add_(torch.from_numpy(update))
        elif name.endswith(_LEVELS):
            matrix = name.removesuffix(_LEVELS)
            weight = encoder.get_parameter(matrix)
            weight.add_(torch.from_numpy(_difference(saved, changes[matrix + _STEP], weight.shape[1])))
        elif not name.endswith((_UP, _STEP)):
            encoder.get_parameter(name).copy_(torch.tensor(saved))
