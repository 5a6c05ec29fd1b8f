"""Answers on both sides of the rule "no loop". All of them give the right values.

`loop_NAME__how` loops in Python, and breaks the rule. `NAME__how` only branches, or loops over the
axes, and keeps to it.
"""

import itertools
import math
from itertools import accumulate, product

import numpy as np
import torch
import torch.nn.functional as F


def loop_average_over_time__time(x):
    return sum(x[:, t] for t in range(x.shape[1])) / x.shape[1]


def loop_average_over_time__map(x):
    return torch.stack(list(map(torch.t, x))).mean(2)


def loop_clear_rows__chosen(x, rows):
    for row in rows:
        x[row] = 0


def loop_clear_rows__columns(x, rows):
    for column in x.t():
        column[rows] = 0


def loop_fill_in_order__product(x, values):
    for index, value in zip(product(*map(range, x.shape)), values):
        x[index] = value


def loop_fill_in_order__rows(x, values):
    for i, part in enumerate(values.reshape(x.shape)):
        x[i] = part


def loop_prepend_mean__batch(x):
    return torch.stack([torch.cat([sample.mean(0)[None], sample]) for sample in x])


def loop_city_distances__centres(points, centres):
    return torch.stack([(points - centre).abs().sum(1) for centre in centres], 1)


def loop_city_distances__numbers(points, centres):
    pairs = itertools.product(points.tolist(), centres.tolist())
    found = [sum(abs(a - b) for a, b in zip(p, c)) for p, c in pairs]
    return points.new_tensor(found).view(len(points), -1)


def loop_hide_padding__batch(scores, lengths):
    hidden = scores.clone()
    for sample, length in enumerate(lengths):
        hidden[sample, :, :, length:] = -torch.inf
    return hidden


def loop_hide_padding__keys(scores, lengths):
    keys = enumerate(scores.unbind(3))
    hidden = [s.masked_fill(lengths[:, None, None] <= k, -torch.inf) for k, s in keys]
    return torch.stack(hidden, 3)


def loop_project_clouds__cameras(clouds, cameras):
    return torch.stack([clouds @ camera.T for camera in cameras], 1)


def loop_project_clouds__starmap(clouds, cameras):
    views = itertools.starmap(torch.matmul, itertools.product(clouds, cameras.mT))
    return torch.stack(list(views)).unflatten(0, (len(clouds), -1))


def loop_pick_per_row__map(x, index):
    return x.new_tensor(list(map(list.__getitem__, x.tolist(), index.tolist())))


def loop_pick_per_row__classes(x, index):
    return sum(x[:, c] * (index == c) for c in range(x.shape[1]))


def loop_gather_tokens__batch(x, index):
    return torch.stack([sample[chosen] for sample, chosen in zip(x, index)])


def loop_gather_tokens__picks(x, index):
    return torch.stack([x[torch.arange(len(x)), chosen] for chosen in index.t()], 1)


def loop_sample_pixels__batch(images, rows, columns):
    return torch.stack([image[:, r, c] for image, r, c in zip(images, rows, columns)])


def loop_sample_pixels__channels(images, rows, columns):
    image = torch.arange(len(images))[:, None]
    return torch.stack([plane[image, rows, columns] for plane in images.unbind(1)], 1)


def loop_place_patches__reserved(tokens, reserved, patches):
    merged = tokens.clone()
    for (sample, t), patch in zip(reserved.nonzero(), patches):
        merged[sample, t] = patch
    return merged


def loop_entropy_bits__numbers(p):
    return p.new_tensor([-sum(q * math.log2(q) for q in row if q) for row in p.tolist()])


def loop_entropy_bits__numpy(p):
    terms = np.vectorize(lambda q: -q * math.log2(q) if q else 0.0)(p.detach().numpy())
    return p.new_tensor(terms.sum(1))


