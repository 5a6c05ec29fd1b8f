"""Tensors on bytes that another library owns."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, tensor

from stridebook.catalog._shared import wavy
from stridebook.checking import Draw, Mistake, exercise, rules


def _frame_case(draw: Draw) -> tuple[NDArray[np.uint8], int, int]:
    height, width = draw.sizes(2)
    length, start = height * (3 * width + draw.number % 5), draw.number % 3
    raw = np.array([byte % 256 for byte in draw.shuffled(start + length)], np.uint8)
    return raw[start:], height, width


def _pixels(raw: Tensor, height: int, width: int) -> Tensor:
    return raw.view(height, -1)[:, : 3 * width].view(height, width, 3)


@exercise(
    _frame_case,
    edge_cases=[(np.arange(16, dtype=np.uint8), 2, 2), (np.arange(64, dtype=np.uint8), 2, 3)],
    gradients=False,
    rules=[rules.A_VIEW],
    section="borrowed-bytes",
    hints=[
        "Wrap the bytes without copying them. After that, it is all a matter of strides.",
        "Make the rows an axis first. Then the padding is a slice that you can leave out.",
        "from_numpy, view as (height, -1), slice, unflatten the row into (width, 3), and permute.",
    ],
    mistakes=[
        Mistake(
            "a view",
            lambda raw, height, width: _pixels(tensor(raw), height, width).permute(2, 0, 1),
            "The bytes are copied, so the next frame would not show in the result.",
        ),
        Mistake(
            "values",
            lambda raw, height, width: (
                torch.from_numpy(raw)[: 3 * height * width].view(height, width, 3).permute(2, 0, 1)
            ),
            "The padding is read as pixels, so each row starts too early.",
        ),
        Mistake(
            "values",
            lambda raw, height, width: _pixels(torch.from_numpy(raw), height, width).reshape(
                3, height, width
            ),
            "The channels are mixed up. reshape keeps the order, so move the axis with permute.",
        ),
    ],
)
def borrow_frame(raw: NDArray[np.uint8], height: int, width: int) -> Tensor:
    rows = np.reshape(raw, (height, -1))
    return torch.from_numpy(np.ndarray((3, height, width), "u1", rows, 0, (1, rows.shape[1], 3)))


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
