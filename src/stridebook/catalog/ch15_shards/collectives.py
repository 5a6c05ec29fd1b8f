"""What goes into a collective, and what comes out of a gather."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from stridebook.catalog._shared import counting, far_from_usual, fragile
from stridebook.checking import Draw, Mistake, exercise, rules

AllReduce = Callable[[Tensor], None]


def _own_and_others(draw: Draw) -> tuple[Tensor, Tensor]:
    shape = draw.shape(1, 3)
    return draw.tensor(*shape, writable=True), 100 * draw.tensor(*shape).contiguous()


def _as_one_rank(answer: Callable[..., Any], x: Tensor, others: Tensor) -> None:
    """Stand in for gloo, which adds to consecutive slots. `others` is the other ranks' total."""
    own, received = x.flatten().clone(), []

    def all_reduce(sent: Tensor) -> None:
        if sent.numel() != others.numel() or sent.dtype != others.dtype:
            raise ValueError(f"The other ranks send {others.numel()} elements of {others.dtype}.")
        slots = sent.as_strided((sent.numel(),), (1,))
        received.append(slots.clone())
        slots.add_(others.flatten())

    answer(x, all_reduce)
    has_the_sum = others.all() and torch.equal(x.flatten(), own + others.flatten())
    if has_the_sum and not all(torch.equal(slots, own) for slots in received):
        raise ValueError("x has the sum, but the other ranks were not sent its elements in order.")


def _through_the_result(x: Tensor, all_reduce: Callable[[Tensor], Any]) -> None:
    x.copy_(all_reduce(x.contiguous()))


def _adding_afterwards(x: Tensor, all_reduce: AllReduce) -> None:
    others = x.new_zeros(x.shape)
    all_reduce(others)
    x += others


def _through(packed: Tensor, x: Tensor, all_reduce: AllReduce) -> None:
    all_reduce(packed)
    x.copy_(packed.view(x.shape))


@exercise(
    _own_and_others,
    drive=_as_one_rank,
    edge_cases=[
        (counting((2, 3))[:, 0], torch.tensor([10.0, 10])),
        (counting((2, 3)).t(), 100 * counting((3, 2))),
        *far_from_usual((2, 3), (2, 3)),
    ],
    gradients=False,
    section="reduced-copy",
    hints=[
        "The collective is safe on a contiguous tensor. But that may be a copy of x.",
        "Keep the contiguous tensor under a name, so that you still have it afterwards.",
        "Reduce packed = x.contiguous(), and then x.copy_(packed).",
    ],
    mistakes=[
        Mistake(
            "inputs",
            lambda x, all_reduce: all_reduce(x),
            "x goes to the collective as it is, so consecutive slots are taken for its elements.",
        ),
        Mistake(
            "inputs",
            lambda x, all_reduce: all_reduce(x.contiguous()),
            "Where x is strided, the sum is written to a copy, and never reaches x.",
        ),
        Mistake(
            "inputs",
            lambda x, all_reduce: _through(x.clone(), x, all_reduce),
            "A plain clone keeps a transposed order, which the other ranks do not share.",
        ),
        Mistake(
            "outcome",
            lambda x, all_reduce: _through(x.reshape(-1), x, all_reduce),
            "reshape and flatten can give a view of x, even one with gaps. Send x.contiguous().",
        ),
        Mistake(
            "outcome",
            _through_the_result,
            "all_reduce returns None. It writes the sum into the tensor that you give it.",
        ),
        Mistake(
            "outcome",
            _adding_afterwards,
            "Zeros are sent, so every other rank's sum lacks x. Send the values of x.",
        ),
    ],
)
def all_reduce_view(x: Tensor, all_reduce: AllReduce) -> None:
    _through(x.clone(memory_format=torch.contiguous_format), x, all_reduce)


def _padded_buffer(draw: Draw) -> tuple[Tensor, list[int]]:
    ranks, room, *rest = draw.shape(2, 4)
    sizes = [draw.integer(0, room) for _ in range(ranks)]
    sizes[draw.integer(0, ranks - 1)] = draw.integer(1, room)
    return draw.tensor(ranks * room, *rest), sizes


def _first_rows(buffer: Tensor, sizes: list[int], room: int) -> Tensor:
    return buffer[[rank * room + row for rank, size in enumerate(sizes) for row in range(size)]]


@exercise(
    _padded_buffer,
    edge_cases=[
        (torch.tensor([5, 0, 6, 0, 7, 0]), [2, 1, 1]),
        (counting((6, 2)), [1, 2]),
        (fragile((6, 3)), [1, 0, 2]),
    ],
    exact=True,
    section="padded-shards",
    hints=[
        "Every rank has the same room in the buffer, whatever the size of its shard.",
        "Cut the buffer into one equal block for each rank, and keep the start of each.",
        "Pair buffer.chunk(len(sizes)) with sizes, slice each block, and cat.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda buffer, sizes: buffer[: sum(sizes)],
            "That drops only what is at the end. Any shard may have padding after it.",
        ),
        Mistake(
            "values",
            lambda buffer, sizes: _first_rows(buffer, sizes, max(sizes)),
            "The room for each rank is taken to be the largest size. It may be more than that.",
        ),
        Mistake(
            "values",
            lambda buffer, sizes: torch.cat(
                [block[len(block) - n :] for block, n in zip(buffer.chunk(len(sizes)), sizes)]
            ),
            "The last rows of each block are kept. The shard comes first, and then its padding.",
        ),
    ],
)
def drop_gather_padding(buffer: Tensor, sizes: list[int]) -> Tensor:
    return _first_rows(buffer, sizes, len(buffer) // len(sizes))


def _gathered(draw: Draw) -> tuple[Tensor, int, int]:
    ranks, first, *rest = draw.shape(2, 4)
    return draw.tensor(ranks * first, *rest), ranks, draw.integer(0, len(rest))


def _joined(buffer: Tensor, ranks: int, axis: int) -> Tensor:
    return torch.cat(buffer.chunk(ranks), axis)


@exercise(
    _gathered,
    edge_cases=[
        (torch.tensor([[0], [2], [1], [3]]), 2, 1),
        (counting((2, 3)), 2, 1),
        (counting((4, 3, 5)), 2, 2),
        (counting((6, 4, 5)), 3, 1),
        (fragile((4, 3)), 2, 1),
    ],
    rules=[rules.A_VIEW_IF_POSSIBLE],
    exact=True,
    section="gathering-shards",
    hints=[
        "Axis 0 of the buffer is two axes in one: the ranks, and then a shard's own axis 0.",
        "Split the ranks off, move them to just before the sharded axis, and merge those two.",
        "unflatten(0, (ranks, -1)), then movedim(0, axis), then flatten(axis, axis + 1).",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda buffer, *given: buffer.reshape(_joined(buffer, *given).shape),
            "A reshape keeps the buffer's order, shard after shard. The ranks have to move first.",
        ),
        Mistake(
            "values",
            lambda buffer, ranks, axis: torch.stack(buffer.chunk(ranks), axis + 1).flatten(
                axis, axis + 1
            ),
            "The shards are interleaved. The ranks belong outside the sharded axis, not inside it.",
        ),
        Mistake(
            "a view wherever one exists",
            _joined,
            "This always copies, as cat does, even on axis 0, where the buffer is right already.",
        ),
    ],
)
def join_gathered(buffer: Tensor, ranks: int, axis: int) -> Tensor:
    return torch.unflatten(buffer, 0, (ranks, -1)).movedim(0, axis).flatten(axis, axis + 1)