def loop_token_log_probs__labelled(logits, labels):
    found = logits.new_zeros(labels.shape)
    for b, t in (labels != -100).nonzero():
        found[b, t] = logits[b, t].log_softmax(0)[labels[b, t]]
    return found


def loop_token_log_probs__classes(logits, labels):
    classes = enumerate(logits.log_softmax(2).unbind(2))
    return sum(torch.where(labels == c, scores, 0) for c, scores in classes)


def loop_nucleus_mask__until_enough(probs, p):
    kept = torch.zeros_like(probs, dtype=torch.bool)
    for row, marks in zip(probs, kept):
        while row[marks].sum() < p and not marks.all():
            marks[row.masked_fill(marks, -1).argmax()] = True
    return kept


def loop_nucleus_mask__ranks(probs, p):
    kept, rows = torch.zeros_like(probs, dtype=torch.bool), torch.arange(len(probs))
    for column in probs.argsort(dim=1, descending=True, stable=True).t():
        kept[rows, column] = (probs * kept).sum(1) < p
    return kept


def loop_segment_mean__segments(values, segment, count):
    groups = [values[segment == s] for s in range(count)]
    return torch.stack([group.sum(0) / max(len(group), 1) for group in groups])


def loop_segment_mean__used_segments(values, segment, count):
    means = values.new_zeros(count, values.shape[1])
    for s in segment.unique():
        means[s] = values[segment == s].mean(0)
    return means


def loop_fill_queues__tokens(tokens, expert, count, capacity):
    queues, filled = tokens.new_zeros(count, capacity, tokens.shape[1]), [0] * count
    for token, e in zip(tokens, expert.tolist()):
        if filled[e] < capacity:
            queues[e, filled[e]] = token
            filled[e] += 1
    return queues


def loop_fill_queues__used_queues(tokens, expert, count, capacity):
    queues = tokens.new_zeros(count, capacity, tokens.shape[1])
    for e in expert.unique():
        mine = tokens[expert == e][:capacity]
        queues[e, : len(mine)] = mine
    return queues


def loop_fill_queues__places(tokens, expert, count, capacity):
    place = (expert[:, None] == expert).tril(-1).sum(1)
    queues = tokens.new_zeros(count, capacity, tokens.shape[1])
    for n in range(capacity):
        queues[expert[place == n], n] = tokens[place == n]
    return queues


def loop_position_ids__accumulate(mask):
    seen = torch.stack(list(accumulate(mask.long().t())), 1)
    return (seen - 1) * mask


def loop_position_ids__numpy(mask):
    seen = np.apply_along_axis(np.cumsum, 1, mask.numpy())
    return (torch.from_numpy(seen) - 1) * mask


def loop_masked_mean__batch(x, mask):
    return torch.stack([sample[real].mean(0) for sample, real in zip(x, mask)])


def loop_write_cache__while(cache, new, position):
    sample = 0
    while sample < len(cache):
        cache[sample, :, position[sample]] = new[sample]
        sample += 1


def loop_write_cache__heads(cache, new, position):
    for head in range(cache.shape[1]):
        cache[torch.arange(len(cache)), head, position] = new[:, head]


def loop_last_token__batch(x, mask):
    return torch.stack([sample[real][-1] for sample, real in zip(x, mask)])


def loop_last_token__time(x, mask):
    last = x[:, 0]
    for t in range(x.shape[1]):
        last = torch.where(mask[:, t, None], x[:, t], last)
    return last


def loop_next_token_loss__pairs(logits, tokens, mask):
    pairs = (mask[:, :-1] & mask[:, 1:]).nonzero().tolist()
    return torch.stack([F.cross_entropy(logits[b, t], tokens[b, t + 1]) for b, t in pairs]).mean()


def loop_attend_to_cache__batch(q, keys, values, position):
    found = []
    for b, end in enumerate(position + 1):
        scores = q[b, :, None] @ keys[b, :, :end].mT / q.shape[2] ** 0.5
        found.append((scores.softmax(2) @ values[b, :, :end])[:, 0])
    return torch.stack(found)


