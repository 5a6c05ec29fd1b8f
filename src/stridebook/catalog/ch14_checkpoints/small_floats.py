"""Chapter 14's exercises on eight-bit floats with a scale for each block.

No case casts a value beyond 448 to e4m3fn, since releases of torch disagree on the result.
"""

from collections.abc import Callable
from itertools import product
from math import ceil

import torch
import torch.nn.functional as F
from torch import Tensor

from stridebook.catalog._shared import wavy
from stridebook.checking import Draw, Mistake, exercise, rules
from stridebook.layout import Shape

_LARGEST = 448


def _matrix_and_block(draw: Draw) -> tuple[Shape, Shape]:
    rows, columns = draw.sizes(2)
    return (rows + draw.integer(0, 3), columns), (draw.integer(1, 4), draw.integer(1, 4))


def _weight_case(draw: Draw) -> tuple[Tensor, Shape]:
    shape, block = _matrix_and_block(draw)
    return draw.uniform(*shape), block


def _peak(x: Tensor) -> Tensor:
    return x.abs().max()


def _each_block(weight: Tensor, block: Shape, measure: Callable[[Tensor], Tensor]) -> Tensor:
    bands = [band.split(block[1], dim=1) for band in weight.split(block[0])]
    return torch.stack([torch.stack([measure(part) for part in band]) for band in bands])


def _scales(weight: Tensor, block: Shape, measure: Callable[[Tensor], Tensor] = _peak) -> Tensor:
    peaks = _each_block(weight, block, measure)
    return torch.where(peaks == 0, 1, peaks / _LARGEST)


def _whole_blocks_only(weight: Tensor, block: Shape) -> Tensor:
    return _scales(weight, block)[: len(weight) // block[0], : weight.shape[1] // block[1]]


def _padded_with_abs_last(weight: Tensor, block: Shape) -> Tensor:
    padded = F.pad(weight, (0, -weight.shape[1] % block[1], 0, -len(weight) % block[0]))
    return _scales(padded, block, lambda x: x.max().abs())


@exercise(
    _weight_case,
    edge_cases=[
        (torch.tensor([[1.0, -896, 0], [3, 4, 0], [224, 5, 112]]), (2, 2)),
        (wavy((3, 5)) * 1e-60, (2, 3)),
        (wavy((3, 5)) * 1e60, (2, 3)),
    ],
    gradients=False,
    cancels=False,
    rules=[rules.NO_LOOP],
    section="block-scales",
    hints=[
        "If the blocks fitted exactly, each axis would split in two. Zeros change no maximum.",
        "Pad each axis with -size % block zeros. Then split both axes, and reduce two of the four.",
        "Reshape to (down, block[0], across, block[1]), and take abs().amax((1, 3)).",
    ],
    mistakes=[
        Mistake(
            "shape",
            _whole_blocks_only,
            "The short blocks at the edges have no scale. Round the number of blocks up.",
        ),
        Mistake(
            "values",
            lambda weight, block: _scales(weight, block, torch.max),
            "That takes the largest value. A negative one may be further from zero.",
        ),
        Mistake(
            "values",
            lambda weight, block: _each_block(weight, block, _peak) / _LARGEST,
            "A block of zeros does not get the scale 1. Its codes must not be 0 / 0.",
        ),
        Mistake(
            "values",
            lambda weight, block: _scales(weight, block, lambda x: x.max().abs()),
            "abs comes after the maximum, so a large negative weight is missed. Take abs first.",
        ),
        Mistake(
            "values",
            _padded_with_abs_last,
            "A negative weight loses to a smaller one, or to the padding. Take abs before amax.",
        ),
        Mistake(
            "values",
            lambda weight, block: _scales(weight * (weight.abs() > 1e-30), block),
            "A block of tiny weights is taken for a block of zeros. Compare with 0 exactly.",
        ),
    ],
)
def fp8_block_scales(weight: Tensor, block: Shape) -> Tensor:
    return _scales(weight, block)


def _codes_case(draw: Draw) -> tuple[Tensor, Tensor, Shape]:
    shape, block = _matrix_and_block(draw)
    codes = draw.uniform(*shape, low=-_LARGEST, high=_LARGEST).to(torch.float8_e4m3fn)
    laid_out = draw.arrange(codes.view(torch.uint8)).view(codes.dtype)
    counts = [ceil(size / step) for size, step in zip(shape, block)]
    return laid_out, draw.uniform(*counts), block


def _decoded(codes: Tensor, scales: Tensor, block_of: Callable[[int, int], int]) -> Tensor:
    """`block_of(axis, position)` says which scale a position uses along an axis."""
    values = codes.to(scales.dtype)
    places = product(*map(range, codes.shape))
    weights = [values[i, j] * scales[block_of(0, i), block_of(1, j)] for i, j in places]
    return torch.stack(weights).view(codes.shape)


def _with_a_guessed_block(codes: Tensor, scales: Tensor, _: Shape) -> Tensor:
    return _decoded(
        codes, scales, lambda axis, at: at // ceil(codes.size(axis) / scales.size(axis))
    )


def _right(codes: Tensor, scales: Tensor, block: Shape) -> Tensor:
    return _decoded(codes, scales, lambda axis, at: at // block[axis])


_ROW = torch.tensor([[1.0, 2, 3, 4]]).to(torch.float8_e4m3fn)


@exercise(
    _codes_case,
    edge_cases=[
        (_ROW, torch.tensor([[1.0, 10]]), (1, 3)),
        (_ROW.t(), wavy((2, 1)) * 1e-60, (3, 2)),
        (_ROW, torch.tensor([[0.5, 10]]).bfloat16(), (2, 3)),
    ],
    gradients=False,
    cancels=False,
    rules=[rules.NO_LOOP],
    section="block-scales",
    hints=[
        "Make a matrix of scales with the shape of codes, and multiply.",
        "Row i is in block i // block[0], whatever the shapes suggest. Likewise for the columns.",
        "Index scales with those two lists, one of them upright. Cast codes to the scales' dtype.",
    ],
    mistakes=[
        Mistake(
            "values",
            _with_a_guessed_block,
            "The block's size is guessed from the shapes, which fails if the last one is short.",
        ),
        Mistake(
            "values",
            lambda codes, scales, _: _decoded(
                codes, scales, lambda axis, at: at % scales.size(axis)
            ),
            "The scales are tiled, as by repeat. Neighbours share one, as by repeat_interleave.",
        ),
        Mistake(
            "values",
            lambda codes, scales, block: _right(codes, 1 / scales, block),
            "The codes are divided by their scales. The writer did that, so a reader multiplies.",
        ),
        Mistake(
            "outcome",
            lambda codes, scales, _: codes * scales[:1, :1],
            "torch does not promote an eight-bit float. Cast the codes to the scales' dtype first.",
        ),
        Mistake(
            "values",
            lambda codes, scales, block: _right(codes.view(torch.uint8), scales, block),
            "A view as uint8 gives the bits of the codes. Their values need a cast.",
        ),
    ],
)
def decode_fp8_blocks(codes: Tensor, scales: Tensor, block: Shape) -> Tensor:
    return _right(codes, scales, block)
