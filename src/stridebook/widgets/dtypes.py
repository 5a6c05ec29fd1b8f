"""Figures about dtypes: the bits of a float, and the dtype that an operation gives."""

import math
import operator
from collections.abc import Callable
from typing import Any

import torch

from stridebook.widgets.base import Widget, table

FLOATS = (torch.float32, torch.float16, torch.bfloat16)
NUMBERS = ("0.1", "1.5", "257", "2049", "65504", "70000", "1e-7", "1e-8", "nan")
INTEGERS = (torch.uint8, torch.int8, torch.int64)
DTYPES = (torch.bool, *INTEGERS, torch.float16, torch.bfloat16, torch.float32, torch.float64)
OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "a + b": operator.add,
    "a / b": operator.truediv,
    "a += b": operator.iadd,
    "a @ b": operator.matmul,
}


def float_bits() -> Widget:
    """Type a number or flip a bit; see what `torch.tensor(number).to(dtype)` holds, and why."""
    formats = []
    for dtype in FLOATS:
        fraction = round(-math.log2(torch.finfo(dtype).eps))
        exponent = torch.finfo(dtype).bits - 1 - fraction
        formats.append({"name": _name(dtype), "exponentBits": exponent, "fractionBits": fraction})
    rows = ([n, *(torch.tensor(float(n)).to(dtype).item() for dtype in FLOATS)] for n in NUMBERS)
    fallback = table(["number", *map(_name, FLOATS)], rows)
    return Widget("float_bits", {"formats": formats, "presets": NUMBERS}, fallback)


def promotion_table() -> Widget:
    """The dtype of `a + b` and of three other operations, found by running every pair."""
    operands: dict[str, dict[str, Any]] = {
        "a tensor with axes": {_name(d): torch.ones(2, 2, dtype=d) for d in DTYPES},
        "a 0-D tensor": {_name(d): torch.ones((), dtype=d) for d in DTYPES},
        "a Python number": {"bool": True, "int": 1, "float": 1.0},
    }
    outcomes: dict[str, int] = {}  # each is stored once, since the errors are long

    def row(operation: Callable[[Any, Any], Any], dtype: torch.dtype, kind: str) -> list[int]:
        found = (_outcome(operation, dtype, b) for b in operands[kind].values())
        return [outcomes.setdefault(outcome, len(outcomes)) for outcome in found]

    tables = {
        text: {kind: [row(operation, dtype, kind) for dtype in DTYPES] for kind in operands}
        for text, operation in OPERATIONS.items()
    }
    names = list(map(_name, DTYPES))
    columns = {kind: list(values) for kind, values in operands.items()}
    state = {"rows": names, "columns": columns, "outcomes": list(outcomes), "tables": tables}
    sums = tables["a + b"]["a tensor with axes"]
    rows = ([name, *(list(outcomes)[n] for n in line)] for name, line in zip(names, sums))
    return Widget("promotion_table", state, table(["a + b", *names], rows))


def _outcome(operation: Callable[[Any, Any], Any], dtype: torch.dtype, b: Any) -> str:
    try:
        return _name(operation(torch.ones(2, 2, dtype=dtype), b).dtype)
    except (RuntimeError, TypeError) as error:
        return f"{type(error).__name__}: {error}"


def _name(dtype: torch.dtype) -> str:
    return str(dtype).removeprefix("torch.")
