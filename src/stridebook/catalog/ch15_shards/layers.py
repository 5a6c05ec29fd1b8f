"""Layers in shards: partial sums, fused weights and an embedding."""

from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from stridebook.catalog._shared import counting, far_from_usual, fragile
from stridebook.checking import Draw, Mistake, exercise, rules


def _row_parallel_layer(draw: Draw) -> tuple[Any, ...]:
    ranks, outputs, *leading = draw.shape(2, 4)
    widths = [draw.integer(1, 4) for _ in range(ranks)]
    xs = [draw.tensor(*leading, width) for width in widths]
    return xs, [draw.tensor(outputs, width) for width in widths], draw.tensor(outputs)


@exercise(
    _row_parallel_layer,
    edge_cases=[
        ([torch.ones(2), torch.ones(1)], [torch.ones(1, 2), torch.ones(1, 1)], torch.tensor([5.0])),
        ([counting((3, 2))] * 2, [counting((2, 2))] * 2, counting((2,)) + 1),
        *[([x, -x], [w, w], b) for x, w, b in far_from_usual((4, 2), (3, 2), (3,))],
    ],
    section="row-parallel",
    hints=[
        "Each rank multiplies its own inputs by its own weight. The sum must hold one bias.",
        "The weights are (out, in), as F.linear takes them. Its bias may be None.",
        "Enumerate the pairs, and pass bias if rank == 0 else None.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda xs, weights, bias: [F.linear(x, w, bias) for x, w in zip(xs, weights)],
            "Every rank adds the bias, so the sum has it once for each rank.",
        ),
        Mistake(
            "values",
            lambda xs, weights, bias: [F.linear(x, w) for x, w in zip(xs, weights)],
            "No rank adds the bias. Rank 0 should.",
        ),
        Mistake(
            "values",
            lambda xs, weights, bias: [F.linear(x, w, bias / len(xs)) for x, w in zip(xs, weights)],
            "A share of the bias on each rank does add up. But the task puts it all on rank 0.",
        ),
        Mistake(
            "type",
            lambda xs, weights, bias: sum(x @ w.T for x, w in zip(xs, weights)) + bias,
            "That is the finished sum. Return each rank's part of it, in a list.",
        ),
    ],
)
def row_parallel_partials(xs: list[Tensor], weights: list[Tensor], bias: Tensor) -> list[Tensor]:
    partials = [(x[..., None, :] * w).sum(-1) for x, w in zip(xs, weights)]
    return [partials[0] + bias, *partials[1:]]


def _fused_weight(draw: Draw) -> tuple[Any, ...]:
    heads, head_size, *leading = draw.shape(2, 3)
    ranks = draw.integer(1, heads)
    return draw.tensor(*leading, 3 * heads * head_size), heads, draw.integer(0, ranks - 1), ranks


