"""Merged axes, whose order the windows, their masks and the weights must agree on."""

from itertools import product
from math import ceil, inf

import torch
from torch import Tensor, tensor

from stridebook.catalog._shared import counting, fragile
from stridebook.checking import Draw, Mistake, exercise, rules


def _join_case(draw: Draw) -> tuple[Tensor, int, int]:
    batch, down, across = draw.sizes(3)
    p = draw.integer(1, 3)
    height, width = (n * p - draw.integer(0, p - 1) for n in (down, across))
    return draw.tensor(batch * down * across, p, p), height, width


def _split(windows: Tensor, height: int, width: int) -> Tensor:
    p = windows.shape[1]
    return windows.reshape(-1, ceil(height / p), ceil(width / p), p, p)


def _whole(cut: Tensor) -> Tensor:
    """Merge (B, down, across, p, p) into the padded images."""
    return cut.transpose(2, 3).flatten(3).flatten(1, 2)


def _counts_exchanged(windows: Tensor, height: int, width: int) -> Tensor:
    padded = _whole(_split(windows, height, width))
    return _whole(_split(windows, width, height)).reshape(padded.shape)[:, :height, :width]


def _cropped_from_the_end(windows: Tensor, height: int, width: int) -> Tensor:
    padded = _whole(_split(windows, height, width))
    return padded[:, : height - padded.shape[1], : width - padded.shape[2]]


def _not_reordered(windows: Tensor, height: int, width: int) -> Tensor:
    padded = _whole(_split(windows, height, width))
    return windows.reshape(padded.shape)[:, :height, :width]


@exercise(
    _join_case,
    edge_cases=[
        (torch.arange(8).view(2, 2, 2), 2, 3),
        (counting((12, 2, 2)), 4, 6),
        (fragile((12, 3, 3)), 7, 5),
    ],
    exact=True,
    section="window-partition",
    hints=[
        "Rebuild the padded images first, and crop them last.",
        "The windows down and across are height / p and width / p, rounded up.",
        "Reshape to (B, down, across, p, p), swap axes 2 and 3, merge in pairs, and slice.",
    ],
    mistakes=[
        Mistake(
            "values",
            _not_reordered,
            "Each window is poured along a row. Its rows must move past the windows across.",
        ),
        Mistake(
            "values",
            _counts_exchanged,
            "The first axis is split as (B, across, down). It was merged as (B, down, across).",
        ),
        Mistake(
            "shape",
            lambda windows, height, width: _whole(_split(windows, height, width)),
            "The padding is still there. Crop to the height and the width.",
        ),
        Mistake(
            "shape",
            _cropped_from_the_end,
            "With no padding, a crop of :-0 keeps nothing. Slice by the height and the width.",
        ),
        Mistake(
            "values",
            lambda windows, h, w: _whole(_split(windows, h, w))[:, -h:, -w:],
            "The crop takes the wrong corner. The padding is at the bottom and on the right.",
        ),
    ],
)
def join_windows(windows: Tensor, height: int, width: int) -> Tensor:
    p, waiting, images = windows.shape[1], list(windows), []
    while waiting:
        strips = []
        for _ in range(0, height, p):
            strips.append(torch.cat([waiting.pop(0) for _ in range(0, width, p)], dim=1))
        images.append(torch.cat(strips)[:height, :width])
    return torch.stack(images)


def _bias_case(draw: Draw) -> tuple[Tensor, Tensor]:
    batch, windows, heads = draw.sizes(3)
    tokens = draw.integer(1, 3)
    allowed = draw.uniform(windows, tokens, tokens) > 0
    return draw.tensor(batch * windows, heads, tokens, tokens), draw.arrange(allowed)


