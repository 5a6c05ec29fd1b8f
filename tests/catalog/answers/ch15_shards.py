"""Other right answers to chapter 15's exercises, and some wrong ones."""

import json
from itertools import accumulate
from math import prod

import numpy as np
import torch
import torch.nn.functional as F


def shard_bounds(size, ranks):
    bounds, start = [], 0
    for _ in range(ranks):
        stop = min(size, start + (size + ranks - 1) // ranks)
        bounds.append((start, stop))
        start = stop
    return bounds


def wrong_shard_bounds__always_one_more(size, ranks):
    most = size // ranks + 1
    return [(min(r * most, size), min((r + 1) * most, size)) for r in range(ranks)]


def own_shard(x, axis, rank, ranks):
    positions = torch.arange(*shard_bounds(x.shape[axis], ranks)[rank])
    return x.detach().index_select(axis, positions).contiguous()


def own_shard__empty_view(x, axis, rank, ranks):
    shards = x.detach().chunk(ranks, axis)
    return shards[rank].contiguous().clone() if rank < len(shards) else x.narrow(axis, 0, 0)


@torch.no_grad()
def own_shard__new_empty(x, axis, rank, ranks):
    shards = x.chunk(ranks, axis)
    if rank < len(shards):
        return shards[rank].contiguous().clone()
    return x.new_empty(x.narrow(axis, 0, 0).shape)


def wrong_own_shard__slice_of_a_copy(x, axis, rank, ranks):
    start, stop = shard_bounds(x.shape[axis], ranks)[rank]
    return x.detach().contiguous().clone().narrow(axis, start, stop - start).contiguous()


def own_shard__a_new_parameter(x, axis, rank, ranks):
    return torch.nn.Parameter(own_shard(x, axis, rank, ranks))


def wrong_own_shard__keeps_the_graph(x, axis, rank, ranks):
    return x.index_select(axis, torch.arange(*shard_bounds(x.shape[axis], ranks)[rank]))


def row_parallel_partials(xs, weights, bias):
    partials = [torch.einsum("...i,oi->...o", x, w) for x, w in zip(xs, weights)]
    partials[0] = partials[0] + bias
    return partials


def wrong_row_parallel_partials__last_rank(xs, weights, bias):
    partials = [x @ w.T for x, w in zip(xs, weights)]
    return [*partials[:-1], partials[-1] + bias]


def all_reduce_view(x, all_reduce):
    flat = torch.empty(x.numel(), dtype=x.dtype)
    flat.view(x.shape).copy_(x)
    all_reduce(flat)
    x[...] = flat.view(x.shape)
    return x


def wrong_all_reduce_view__flatten(x, all_reduce):
    flat = x.flatten()
    all_reduce(flat)
    x.copy_(flat.view(x.shape).clone())


def wrong_all_reduce_view__new_storage(x, all_reduce):
    x.data = x.contiguous()
    all_reduce(x)


def wrong_all_reduce_view__sends_zeros(x, all_reduce):
    others = x.new_zeros(x.shape)
    all_reduce(others)
    x += others


def drop_gather_padding(buffer, sizes):
    blocks = buffer.unflatten(0, (len(sizes), -1))
    return blocks[torch.arange(blocks.shape[1]) < torch.tensor(sizes)[:, None]]


def wrong_drop_gather_padding__by_value(buffer, sizes):
    return buffer[buffer.reshape(len(buffer), -1).ne(0).any(1)]


def join_gathered(buffer, ranks, axis):
    shape = [len(buffer) // ranks, *buffer.shape[1:]]
    order = [*range(1, axis + 1), 0, *range(axis + 1, buffer.ndim + 1)]
    moved = buffer.reshape(ranks, *shape).permute(order)
    shape[axis] *= ranks
    return moved.reshape(shape)


def wrong_join_gathered__swapped(buffer, ranks, axis):
    return buffer.unflatten(0, (ranks, -1)).transpose(0, axis).flatten(axis, axis + 1)


def qkv_heads_view(fused, heads, rank, ranks):
    least, spare = divmod(heads, ranks)
    first = rank * least + min(rank, spare)
    by_head = fused.view(*fused.shape[:-1], 3, heads, -1)
    return by_head[..., first : first + least + (rank < spare), :]


def wrong_qkv_heads_view__chunk(fused, heads, rank, ranks):
    return fused.unflatten(-1, (3, heads, -1)).chunk(ranks, -2)[rank]


def merge_qkv_shards(shards, groups):
    blocks = [shard.unflatten(0, (groups + 2, -1)) for shard in shards]
    queries = [block[:groups].flatten(0, 1) for block in blocks]
    return torch.vstack(queries + [b[-2] for b in blocks] + [b[-1] for b in blocks])


def wrong_merge_qkv_shards__first_size(shards, groups):
    keys = len(shards[0]) // (groups + 2)
    cuts = [groups * keys, (groups + 1) * keys]
    return torch.cat([shard.tensor_split(cuts)[kind] for kind in range(3) for shard in shards])


def vocab_shard_lookup(shard, start, ids):
    mine = (ids >= start) & (ids < start + len(shard))
    rows = shard.new_zeros(*ids.shape, shard.shape[1])
    rows[mine] = shard[ids[mine] - start]
    return rows


def vocab_shard_lookup__a_row_of_zeros(shard, start, ids):
    row = (ids - start + 1).clamp(0, len(shard) + 1)
    return F.embedding(row, F.pad(shard, (0, 0, 1, 1)))


def wrong_vocab_shard_lookup__product(shard, start, ids):
    row = (ids - start).clamp(0, len(shard) - 1)
    return shard[row] * (row == ids - start)[..., None]


def wrong_vocab_shard_lookup__writes_to_a_view(shard, start, ids):
    """An index with no axes gives a view."""
    row = (ids - start).clamp(0, len(shard) - 1)
    rows = shard[row]
    rows[row != ids - start] = 0
    return rows


def flat_shard_pieces(shard, start, shapes):
    cuts = [max(stop - start, 0) for stop in accumulate(map(prod, shapes))]
    return list(shard.tensor_split(cuts))[:-1]


def flat_shard_pieces__new_empty(shard, start, shapes):
    pieces = flat_shard_pieces(shard, start, shapes)
    return [piece if len(piece) else shard.new_empty(0) for piece in pieces]


def wrong_flat_shard_pieces__keeps_the_padding(shard, start, shapes):
    cuts = [max(stop - start, 0) for stop in accumulate(map(prod, shapes))]
    return list(shard.tensor_split(cuts[:-1]))


def _overlap(start, sizes, corner, shape):
    firsts = np.maximum(start, corner)
    stops = np.minimum(np.add(start, sizes), np.add(corner, shape))
    return firsts, stops


def _copy(target, start, corner, values, firsts, stops):
    into = tuple(map(slice, firsts - start, stops - start))
    target[into] = values[tuple(map(slice, firsts - corner, stops - corner))]


def load_from_boxes(target, start, boxes):
    for corner, values in boxes:
        firsts, stops = _overlap(start, target.shape, corner, values.shape)
        if (firsts < stops).all():
            _copy(target, start, corner, values, firsts, stops)


def wrong_load_from_boxes__boxes_that_miss(target, start, boxes):
    for corner, values in boxes:
        _copy(target, start, corner, values, *_overlap(start, target.shape, corner, values.shape))


def wrong_load_from_boxes__builds_the_whole(target, start, boxes):
    shape = np.max([np.add(corner, values.shape) for corner, values in boxes], axis=0)
    whole, origin = target.new_empty(shape.tolist()), (0,) * target.ndim
    load_from_boxes(whole, origin, boxes)
    load_from_boxes(target, start, [(origin, whole)])


def wrong_load_from_boxes__whole_rows(target, start, boxes):
    for corner, values in boxes:
        firsts, stops = _overlap(start, target.shape, corner, values.shape)
        if (firsts < stops).all():
            rows = values[torch.arange(firsts[0], stops[0]) - corner[0]]
            _copy(target, start, (firsts[0], *corner[1:]), rows, firsts, stops)


def _mapped(file):
    start = 8 + int.from_bytes(file[:8], "little")
    weights = {}
    for name, entry in json.loads(file[8:start]).items():
        if "shape" in entry:
            offset, count = start + entry["data_offsets"][0], prod(entry["shape"])
            flat = torch.frombuffer(file, dtype=torch.float32, count=count, offset=offset)
            weights[name[len("transformer.") :]] = flat.view(entry["shape"])
    return weights


def _model(w, heads, ranks, cut=torch.tensor_split, plain_chunk=False):
    """Head by head, with attention and the norm written out, and in float64 between the sums."""

    def norm(x, at):
        scaled = (x - x.mean(1, True)) / (x.var(1, unbiased=False, keepdim=True) + 1e-5).sqrt()
        return scaled * w[f"{at}.weight"] + w[f"{at}.bias"]

    def columns(x, at, own):
        return x @ w[f"{at}.weight"][:, own].double() + w[f"{at}.bias"][own]

    def head(x, at, number):
        size = x.shape[1] // heads
        own = torch.arange(size) + number * size
        starts = [own + (2 * number + i) * size for i in range(3)]
        if not plain_chunk:
            starts = [own + i * x.shape[1] for i in range(3)]
        q, k, v = (columns(x, f"{at}.c_attn", each) for each in starts)
        later = torch.ones(len(x), len(x)).triu(1).bool()
        weights = (q @ k.T / size**0.5).masked_fill(later, -torch.inf).softmax(1)
        return weights @ v @ w[f"{at}.c_proj.weight"][own].double()

    def mlp(x, at, own):
        hidden = F.gelu(columns(x, f"{at}.c_fc", own), approximate="tanh")
        return hidden @ w[f"{at}.c_proj.weight"][own].double()

    def model(tokens, all_reduce):
        def total(count, part):
            return all_reduce([part(own).float() for own in cut(torch.arange(count), ranks)])

        words = w["wte.weight"]
        x = total(len(words), lambda own: (tokens[:, None] == own).float() @ words[own]).double()
        x, layer = x + w["wpe.weight"][: len(tokens)], 0
        while f"h.{layer}.ln_1.weight" in w:
            y, at = norm(x, f"h.{layer}.ln_1"), f"h.{layer}.attn"
            x = x + total(heads, lambda own, y=y, at=at: sum(head(y, at, n) for n in own))
            x = x + w[f"{at}.c_proj.bias"]
            y, at = norm(x, f"h.{layer}.ln_2"), f"h.{layer}.mlp"
            x = x + total(4 * x.shape[1], lambda own, y=y, at=at: mlp(y, at, own))
            x, layer = x + w[f"{at}.c_proj.bias"], layer + 1
        return (norm(x, "ln_f") @ words.T.double()).float()

    return model


def load_sharded_gpt2(file, heads, ranks):
    return _model(_mapped(file), heads, ranks)


def wrong_load_sharded_gpt2__plain_chunk(file, heads, ranks):
    return _model(_mapped(file), heads, ranks, plain_chunk=True)


def wrong_load_sharded_gpt2__shared_backwards(file, heads, ranks):
    return _model(_mapped(file), heads, ranks, cut=lambda x, n: x.tensor_split(n)[::-1])


def wrong_load_sharded_gpt2__words_by_chunk(file, heads, ranks):
    w = _mapped(file)

    def cut(x, count):
        return x.chunk(count) if len(x) == len(w["wte.weight"]) else x.tensor_split(count)

    return _model(w, heads, ranks, cut)


def wrong_load_sharded_gpt2__one_copy(file, heads, ranks):
    w = _mapped(file)
    w["h.0.attn.c_attn.bias"] = w["h.0.attn.c_attn.bias"].clone()
    return _model(w, heads, ranks)


def wrong_load_sharded_gpt2__not_sharded(file, heads, ranks):
    model = _model(_mapped(file), heads, ranks)
    return lambda tokens, all_reduce: model(tokens, sum)


def wrong_load_sharded_gpt2__last_norm(file, heads, ranks):
    w = _mapped(file)
    return _model(w | {"ln_f.bias": torch.zeros_like(w["ln_f.bias"])}, heads, ranks)
