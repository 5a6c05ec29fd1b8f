"""Conflicts in reshapes, writes, broadcasts, products and joins."""

from collections.abc import Iterator
from itertools import combinations
from math import prod
from pathlib import Path

import torch
from torch import Tensor

from stridebook import layout
from stridebook.auditing.calls import (
    BROADCASTS,
    CONVOLUTIONS,
    PRODUCTS,
    RESHAPES,
    Call,
    dtype,
    names,
    repeats,
    shape,
)
from stridebook.auditing.explanations.registry import Why, explains
from stridebook.auditing.history import History
from stridebook.guards import why_not_view
from stridebook.probe import base_of, overwritten_saves


def _broadcast_conflict(a: layout.Shape, b: layout.Shape) -> str | None:
    for back, (m, n) in enumerate(zip(a[::-1], b[::-1]), start=1):
        if m != n and 1 not in (m, n):
            axis = max(len(a), len(b)) - back
            return f"aligned at the right, {a} and {b} have {m} against {n} at axis {axis}."
    return None


@explains()
def _devices(call: Call, _: History) -> Iterator[Why]:
    if call.name in ("to", "copy", "getitem", "setitem") or call.name.endswith("_as"):
        return  # these may cross
    if len(devices := dict.fromkeys(str(x.device) for x in call.tensors if x.ndim)) > 1:
        repair = "move them with .to(device). Module.to moves only parameters and buffers."
        yield Why(f"the operands are on {' and '.join(devices)}.", repair, "moving-models")


@explains(RESHAPES)
def _reshape(call: Call, _: History) -> Iterator[Why]:
    x, target = call.tensors[0], call.sizes_or_axes()
    try:
        layout.resolve_shape(x.numel(), target)
    except ValueError as error:
        yield Why(f"{error}.", "take the sizes from the tensor, or use flatten(1).", "same-order")
    if reason := why_not_view(x, target):
        repair = "use reshape, which will copy; if you write to the result, write to the original."
        yield Why(f"for shape {target}, {reason}.", repair, "view-rule")


@explains()
def _write(call: Call, _: History) -> Iterator[Why]:
    if (x := call.target) is None:
        return
    base = x if (viewed := base_of(x)) is None else viewed
    if base.is_leaf and base.requires_grad and torch.is_grad_enabled():
        what = "a leaf" if base is x else f"a view of a leaf, of shape {shape(base)},"
        repair = (
            "to change a weight, write inside `with torch.no_grad():`; "
            "make a place for results without requires_grad."
        )
        yield Why(f"it writes in place to {what} that requires grad.", repair, "view-gradients")
    x = x[call.args[1]] if call.name == "setitem" else x
    operands = list(call.args[2:]) if call.name == "setitem" else call.tensors[1:]
    for y in operands if call.name in BROADCASTS | {"copy", "setitem"} else ():
        if isinstance(y, Tensor):
            if clash := _broadcast_conflict(shape(x), shape(y)):
                yield Why(clash, "give the source the shape of its target.", "broadcast-rule")
            grown = tuple(torch.broadcast_shapes(x.shape, y.shape))
            gains_axes = len(grown) > x.ndim and call.name != "setitem"
            if prod(grown) > x.numel() or gains_axes:
                conflict = f"the result would be {grown}, and a write cannot grow {shape(x)}."
                yield Why(conflict, "check which is too large, or write x = x + y.", "in-place")
    if repeats(x) > 1:
        conflict = f"the target has stride 0, so each slot stands for {repeats(x)} of its elements."
        yield Why(conflict, "clone() it after expanding, or use repeat.", "in-place")
    if call.name in BROADCASTS - {"masked_fill"} and len(call.args) > 1:
        result = torch.result_type(x, call.args[1])
        divides_integers = "div" in call.name and not x.is_floating_point()
        if not torch.can_cast(result, x.dtype) or divides_integers:
            conflict = f"the result does not fit {dtype(x)}, and a write cannot change a dtype."
            yield Why(conflict, "cast first, or write x = x + y.", "promotion")


