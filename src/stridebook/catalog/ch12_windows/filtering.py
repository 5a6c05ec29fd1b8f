"""Computing on windows that overlap, and putting them back together."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, tensor

from stridebook.auditing.calls import has_overlapping_windows
from stridebook.catalog._shared import counting, far_from_usual, wavy
from stridebook.checking import Draw, Mistake, exercise, rules
from stridebook.probe import KernelMode


def _peaks_case(draw: Draw) -> tuple[Tensor, int, int]:
    batch, size, hop = draw.sizes(3)
    return draw.uniform(batch, size + draw.integer(0, 3 * hop)), size, hop


def _divide_in_place(x: Tensor, size: int, hop: int) -> Tensor:
    frames = x.clone().unfold(1, size, hop)
    peak = frames.clone().abs().amax(dim=2, keepdim=True)
    return frames.div_(torch.where(peak > 0, peak, 1))


def _divide_by_largest(
    x: Tensor, size: int, hop: int, then: Callable[[Tensor], Tensor] = torch.positive
) -> Tensor:
    frames = x.unfold(1, size, hop)
    largest = then(frames.amax(dim=2, keepdim=True))
    return frames / torch.where(largest != 0, largest, 1)


def _tiny_peaks(answer: Callable[..., Any], x: Tensor, size: int, hop: int) -> str:
    if 0 < x.abs().max() < 1e-12:
        return "A peak may be tiny, and then an epsilon or a clamp changes it. Replace only a 0."
    return ""


@exercise(
    _peaks_case,
    locate=_tiny_peaks,
    edge_cases=[
        (tensor([[1.0, 2, -4, 0, 0]]), 2, 1),
        (wavy((2, 7)) * 1e-60, 3, 2),
        (wavy((2, 7)) * 1e60, 3, 2),
    ],
    gradients=False,
    rules=[rules.A_NEW_TENSOR],
    section="window-writes",
    hints=[
        "One sample is divided by a different number in each frame, so it needs a slot in each.",
        "Unfold, and reduce the absolute values over the last axis, keeping that axis.",
        "Replace a peak of 0 by 1, and divide with /, not with /=.",
    ],
    mistakes=[
        Mistake(
            "values",
            _divide_in_place,
            "A sample is divided once for each frame that holds it. The frames share their slots.",
        ),
        Mistake(
            "values",
            _divide_by_largest,
            "The peak is taken with its sign. A loud sample may be a negative one.",
        ),
        Mistake(
            "values",
            lambda x, size, hop: _divide_by_largest(x, size, hop, torch.abs),
            "abs comes after the maximum, so a loud negative sample is missed. Take it first.",
        ),
        Mistake(
            "values",
            lambda x, size, hop: (f := x.unfold(1, size, hop)) / f.abs().amax(2, keepdim=True),
            "A silent frame is 0 divided by 0, which is nan. Divide it by 1 instead.",
        ),
    ],
)
def level_frames(x: Tensor, size: int, hop: int) -> Tensor:
    starts = range(0, x.shape[1] - size + 1, hop)
    result = x.new_zeros(len(x), len(starts), size)
    for b, samples in enumerate(x):
        for n, start in enumerate(starts):
            frame = samples[start : start + size]
            if frame.any():
                result[b, n] = frame / frame.abs().max()
    return result


def _median_case(draw: Draw) -> tuple[Tensor, int]:
    channels, down, across = draw.sizes(3)
    size = [3, 5, 3, 1, 3][draw.number % 5]
    dtype = torch.int64 if draw.number % 4 == 3 else None
    return draw.tensor(channels, down + size - 1, across + size - 1, dtype=dtype), size


def _squares(image: Tensor, size: int) -> Tensor:
    return image.unfold(1, size, 1).unfold(2, size, 1)


def _median_of_columns(image: Tensor, size: int) -> Tensor:
    medians = F.unfold(image[:, None], size).median(dim=1).values
    return medians.view(len(image), image.shape[1] - size + 1, -1)


_SPECKLED = tensor([[[1, 2, 3, 4], [5, 255, 7, 8], [9, 10, 0, 12]]], dtype=torch.uint8)


@exercise(
    _median_case,
    edge_cases=[
        (_SPECKLED, 3),
        (_SPECKLED.long() + 2**40, 3),  # float32 cannot hold these
        (wavy((2, 4, 5)), 3),
        (wavy((1, 7, 8)) * 1e60, 7),
    ],
    exact=True,
    gradients=False,
    rules=[rules.NO_LOOP],
    section="image-windows",
    hints=[
        "Make the windows with the method unfold, which takes any dtype.",
        "median reduces one axis only, and a median of medians is not the median.",
        "Unfold axes 1 and 2, flatten the last two, and take median(dim=-1).values.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda image, size: _squares(image, size).median(-1).values.median(-1).values,
            "That is the median of the rows' medians. Merge a window's two axes first.",
        ),
        Mistake(
            "outcome",
            _median_of_columns,
            "F.unfold does not take integers. The method unfold does.",
        ),
        Mistake(
            "values",
            lambda image, size: _squares(image, size)[..., size // 2, size // 2],
            "That is the pixel in the middle of each window, not the middle one of its values.",
        ),
    ],
)
def median_filter(image: Tensor, size: int) -> Tensor:
    down, across = image.shape[1] - size + 1, image.shape[2] - size + 1
    shifted = [image[:, u : u + down, v : v + across] for u in range(size) for v in range(size)]
    return torch.stack(shifted).sort(dim=0).values[size * size // 2]


def _causal_case(draw: Draw) -> tuple[Tensor, Tensor, int]:
    channels, filters, size, length = draw.sizes(4)
    x, weight = draw.uniform(channels, 2 * length - 1), draw.uniform(filters, channels, size)
    return x, weight, draw.integer(1, 3)


def _filtered(x: Tensor, weight: Tensor, dilation: int, share_before: float = 1) -> Tensor:
    """Convolve, with this share of the padding at the start and the rest at the end."""
    reach = dilation * (weight.shape[2] - 1)
    before = int(reach * share_before)
    windows = F.pad(x, (before, reach - before)).unfold(1, reach + 1, 1)[..., ::dilation]
    return torch.einsum("ctk,ock->ot", windows, weight)


def _first_sample_repeated(x: Tensor, weight: Tensor, dilation: int) -> Tensor:
    padded = F.pad(x, (dilation * (weight.shape[2] - 1), 0), mode="replicate")
    return F.conv1d(padded, weight, dilation=dilation)


_CONVOLUTIONS = [f"{kind}{rank}d" for kind in ("conv", "conv_transpose") for rank in (1, 2, 3)]
_WITHOUT_CONVOLUTIONS = replace(
    rules.without(*_CONVOLUTIONS, "conv_tbc", "convolution"), label="without torch's convolutions"
)


@exercise(
    _causal_case,
    edge_cases=[
        (tensor([[1.0, 2, 3, 4]]), tensor([[[10.0, 1]]]), 2),
        *[(x, weight, 2) for x, weight in far_from_usual((2, 7), (4, 2, 3))],
    ],
    rules=[rules.NO_LOOP, _WITHOUT_CONVOLUTIONS],
    section="im2col",
    hints=[
        "Each output reads one window, which ends at its own time. Pad so that the first fits.",
        "The span is dilation * (K - 1) + 1, and all but one of it goes before the start.",
        "Pad, unfold by the span, slice by ::dilation, and sum over C and K with einsum.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda x, weight, dilation: _filtered(x, weight, dilation, share_before=0.5),
            "The padding is shared between the ends, so each output sees the future.",
        ),
        Mistake(
            "values",
            lambda x, weight, dilation: _filtered(x, weight.flip(2), dilation),
            "The filter is reversed. Its last weight belongs to the present sample.",
        ),
        Mistake(
            "values",
            _first_sample_repeated,
            "The first sample stands in for those before the start. They count as 0.",
        ),
        Mistake(
            "values",
            lambda x, weight, dilation: _filtered(x, weight, 1),
            "The windows hold neighbouring samples. They should be a dilation apart.",
        ),
        Mistake(
            "values",
            lambda x, weight, dilation: _filtered(x, weight.mT.reshape(weight.shape), dilation),
            "The windows and the weights are flattened in different orders of C and K.",
        ),
    ],
)
def causal_filter(x: Tensor, weight: Tensor, dilation: int) -> Tensor:
    earlier = x.new_zeros(len(x), dilation * (weight.shape[2] - 1))
    return F.conv1d(torch.cat([earlier, x], dim=1), weight, dilation=dilation)


def _stitch_case(draw: Draw) -> tuple[Tensor, int]:
    batch, count, size = draw.sizes(3)
    return draw.uniform(batch, count, size), draw.integer(1, 4)


def _places(frames: Tensor, hop: int) -> Tensor:
    _, count, size = frames.shape
    return (hop * torch.arange(count)[:, None] + torch.arange(size)).flatten()


def _added(frames: Tensor, hop: int) -> Tensor:
    places = _places(frames, hop)
    return frames.new_zeros(len(frames), int(places[-1]) + 1).index_add(
        1, places, frames.flatten(1)
    )


def _last_frame_wins(frames: Tensor, hop: int) -> Tensor:
    sums = torch.zeros_like(_added(frames, hop))
    sums[:, _places(frames, hop)] += frames.flatten(1)
    return sums / _places(frames, hop).bincount().clamp(min=1)


def _added_through_windows(frames: Tensor, hop: int) -> Tensor:
    sums = torch.zeros_like(_added(frames, hop))
    sums.unfold(1, frames.shape[2], hop).add_(frames)
    return sums / _places(frames, hop).bincount().clamp(min=1)


class _OverlapRefusal(KernelMode):
    """Raises at arithmetic whose result depends on the order of its writes."""

    def __torch_dispatch__(
        self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        result = func(*args, **(kwargs or {}))
        is_arithmetic = torch.Tag.pointwise in func.tags and isinstance(result, Tensor)
        if is_arithmetic and has_overlapping_windows(result):
            raise RuntimeError("the check refuses arithmetic in place on windows that overlap")
        return result


def _refuse_overlapping_writes(answer: Callable[..., Any], frames: Tensor, hop: int) -> Any:
    return _OverlapRefusal().run(answer, (frames, hop), {})  # type: ignore[no-untyped-call]


@exercise(
    _stitch_case,
    edge_cases=[
        (tensor([[[1.0, 2, 3], [5, 6, 7]]]), 2),
        (counting((2, 3, 2)) + 1, 4),  # gaps
        (counting((1, 4, 5)) - 5, 1),
        *[(frames, 2) for [frames] in far_from_usual((2, 3, 5))],
    ],
    drive=_refuse_overlapping_writes,
    rules=[rules.NO_LOOP],
    section="fold",
    hints=[
        "Add up what arrives at each sample, and divide by how many frames arrived.",
        "F.fold can do it, on an image of height 1. So can index_add, given each element's time.",
        "The times are hop * arange(N)[:, None] + arange(size). Clamp the counts to at least 1.",
    ],
    mistakes=[
        Mistake(
            "values",
            _added,
            "Those are the sums. Divide each by the number of frames that hold its sample.",
        ),
        Mistake(
            "values",
            lambda frames, hop: _added(frames, hop) / _places(frames, hop).bincount(),
            "A sample in no frame is 0 divided by 0, which is nan. Divide it by 1 instead.",
        ),
        Mistake(
            "values",
            lambda frames, hop: _added(frames, hop) / _places(frames, hop).bincount().max(),
            "Every sample is divided by one number. Those near the ends are in fewer frames.",
        ),
        Mistake(
            "values",
            _last_frame_wins,
            "Only one frame reaches each sample: += counts a repeated index once.",
        ),
        Mistake(
            "outcome",
            _added_through_windows,
            "That may add up on a CPU, but a GPU can lose writes. Use F.fold or index_add.",
        ),
    ],
)
def stitch_frames(frames: Tensor, hop: int) -> Tensor:
    batch, count, size = frames.shape
    samples = []
    for t in range((count - 1) * hop + size):
        held = [frames[:, n, t - n * hop] for n in range(count) if 0 <= t - n * hop < size]
        samples.append(torch.stack(held).mean(0) if held else frames.new_zeros(batch))
    return torch.stack(samples, dim=1)
