"""Conflicts between a layer or a loss and what it is given."""

from collections.abc import Iterator

import torch
from torch import Tensor

from stridebook.auditing.calls import CONVOLUTIONS, Call, dtype, names, shape
from stridebook.auditing.explanations.indices import IGNORED
from stridebook.auditing.explanations.registry import Why, explains
from stridebook.auditing.history import History


def _movedim_repair(x: Tensor, size: int, to: int, otherwise: str) -> str:
    """Suggest `movedim` if some other axis has the size that a layer wants."""
    if size not in x.shape[1:]:
        return otherwise
    found = x.ndim - 1 - shape(x)[::-1].index(size)
    return f"if axis {found} is the one meant, use movedim({found}, {to}); if not, {otherwise}"


@explains(names("binary_cross_entropy binary_cross_entropy_with_logits"))
def _binary_loss(call: Call, _: History) -> Iterator[Why]:
    x, target = call.tensors[:2]
    if x.shape != target.shape:
        conflict = f"the input is {shape(x)} and the target {shape(target)}."
        if shape(x) == (*target.shape, 1):
            repair = f"drop the input's spare last axis with squeeze({x.ndim - 1})."
            yield Why(conflict, repair, "size-one")
        if shape(target) == (*x.shape, 1):
            repair = f"drop the target's spare last axis with squeeze({x.ndim})."
            yield Why(conflict, repair, "size-one")
        yield Why(
            conflict, "give one target for each output; for class numbers, use cross_entropy."
        )
    if x.dtype != target.dtype:
        conflict = f"the input is {dtype(x)} and the target {dtype(target)}."
        if not x.is_floating_point():
            yield Why(conflict, "pass the model's own output first, before any threshold.")
        yield Why(conflict, "use target.to(input.dtype), or .float().")
    if call.name != "binary_cross_entropy":
        return
    if target.min() < 0 or target.max() > 1:
        conflict = f"the target runs from {target.min():g} to {target.max():g}, not from 0 to 1."
        yield Why(conflict, "map the labels to 0 and 1; the loss on logits would not check them.")
    if x.isnan().any():
        yield Why("the input holds nan.", "find the first step that is not finite, and mend that.")
    if x.min() < 0 or x.max() > 1:
        conflict = f"it takes probabilities, and the input runs from {x.min():g} to {x.max():g}."
        yield Why(conflict, "use binary_cross_entropy_with_logits.")


@explains(names("batch_norm instance_norm group_norm"))
def _normalisation(call: Call, _: History) -> Iterator[Why]:
    x, *parameters = call.tensors
    if parameters and x.shape[1] != (wanted := len(parameters[0])):
        conflict = f"it reads axis 1 as channels: {x.shape[1]}, not {wanted}."
        yield Why(conflict, _movedim_repair(x, wanted, 1, "size the layer for its input."))
    if x.numel() == x.shape[1]:
        repair = "to train, give the DataLoader drop_last=True; to predict, call eval()."
        yield Why("a batch of one has no variance.", repair)


@explains(names("BatchNorm1d BatchNorm2d BatchNorm3d InstanceNorm1d InstanceNorm2d"))
def _normalisation_rank(call: Call, _: History) -> Iterator[Why]:
    spatial_axes = int(call.name[-2])  # the 1 of "BatchNorm1d"
    rank, found = spatial_axes + 2, call.tensors[0].ndim  # with the batch and the channels
    if found != rank:
        repair = "add the missing batch or channel axis, or use the layer for this rank."
        yield Why(f"{call.name} takes rank {rank}, not {found}.", repair, "batch-axes")


@explains(names("layer_norm rms_norm"))
def _layer_norm(call: Call, _: History) -> Iterator[Why]:
    x, wanted = call.tensors[0], tuple(call.argument(1, "normalized_shape"))
    if shape(x)[-len(wanted) :] != wanted:
        repair = _movedim_repair(x, wanted[-1], -1, "size the layer for its input.")
        yield Why(f"the shape must end in {wanted}, and is {shape(x)}.", repair)