def loop_attend_to_cache__filled_slots(q, keys, values, position):
    end = int(position.max()) + 1
    scores = torch.stack([(q * keys[:, :, s]).sum(2) for s in range(end)], 2)
    spare = torch.arange(end) > position[:, None, None]
    weights = (scores / q.shape[2] ** 0.5).masked_fill(spare, -torch.inf).softmax(2)
    return (weights[..., None] * values[:, :, :end].masked_fill(spare[..., None], 0)).sum(2)


def loop_write_pages__real_samples(pool, table, position, new):
    for b in (position >= 0).nonzero()[:, 0]:
        block, slot = divmod(int(position[b]), pool.shape[1])
        pool[table[b, block], slot] = new[b]


def loop_slot_grid__numpy(shape, stride, offset):
    slots = np.empty(shape, dtype=np.int64)
    for index in np.ndindex(*shape):
        slots[index] = offset + np.dot(index, stride)
    return torch.from_numpy(slots)


def loop_slot_grid__product(shape, stride, offset):
    steps = [(torch.arange(size) * step).tolist() for size, step in zip(shape, stride)]
    return offset + torch.tensor(list(map(sum, product(*steps)))).view(shape)


def loop_load_tile__rows(storage, shape, stride, offset, corner, size):
    tile = storage.new_zeros(size, size)
    columns = torch.arange(corner[1], shape[1])[:size]
    for i, row in enumerate(range(corner[0], shape[0])[:size]):
        tile[i, : len(columns)] = storage[offset + row * stride[0] + columns * stride[1]]
    return tile


def loop_load_tile__elements_inside(storage, shape, stride, offset, corner, size):
    tile, (top, left) = storage.new_zeros(size, size), corner
    for i in range(min(size, shape[0] - top)):
        for j in range(min(size, shape[1] - left)):
            tile[i, j] = storage[offset + (top + i) * stride[0] + (left + j) * stride[1]]
    return tile


def loop_tile_maxima__tiles(x, size):
    bands = x.split(size)
    return x.new_tensor([[tile.max() for tile in band.split(size, 1)] for band in bands])


def loop_tile_maxima__bands(x, size):
    bands = torch.stack([band.amax(0) for band in x.split(size)])
    whole = F.pad(bands, (0, -x.shape[1] % size), value=-torch.inf)
    return whole.unflatten(1, (-1, size)).amax(2)


def loop_tile_maxima__within_a_tile(x, size):
    whole = F.pad(x, (0, -x.shape[1] % size, 0, -x.shape[0] % size), value=-torch.inf)
    return torch.stack([whole[i::size, j::size] for i, j in np.ndindex(size, size)]).amax(0)


def loop_join_softmax__blocks(parts, log_sums):
    shares = log_sums.softmax(1)
    return torch.cat([parts[:, k] * shares[:, k, None] for k in range(parts.shape[1])], 1)


def loop_add_tile__elements_inside(storage, shape, stride, offset, corner, tile):
    top, left = corner
    for i, j in np.ndindex(*tile[: shape[0] - top, : shape[1] - left].shape):
        storage[offset + (top + i) * stride[0] + (left + j) * stride[1]] += tile[i, j]


def loop_add_tile__rows(storage, shape, stride, offset, corner, tile):
    columns = torch.arange(corner[1], shape[1])[: tile.shape[1]]
    for row, values in zip(range(corner[0], shape[0]), tile):
        slots = offset + row * stride[0] + columns * stride[1]
        storage.index_add_(0, slots, values[: len(columns)])


