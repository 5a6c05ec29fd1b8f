"""Small helpers for writing references and mistakes."""

from math import prod
from typing import Any

import torch
from torch import Tensor

from stridebook.layout import Shape


def fail(error: type[Exception]) -> Any:
    """`raise`, for a lambda."""
    raise error


def counting(shape: Shape) -> Tensor:
    """A contiguous float32 tensor that holds 0, 1, 2 and so on."""
    return torch.arange(float(prod(shape))).view(shape)


def laid_out(shape: Shape, stride: Shape, offset: int = 0) -> Tensor:
    """A real tensor with this layout, in which each element's value is its slot."""
    last = offset + sum(max(n - 1, 0) * step for n, step in zip(shape, stride))
    return torch.arange(last + 1).as_strided(shape, stride, offset)