@explains(names("LSTM GRU RNN"))
def _recurrent(call: Call, _: History) -> Iterator[Why]:
    layer, (x, *states) = call.function, call.tensors
    if x.ndim not in (2, 3):
        repair = "merge the extra axes, or add the missing ones."
        yield Why(f"it takes rank 2 or 3, not {x.ndim}.", repair)
    if x.shape[-1] != layer.input_size:
        conflict = f"the last size is {x.shape[-1]}, and input_size is {layer.input_size}."
        repair = _movedim_repair(
            x, layer.input_size, -1, "set input_size to the features of one step."
        )
        if layer.input_size == 1 and x.ndim == 2:
            repair = "if each step is one number, add its axis with x[..., None]."
        yield Why(conflict, repair)
    if x.dtype != layer.weight_ih_l0.dtype:
        conflict = f"the input is {dtype(x)}, and the weights are {dtype(layer.weight_ih_l0)}."
        yield Why(conflict, "cast the input.", "promotion")
    batch_axis = 0 if layer.batch_first else 1
    batch = [x.shape[batch_axis]] if x.ndim == 3 else []
    directions = 2 if layer.bidirectional else 1
    wanted = (layer.num_layers * directions, *batch, layer.hidden_size)
    for state in states:
        if shape(state) != wanted:
            conflict = f"the state is {shape(state)}, and (layers, batch, hidden) is {wanted}."
            repair = "give it that shape, whatever batch_first is; leave out a state of zeros."
            if x.ndim == 2 and state.ndim == 3:
                repair = "the input has no batch axis, or has lost its axis of time: put it back."
            elif not layer.batch_first and shape(state)[1:2] == shape(x)[:1]:
                repair = "the input seems to have its batch first: set batch_first=True."
            yield Why(conflict, repair, "sequence-defaults")


@explains(names("multi_head_attention_forward"))
def _multihead(call: Call, _: History) -> Iterator[Why]:
    # The layer has made its inputs (T, B, D) by now.
    query, key, _value, width, heads = call.args[:5]
    if query.shape[-1] != width:
        conflict = f"the last size is {query.shape[-1]}, and embed_dim is {width}."
        yield Why(conflict, "move the features last, or project them.")
    (queries, batch, _width), keys = query.shape, len(key)
    swapped = "it takes the batch for the length: set batch_first=True."
    padding, mask = call.kwargs.get("key_padding_mask"), call.kwargs["attn_mask"]
    if padding is not None and shape(padding) != (batch, keys):
        conflict = f"key_padding_mask is {shape(padding)}, and (batch, keys) is {(batch, keys)}."
        if shape(padding) == (keys, batch):
            yield Why(conflict, swapped, "sequence-defaults")
        yield Why(conflict, "give it a flag for each key.", "mask-meanings")
    if shape(mask) not in [(queries, keys), (batch * heads, queries, keys)]:
        conflict = f"attn_mask is {shape(mask)}, and (queries, keys) is {(queries, keys)}."
        if shape(mask) == (batch, batch):
            yield Why(conflict, swapped, "sequence-defaults")
        repairs: dict[tuple[int, ...], str] = {
            (batch, keys): "pass a padding mask as key_padding_mask.",
            (batch, queries, keys): f"use repeat_interleave({heads}, dim=0), for the heads.",
        }
        yield Why(conflict, repairs.get(shape(mask), "give it that shape."), "attention-masks")


@explains(names("scaled_dot_product_attention"))
def _attention(call: Call, _: History) -> Iterator[Why]:
    q, k, v = call.tensors[:3]
    if q.shape[-1] != k.shape[-1] or k.shape[-2] != v.shape[-2]:
        conflict = "queries and keys need one last size, and keys and values one length."
        yield Why(conflict, "put them all in the order (B, heads, T, d).", "attention-heads")
    if q.ndim == 4 and k.shape[1] not in (1, q.shape[1]) and not call.kwargs.get("enable_gqa"):
        conflict = f"axis 1 has {q.shape[1]} heads of queries, and {k.shape[1]} of keys."
        yield Why(conflict, "pass enable_gqa=True, or check the axes' order.", "grouped-queries")
    mask, scores = call.argument(3, "attn_mask"), (*q.shape[:-1], k.shape[-2])
    if mask.dtype not in (torch.bool, torch.float32, q.dtype):
        repair = "use .bool(), with true where a key may be seen."
        if ((mask != 0) & (mask != 1)).any():
            repair = "it is not all 0 and 1, so it is to be added: use .to(query.dtype)."
        yield Why(
            f"the mask must be bool or {dtype(q)}, not {dtype(mask)}.", repair, "mask-meanings"
        )
    if any(size not in (1, wanted) for size, wanted in zip(mask.shape[::-1], scores[::-1])):
        repair = "use mask[:, None, None]." if mask.ndim == 2 else "add the heads: mask[:, None]."
        conflict = f"the mask, {shape(mask)}, does not broadcast to the scores, {scores}."
        yield Why(conflict, repair, "attention-masks")


