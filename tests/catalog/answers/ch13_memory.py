"""Right answers that are written differently from the solutions, and wrong ones that come close."""

import math
from functools import partial, reduce

import numpy as np
import torch
import torch.nn.functional as F
from torch.utils.checkpoint import checkpoint, checkpoint_sequential

again = partial(checkpoint, use_reentrant=False)


def function(forward, backward):
    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    return type("Own", (torch.autograd.Function,), methods).apply


def bytes_held(tensors):
    return sum(storage.nbytes() for storage in {x.untyped_storage() for x in tensors})


def wrong_bytes_held__one_of_each_size(tensors):
    return sum({x.untyped_storage().nbytes() for x in tensors})


def wrong_bytes_held__by_base(tensors):
    bases = {x if x._base is None else x._base for x in tensors}
    return sum(x.untyped_storage().nbytes() for x in bases)


def token_for_the_log(hidden):
    return hidden.detach().numpy()[:, -1].copy()


def token_for_the_log__by_a_list_of_one(hidden):
    return hidden[:, [-1]].numpy(force=True)[:, 0]


def wrong_token_for_the_log__numpy_copies_everything(hidden):
    return hidden.detach().numpy().copy()[:, -1]


def wrong_token_for_the_log__ascontiguousarray(hidden):
    return np.ascontiguousarray(hidden.detach().numpy()[:, -1])


def shrink_to_fit(x):
    sizes = [size if stride else 1 for size, stride in zip(x.shape, x.stride())]
    return x.new_empty(sizes).copy_(x[tuple(map(slice, sizes))]).broadcast_to(x.shape)


def wrong_shrink_to_fit__only_one_axis(x):
    if 0 in x.stride():
        return x.narrow(x.stride().index(0), 0, 1).clone().expand_as(x)
    return x.clone()


def validation_losses(model, batches):
    losses = []
    for batch in batches:
        loss = model(batch)
        losses.append(loss.detach())
    return torch.stack(losses)


@torch.inference_mode()
def validation_losses__in_inference_mode(model, batches):
    return reduce(lambda a, b: torch.cat([a, b]), (model(batch)[None] for batch in batches))


def validation_losses__by_item(model, batches):
    return torch.tensor([model(batch).item() for batch in batches], dtype=batches[0].dtype)


def wrong_validation_losses__cloned(model, batches):
    return torch.stack([model(batch).clone() for batch in batches]).detach()


def record_frames(read, count):
    frames = read()[None].repeat_interleave(count, dim=0)
    for row in frames[1:]:
        row.copy_(read().clone())
    return frames


def wrong_record_frames__growing(read, count):
    frames = read()[None].clone()
    for _ in range(count - 1):
        frames = torch.cat([frames, read()[None]])
    return frames


def wrong_record_frames__one_call_too_many(read, count):
    buffer = read()
    frames = buffer.new_empty(count, *buffer.shape)
    for row in frames:
        row.copy_(buffer)
        read()
    return frames


def wrong_record_frames__held_twice_by_numpy(read, count):
    return torch.from_numpy(np.stack([np.array(read()) for _ in range(count)]))


def wrong_record_frames__held_twice_by_lists(read, count):
    first = read()
    frames = [first.tolist()] + [read().tolist() for _ in range(count - 1)]
    return torch.tensor(frames, dtype=first.dtype)


def project_many(x, weights):
    return list((x @ torch.cat(weights).T).split([len(w) for w in weights], dim=2))


def project_many__flattened_once(x, weights):
    rows = x.flatten(0, 1)
    return [(rows @ w.T).unflatten(0, x.shape[:2]) for w in weights]


def project_many__by_broadcasting(x, weights):
    return [(x[:, :, None] * w).sum(3) for w in weights]


def project_many__by_einsum(x, weights):
    x = x.contiguous()
    return [torch.einsum("btd,ed->bte", x, w) for w in weights]


def clip_lightly(x, low, high):
    def forward(ctx, x):
        ctx.save_for_backward(y := x.clamp(low, high))
        return y

    def backward(ctx, grad):
        (y,) = ctx.saved_tensors
        return grad * ((low < y) & (y < high))

    return function(forward, backward)(x)


def clip_lightly__by_a_product(x, low, high):
    clipped = x.detach().clamp(low, high)
    return clipped + (x - x.detach()) * (clipped == x)


