"""Cutting windows out: how many there are, where their axes go, and what becomes of the tail."""

import torch
import torch.nn.functional as F
from torch import Tensor

from stridebook.catalog._shared import counting, fragile
from stridebook.checking import Draw, Mistake, exercise, rules


def _count_case(draw: Draw) -> tuple[int, int, int, int, int]:
    size, step, dilation = draw.sizes(3)
    return draw.integer(1, 40), size, step, dilation, draw.integer(0, 3)


@exercise(
    _count_case,
    edge_cases=[
        (10, 3, 2, 2, 1),
        (7, 3, 2, 3, 0),  # exactly one fits
        (6, 3, 2, 3, 0),
        (2, 5, 1, 2, 1),
        (2, 3, 1, 1, 1),  # only the padding makes room
        (1, 1, 1, 1, 0),
        (12, 2, 1, 1, 3),
    ],
    rules=[rules.PLAIN_PYTHON],
    section="dilation",
    hints=[
        "Find the length with its padding, and the span of one window with its gaps.",
        "The first window uses up a span. Each further one needs a step of what is left.",
        "The span is dilation * (size - 1) + 1. Use the window rule, and keep the count from 0 up.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda n, size, step, d, pad: max((n + 2 * pad - d * size) // step + 1, 0),
            "The span is too long. There is a gap between two elements, but none after the last.",
        ),
        Mistake(
            "values",
            lambda n, size, step, d, pad: max((n + pad - d * (size - 1) - 1) // step + 1, 0),
            "The padding is counted once. It goes on both ends.",
        ),
        Mistake(
            "values",
            lambda n, size, step, d, pad: (n + 2 * pad - d * (size - 1) - 1) // step + 1,
            "The count goes below 0 when the span is much longer than the axis.",
        ),
        Mistake(
            "values",
            lambda n, k, step, d, pad: max(int((n + 2 * pad - d * (k - 1) - 1) / step) + 1, 0),
            "A span that is just too long counts as one window. int rounds -0.5 up to 0; use //.",
        ),
        Mistake(
            "values",
            lambda n, size, step, d, pad: max((n + 2 * pad - d * (size - 1) - 1) // step, 0),
            "That counts the steps. There is one more window than there are steps between them.",
        ),
    ],
)
def count_windows(length: int, size: int, step: int, dilation: int, padding: int) -> int:
    count, elements = 0, [dilation * k for k in range(size)]
    while elements[-1] < padding + length + padding:
        count += 1
        elements = [at + step for at in elements]
    return count


def _stream_case(draw: Draw) -> tuple[Tensor, int, int, int]:
    channels, size, hop = draw.sizes(3)
    return draw.tensor(channels * (size + draw.integer(0, 3 * hop))), channels, size, hop


@exercise(
    _stream_case,
    edge_cases=[(torch.arange(12), 2, 3, 2), (fragile((15,)), 3, 2, 1)],
    exact=True,
    rules=[rules.A_VIEW],
    section="sound-channels",
    hints=[
        "First give the stream the two axes that it really has, in the order that they are stored.",
        "It is (T, channels). The frames are windows along T.",
        "view(-1, channels), transpose, and unfold the last axis.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda stream, channels, size, hop: stream.view(channels, -1).unfold(1, size, hop),
            "Each channel is a run of the stream. Interleaved, it is one sample in every few.",
        ),
        Mistake(
            "shape",
            lambda stream, channels, size, hop: stream.view(-1, channels).unfold(0, size, hop),
            "The frames come before the channels. unfold leaves its count where time was.",
        ),
        Mistake(
            "a view",
            lambda s, channels, size, hop: s.view(-1, channels).T.contiguous().unfold(1, size, hop),
            "The channels are copied apart first. unfold works on any strides.",
        ),
    ],
)
def frame_stream(stream: Tensor, channels: int, size: int, hop: int) -> Tensor:
    result = []
    for channel in range(channels):
        samples = stream[channel::channels]
        starts = range(0, len(samples) - size + 1, hop)
        result.append(torch.stack([samples[start : start + size] for start in starts]))
    return torch.stack(result)


def _neighbours_case(draw: Draw) -> tuple[Tensor, int, int, int]:
    height, width, channels = draw.sizes(3)
    dilation = draw.integer(1, 3)
    rows, columns = (dilation * (n - 1) + draw.integer(1, 3) for n in (height, width))
    return draw.tensor(rows, columns, channels), height, width, dilation


def _spans(image: Tensor, height: int, width: int, dilation: int) -> Tensor:
    """Cut (down, across, C, rows, columns), with the pixels that a dilation skips."""
    rows, columns = (dilation * (n - 1) + 1 for n in (height, width))
    return image.unfold(0, rows, 1).unfold(1, columns, 1)