@explains(CONVOLUTIONS)
def _convolution(call: Call, _: History) -> Iterator[Why]:
    x, weight = call.tensors[:2]
    if x.ndim not in (weight.ndim - 1, weight.ndim):
        conflict = f"it takes rank {weight.ndim}, or {weight.ndim - 1} with no batch, not {x.ndim}."
        repair = "merge the extra axes with the batch."
        if x.ndim < weight.ndim:
            repair = "unflatten samples that were flattened; for one sample, add axes with None."
        yield Why(conflict, repair, "model-shapes")
    groups = call.argument(6, "groups") or 1
    wanted = weight.shape[0] if "transpose" in call.name else weight.shape[1] * groups
    axis = x.ndim - weight.ndim + 1  # of the channels: 1, or 0 with no batch
    if (found := x.shape[axis]) != wanted:
        repair = f"to mix all {found}, set in_channels={found}; or give it only {wanted}."
        if x.shape[-1] == wanted:
            repair = f"the channels seem to be last: use movedim(-1, {axis})."
        elif wanted == 1 and axis == 0:
            repair = f"if {found} is the batch size, add the channel axis with unsqueeze(1)."
        elif wanted == 1:
            repair = (
                "to filter each channel by itself, move the channels into the batch; "
                f"to mix them, average them first or set in_channels={found}."
            )
        yield Why(
            f"it reads axis {axis} as channels: {found}, not {wanted}.", repair, "model-shapes"
        )
    if "transpose" not in call.name:
        sizes, kernel = shape(x)[axis + 1 :], shape(weight)[2:]
        if any(size < needed for size, needed in zip(sizes, kernel)):
            conflict = f"the kernel, {kernel}, is larger than the input, {sizes}."
            yield Why(conflict, "use a larger input, padding, or less pooling.", "model-shapes")


@explains(names("cross_entropy nll_loss"))
def _cross_entropy(call: Call, _: History) -> Iterator[Why]:
    logits, target = call.tensors[:2]
    if target.is_floating_point() and target.shape == logits.shape:
        return  # probabilities
    classes = logits.shape[min(1, logits.ndim - 1)]
    if classes == 1 or (logits.ndim == 1 and target.shape == logits.shape):
        conflict = f"the scores, {shape(logits)}, have no axis of two or more classes."
        repair = "give it a score for each class, or use binary_cross_entropy_with_logits."
        yield Why(conflict, repair)
    wanted = shape(logits)[:1] + shape(logits)[2:] if logits.ndim > 1 else ()
    if shape(target) != wanted:
        repair = "give one class number for each sample."
        if target.shape == logits.shape and (target.sum(1) > 1).any():
            repair = "a sample has several labels, so use binary_cross_entropy_with_logits."
        elif shape(target) == shape(logits)[:-1]:
            repair = "the classes seem to be last: use logits.movedim(-1, 1)."
        elif shape(target)[1:2] == (1,):
            repair = "drop the target's size-1 axis with squeeze(1)."
        conflict = f"with classes on axis 1, the target must be {wanted}, not {shape(target)}."
        yield Why(conflict, repair, "pixel-rows")
    if target.dtype not in (torch.int64, torch.uint8):
        repair = "use target.long()."
        if (target != target.long()).any():
            repair = "these have fractions, so use a loss for quantities, such as mse_loss."
        yield Why(f"class numbers must be int64, not {dtype(target)}.", repair, "dtypes")
    counted = target[target != call.kwargs.get("ignore_index", -100)]
    for label in counted[(counted < 0) | (counted >= classes)][:1].tolist():
        conflict = f"the target holds {label}, and axis 1 has classes 0 to {classes - 1}."
        if label in IGNORED:
            yield Why(conflict, f"if it marks places to leave out, pass ignore_index={label}.")
        yield Why(conflict, "number the classes from 0, or give the model more outputs.")