def _tiled(scores: Tensor, allowed: Tensor) -> Tensor:
    return allowed.repeat(len(scores) // len(allowed), 1, 1)[:, None]


def _interleaved(scores: Tensor, allowed: Tensor) -> Tensor:
    return allowed.repeat_interleave(len(scores) // len(allowed), dim=0)[:, None]


@exercise(
    _bias_case,
    edge_cases=[
        (counting((4, 1, 1, 1)), tensor([[[True]], [[False]]])),
        (fragile((6, 2, 2, 2)), (counting((3, 2, 2)) % 5 < 2)),
    ],
    exact=True,
    rules=[rules.NO_LOOP],
    section="window-masks",
    hints=[
        "Row b * windows + w of the scores needs mask w, in every head.",
        "Split the first axis into (B, windows), and the masks can broadcast over B.",
        "Give allowed an axis for the heads, masked_fill where it is false, and merge again.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda scores, allowed: scores.masked_fill(~_interleaved(scores, allowed), -inf),
            "The masks go 0 0 1 1, and the windows go 0 1 0 1: one whole image after another.",
        ),
        Mistake(
            "values",
            lambda scores, allowed: scores.masked_fill(_tiled(scores, allowed), -inf),
            "The allowed pairs are the ones that are hidden. masked_fill writes where true.",
        ),
        Mistake(
            "values",
            lambda scores, allowed: scores.masked_fill(~_tiled(scores, allowed).mT, -inf),
            "Each mask is transposed. Its last two axes are already in the order of the scores'.",
        ),
        Mistake(
            "values",
            lambda scores, allowed: scores + _tiled(scores, allowed).to(scores.dtype).log(),
            "Adding -inf does not hide a score that is inf or nan. Replace it.",
        ),
    ],
)
def mask_windows(scores: Tensor, allowed: Tensor) -> Tensor:
    masked = []
    for row, heads in enumerate(scores):
        masked.append(torch.where(allowed[row % len(allowed)], heads, -inf))
    return torch.stack(masked)


def _shuffle_case(draw: Draw) -> tuple[Tensor, int]:
    r = [2, 3, 2, 1, 2][draw.number % 5]
    channels, *rest = draw.shape(1, 4)
    return draw.tensor(r * r * channels, *rest), r


@exercise(
    _shuffle_case,
    edge_cases=[(torch.arange(8), 2), (fragile((12, 2, 1, 1)), 2)],
    exact=True,
    section="pixel-shuffles",
    hints=[
        "Each filter makes one channel, so to reorder the channels, reorder axis 0 of the weights.",
        "That axis is (r, r, C), merged. torch wants (C, r, r).",
        "unflatten axis 0 into (r * r, C), swap those two, and flatten them again.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda weight, r: weight.unflatten(0, (-1, r * r)).transpose(0, 1).flatten(0, 1),
            "That converts from torch's order to the other. Split the axis as it is now: C last.",
        ),
        Mistake(
            "values",
            lambda weight, r: weight.unflatten(0, (r, r, -1)).transpose(0, 2).flatten(0, 2),
            "Each window comes out transposed. Move C to the front; do not swap it with a row.",
        ),
        Mistake(
            "values",
            lambda weight, r: weight.unflatten(0, (r, r, -1)).flatten(0, 2),
            "Nothing has moved. Between the split and the merge, the axes must be reordered.",
        ),
    ],
)
def to_shuffle_order(weight: Tensor, r: int) -> Tensor:
    channels = len(weight) // (r * r)
    places = product(range(channels), range(r), range(r))
    return torch.stack([weight[(i * r + j) * channels + c] for c, i, j in places])


def _relative_case(draw: Draw) -> tuple[Tensor, int, int]:
    height, width = draw.sizes(2)
    return draw.tensor((2 * height - 1) * (2 * width - 1)), height, width


def _offsets(height: int, width: int) -> tuple[Tensor, Tensor]:
    """For each query and key, how far the query is below the key, and how far to its right."""
    token = torch.arange(height * width)
    rows, columns = token // width, token % width
    return rows[:, None] - rows, columns[:, None] - columns


def _looked_up(table: Tensor, height: int, width: int, stride: int, start: int) -> Tensor:
    down, across = _offsets(height, width)
    return table[(start + down * stride + across) % len(table)]


@exercise(
    _relative_case,
    edge_cases=[(torch.arange(5), 1, 3), (fragile((15,)), 2, 3), (counting((21,)), 4, 2)],
    exact=True,
    rules=[rules.NO_LOOP],
    section="position-grids",
    hints=[
        "Find each token's row and column. Then subtract, for every pair of tokens.",
        "The table is a grid of 2 * height - 1 rows and 2 * width - 1 columns, with 0, 0 central.",
        "Give the table that shape, and index it by down + height - 1 and across + width - 1.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda table, h, w: _looked_up(table, h, w, 2 * h - 1, (h - 1) * (2 * h - 1) + w - 1),
            "The table's row stride is taken from the height. A row has 2 * width - 1 entries.",
        ),
        Mistake(
            "values",
            lambda table, h, w: _looked_up(table, h, w, 2 * w - 1, len(table) // 2).T,
            "The differences are the key's place less the query's. Subtract the other way.",
        ),
        Mistake(
            "values",
            lambda table, h, w: _looked_up(table, h, w, 2 * w - 1, 0),
            "The differences are used as they are, so negative ones count from the table's end.",
        ),
        Mistake(
            "values",
            lambda table, h, w: table.view(2 * h - 1, 2 * w - 1)[_offsets(h, w)],
            "The differences index the grid as they are. Shift them, so that the least is 0.",
        ),
    ],
)
def relative_bias(table: Tensor, height: int, width: int) -> Tensor:
    entries = product(range(1 - height, height), range(1 - width, width))
    entry_of = {offset: entry for entry, offset in enumerate(entries)}
    tokens = list(product(range(height), range(width)))
    return table[tensor([[entry_of[i - u, j - v] for u, v in tokens] for i, j in tokens])]