@explains(BROADCASTS)
def _broadcast(call: Call, _: History) -> Iterator[Why]:
    for a, b in combinations(call.tensors, 2):
        if clash := _broadcast_conflict(shape(a), shape(b)):
            repair = "fix the size; or if they are different axes, add one with None or keepdim."
            yield Why(clash, repair, "broadcast-rule")


@explains(names("expand expand_as broadcast_to"))
def _expand(call: Call, _: History) -> Iterator[Why]:
    old, new = shape(call.tensors[0]), call.sizes_or_axes()
    if len(new) < len(old):
        yield Why(f"{new} has fewer axes than {old}.", "give a size or -1 for each.", "stretching")
    for axis, size in enumerate(old, start=len(new) - len(old)):
        if size != 1 and new[axis] not in (size, -1):
            conflict = (
                f"aligned at the right with {new}, axis {axis} is {size}, not 1 or {new[axis]}."
            )
            yield Why(conflict, "put a size-1 axis there, with keepdim=True or None.", "stretching")


@explains(PRODUCTS)
def _product(call: Call, _: History) -> Iterator[Why]:
    a, b = map(shape, call.tensors[:2])
    if call.name == "rmatmul":
        a, b = b, a
    if call.name == "linear":
        if a[-1] != b[-1]:
            conflict = f"the input's last size is {a[-1]}, and the layer's in_features is {b[-1]}."
            repair = "move the features last, or size the layer for them."
            if prod(a[1:]) == b[-1]:
                repair = f"each sample has {b[-1]} elements in all, so use flatten(1)."
            yield Why(conflict, repair, "model-shapes")
        return
    if (rank := {"mm": 2, "bmm": 3, "dot": 1}.get(call.name)) and {len(a), len(b)} != {rank}:
        yield Why(
            f"{call.name} takes rank {rank} only.", "use @, which broadcasts.", "batched-matmul"
        )
    inner = b[-2] if len(b) > 1 else b[0]
    if a[-1] != inner:
        repair = "transpose the second with .mT." if a[-1] == b[-1] else "check the axes' order."
        yield Why(
            f"the first has {a[-1]} columns and the second {inner} rows.", repair, "batched-matmul"
        )
    if (clash := _broadcast_conflict(a[:-2], b[:-2])) or (call.name == "bmm" and a[0] != b[0]):
        conflict = f"in the batch axes, {clash or 'bmm does not stretch a size of 1.'}"
        yield Why(
            conflict, "line the batch axes up, adding one with None, and use @.", "batched-matmul"
        )


@explains(names("einsum"))
def _einsum(call: Call, _: History) -> Iterator[Why]:
    inputs, _arrow, output = call.args[0].replace(" ", "").partition("->")
    terms = inputs.split(",")
    if len(terms) != len(call.tensors):
        conflict = f"'{inputs}' has {len(terms)} terms, for {len(call.tensors)} operands."
        yield Why(conflict, "write one term for each operand.", "einsum-checks")
    seen: dict[str, int] = {}
    for term, x in zip(terms, call.tensors):
        head, dots, tail = term.partition("...")
        if x.ndim < len(head + tail) or (not dots and x.ndim > len(head)):
            conflict = f"'{term}' labels {len(head + tail)} axes of {shape(x)}."
            yield Why(conflict, "give each axis one label, or use '...'.", "einsum-checks")
        for label, size in [*zip(head, x.shape), *zip(tail[::-1], x.shape[::-1])]:
            if size != 1 and seen.setdefault(label, size) != size:
                conflict = f"label '{label}' is both {seen[label]} and {size}, in '{inputs}'."
                yield Why(
                    conflict,
                    "label the axes in their real order; a label that occurs once is summed alone.",
                    "einsum-checks",
                )
    for label in output.replace(".", ""):
        if label not in inputs or output.count(label) > 1:
            conflict = (
                f"output label '{label}' is {'repeated' if label in inputs else 'in no input'}."
            )
            yield Why(
                conflict, "use each input label at most once; add axes with None.", "einsum-checks"
            )


