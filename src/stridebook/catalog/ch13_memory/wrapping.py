"""Tensors on bytes that another library owns."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, tensor

from stridebook.catalog._shared import wavy
from stridebook.checking import Draw, Mistake, exercise, rules


def _refill(answer: Callable[..., Tensor], weight: Tensor, array: NDArray[Any]) -> Tensor:
    theirs = array.copy(order="K")
    result = answer(weight, theirs)
    theirs.fill(0)
    return result


def _weigh_case(draw: Draw) -> tuple[Tensor, NDArray[Any]]:
    count, width = draw.sizes(2)
    return draw.uniform(width), draw.uniform(count, width).numpy()


@exercise(
    _weigh_case,
    drive=_refill,
    edge_cases=[
        (tensor([1.0, 10.0]), np.array([[1, 2], [3, 4]], np.float32)),
        (wavy((3,)), wavy((3, 4), 2).t().numpy()),
    ],
    rules=[rules.KEPT_WITHIN_BUDGET],
    budget=lambda weight, array: array.nbytes + array[:, 0].nbytes,
    section="unseen-writes",
    hints=[
        "What does the product save, and whose bytes are those by the time of the backward pass?",
        "Copying the result is too late. The product has to be given a copy.",
        "Of from_numpy, as_tensor and tensor, use the one that never shares.",
    ],
    mistakes=[
        Mistake(
            "gradients",
            lambda weight, array: torch.from_numpy(array) @ weight,
            "The product saves the caller's bytes, which have changed by the backward pass.",
        ),
        Mistake(
            "gradients",
            lambda weight, array: torch.from_numpy(array).contiguous() @ weight,
            "An array that is contiguous already is not copied, so its new values are used.",
        ),
        Mistake(
            "gradients",
            lambda weight, array: torch.from_numpy(array @ weight.detach().numpy()),
            "Autograd cannot follow a product that NumPy computes.",
        ),
    ],
)
def score_borrowed(weight: Tensor, array: NDArray[Any]) -> Tensor:
    return (tensor(array.tolist(), dtype=weight.dtype) * weight).sum(1)
