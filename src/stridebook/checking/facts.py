"""The plain data that an observation is made of. Decoding it validates it."""

from math import prod
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from stridebook.layout import Shape

MAX_ELEMENTS = 100_000  # a larger result is wrong by its shape, so its values are not kept


class Array(msgspec.Struct):
    """A tensor or a NumPy array."""

    dtype: str
    device: str
    shape: Shape
    stride: Shape
    contiguous: bool
    storage_slots: int
    aliases: list[str]  # the parameters whose storage it shares
    floating: bool  # real or complex
    data: bytes  # in logical order, as int64, float64 or complex128

    def __post_init__(self) -> None:
        if self.data and len(self.values) != prod(self.shape):
            raise ValueError("the data does not fit the shape")

    @property
    def values(self) -> NDArray[Any]:
        if self.dtype.startswith("complex"):
            return np.frombuffer(self.data, np.complex128)
        return np.frombuffer(self.data, np.float64 if self.floating else np.int64)


class Value(msgspec.Struct, omit_defaults=True):
    """Any Python value: an array, a container of values, or a scalar with its repr."""

    kind: str
    text: str = ""
    items: list["Value"] = []
    array: Array | None = None

    def arrays(self) -> list[Array]:
        return [self.array] if self.array else [a for item in self.items for a in item.arrays()]

    def __str__(self) -> str:
        if self.array:
            if not self.array.data:
                return f"a {self.kind} of shape {self.array.shape}"
            values = self.array.values.reshape(self.array.shape)
            text = np.array2string(values, separator=", ", formatter={"all": _number})
            return " ".join(text.split())
        inside = ", ".join(map(str, self.items))
        if self.kind == "tuple":
            return f"({inside},)" if len(self.items) == 1 else f"({inside})"
        if self.kind == "entry":
            return ": ".join(map(str, self.items))
        return {"list": f"[{inside}]", "dict": f"{{{inside}}}"}.get(self.kind, self.text)


class Raised(msgspec.Struct):
    kinds: list[str]  # the exception's class and then its bases
    message: str
    line: str = ""  # where in the answer's own code, if "lines" are watched
    stub: str = ""  # the function that raised it, if that does nothing else

    def __str__(self) -> str:
        return ": ".join(filter(None, [*self.kinds[:1], self.message]))


class Repeat(msgspec.Struct):
    """A line whose work grows with the input."""

    line: str
    what: str  # "runs", "calls" or "items"
    counts: list[int]  # on ever larger inputs


class Usage(msgspec.Struct):
    """The bytes of some storages, when the float inputs require a gradient."""

    by_origin: dict[str, int]  # largest first
    raised: Raised | None = None


class Observation(msgspec.Struct, omit_defaults=True):
    """What an answer did on one case. A fact that was not recorded is None."""

    result: Value = msgspec.field(default_factory=lambda: Value("nothing"))
    raised: Raised | None = None
    changed: dict[str, Value] = {}  # the arguments that it altered, as it left them
    calls: list[str] = []
    calls_when_grown: int | None = None
    repeat: Repeat | None = None
    copied_bytes: int | None = None
    meetings: list[str] | None = None  # the calls that combined different arguments into the result
    narrowed_by: str = ""  # where it first made a narrower float of a float64
    gradient: Value | None = None  # for each float storage; None if the result has no graph
    gradient_raised: Raised | None = None
    device_fault: str | None = None
    kept: Usage | None = None  # what the result keeps alive
    peak: Usage | None = None
    budget: int | None = None  # in bytes; only the reference's observation has it
    input_size: float = 0  # of the largest finite float in the arguments, which bears on rounding


def _number(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float | complex) else str(value)
