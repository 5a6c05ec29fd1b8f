"""What earlier calls did to the tensors that are still alive. It keeps none of them alive."""

from itertools import dropwhile
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, ref

from torch import Tensor, UntypedStorage

from stridebook.auditing.calls import (
    ARITHMETIC,
    PRODUCTS,
    REDUCTIONS,
    RESHAPES,
    Call,
    Place,
    names,
    repeats,
    shape,
    users_place,
)
from stridebook.layout import Shape
from stridebook.probe import base_of, storage_key, tensors_in

AXIS_MAKERS = RESHAPES | REDUCTIONS | names("getitem unsqueeze unflatten t T mT transpose permute")
_NEVER_VIEWS = ARITHMETIC | PRODUCTS | REDUCTIONS | {"cat"}
LARGE_BYTES = 2**16
LARGE_RATIO = 4


class Reduction(NamedTuple):
    source: int  # its storage's key
    shape: Shape
    axes: set[int]


def is_small_view(x: Tensor) -> bool:
    nbytes = x.untyped_storage().nbytes()
    return nbytes >= LARGE_BYTES and nbytes >= LARGE_RATIO * x.nbytes


def _ones(x: Tensor) -> int:
    """Its size-1 axes, but for leading ones, which broadcast just as missing axes do."""
    return list(dropwhile(lambda size: size == 1, x.shape)).count(1)


class _ByTensor:
    """A value for each living tensor. torch's WeakIdKeyDictionary is too slow for this."""

    def __init__(self) -> None:
        self._entries: dict[int, tuple[ref[Tensor], Any]] = {}

    def __setitem__(self, x: Tensor, value: Any) -> None:
        entries, key = self._entries, id(x)
        entries[key] = ref(x, lambda _: entries.pop(key, None)), value

    def get(self, x: Tensor) -> Any:
        entry = self._entries.get(id(x))
        return entry and entry[1]

    def items(self) -> list[tuple[Tensor, Any]]:
        entries = list(self._entries.values())
        return [(x, value) for key, value in entries if (x := key()) is not None]


class History:
    def __init__(self) -> None:
        self.origins = _ByTensor()  # tensor -> a Reduction, or "axis" if given a 1
        self.parts_of_expanded = _ByTensor()
        self.small_views = _ByTensor()  # tensor -> the Place that made it
        self.last_writes: WeakKeyDictionary[UntypedStorage, Place] = WeakKeyDictionary()

    def has_deliberate_one(self, x: Tensor) -> bool:
        """Whether someone asked for x's size-1 axis, as with `None`, `unsqueeze` or `keepdim`."""
        base = base_of(x)  # for a view from before the audit
        return self.origins.get(x) == "axis" or (base is not None and _ones(x) > _ones(base))

    def record(self, call: Call) -> None:
        if call.target is not None:
            self.last_writes[call.target.untyped_storage()] = users_place()
            return
        x = call.tensors[0]
        for y in tensors_in(call.result):
            if y is x:
                continue
            if origin := self._origin(call, x, y):
                self.origins[y] = origin
            if call.name not in _NEVER_VIEWS and x.untyped_storage() is y.untyped_storage():
                fewer_repeats = 0 in x.stride() and y.numel() and repeats(y) < repeats(x)
                if fewer_repeats or self.parts_of_expanded.get(x):
                    self.parts_of_expanded[y] = True
                if is_small_view(y):
                    self.small_views[y] = users_place()

    def _origin(self, call: Call, x: Tensor, y: Tensor) -> object:
        if call.name in REDUCTIONS and 0 < y.ndim < x.ndim:
            dims = call.argument(2 if call.name == "norm" else 1, "dim", "axis")
            axes = {d % x.ndim for d in (dims if isinstance(dims, tuple | list) else [dims])}
            return Reduction(storage_key(x), shape(x), axes)
        inherited = self.origins.get(x)
        if call.name in AXIS_MAKERS and (inherited == "axis" or _ones(y) > _ones(x)):
            return "axis"
        # Scaling or casting a tensor leaves its axes meaning what they did. A clone starts afresh.
        if inherited and y.shape == x.shape and call.name != "clone":
            return all(other.ndim == 0 or other is x for other in call.tensors) and inherited
        return None
