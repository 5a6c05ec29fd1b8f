"""Where a shard starts and stops: on an axis, in a flat buffer, and in a checkpoint's boxes."""

from collections.abc import Callable
from functools import partial
from itertools import accumulate, pairwise, product
from math import prod
from typing import Any

import torch
from torch import Tensor

from stridebook.catalog._shared import counting, fragile
from stridebook.catalog.ch08_checklist.checking_tools import NO_SPARE_SLOT
from stridebook.checking import Draw, Mistake, exercise, rules
from stridebook.checking.facts import Observation
from stridebook.layout import Shape

Boxes = list[tuple[Shape, Tensor]]
MIB = 2**20


def _bounds_of(lengths: list[int]) -> list[tuple[int, int]]:
    return list(pairwise([0, *accumulate(lengths)]))


def _unclamped(size: int, ranks: int) -> list[tuple[int, int]]:
    most = -(-size // ranks)
    return [(rank * most, min(size, (rank + 1) * most)) for rank in range(ranks)]


@exercise(
    lambda draw: (draw.integer(1, 30), draw.integer(1, 8)),
    edge_cases=[(9, 4), (10, 4), (5, 4), (8, 4), (1, 3), (7, 1), (1, 1), (50257, 8)],
    rules=[rules.PLAIN_PYTHON],
    section="uneven-shards",
    hints=[
        "Every shard has the same size, but for those that run into the end of the axis.",
        "That size is size / ranks, rounded up. Rank r starts after r such shards.",
        "With most = math.ceil(size / ranks), cap both r * most and (r + 1) * most at size.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda size, ranks: _bounds_of([len(s) for s in torch.empty(size).chunk(ranks)]),
            "The ranks that are left over have no entry. Each needs an empty shard.",
        ),
        Mistake(
            "values",
            lambda size, ranks: _bounds_of([len(s) for s in torch.empty(size).tensor_split(ranks)]),
            "Those are the cuts of tensor_split. Here the first shards are all as large as can be.",
        ),
        Mistake(
            "values",
            lambda size, ranks: _bounds_of([size // ranks] * ranks),
            "The size is rounded down, so the last elements belong to no rank.",
        ),
        Mistake(
            "values",
            _unclamped,
            "An empty shard starts beyond the end, so stop - start is negative. Cap the start too.",
        ),
    ],
)
def shard_bounds(size: int, ranks: int) -> list[tuple[int, int]]:
    lengths = [len(shard) for shard in torch.empty(size).chunk(ranks)]
    return _bounds_of(lengths + [0] * (ranks - len(lengths)))


def _axis_and_rank(draw: Draw) -> tuple[Any, ...]:
    shape, ranks = draw.shape(1, 3), draw.integer(1, 4)
    axis = draw.integer(-len(shape), len(shape) - 1)
    return draw.tensor(*shape), axis, draw.integer(0, ranks - 1), ranks


def _shard_view(x: Tensor, axis: int, rank: int, ranks: int) -> Tensor:
    start, stop = shard_bounds.reference(x.shape[axis], ranks)[rank]
    return x.detach().narrow(axis, start, stop - start)


def _still_attached(x: Tensor, axis: int, rank: int, ranks: int) -> Tensor:
    start, stop = shard_bounds.reference(x.shape[axis], ranks)[rank]
    return x.narrow(axis, start, stop - start).clone(memory_format=torch.contiguous_format)


def _on_a_parameter(answer: Callable[..., Any], x: Tensor, axis: int, rank: int, ranks: int) -> Any:
    shard = answer(x.detach().requires_grad_(), axis, rank, ranks)
    if isinstance(shard, Tensor) and shard.numel() and shard.grad_fn is not None:
        raise ValueError("When x requires a gradient, the shard's graph keeps x alive.")
    return shard


@exercise(
    _axis_and_rank,
    drive=_on_a_parameter,
    edge_cases=[
        (counting((2, 3)), 1, 1, 2),
        (counting((4, 3)), 0, 1, 2),
        (counting((4, 3)).t(), 1, 0, 2),
        (counting((2, 5)), -1, 3, 4),
        (counting((2, 3)), 0, 0, 1),
        (fragile((2, 7)), 1, 0, 3),
    ],
    rules=[rules.A_NEW_TENSOR, rules.CONTIGUOUS, NO_SPARE_SLOT],
    exact=True,
    gradients=False,
    section="shard-storage",
    hints=[
        "Take the shard as a view first, and then copy just that.",
        "shard_bounds gives the start and the stop, and narrow takes a start and a length.",
        "Finish with detach() and clone(memory_format=torch.contiguous_format).",
    ],
    mistakes=[
        Mistake(
            "outcome",
            lambda x, axis, rank, ranks: x.detach().chunk(ranks, axis)[rank].clone(),
            "chunk can make fewer shards than there are ranks. The others need an empty one.",
        ),
        Mistake(
            "outcome",
            _still_attached,
            "A copy of a parameter holds on to it, to send gradients back. detach the shard too.",
        ),
        Mistake(
            "a new tensor",
            lambda *given: _shard_view(*given).contiguous(),
            "A shard that is contiguous already is returned as it is, and keeps the whole alive.",
        ),
        Mistake(
            "contiguous",
            lambda *given: _shard_view(*given).clone(),
            "A plain clone keeps the order of the axes in storage. Ask for the contiguous format.",
        ),
    ],
)
def own_shard(x: Tensor, axis: int, rank: int, ranks: int) -> Tensor:
    return _shard_view(x, axis, rank, ranks).clone(memory_format=torch.contiguous_format)


def _flat_shard(draw: Draw) -> tuple[Any, ...]:
    shapes = [draw.sizes(draw.integer(0, 2)) for _ in range(draw.integer(1, 4))]
    total = sum(map(prod, shapes))
    return draw.tensor(draw.integer(1, total + 1)), draw.integer(0, total - 1), shapes


def _pieces(slip: str, shard: Tensor, start: int, shapes: list[Shape]) -> list[Tensor]:
    pieces = []
    for first, stop in _bounds_of([prod(shape) for shape in shapes]):
        if slip == "no start":
            pieces.append(shard[first:stop])
        elif slip == "negative":
            pieces.append(shard[first - start : stop - start])
        elif slip == "negative stop":
            pieces.append(shard[max(first - start, 0) : stop - start])
        else:
            own = [at for at in range(len(shard)) if first <= start + at < stop]
            pieces.append(shard[own[0] : own[-1] + 1] if own else shard.new_empty(0))
    return pieces


@exercise(
    _flat_shard,
    edge_cases=[
        (torch.tensor([4.0, 5, 6, 7]), 4, [(2, 3), (2,), (3,)]),
        (counting((5,)), 7, [(2,), (), (2, 3)]),
        (counting((2,)), 6, [(2, 2), (1,)]),
        (fragile((7,)), 1, [(3,), (2, 3)]),
    ],
    rules=[rules.A_VIEW],
    exact=True,
    section="flat-buffers",
    hints=[
        "Each tensor has a range of slots in the whole buffer. Find where it falls in the shard.",
        "Keep a running total of the counts, less start. A negative position counts from the end.",
        "Slice from max(first, 0) to max(stop, 0). A slice past the end is cut short for you.",
    ],
    mistakes=[
        Mistake(
            "shape",
            partial(_pieces, "no start"),
            "The shard is read as if it began the buffer. Its element 0 is element `start`.",
        ),
        Mistake(
            "shape",
            partial(_pieces, "negative"),
            "A tensor that begins before the shard gets a negative position, which wraps round.",
        ),
        Mistake(
            "shape",
            partial(_pieces, "negative stop"),
            "A tensor that ends before the shard gets a negative stop, which counts from the end.",
        ),
        Mistake(
            "shape",
            lambda shard, start, shapes: _pieces("", shard, start, [*shapes[:-1], (MIB,)]),
            "The last piece runs to the end of the shard, and so takes in the padding.",
        ),
        Mistake(
            "a view",
            lambda *given: [piece.clone() for piece in _pieces("", *given)],
            "The pieces are copies, so an update to one would not reach the buffer.",
        ),
    ],
)
def flat_shard_pieces(shard: Tensor, start: int, shapes: list[Shape]) -> list[Tensor]:
    return _pieces("", shard, start, shapes)


def _saved_and_wanted(draw: Draw) -> tuple[Any, ...]:
    """Cut a whole into a grid of boxes, and choose a box of it for the target."""
    shape = [size + 2 for size in draw.shape(1, 3)]
    whole = draw.tensor(*shape, writable=True)
    spans = []
    for axis, size in enumerate(shape):
        cuts = {draw.integer(1, size) for _ in range(2 if axis == draw.number % len(shape) else 1)}
        spans.append(list(pairwise(sorted({0, size} | cuts))))
    boxes = []
    for box in product(*spans):
        values = whole[tuple(slice(*span) for span in box)]
        boxes.append((tuple(first for first, _ in box), draw.arrange(values)))
    start = tuple(draw.integer(0, size - 1) for size in shape)
    sizes = [draw.integer(1, size - first) for size, first in zip(shape, start)]
    target = draw.tensor(*sizes, writable=True).fill_(-1)
    return target, start, [boxes[at] for at in draw.shuffled(len(boxes))]


def _large_box(first: int, value: float) -> tuple[Shape, Tensor]:
    """Make a box that takes 1 MiB once it is copied."""
    return (first, 0), torch.tensor(value).expand(512, 512)


def _copies_little(_: Observation, got: Observation) -> rules.Mismatch | None:
    """Allow for any temporaries of a small case, but not for a copy of a large box."""
    if (got.copied_bytes or 0) < MIB:
        return None
    return rules.Mismatch("a copy of the overlap alone", f"{got.copied_bytes} bytes copied")


ONLY_THE_OVERLAP = rules.Rule(
    "only the overlap",
    _copies_little,
    "Too much of a box is copied. Slice it on every axis first, and then copy what is left.",
    watch="copies",
    needs_only_that=True,
)


def _load_every_box(target: Tensor, start: Shape, boxes: Boxes) -> None:
    for corner, values in boxes:
        into, out_of = [], []
        for ours, size, theirs, length in zip(start, target.shape, corner, values.shape):
            first, stop = max(ours, theirs), min(ours + size, theirs + length)
            into.append(slice(first - ours, stop - ours))
            out_of.append(slice(first - theirs, stop - theirs))
        target[tuple(into)] = values[tuple(out_of)]


def _load(slip: str, target: Tensor, start: Shape, boxes: Boxes) -> None:
    for corner, values in boxes:
        for index in product(*map(range, target.shape)):
            in_box = [first + at - own for first, at, own in zip(start, index, corner)]
            if not all(0 <= at < size for at, size in zip(in_box, values.shape)):
                continue
            if slip == "box's corner":
                in_box = [at - max(first - own, 0) for at, first, own in zip(in_box, start, corner)]
            target[index] = values[tuple(in_box)]


@exercise(
    _saved_and_wanted,
    edge_cases=[
        (
            torch.zeros(2, 1),
            (0, 1),
            [((0, 0), torch.tensor([[1.0, 2]])), ((1, 0), torch.tensor([[3.0, 4]]))],
        ),
        (torch.zeros(3), (4,), [((0,), counting((3,))), ((3,), counting((5,)) + 3)]),
        (torch.zeros(3), (0,), [((0,), counting((4,)) + 1), ((4,), counting((3,)) + 5)]),
        (fragile((2, 4)), (1, 0), [((0, 0), fragile((2, 4))), ((2, 0), -fragile((1, 4)))]),
        (torch.zeros(2, 1), (511, 7), [_large_box(0, 1.0), _large_box(512, 2.0)]),
        (torch.zeros(1, 2), (1, 7), [((0, 0), torch.tensor(1.0).expand(2, MIB // 4))]),  # long rows
    ],
    rules=[ONLY_THE_OVERLAP],
    exact=True,
    gradients=False,
    section="resharding",
    hints=[
        "Two boxes overlap only if their ranges overlap on every axis.",
        "On each axis, the overlap runs from the later start to the earlier stop, in the whole.",
        "Subtract `start` from it to slice the target, and the box's corner to slice the box.",
    ],
    mistakes=[
        Mistake(
            "inputs",
            lambda target, start, boxes: _load("", target.clone(), start, boxes),
            "The target is not written to. Assign to a slice of it, and not to a copy or its name.",
        ),
        Mistake(
            "inputs",
            lambda target, start, boxes: _load("", target, (0,) * len(start), boxes),
            "The target is filled as if it began the whole. It begins at `start`.",
        ),
        Mistake(
            "inputs",
            partial(_load, "box's corner"),
            "Each box is read from its own first element, although the overlap may begin later.",
        ),
        Mistake(
            "outcome",
            _load_every_box,
            "A box that misses the target gives a negative stop, which wraps round. Skip that box.",
        ),
    ],
)
def load_from_boxes(target: Tensor, start: Shape, boxes: Boxes) -> None:
    _load("", target, start, boxes)
