"""Conflicts in masks and index tensors, and in the way out to NumPy."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor

from stridebook.auditing.calls import Call, dtype, names, shape
from stridebook.auditing.explanations.registry import Why, explains
from stridebook.auditing.history import History

IGNORED = (-100, -1, 255)  # the usual marks for a place that has no label


def _out_of_range(index: Tensor, size: int, what: str, lowest: int = 0) -> Iterator[Why]:
    for value in index[(index < lowest) | (index >= size)][:1].tolist():
        repair = "count from 0, and check that this index is meant for this axis."
        if value in IGNORED:
            repair = f"if {value} marks an ignored label, look up 0 there and mask the result."
        yield Why(f"the index holds {value}, and {what} has size {size}.", repair, "index-range")


def _not_integers(index: Tensor) -> Iterator[Why]:
    if index.is_floating_point():
        repair = "use .long() for positions, or .bool() for a mask."
        yield Why(f"indices must be integers, not {dtype(index)}.", repair, "dtypes")


@explains(names("embedding"))
def _embedding(call: Call, _: History) -> Iterator[Why]:
    ids, table = call.tensors[:2]
    for why in _not_integers(ids):
        yield why._replace(repair="use .long() for ids; measurements need a Linear instead.")
    for why in _out_of_range(ids, len(table), "the table"):
        repair = "number the ids from 0, or give the table a row for every id."
        if (ids < 0).any():
            repair = "a negative id is a label's mark for padding: pass the inputs, not the labels."
        yield why._replace(repair=repair)


@explains(names("gather scatter scatter_add scatter_reduce index_select index_add"))
def _gather(call: Call, _: History) -> Iterator[Why]:
    x, index, axis = call.tensors[0], call.argument(2, "index"), call.argument(1, "dim")
    yield from _not_integers(index)
    axis = range(x.ndim)[axis]
    if not call.name.startswith("index"):
        if index.ndim != x.ndim:
            conflict = f"the index, {shape(index)}, must have the rank of the input, {shape(x)}."
            repair = "give it the shape that you want back, with unsqueeze and expand."
            if shape(index) == shape(x)[:axis] + shape(x)[axis + 1 :]:
                repair = (
                    f"for one pick along axis {axis} in each place, use index.unsqueeze({axis})."
                )
            yield Why(conflict, repair, "gather")
        for other, (wanted, size) in enumerate(zip(index.shape, x.shape)):
            if other != axis and wanted > size:
                conflict = f"on axis {other} the index has size {wanted}, and the input {size}."
                yield Why(conflict, "check dim; it does not broadcast its input.", "gather-corner")
    yield from _out_of_range(index, x.shape[axis], f"axis {axis}")


@explains(names("getitem setitem"))
def _subscript(call: Call, _: History) -> Iterator[Why]:
    x, key = call.args[:2]
    parts = [
        torch.as_tensor(part) if isinstance(part, list) or type(part) is int else part
        for part in (key if isinstance(key, tuple) else [key])
        if part is not None
    ]
    widths = [_axes_indexed(part) for part in parts]
    if sum(widths) > x.ndim:
        conflict = f"it indexes {sum(widths)} axes, and the tensor has {x.ndim}."
        yield Why(conflict, "look for an axis that was dropped earlier.")
    axis = 0
    for part, width in zip(parts, widths):
        if _is_mask(part) and shape(part) != (covered := shape(x)[axis : axis + width]):
            conflict = f"the mask is {shape(part)}, and the axes that it covers are {covered}."
            yield Why(
                conflict, "give it their shape, or use where, which broadcasts.", "mask-indexing"
            )
        if isinstance(part, Tensor) and not _is_mask(part):
            yield from _not_integers(part)
            yield from _out_of_range(part.flatten(), x.shape[axis], f"axis {axis}", -x.shape[axis])
        axis += x.ndim - sum(widths) if part is Ellipsis else width
    lists = [shape(p) for p in parts if isinstance(p, Tensor) and p.ndim and not _is_mask(p)]
    if len({sizes[-1] for sizes in lists} - {1}) > 1:
        conflict = f"the indices {' and '.join(map(str, lists))} are paired, and do not broadcast."
        yield Why(conflict, "to cross them, write rows[:, None].", "pairs-and-blocks")
    if call.name == "setitem" and (source := call.args[2]).dtype != x.dtype:
        conflict = f"a write through an index does not cast {dtype(source)} to {dtype(x)}."
        repair = (
            f"to store {dtype(x)}, cast the source with .to(target.dtype); "
            f"to keep {dtype(source)}, make the target in that dtype."
        )
        yield Why(conflict, repair, "cut-fractions")


def _axes_indexed(part: Any) -> int:
    if part is Ellipsis:
        return 0
    return int(part.ndim) if _is_mask(part) else 1


def _is_mask(part: object) -> bool:
    return isinstance(part, Tensor) and part.dtype == torch.bool


@explains(names("masked_fill masked_select masked_scatter where"))
def _mask_dtype(call: Call, _: History) -> Iterator[Why]:
    is_first = call.name == "where" and call.function is torch.where
    mask = call.argument(0, "condition") if is_first else call.argument(1, "mask", "condition")
    if mask.dtype != torch.bool:
        repair = "compare it, as in mask == 0, and check what true then means."
        if (mask < 0).any():
            repair = "it holds negative numbers, so it seems made to be added to the scores."
        yield Why(f"the mask must be bool, not {dtype(mask)}.", repair, "mask-dtype")


@explains(names("one_hot"))
def _one_hot(call: Call, _: History) -> Iterator[Why]:
    yield from _not_integers(call.tensors[0])
    yield from _out_of_range(
        call.tensors[0], call.argument(1, "num_classes"), "the axis of classes"
    )


@explains(names("numpy array"))
def _to_numpy(call: Call, _: History) -> Iterator[Why]:
    x, repair = call.tensors[0], "use .detach().cpu().numpy()."
    if not x.is_cpu:
        yield Why(f"NumPy reads only the CPU's memory, not {x.device}.", repair, "devices")
    if x.requires_grad:
        repair = "use .detach().numpy(), unless the gradient must pass through this step."
        yield Why("it requires grad, which an array cannot carry.", repair)
    if x.dtype == torch.bfloat16:
        yield Why("NumPy has no bfloat16.", "use .float().numpy().")
