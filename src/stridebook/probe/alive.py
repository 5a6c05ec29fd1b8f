"""Count the storages that are alive, in a way that no allocator or processor changes."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves

from stridebook.probe.calls import KernelMode, call_name
from stridebook.probe.graphs import address_of
from stridebook.probe.storage import tensors_in


class Counted(NamedTuple):
    nbytes: int
    origin: str
    address: int


class StorageLog(KernelMode):
    """Follows each storage that a block's kernels return, until it is freed.

    It sees whatever holds one: a view, a graph, a closure or a NumPy array. It leaves out a
    storage of a single number, and the buffers that a kernel uses inside itself.
    """

    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._alive: WeakKeyDictionary[torch.UntypedStorage, Counted] = WeakKeyDictionary()
        self.at_peak: list[Counted] = []

    @property
    def alive(self) -> list[Counted]:
        return list(self._alive.values())

    def follow(self, x: Tensor, origin: str) -> None:
        """Count x's storage from now on, unless its bytes are counted already."""
        address, alive = address_of(x), self.alive
        if not address or any(0 <= address - old.address < old.nbytes for old in alive):
            return
        storage = x.untyped_storage()
        if storage.nbytes() > x.itemsize:
            self._alive[storage] = Counted(storage.nbytes(), origin, address)
            self.at_peak = max(self.at_peak, self.alive, key=total_bytes)

    def __torch_dispatch__(
        self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        result = func(*args, **(kwargs or {}))
        for x in tensors_in(result):
            name = call_name(func).strip("_")
            self.follow(
                x, "made from NumPy or a list" if name == "lift_fresh" else f"made by {name}"
            )
        return result


def arrays_on_contexts(outputs: list[Tensor]) -> list[object]:
    """List the NumPy arrays that each `autograd.Function` behind `outputs` has on its ctx."""
    waiting: list[Any] = [x.grad_fn for x in outputs]
    nodes: dict[object, dict[str, object]] = {}
    while waiting:
        node = waiting.pop()
        if node is not None and node not in nodes:
            nodes[node] = getattr(node, "__dict__", {})
            waiting += [following for following, _ in node.next_functions]
    return [x for x in tree_leaves(list(nodes.values())) if isinstance(x, np.ndarray)]


def total_bytes(storages: list[Counted]) -> int:
    return sum(storage.nbytes for storage in storages)
