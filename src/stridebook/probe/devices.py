"""A second device for machines that have only one.

Its tensors are ordinary CPU tensors whose storage is marked, so they hold values and autograd
works. torch's own stand-ins hold none, and pass mistakes that CUDA refuses: plain `meta` a matmul
with a CPU operand, and fake tensors a `+=` or an embedding.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakSet

import numpy as np
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from stridebook.probe.calls import call_name
from stridebook.probe.storage import tensors_in

DEVICE, CPU = torch.device("meta"), torch.device("cpu")
MISMATCH = (
    "Expected all tensors to be on the same device, but found at least two devices, {} and {}!"
)
INDEXING = {"__getitem__", "__setitem__", "index_put", "index_put_"}
# These may take their other operands from any device. The result stays with the first.
CROSSING = {"copy_", "new_tensor", "data", "_has_compatible_shallow_copy_type", "is_same_size"}
CROSSING |= {"view_as", "reshape_as", "expand_as", "broadcast_tensors"}

_marked: WeakSet[torch.UntypedStorage] = WeakSet()  # outlives a block, as a cached tensor does


@contextmanager
def second_device() -> Iterator[torch.device]:
    """Yield a simulated device, named `meta`, that keeps CUDA's rules on mixing with the CPU.

    Operands must share a device, except for copies, most indices, and 0-D CPU tensors. The
    rarer exceptions, such as the lengths given to `pack_padded_sequence`, are not simulated.

    >>> with second_device() as device:
    ...     x = torch.arange(3).to(device) + torch.tensor(1)
    ...     print(x.device, x.tolist())
    meta [1, 2, 3]
    """
    with _Simulation():
        yield DEVICE


class _Simulation(TorchFunctionMode):
    def __torch_function__(
        self, func: Any, types: Any, args: Any = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        name, kwargs = call_name(func), dict(kwargs or {})
        operands = tensors_in((args, kwargs))
        if func in (torch.device, torch._C._nn._parse_to) or any(x.is_meta for x in operands):
            return func(*args, **kwargs)
        if operands and _device_of(operands[0]) == DEVICE:
            if name in ("device", "is_cpu"):
                return DEVICE if name == "device" else False
            if name == "type" and len(args) == 1 and not kwargs:
                return func(*args).replace("torch.", "torch.meta.")
            if name in ("numpy", "__array__") and not kwargs.get("force"):
                raise TypeError("can't convert meta device type tensor to numpy. Use Tensor.cpu()")
        args = list(args)
        target = _take_destination(name, args, kwargs)
        result = func(*args, **kwargs) if target else _stay(name, func, args, kwargs, operands)
        if isinstance(result, Tensor) and result.is_meta:  # made under `with torch.device(...)`
            result, target = func(*args, **kwargs | {"device": CPU}), DEVICE
        if target and isinstance(result, Tensor):
            if any(_same_storage(result, x) and _device_of(x) != target for x in operands):
                result = result.clone()
            _place(result, target)
        return result


def _take_destination(name: str, args: list[Any], kwargs: dict[str, Any]) -> torch.device | None:
    """The device that a call asks for, if any. The call is edited to ask for the CPU instead."""
    if kwargs.get("device") is not None:
        asked = torch.device(kwargs["device"])
        kwargs["device"] = CPU if asked.type == DEVICE.type else asked
        return DEVICE if asked.type == DEVICE.type else CPU
    second = args[1] if len(args) > 1 else None
    if name in ("to", "type_as") and isinstance(second, Tensor):
        return _device_of(second)
    if name == "to" and isinstance(second, str | torch.device):
        named = {"device": second}
        target = _take_destination(name, [], named)
        args[1] = named["device"]
        return target
    if name == "type" and isinstance(second, str | type):
        args[1] = second.replace(".meta.", ".") if isinstance(second, str) else second
        return DEVICE if ".meta." in str(second) else CPU
    from_list = name in ("tensor", "as_tensor") and args and isinstance(args[0], list | tuple)
    return CPU if name == "cpu" or from_list else None


def _stay(
    name: str, func: Any, args: list[Any], kwargs: dict[str, Any], operands: list[Tensor]
) -> Any:
    """Make a call that moves nothing, so that its result is where its operands are."""
    if name in CROSSING:
        deciding = operands[:1]
    elif name in INDEXING:
        deciding = _indexing_operands(name == "__getitem__", *args)
    else:
        in_place = name.endswith("_") and not name.endswith("__")
        deciding = [
            x
            for x in operands
            if x.ndim
            or _device_of(x) == DEVICE
            or name == "stack"
            or (in_place and x is operands[0])
        ]
    devices = list(dict.fromkeys(map(_device_of, deciding)))
    if len(devices) > 1:
        raise RuntimeError(MISMATCH.format(*devices))
    result = func(*args, **kwargs)
    for y in tensors_in(result):
        if devices and not any(_same_storage(y, x) for x in operands):
            _place(y, devices[0])
    return result


def _indexing_operands(
    reads: bool, x: Tensor, index: Any = (), value: Any = None, *_: Any
) -> list[Tensor]:
    """Those that must share a device. A write's indices may cross, as may a copy into a slice."""
    parts = index if isinstance(index, tuple) else (index,)
    advanced = [p for p in parts if isinstance(p, list | Tensor | np.ndarray)]
    advanced = [p for p in advanced if isinstance(p, list) or p.ndim]
    indices = [i for i in tensors_in(advanced) if reads and _device_of(i) == DEVICE]
    return [x, *indices, *(v for v in tensors_in(value) if advanced and v.ndim)]


def _device_of(x: Tensor) -> torch.device:
    return DEVICE if x.layout is torch.strided and x.untyped_storage() in _marked else CPU


def _same_storage(a: Tensor, b: Tensor) -> bool:
    return a.layout is b.layout is torch.strided and a.untyped_storage() is b.untyped_storage()


def _place(x: Tensor, device: torch.device) -> None:
    if device == DEVICE and x.is_cpu and x.layout is torch.strided:
        _marked.add(x.untyped_storage())
