"""Right answers that are written differently from the solutions."""

import einops
import torch


def same_result(a, b, tolerance):
    return (a.shape, a.dtype) == (b.shape, b.dtype) and torch.allclose(a, b, 0, tolerance)


def compact_copy(x):
    return x.new_empty(x.shape).copy_(x)


def require_images(x, channels):
    _, found, _, _ = x.shape
    if found != channels or not x.dtype.is_floating_point:
        raise ValueError


def copying_steps(x, steps):
    stages = [x]
    for step in steps:
        stages.append(step(stages[-1]))
    addresses = [stage.untyped_storage().data_ptr() for stage in stages]
    return [n for n in range(len(steps)) if addresses[n] != addresses[n + 1]]


def round_trips(there, back, shape):
    x = torch.randn(shape)
    y = back(there(x))
    return y.shape == x.shape and bool((x == y).all())


def hide_square(images, top, left):
    square = torch.zeros(images.shape[2:], dtype=torch.bool)
    square[top : top + 3, left : left + 3] = True
    return torch.where(square, 0, images)


def even_exposure(images):
    return images / images.flatten(1).mean(1).view(-1, 1, 1, 1)


def drop_tokens(tokens, dropped):
    kept = tokens.clone()
    kept[dropped] = 0
    return kept


def unpack_qkv(packed, heads):
    return einops.rearrange(packed, "b t (n h d) -> n b h t d", n=3, h=heads)


def weigh_keys(q, k):
    powers = (torch.einsum("bhsd,bhtd->bhst", q, k) * k.size(3) ** -0.5).exp()
    return powers / powers.sum(3, keepdim=True)


def project_heads(mixed, weight):
    return mixed.transpose(1, 2).flatten(2) @ weight.flatten(0, 1)


def pool_by_vote(tokens, votes):
    return (tokens * votes.softmax(1)).sum(1)


def weighted_loss(logits, labels, weights):
    losses = -logits.log_softmax(dim=1).gather(1, labels[:, None])
    return (weights[:, None] * losses).mean()


def wrong_same_result__norm(a, b, tolerance):
    return (a.shape, a.dtype) == (b.shape, b.dtype) and bool((a - b).norm() <= tolerance)


def wrong_same_result__itemsize(a, b, tolerance):
    return a.itemsize == b.itemsize and same_result(a.double(), b.double(), tolerance)


def wrong_require_images__extra_channels(x, channels):
    if x.ndim != 4 or x.shape[1] < channels or not x.is_floating_point():
        raise ValueError


def wrong_copying_steps__by_base(x, steps):
    found = []
    for position, step in enumerate(steps):
        before, x = x, step(x)
        if x._base is None and x is not before:
            found.append(position)
    return found


def wrong_hide_square__float32_mask(images, top, left):
    keep = torch.ones(images.shape[2:])
    keep[top : top + 3, left : left + 3] = 0
    return images * keep


def wrong_drop_tokens__float32_mask(tokens, dropped):
    return tokens * (1 - dropped[..., None].float())