def loop_segments_touched__sets(slots, itemsize):
    return torch.tensor(list(map(len, map(set, (slots * itemsize // 32).tolist()))))


def loop_segments_touched__threads(slots, itemsize):
    segments = slots * itemsize // 32
    return sum((segments[:, :t] != segments[:, t, None]).all(1) for t in range(slots.shape[1]))


def loop_unpack_weights__words(words):
    weights = [word >> shift & 15 for word in words.flatten().tolist() for shift in range(0, 32, 4)]
    return words.new_tensor(weights).view(*words.shape[:-1], 8 * words.shape[-1])


def loop_position_slots__positions(positions, shape, stride):
    places = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    axes = list(zip(places, shape, stride))
    slots = [sum(p // place % n * step for place, n, step in axes) for p in positions.tolist()]
    return torch.tensor(slots, dtype=torch.int64).view(positions.shape)


def average_over_time__one_step(x):
    if x.shape[1] == 1:
        return x[:, 0].clone()
    return x.sum(1) / x.shape[1]


def clear_rows__all_or_some(x, rows):
    if len(set(rows)) == len(x):
        x.zero_()
    elif rows:
        x[rows] = 0


def fill_in_order__by_layout(x, values):
    if x.is_contiguous():
        x.view(-1).copy_(values)
    else:
        x.copy_(values.reshape(x.shape))


def hide_padding__if_any(scores, lengths):
    padding = torch.arange(scores.shape[3], device=scores.device) >= lengths[:, None, None, None]
    if not padding.any():
        return scores.clone()
    return scores.masked_fill(padding, -torch.inf)


def entropy_bits__if_zeros(p):
    if (p == 0).any():
        p = p.masked_fill(p == 0, 1)
    return -(p * p.log2()).sum(1)


def token_log_probs__if_ignored(logits, labels):
    scores, ignored = logits.log_softmax(2), labels == -100
    if ignored.any():
        return scores.gather(2, labels.clamp(min=0)[..., None])[..., 0].masked_fill(ignored, 0)
    return scores.gather(2, labels[..., None])[..., 0]


def segment_mean__if_empty(values, segment, count):
    sizes = segment.bincount()
    if len(sizes) < count:
        sizes = F.pad(sizes, (0, count - len(sizes)))
    if (sizes == 0).any():
        sizes = sizes.clamp(min=1)
    return values.new_zeros(count, values.shape[1]).index_add(0, segment, values) / sizes[:, None]


def fill_queues__crop_or_pad(tokens, expert, count, capacity):
    place = (expert[:, None] == expert).tril(-1).sum(1)
    longest = int(place.max()) + 1
    queues = tokens.new_zeros(count, longest, tokens.shape[1])
    queues[expert, place] = tokens
    if longest > capacity:
        queues = queues[:, :capacity]
    elif longest < capacity:
        queues = F.pad(queues, (0, 0, 0, capacity - longest))
    return queues


def masked_mean__if_padded(x, mask):
    if mask.all():
        return x.mean(1)
    return torch.where(mask[..., None], x, 0).sum(1) / mask.sum(1, keepdim=True)


def write_pages__if_padded(pool, table, position, new):
    if (position < 0).any():
        real = position >= 0
        table, position, new = table[real], position[real], new[real]
    block = table.gather(1, position[:, None] // pool.shape[1])[:, 0]
    pool[block, position % pool.shape[1]] = new


def load_tile__pad_at_the_edge(storage, shape, stride, offset, corner, size):
    rows = torch.arange(corner[0], shape[0])[:size, None]
    columns = torch.arange(corner[1], shape[1])[:size]
    tile = storage[offset + rows * stride[0] + columns * stride[1]]
    h, w = tile.shape
    if h < size or w < size:
        tile = F.pad(tile, (0, size - w, 0, size - h))
    return tile


def add_tile__crop_at_the_edge(storage, shape, stride, offset, corner, tile):
    top, left = corner
    if top + tile.shape[0] > shape[0]:
        tile = tile[: shape[0] - top]
    if left + tile.shape[1] > shape[1]:
        tile = tile[:, : shape[1] - left]
    rows, columns = top + torch.arange(len(tile)), left + torch.arange(tile.shape[1])
    slots = offset + rows[:, None] * stride[0] + columns * stride[1]
    storage.index_put_((slots,), tile, accumulate=True)


def tile_maxima__axes(x, size):
    for _ in range(2):
        if spare := -x.shape[1] % size:
            x = F.pad(x, (0, spare), value=-torch.inf)
        x = x.unflatten(1, (-1, size)).amax(2).t()
    return x


def slot_grid__axes(shape, stride, offset):
    slots = torch.full(shape, offset)
    for axis, size in enumerate(shape):
        if size > 1:
            slots += stride[axis] * torch.arange(size).view(-1, *[1] * (len(shape) - axis - 1))
    return slots


def slot_grid__map_over_axes(shape, stride, offset):
    grids = torch.meshgrid(*map(torch.arange, shape), indexing="ij") if shape else []
    return sum(map(torch.mul, grids, stride), torch.tensor(offset))


def position_slots__axes(positions, shape, stride):
    slots = torch.zeros_like(positions, dtype=torch.int64)
    for axis, size in enumerate(shape):
        if size > 1:
            slots += positions.long() // math.prod(shape[axis + 1 :]) % size * stride[axis]
    return slots


def unpack_weights__eight_shifts(words):
    return torch.stack([words >> shift & 15 for shift in range(0, 32, 4)], -1).flatten(-2)


def loop_median_filter__channels(image, size):
    windows = image.unfold(1, size, 1).unfold(2, size, 1).flatten(3)
    return torch.stack([channel.median(dim=2).values for channel in windows])


def loop_causal_filter__weights(x, weight, dilation):
    K, T = weight.shape[2], x.shape[1]
    padded = F.pad(x, (dilation * (K - 1), 0))
    return sum(weight[:, :, k] @ padded[:, k * dilation :][:, :T] for k in range(K))


def loop_stitch_frames__frames(frames, hop):
    B, N, size = frames.shape
    sums, counts = (frames.new_zeros(B, (N - 1) * hop + size) for _ in range(2))
    for n in range(N):
        sums[:, n * hop : n * hop + size] += frames[:, n]
        counts[:, n * hop : n * hop + size] += 1
    return sums / counts.clamp(min=1)


def loop_mask_windows__images(scores, allowed):
    images = scores.split(len(allowed))
    return torch.cat([image.masked_fill(~allowed[:, None], -math.inf) for image in images])


def loop_relative_bias__queries(table, height, width):
    grid, rows = table.view(2 * height - 1, 2 * width - 1), []
    for i, j in product(range(height), range(width)):
        rows.append(grid[i : i + height, j : j + width].flip(0, 1).flatten())
    return torch.stack(rows)


def loop_pack_signed_rows__pairs(codes):
    rows = [*(codes & 15).byte(), torch.zeros(codes.shape[1], dtype=torch.uint8)]
    return torch.stack([low | high << 4 for low, high in zip(rows[::2], rows[1::2])])


def loop_decode_shuffled_groups__rows(codes, scales, zeros, group):
    return torch.stack([(row.int() - zeros[g]) * scales[g] for row, g in zip(codes, group)], 1)


def loop_decode_q4_records__scales(raw):
    scales = [
        torch.tensor(pair, dtype=torch.uint8).view(torch.half) for pair in raw[:, :2].tolist()
    ]
    return (torch.cat([raw[:, 2:] & 15, raw[:, 2:] >> 4], 1).float() - 8) * torch.stack(scales)


def loop_fp8_block_scales__bands(weight, block):
    tops = torch.stack([band.amax(0) for band in weight.abs().split(block[0])])
    peaks = torch.stack([part.amax(1) for part in tops.split(block[1], 1)], 1)
    return torch.where(peaks == 0, 1, peaks / 448)


def loop_decode_fp8_blocks__rows(codes, scales, block):
    across = torch.arange(codes.shape[1]) // block[1]
    values = codes.to(scales.dtype)
    return torch.stack([row * scales[i // block[0], across] for i, row in enumerate(values)])
