"""The figure in which the reader follows a four-bit weight to its byte and its scale."""

import torch
from torch import Tensor

from stridebook.errors import UserError
from stridebook.widgets.base import Widget, table
from stridebook.widgets.figures.show import MAX_ELEMENTS


def nibble_explorer(packed: Tensor, scales: Tensor, zeros: Tensor) -> Widget:
    """Draw four-bit weights beside their bytes, and read those in three orders of nibbles.

    `packed` is a uint8 matrix with two codes in each byte, the first in the low nibble. `scales`
    and `zeros` are `(rows, groups)`. A weight is `(code - zero) * scale`.
    """
    if (
        packed.dtype != torch.uint8
        or packed.ndim != 2
        or not 0 < 2 * packed.numel() <= MAX_ELEMENTS
    ):
        raise UserError(
            f"packed must be a uint8 matrix of 1 to {MAX_ELEMENTS // 2} bytes, "
            f"not {packed.dtype} of shape {tuple(packed.shape)}."
        )
    rows, width = packed.shape
    fitting = [(rows, groups) for groups in range(1, width + 1) if width % groups == 0]
    if scales.shape not in fitting or zeros.shape != scales.shape:
        raise UserError(
            f"scales and zeros must share one of the shapes {fitting}, "
            f"not {tuple(scales.shape)} and {tuple(zeros.shape)}."
        )
    codes = torch.stack([packed & 15, packed >> 4], dim=-1).view(*scales.shape, -1)
    weights = ((codes - zeros[..., None].double()) * scales[..., None].double()).flatten(1)
    if not weights.isfinite().all():
        raise UserError("scales and zeros must be finite.")
    state = {"packed": packed.tolist(), "scales": scales.tolist(), "zeros": zeros.tolist()}
    columns = [
        [bytes(row).hex(" ") for row in state["packed"]],
        *(map(_rounded, matrix) for matrix in (scales, zeros, weights)),
    ]
    return Widget(
        "nibble_explorer", state, table(["packed", "scales", "zeros", "weight"], zip(*columns))
    )


def _rounded(row: Tensor) -> str:
    return " ".join(f"{value:.3g}" for value in row.tolist())