def _own_heads(slip: str, fused: Tensor, heads: int, rank: int, ranks: int) -> Tensor:
    by_head: Tensor = fused.unflatten(-1, (3, heads, -1))
    own = torch.arange(heads).tensor_split(ranks)[rank].tolist()
    first, count, head_size = own[0], len(own), by_head.shape[-1]
    if slip == "chunk":
        return by_head.chunk(ranks, -2)[rank]
    if slip == "one run":
        run = fused.narrow(-1, 3 * first * head_size, 3 * count * head_size)
        return torch.unflatten(run, -1, (3, count, head_size))
    if slip == "heads outside":
        by_head = fused.unflatten(-1, (heads, 3, -1)).transpose(-3, -2)
    if slip == "even":
        first, count = rank * (heads // ranks), heads // ranks
    return by_head.narrow(-2, first, count)


@exercise(
    _fused_weight,
    edge_cases=[
        (torch.arange(9), 3, 0, 2),
        (counting((2, 30)), 5, 3, 4),
        (counting((2, 30)), 5, 1, 4),
        (fragile((2, 12)), 2, 1, 2),
    ],
    rules=[rules.A_VIEW],
    exact=True,
    section="sharded-qkv",
    hints=[
        "The last axis is three axes in one. Name them from the outermost in.",
        "Splitting an axis never copies, and neither does slicing one.",
        "unflatten(-1, (3, heads, -1)), and then tensor_split along the heads.",
    ],
    mistakes=[
        Mistake(
            "values",
            partial(_own_heads, "one run"),
            "The rank gets one run of columns. It needs three: of queries, of keys and of values.",
        ),
        Mistake(
            "values",
            partial(_own_heads, "heads outside"),
            "The axis is read as (heads, 3, d). All the queries come first: it is (3, heads, d).",
        ),
        Mistake(
            "outcome",
            partial(_own_heads, "chunk"),
            "chunk can make fewer shards than there are ranks. The task cuts as tensor_split does.",
        ),
        Mistake(
            "shape",
            partial(_own_heads, "even"),
            "Every rank gets heads // ranks heads, so those that are left over go to nobody.",
        ),
        Mistake(
            "a view",
            lambda *given: _own_heads("", *given).clone(),
            "This copies, as stack, cat and a list of indices do. Unflatten, and slice the heads.",
        ),
    ],
)
def qkv_heads_view(fused: Tensor, heads: int, rank: int, ranks: int) -> Tensor:
    return _own_heads("", fused, heads, rank, ranks)


def _grouped_shards(draw: Draw) -> tuple[list[Tensor], int]:
    ranks, groups, inputs = draw.sizes(3)
    return [draw.tensor((groups + 2) * draw.integer(1, 3), inputs) for _ in range(ranks)], groups


def _merged(shards: list[Tensor], shares: list[int]) -> Tensor:
    """Cut each shard in proportion to `shares`, and list all the first parts, and so on."""
    kinds: list[list[Tensor]] = [[] for _ in shares]
    for shard in shards:
        unit = len(shard) // sum(shares)
        for rows, part in zip(kinds, shard.split([share * unit for share in shares])):
            rows.append(part)
    return torch.cat([part for rows in kinds for part in rows])


@exercise(
    _grouped_shards,
    edge_cases=[
        ([torch.tensor([[10], [11], [20], [30]]), torch.tensor([[12], [13], [21], [31]])], 2),
        ([fragile((6, 2)), -fragile((3, 2))], 1),
    ],
    exact=True,
    section="sharded-qkv",
    hints=[
        "The whole has every rank's queries, then every rank's keys, then every rank's values.",
        "A shard has len(shard) // (groups + 2) rows of keys. Shards may differ in that.",
        "split each into [groups * n, n, n] rows, collect three lists, and cat them in turn.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda shards, groups: torch.cat(shards),
            "The shards are laid end to end, so rank 0's keys come before rank 1's queries.",
        ),
        Mistake(
            "values",
            lambda shards, groups: torch.cat(
                [shard.tensor_split(3)[kind] for kind in range(3) for shard in shards]
            ),
            "Each shard is cut into thirds. It has `groups` times as many queries as keys.",
        ),
        Mistake(
            "values",
            lambda shards, groups: _merged(shards, [groups, 2]),
            "The queries are right, but each rank's keys and values are still side by side.",
        ),
    ],
)
def merge_qkv_shards(shards: list[Tensor], groups: int) -> Tensor:
    return _merged(shards, [groups, 1, 1])


def _vocabulary_shard(draw: Draw) -> tuple[Any, ...]:
    rows, width, *shape = draw.shape(3, 4)
    start = draw.integer(0, 2 * rows)
    ids = draw.uniform(*shape, low=0, high=start + 2 * rows, dtype=torch.int64)
    return draw.tensor(rows, width), start, ids


def _lookup(slip: str, shard: Tensor, start: int, ids: Tensor) -> Tensor:
    rows = []
    for at in (ids.flatten() - start).tolist():
        row = shard[min(max(at, 0), len(shard) - 1)]
        if 0 <= at < len(shard) or slip == "clamped":
            rows.append(row)
        elif slip == "wrapped" and -len(shard) <= at < 0:
            rows.append(shard[at])
        else:
            rows.append(row.masked_fill(torch.tensor(True), 0))  # zeros, with a gradient of 0
    return torch.stack(rows).view(*ids.shape, -1)


@exercise(
    _vocabulary_shard,
    edge_cases=[
        (torch.tensor([[1.0, 2], [3, 4]]), 5, torch.tensor([6, 4, 7])),
        (counting((2, 3)) + 1, 2, torch.tensor(3)),
        (counting((2, 3)) + 1, 2, torch.tensor(0)),
        (fragile((3, 3)), 2, torch.arange(8).view(2, 4)),
    ],
    exact=True,
    section="row-parallel",
    hints=[
        "An id is this rank's if ids - start is a row of the shard. The others must give zeros.",
        "As in chapter 9: a harmless index going in, and a mask coming out.",
        "Look up the clamped ids - start, and then torch.where(mine[..., None], rows, 0).",
    ],
    mistakes=[
        Mistake(
            "values",
            partial(_lookup, "clamped"),
            "Another rank's id reads the nearest row here, which would go into the sum. Zero it.",
        ),
        Mistake(
            "values",
            partial(_lookup, "wrapped"),
            "An id below `start` becomes negative, and reads a row from the end of the shard.",
        ),
        Mistake(
            "values",
            lambda shard, start, ids: _lookup("", shard, 0, ids),
            "Row 0 of the shard is read for id 0. It belongs to id `start`.",
        ),
    ],
)
def vocab_shard_lookup(shard: Tensor, start: int, ids: Tensor) -> Tensor:
    return _lookup("", shard, start, ids)