def wrong_clip_lightly__a_checkpoint_keeps_its_input(x, low, high):
    return again(torch.clamp, x, low, high)


def wrong_clip_lightly__numpys_copy_on_ctx(x, low, high):
    def forward(ctx, x):
        ctx.x = x.detach().numpy().copy()
        return x.clamp(low, high)

    return function(forward, lambda ctx, g: g * torch.tensor((low < ctx.x) & (ctx.x < high)))(x)


def abs_in_bits(x):
    def forward(ctx, x):
        ctx.bits = torch.from_numpy(np.packbits((x < 0).numpy().ravel()))
        return x.abs()

    def backward(ctx, grad):
        signs = torch.from_numpy(np.unpackbits(ctx.bits.numpy(), count=grad.numel()))
        return grad * (1 - 2.0 * signs.view(grad.shape))

    return function(forward, backward)(x)


def abs_in_bits__in_an_array(x):
    def forward(ctx, x):
        ctx.bits = np.packbits((x < 0).numpy())
        return x.abs()

    def backward(ctx, grad):
        signs = torch.from_numpy(np.unpackbits(ctx.bits, count=grad.numel()))
        return grad * (1 - 2.0 * signs.view(grad.shape))

    return function(forward, backward)(x)


def abs_with_mask(x, make_mask):
    def forward(ctx, x):
        ctx.negative = make_mask(x.detach())
        return x.abs()

    return function(forward, lambda ctx, g: torch.where(torch.tensor(ctx.negative), -g, g))(x)


def wrong_abs_in_bits__kept_on_ctx(x):
    return abs_with_mask(x, lambda x: (x < 0).numpy())


def wrong_abs_in_bits__numpys_own_mask(x):
    return abs_with_mask(x, lambda x: x.numpy() < 0)


def wrong_abs_in_bits__a_list(x):
    return abs_with_mask(x, lambda x: (x < 0).tolist())


def gate_and_forget(gate, value):
    def forward(ctx, gate, value):
        ctx.save_for_backward(gate, value)
        return F.silu(gate) * value

    def backward(ctx, grad):
        gate, value = ctx.saved_tensors
        s = gate.sigmoid()
        return grad * value * s * (1 + gate * (1 - s)), grad * gate * s

    return function(forward, backward)(gate, value)


def gate_and_forget__by_a_closure(gate, value):
    return again(lambda: gate * gate.sigmoid() * value)


def wrong_gate_and_forget__plainly(gate, value):
    return F.silu(gate) * value


def in_turn(layers, x):
    return reduce(lambda h, layer: layer(h), layers, x)


def run_in_segments(layers, x):
    return checkpoint_sequential(layers, math.isqrt(len(layers)), x, use_reentrant=False)


def run_in_segments__of_eight(layers, x):
    for start in range(0, len(layers), 8):
        x = again(partial(in_turn, layers[start : start + 8]), x)
    return x


def wrong_run_in_segments__one_round_each(layers, x):
    return in_turn([partial(again, layer) for layer in layers], x)


def wrong_run_in_segments__bound_late(layers, x):
    for start in range(0, len(layers), 6):
        x = again(lambda h: in_turn(layers[start : start + 6], h), x)  # noqa: B023
    return x


def loss_in_chunks(hidden, weight, labels, rows):
    def losses(start):
        logits = hidden[start : start + rows] @ weight.T
        at_label = logits.gather(1, labels[start : start + rows, None])[:, 0]
        return logits.logsumexp(1) - at_label

    return torch.cat([again(losses, start) for start in range(0, len(labels), rows)]).mean()


def wrong_loss_in_chunks__the_product_outside(hidden, weight, labels, rows):
    chunks = zip((hidden @ weight.T).split(rows), labels.split(rows))
    return torch.cat([again(F.cross_entropy, *c, reduction="none") for c in chunks]).mean()


def wrong_loss_in_chunks__one_checkpoint(hidden, weight, labels, rows):
    return again(lambda: F.cross_entropy(hidden @ weight.T, labels))


def score_borrowed(weight, array):
    return (torch.from_numpy(array.copy()) * weight).sum(1)


def score_borrowed__cloned(weight, array):
    return torch.einsum("nd,d->n", torch.from_numpy(array).clone(), weight)


def wrong_score_borrowed__the_result_is_copied(weight, array):
    return (torch.as_tensor(array) @ weight).clone()
