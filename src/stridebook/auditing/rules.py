"""One short function for each kind of finding. Its name is the kind; its message is in it."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import accumulate, pairwise, permutations
from math import isfinite
from operator import mul

import torch
from torch import Tensor

from stridebook.auditing.calls import (
    ARITHMETIC,
    BROADCASTS,
    CONVOLUTIONS,
    DIVISIONS,
    LOSSES,
    PRODUCTS,
    REDUCTIONS,
    RESHAPES,
    Call,
    dtype,
    names,
    repeats,
    shape,
)
from stridebook.auditing.history import History, Reduction, is_small_view
from stridebook.auditing.report import Remark
from stridebook.guards import why_not_view
from stridebook.layout import Shape
from stridebook.probe import is_being_saved, shares_storage, storage_key
from stridebook.units import size

Rule = Callable[[Call, History], Remark | None]
_RULES: list[tuple[frozenset[str] | None, tuple[torch.dtype, ...], Rule]] = []
CASTS = names("to type type_as float half double bfloat16 long int bool byte cpu cuda")
NARROW_DTYPES = (torch.float16, torch.uint8, torch.int8)


def rule(calls: frozenset[str] | None = None, *dtypes: torch.dtype) -> Callable[[Rule], Rule]:
    """Run a rule after these calls (by default, all), if they give one of these dtypes (or any)."""

    def register(function: Rule) -> Rule:
        _RULES.append((calls, dtypes, function))
        return function

    return register


@cache
def rules_for(name: str, gives: torch.dtype | None) -> list[Rule]:
    named = [(dtypes, rule) for calls, dtypes, rule in _RULES if calls is None or name in calls]
    return [rule for dtypes, rule in named if not dtypes or gives in dtypes]


@rule()
def hidden_copy(call: Call, _: History) -> Remark | None:
    copies = call.copies and [copy for copy in call.copies if copy.shape]
    if not copies or call.name in CASTS | {"clone", "tensor", "as_tensor", "deepcopy"}:
        return None
    largest = max(copies)
    cause = f"shape {largest.shape} with strides {largest.stride} is not the layout that it needs"
    if largest.is_cast:
        cause = f"it casts or moves a tensor of shape {largest.shape}"
    elif call.name in RESHAPES | {"flatten", "ravel"}:
        cause = why_not_view(call.tensors[0], call.result.shape) or cause
    elif call.name in PRODUCTS | {"einsum"}:
        cause = (
            f"it merges axes of shape {largest.shape}, strides {largest.stride}, that do not chain"
        )
    return Remark("note", f"{call.name} copies: {cause}.", sum(copy.nbytes for copy in copies))


@rule()
def channels_last_lost(call: Call, _: History) -> Remark | None:
    x, y = call.tensors[0], call.result
    if not _is_channels_last(x) or x.is_contiguous() or "memory_format" in call.kwargs:
        return None
    if not isinstance(y, Tensor) or y.ndim != 4 or _is_channels_last(y):
        return None
    if not y.is_contiguous() or shares_storage(x, y):
        return None
    advice = "Ask for it again with contiguous(memory_format=torch.channels_last)."
    return Remark("note", f"{call.name} took channels_last and gave row-major. {advice}")


@rule(BROADCASTS)
def outer_broadcast(call: Call, history: History) -> Remark | None:
    operands = [x for x in call.tensors if x.ndim][-2:]
    if len(operands) < 2 or operands[0].ndim == operands[1].ndim:
        return None
    low, high = sorted(operands, key=lambda x: x.ndim)
    if _without_ones(low.shape) != _without_ones(high.shape):
        return None
    grown = tuple(torch.broadcast_shapes(low.shape, high.shape))
    if torch.Size(grown).numel() == high.numel():
        return None
    meant = history.has_deliberate_one(high) and call.name not in LOSSES
    return Remark(
        "note" if meant else "warning",
        f"{shape(high)} and {shape(low)} broadcast to {grown}, pairing every element with every "
        "other. To pair them one to one, give both the same shape.",
    )


@rule(BROADCASTS | {"expand_as"})
def missing_keepdim(call: Call, history: History) -> Remark | None:
    if len(call.tensors) < 2 or call.tensors[0].ndim == call.tensors[1].ndim:
        return None
    for x, other in permutations(call.tensors[:2]):
        origin = history.origins.get(x)
        if not isinstance(origin, Reduction) or origin.shape != shape(other):
            continue
        kept = tuple(1 if axis in origin.axes else n for axis, n in enumerate(origin.shape))
        if kept != (1,) * len(origin.axes) + shape(x):
            return Remark(
                "warning" if origin.source == storage_key(other) else "note",
                f"{shape(x)} is {origin.shape} reduced over axes {sorted(origin.axes)}, but "
                "broadcasting lines it up with the last axes. Reduce with keepdim=True.",
            )
    return None


@rule(RESHAPES)
def reshape_for_permute(call: Call, _: History) -> Remark | None:
    x, y = call.tensors[0], call.result
    return _moved_axis(shape(x), shape(y)) if x.dtype == y.dtype and x.numel() else None


@lru_cache(1024)  # a model asks about the same few shapes again and again
def _moved_axis(start: Shape, end: Shape) -> Remark | None:
    # Between two cuts that both shapes share, a size that is on both sides has been moved.
    old, new = (list(zip(accumulate(s, mul), s)) for s in map(_without_ones, (start, end)))
    shared = sorted({1} | ({cut for cut, _ in old} & {cut for cut, _ in new}))
    for low, high in pairwise(shared):
        before, after = ([n for cut, n in side if low < cut <= high] for side in (old, new))
        if len(before) > 1 and set(before) & set(after):
            return Remark(
                "note",
                f"{start} to {end} cuts across axes, keeping the elements in their old "
                "order. If an axis was meant to move, permute it.",
            )
    return None


@rule(names("T"))
def all_axes_reversed(call: Call, _: History) -> Remark | None:
    if call.result.ndim <= 2:
        return None
    change = f"{shape(call.tensors[0])} to {shape(call.result)}"
    return Remark("note", f".T reverses every axis, {change}. To swap the last two, use .mT.")


@rule(names("squeeze"))
def batch_squeezed(call: Call, _: History) -> Remark | None:
    x = call.tensors[0]
    if call.argument(1, "dim", "axis") is not None or x.ndim < 2 or len(x) != 1:
        return None
    change = f"{shape(x)} to {shape(call.result)}"
    return Remark(
        "note", f"squeeze() took axis 0 too, {change}. If that is the batch, name the axes."
    )


@rule()
def write_through_expand(call: Call, history: History) -> Remark | None:
    if (x := call.target) is None or not x.numel():
        return None
    partial = call.name == "setitem" and repeats(x) > 1 and repeats(x[call.args[1]]) < repeats(x)
    masked = repeats(x) > 1 and call.name not in ("setitem", "fill", "zero")
    if not (partial or masked or history.parts_of_expanded.get(x)):
        return None
    return Remark(
        "warning",
        "This writes to part of an expanded tensor, whose repeats are one slot, so all of them "
        "change. clone() it after expanding.",
    )


@rule(
    ARITHMETIC
    | DIVISIONS
    | PRODUCTS
    | CONVOLUTIONS
    | LOSSES
    | REDUCTIONS
    | CASTS
    | names("einsum exp cumsum cumprod addmm baddbmm addcmul copy setitem"),
    torch.float16,
)
def float16_overflow(call: Call, _: History) -> Remark | None:
    y = call.output
    if y.is_meta or not y.isinf().any():
        return None
    inputs = [_old_values(call, x) for x in call.tensors if x.is_floating_point()]
    numbers = [n for n in (*call.args, *call.kwargs.values()) if isinstance(n, float)]
    if not all(x.isfinite().all() for x in inputs) or not all(map(isfinite, numbers)):
        return None
    if call.name in DIVISIONS and any(torch.as_tensor(n == 0).any() for n in call.args):
        return None
    lowest = torch.finfo(torch.float16).min
    if not y.isposinf().any() and any((x <= lowest).any() for x in inputs):
        return None  # a mask, which is meant to be as good as -inf
    advice = "Do this step in float32 or bfloat16."
    return Remark(
        "warning", f"{call.name} passed 65504, the largest float16, and gave inf. {advice}"
    )


@rule(ARITHMETIC | PRODUCTS | {"sum", "cumsum"}, torch.uint8, torch.int8)
def integer_wrap(call: Call, _: History) -> Remark | None:
    if (y := call.output).is_meta:
        return None
    wide = [_old_values(call, x).double() if isinstance(x, Tensor) else x for x in call.args]
    options = {key: value for key, value in call.kwargs.items() if key not in ("out", "dtype")}
    true = call.function(*wide, **options)
    if not (wrong := true != y).any():
        return None
    example = f"{true[wrong][0]:g} became {y[wrong][0]}"
    return Remark("warning", f"{dtype(y)} wrapped round: {example}. Cast to a wider dtype first.")


@rule(BROADCASTS | {"cat", "stack"}, torch.float64)
def float64_creep(call: Call, _: History) -> Remark | None:
    for x in call.tensors:
        if x.ndim and x.is_floating_point() and x.dtype != torch.float64:
            spread = f"A float64 operand promoted {dtype(x)}, and will spread to all it touches."
            return Remark("note", f"{spread} Cast it where it is made.")
    return None


@rule(names("storage_offset"))
def large_storage_saved(call: Call, _: History) -> Remark | None:
    return large_storage(call.tensors[0], "saves") if is_being_saved() else None


def large_storage(x: Tensor, verb: str) -> Remark | None:
    if not is_small_view(x):
        return None
    nbytes = x.untyped_storage().nbytes()
    view = f"A view of shape {shape(x)}, {size(x.nbytes)},"
    return Remark("note", f"{view} {verb} its whole storage, {size(nbytes)}. clone() it.", nbytes)


def _is_channels_last(x: Tensor) -> bool:
    return x.is_contiguous(memory_format=torch.channels_last)


def _without_ones(sizes: Shape) -> list[int]:
    return [n for n in sizes if n != 1]


def _old_values(call: Call, x: Tensor) -> Tensor:
    return call.before if x is call.target and call.before is not None else x.detach()
