"""What keeps a storage alive: views, graphs and reused buffers."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, tensor

from stridebook.catalog._shared import counting, fragile, wavy
from stridebook.checking import Draw, Mistake, exercise, rules
from stridebook.probe import shares_storage

_TABLE = torch.zeros(10, 3)


def _list_case(draw: Draw) -> tuple[list[Tensor]]:
    dtypes = [draw.dtype, torch.int16, draw.dtype]
    bases = [draw.tensor(*draw.sizes(2), dtype=dtype) for dtype in dtypes]
    parts = [part for base in bases for part in (base, base[-1], base[:, -1])]
    return ([parts[at] for at in draw.shuffled(len(parts))[: draw.integer(1, 5)]],)


def _detached(answer: Callable[..., int], tensors: list[Tensor]) -> int:
    """Leave the tensors nothing in common but their storages."""
    return answer([x.detach() for x in tensors])


@exercise(
    _list_case,
    drive=_detached,
    edge_cases=[
        ([_TABLE[0], _TABLE[5], torch.zeros(2)],),
        ([torch.zeros(4), torch.zeros(4)],),
        ([_TABLE, _TABLE],),
        ([torch.zeros(1).expand(5, 6)],),
        ([],),
    ],
    gradients=False,
    section="pinned-storage",
    hints=[
        "Memory belongs to storages. How many different ones are there under these tensors?",
        "Two views of a storage may start at different addresses, but the storage has just one.",
        "Fill a dict from each untyped_storage()'s data_ptr() to its nbytes(), and add it up.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda tensors: sum(x.nbytes for x in tensors),
            "This counts the bytes of the elements. A view keeps all of its storage alive.",
        ),
        Mistake(
            "values",
            lambda tensors: sum(x.untyped_storage().nbytes() for x in tensors),
            "A storage is counted once for each tensor on it. Count it once in all.",
        ),
        Mistake(
            "values",
            lambda tensors: sum(
                {x.data_ptr(): x.untyped_storage().nbytes() for x in tensors}.values()
            ),
            "Views at different offsets count as different storages. Use the storage's address.",
        ),
    ],
)
def bytes_held(tensors: list[Tensor]) -> int:
    total = 0
    for at, x in enumerate(tensors):
        if not any(shares_storage(x, earlier) for earlier in tensors[:at]):
            total += x.untyped_storage().nbytes()
    return total


@exercise(
    lambda draw: (draw.tensor(*draw.sizes(3)),),
    edge_cases=[(counting((1, 3, 2)),), (fragile((2, 2, 4)),), (counting((1, 50, 4)),)],
    exact=True,
    gradients=False,
    rules=[rules.KEPT_WITHIN_BUDGET],
    budget=lambda hidden: hidden[:, -1].nbytes,
    section="letting-go",
    hints=[
        "Something has to copy, and it matters whether that comes before or after the slice.",
        "detach, cpu and numpy all share the storage. contiguous copies only some slices.",
        "Slice, detach, clone, and only then call numpy.",
    ],
    mistakes=[
        Mistake(
            "kept within budget",
            lambda hidden: hidden[:, -1].detach().cpu().numpy(),
            "No step copies, so the array keeps the whole of the input's storage alive.",
        ),
        Mistake(
            "kept within budget",
            lambda hidden: hidden[:, -1].detach().contiguous().numpy(),
            "A slice that is contiguous already is not copied, as happens with a batch of one.",
        ),
        Mistake(
            "kept within budget",
            lambda hidden: hidden.detach().clone().numpy()[:, -1],
            "Every token is copied, and the slice keeps that copy alive. Slice first.",
        ),
        Mistake(
            "kept within budget",
            lambda hidden: hidden[:, -1].clone().numpy(),
            "numpy() refuses a tensor that requires a gradient. Detach it first.",
        ),
    ],
)
def token_for_the_log(hidden: Tensor) -> NDArray[Any]:
    return tensor([tokens[-1] for tokens in hidden.tolist()], dtype=hidden.dtype).numpy()


def _stretched_case(draw: Draw) -> tuple[Tensor]:
    repeats, *shape = draw.shape(1, 4)
    x = draw.tensor(*shape)
    if draw.number % 5 == 4:
        return (x,)
    axis = draw.integer(0, len(shape))
    return (x.unsqueeze(axis).expand(*shape[:axis], repeats, *shape[axis:]),)


def _distinct_bytes(x: Tensor) -> int:
    return x.itemsize * prod(size for size, stride in zip(x.shape, x.stride()) if stride)


def _one_of_each(x: Tensor) -> Tensor:
    return x[tuple(slice(None if stride else 1) for stride in x.stride())]


@exercise(
    _stretched_case,
    edge_cases=[
        (counting((100, 3))[1].expand(2, 3),),
        (fragile((3, 8))[1, None, :, None].expand(3, 8, 2),),
        (torch.arange(12).view(3, 4)[:, 1:3],),
    ],
    exact=True,
    rules=[rules.KEPT_WITHIN_BUDGET],
    budget=_distinct_bytes,
    section="letting-go",
    hints=[
        "clone lets go of the old storage, but writes out every repeat. Which axes only repeat?",
        "Take the repeats out, copy what is left, and put the repeats back without copying.",
        "Narrow each axis of stride 0 to size 1. Then clone, and expand to the old shape.",
    ],
    mistakes=[
        Mistake(
            "kept within budget",
            lambda x: x.clone(),
            "The copy has a slot for every element, even along an axis of stride 0.",
        ),
        Mistake(
            "kept within budget",
            lambda x: _one_of_each(x).contiguous().expand(x.shape),
            "A part that is contiguous already is not copied, and keeps its old storage alive.",
        ),
        Mistake(
            "shape",
            lambda x: _one_of_each(x).clone(),
            "The axes of stride 0 are left at size 1. Expand them again.",
        ),
    ],
)
def shrink_to_fit(x: Tensor) -> Tensor:
    return x.clone()


def _validate(answer: Callable[..., Tensor], batches: list[Tensor]) -> Tensor:
    weight = tensor(2.0, requires_grad=True)
    with torch.enable_grad():
        losses = answer(lambda batch: (weight * batch).square().mean(), batches)
        if not torch.is_grad_enabled():
            raise RuntimeError("autograd is still switched off after your function has returned")
    return losses


def _switched_off(model: Callable[[Tensor], Tensor], batches: list[Tensor]) -> Tensor:
    torch.set_grad_enabled(False)
    return torch.stack([model(batch) for batch in batches])


def _batches_case(draw: Draw) -> tuple[list[Tensor]]:
    count, size = draw.sizes(2)
    return (list(draw.uniform(count + 7, size + 8)),)


@exercise(
    _batches_case,
    drive=_validate,
    edge_cases=[
        ([tensor([1.0, 2.0]), tensor([3.0])],),
        ([wavy((2, 3)) * 1e-30],),
        (list(wavy((12, 40))),),
    ],
    count=12,
    gradients=False,
    rules=[rules.PEAK_WITHIN_BUDGET],
    budget=lambda batches: (
        4 * max(batch.nbytes for batch in batches) + 2 * len(batches) * batches[0].itemsize
    ),
    section="kept-loss",
    hints=[
        "A loss is one number. What else stays alive for as long as you keep it?",
        "No backward pass will free these graphs. Drop each before the next batch, or build none.",
        "Call the model inside `with torch.no_grad():`, and stack the losses.",
    ],
    mistakes=[
        Mistake(
            "peak within budget",
            lambda model, batches: torch.stack([model(batch) for batch in batches]),
            "Every loss keeps its graph, and a backward pass through the result counts too.",
        ),
        Mistake(
            "peak within budget",
            lambda model, batches: torch.stack([model(batch) for batch in batches]).detach(),
            "The graphs are dropped only at the end, when all of them have been alive at once.",
        ),
        Mistake(
            "dtype",
            lambda model, batches: tensor([model(batch).item() for batch in batches]),
            "A tensor of Python floats is float32, whatever the dtype of the losses was.",
        ),
        Mistake(
            "outcome",
            _switched_off,
            "The training that follows would get no gradients. Use a `with` block.",
        ),
    ],
)
def validation_losses(model: Callable[[Tensor], Tensor], batches: list[Tensor]) -> Tensor:
    return torch.stack([model(batch) for batch in batches]).detach()


def _film(answer: Callable[..., Tensor], frames: Tensor) -> Tensor:
    buffer, coming = frames.new_empty(frames.shape[1:]), list(frames)

    def read() -> Tensor:
        if not coming:
            raise RuntimeError("read() was called more than `count` times")
        return buffer.copy_(coming.pop(0))

    return answer(read, len(frames))


def _frames_case(draw: Draw) -> tuple[Tensor]:
    count, *shape = draw.shape(2, 3)
    dtype = torch.int16 if draw.number % 2 else torch.uint8
    return (draw.tensor(count + 3, *shape, dtype=dtype, writable=True),)


def _filled(out: Tensor, read: Callable[[], Tensor]) -> Tensor:
    for row in out:
        row.copy_(read())
    return out


def _looks_first(read: Callable[[], Tensor], count: int) -> Tensor:
    first = read()
    return _filled(first.new_empty(count, *first.shape), read)


@exercise(
    _frames_case,
    drive=_film,
    edge_cases=[(tensor([[1, 1], [2, 2], [3, 3]]),), (tensor([[4, 5, 6]]),)],
    gradients=False,
    rules=[rules.PEAK_WITHIN_BUDGET, rules.without("numpy", "tolist")],
    budget=lambda frames: frames.nbytes + 3 * frames[0].nbytes,
    section="reused-buffer",
    hints=[
        "Each frame must be copied before the next call. Where to, if there is room for one copy?",
        "A list of clones and their stack hold every frame twice. Make the result first instead.",
        "Read one frame to learn its shape and dtype. Put it in row 0, and then read the rest.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda read, count: torch.stack([read() for _ in range(count)]),
            "Every row is the last frame. All that was kept was the one buffer, many times over.",
        ),
        Mistake(
            "outcome",
            _looks_first,
            "Every call uses up a frame, even one that is only meant to tell you the shape.",
        ),
        Mistake(
            "peak within budget",
            lambda read, count: torch.stack([read().clone() for _ in range(count)]),
            "Every frame is held twice: once as a copy of its own, and once in the result.",
        ),
        Mistake(
            "without numpy or tolist",
            lambda read, count: torch.from_numpy(
                np.stack([read().numpy().copy() for _ in range(count)])
            ),
            "NumPy's copies take memory too, but the check cannot count them. Stay in torch.",
        ),
    ],
)
def record_frames(read: Callable[[], Tensor], count: int) -> Tensor:
    return torch.stack([read().clone() for _ in range(count)])
