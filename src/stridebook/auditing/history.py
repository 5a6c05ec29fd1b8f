"""What earlier calls did to the tensors that are still alive. It keeps none of them alive."""

from itertools import dropwhile
from typing import NamedTuple
from weakref import WeakKeyDictionary

from torch import Tensor, UntypedStorage
from torch.utils.weak import WeakIdKeyDictionary

from stridebook.auditing.calls import (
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
from stridebook.probe import base_of, storage_key

AXIS_MAKERS = RESHAPES | REDUCTIONS | names("getitem unsqueeze unflatten t T mT transpose permute")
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


class History:
    def __init__(self) -> None:
        self.origins = WeakIdKeyDictionary()  # tensor -> a Reduction, or "axis" if given a 1
        self.parts_of_expanded = WeakIdKeyDictionary()
        self.small_views = WeakIdKeyDictionary()  # tensor -> the Place that made it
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
        for y in call.results:
            if y is x:
                continue
            if origin := self._origin(call, x, y):
                self.origins[y] = origin
            if x.untyped_storage() is y.untyped_storage():
                fewer_repeats = 0 in x.stride() and y.numel() and repeats(y) < repeats(x)
                if fewer_repeats or (self.parts_of_expanded and x in self.parts_of_expanded):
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