@exercise(
    _neighbours_case,
    edge_cases=[(torch.arange(18).view(3, 6, 1), 2, 3, 2), (fragile((4, 5, 3)), 3, 2, 1)],
    exact=True,
    rules=[rules.A_VIEW],
    section="dilation",
    hints=[
        "Cut plain windows that are as large as the span, and then leave out what they skip.",
        "Each unfold adds a last axis, so after two of them the channels are in the middle.",
        "Unfold axes 0 and 1 by their spans, slice the last two by ::dilation, and move C last.",
    ],
    mistakes=[
        Mistake(
            "shape",
            lambda image, h, w, d: _spans(image, h, w, d)[..., ::d, ::d],
            "The channels come before a window's rows and columns, since unfold puts those last.",
        ),
        Mistake(
            "shape",
            lambda image, h, w, d: _spans(image, h, w, d).movedim(2, -1),
            "Each window has its whole span. Slice away the pixels that the dilation skips.",
        ),
        Mistake(
            "outcome",
            lambda image, h, w, d: image.unfold(0, d * h, 1).unfold(1, d * w, 1),
            "The span is too long. There is a gap between two pixels, but none after the last.",
        ),
        Mistake(
            "shape",
            lambda image, h, w, d: _spans(image, h, w, d)[..., ::d, ::d].transpose(2, 4),
            "A window's rows and columns have changed places. Move the channels; do not swap them.",
        ),
        Mistake(
            "shape",
            lambda image, h, w, d: image.unfold(0, h, d).unfold(1, w, d).movedim(2, -1),
            "The dilation is used as the step. It spaces a window's pixels, not the windows.",
        ),
        Mistake(
            "a view",
            lambda x, h, w, d: _spans(x, h, w, d)[..., ::d, ::d].movedim(2, -1).clone(),
            "The windows are copied. unfold, slices and a change of order are all that it takes.",
        ),
    ],
)
def dilated_windows(image: Tensor, height: int, width: int, dilation: int) -> Tensor:
    down = torch.arange(image.shape[0] - dilation * (height - 1))
    across = torch.arange(image.shape[1] - dilation * (width - 1))
    i, j, u, v = torch.meshgrid(
        down, across, torch.arange(height), torch.arange(width), indexing="ij"
    )
    return image[i + dilation * u, j + dilation * v]


def _tail_case(draw: Draw) -> tuple[Tensor, int, int]:
    batch, size = draw.sizes(2)
    return draw.tensor(batch, draw.integer(1, 14)), size, draw.integer(1, size)


def _padded_frames(x: Tensor, size: int, hop: int, before: int, after: int) -> Tensor:
    return F.pad(x, (before, after)).unfold(1, size, hop)


def _missing(x: Tensor, size: int, hop: int) -> int:
    return max(size - x.shape[1], (size - x.shape[1]) % hop)


@exercise(
    _tail_case,
    edge_cases=[
        (torch.tensor([[1, 2, 3, 4, 5, 6]]), 3, 2),
        (counting((2, 7)) + 1, 3, 2),  # no tail
        (counting((2, 9)) + 1, 5, 3),
        (counting((2, 1)) + 1, 5, 2),
        (counting((2, 2)) + 1, 4, 1),
        (counting((1, 6)) + 1, 3, 3),
        (fragile((2, 8)), 4, 3),
        (torch.arange(4)[None] + 2**60, 3, 2),  # no float holds these
    ],
    exact=True,
    section="window-tail",
    hints=[
        "Work out how many frames are needed, and from that the length that they cover.",
        "After the first frame, T - size samples are left, or none. Divide by hop, rounding up.",
        "With that many hops, pad the end to size + hops * hop, and unfold.",
    ],
    mistakes=[
        Mistake(
            "shape",
            lambda x, size, hop: _padded_frames(x, size, hop, 0, max(size - x.shape[1], 0)),
            "The tail is dropped. Pad until a last frame holds it.",
        ),
        Mistake(
            "shape",
            lambda x, size, hop: _padded_frames(x, size, hop, 0, _missing(x, size, hop) or hop),
            "There is a frame too many when the last one ends exactly at the end. Pad by 0 there.",
        ),
        Mistake(
            "shape",
            lambda x, size, hop: _padded_frames(x, size, hop, 0, size - 1),
            "Frames go on starting until the end. Stop at the first that holds the last sample.",
        ),
        Mistake(
            "outcome",
            lambda x, size, hop: _padded_frames(x, size, hop, 0, (size - x.shape[1]) % hop),
            "A recording that is much shorter than a frame must be padded to a whole frame.",
        ),
        Mistake(
            "values",
            lambda x, size, hop: _padded_frames(x, size, hop, _missing(x, size, hop), 0),
            "The zeros are at the start. In F.pad, a pair is (before, after).",
        ),
    ],
)
def frames_with_tail(x: Tensor, size: int, hop: int) -> Tensor:
    longer = torch.cat([x, x.new_zeros(len(x), size)], dim=1)
    frames, start = [longer[:, :size]], 0
    while start + size < x.shape[1]:
        start += hop
        frames.append(longer[:, start : start + size])
    return torch.stack(frames, dim=1)