@explains(names("permute transpose t"))
def _reorder(call: Call, _: History) -> Iterator[Why]:
    rank, axes = call.tensors[0].ndim, call.sizes_or_axes()
    if call.name == "t" and rank > 2:
        yield Why(
            f"t() takes rank 2 at most, not {rank}.", "use .mT or permute.", "permute-spellings"
        )
    repair = "check the rank: is a batch axis missing, or extra?"
    if call.name == "permute" and len(axes) != rank:
        yield Why(
            f"{axes} names {len(axes)} axes, and the tensor has {rank}.", repair, "reordering"
        )
    for axis in axes:
        if not -rank <= axis < rank:
            yield Why(f"there is no axis {axis} at rank {rank}.", repair, "reordering")
        if call.name == "permute" and [a % rank for a in axes].count(axis % rank) > 1:
            yield Why(
                f"{axes} names axis {axis % rank} twice.", "name each axis once.", "reordering"
            )


@explains(names("cat concat concatenate stack"))
def _join(call: Call, _: History) -> Iterator[Why]:
    shapes = [shape(x) for x in call.argument(0, "tensors")]
    dim = call.argument(1, "dim", "axis") or 0
    if call.name != "stack" and () in shapes:
        conflict = f"entry {shapes.index(())} has rank 0, and so no axis to join along."
        yield Why(conflict, "use stack, or look for a bare squeeze() before it.", "joining")
    for at, other in enumerate(shapes):
        free = None if call.name == "stack" else dim % len(other)
        axes = [a for a, (m, n) in enumerate(zip(shapes[0], other)) if m != n and a != free]
        if axes or len(other) != len(shapes[0]):
            where = f"at axis {axes[0]}" if len(other) == len(shapes[0]) else "in rank"
            conflict = f"entry 0 is {shapes[0]} and entry {at} is {other}: they differ {where}."
            repair = f"{call.name} does not broadcast; pad or expand the odd one."
            if call.name != "stack" and len(other) == len(shapes[0]) and len(axes) == 1:
                repair = f"to join along axis {axes[0]}, pass dim={axes[0]}. If not, {repair}"
            yield Why(conflict, repair, "joining")


@explains(
    PRODUCTS
    | CONVOLUTIONS
    | names("einsum addmm baddbmm layer_norm batch_norm scaled_dot_product_attention")
)
def _mixed_dtypes(call: Call, _: History) -> Iterator[Why]:
    kinds = dict.fromkeys(dtype(x) for x in call.tensors if x.dtype != torch.bool)
    if len(kinds) > 1 and not torch.is_autocast_enabled(call.tensors[0].device.type):
        source = " float64 often comes from NumPy." if "float64" in kinds else ""
        conflict = f"{call.name} does not promote, and gets {' and '.join(kinds)}."
        repair = f"cast one with .to(other.dtype).{source}"
        if not all(x.is_floating_point() or x.dtype == torch.bool for x in call.tensors):
            repair = "cast the integers, not the floats; scale pixels, and embed ids instead."
        yield Why(conflict, repair, "promotion")


@explains(names("backward grad"))
def _overwritten(call: Call, history: History) -> Iterator[Why]:
    for step, saved in overwritten_saves(call.tensors[0]):
        place = history.last_writes.get(saved.untyped_storage())
        where = f", last at {Path(place.file).name} line {place.line}" if place else ""
        conflict = f"{step} saved a tensor of shape {shape(saved)}, since changed in place{where}."
        repair = "make that step out of place, as in x = x + y, or put it after backward()."
        yield Why(conflict, repair, "view-gradients")
