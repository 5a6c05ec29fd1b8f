"""A verdict, and the few lines that explain it to a learner."""

from math import prod
from typing import Any, Literal

import msgspec
from torch import Tensor

from stridebook.checking.cases import Case
from stridebook.checking.describe import describe
from stridebook.checking.facts import Raised
from stridebook.checking.rule import About, Mismatch, Rule

Status = Literal["passed", "failed", "not attempted"]
MARKS = {"passed": "✓", "failed": "✗", "not attempted": "○"}
RUNS, SYNTAX = "runs", "syntax"  # the ids in `broken_rule` where there was nothing to judge
WIDTH = 2000  # of one value; only a freak result is longer, and is cut short
MAX_WRITTEN = 256  # elements of an input that are written out


class Verdict(msgspec.Struct, frozen=True):
    """What `check` returns. Print it, or read `passed`."""

    exercise: str
    status: Status
    details: list[str] = []
    broken_rule: str = ""
    cause: str = ""

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return "\n  ".join(self.lines())

    def lines(self) -> list[str]:
        lines = [f"{MARKS[self.status]} {self.exercise}: {self.status}", *self.details]
        if self.cause:
            lines.append(f"Cause:    {self.cause}")
        return lines


def explain(
    held: list[Rule], broken: Rule, tally: str, case: Case, mismatch: Mismatch
) -> list[str]:
    """What passed, the input that did not, and expected beside actual."""
    right = f"{', '.join(map(str, held))} right; " if held else ""
    what = "runs as it should" if broken.about is About.OUTCOME else f"'{broken}' holds"
    return [f"So far:   {right}{what} on {tally} cases", input_line(case), *contrast(mismatch)]


def input_line(case: Case) -> str:
    arguments = case.build(case.fresh_storages())
    shown = "; ".join(f"{name} = {_argument(value)}" for name, value in arguments.items())
    return f"Input:    {shown or 'none'}"


def contrast(mismatch: Mismatch) -> list[str]:
    where = f"  ({mismatch.where})" if mismatch.where else ""
    lines = [f"Expected: {shorten(mismatch.expected)}", f"Got:      {shorten(mismatch.got)}{where}"]
    if isinstance(mismatch.got, Raised) and mismatch.got.line:
        lines.append(f"At:       {shorten(mismatch.got.line)}")
    return lines


def shorten(value: object, width: int = WIDTH) -> str:
    text = str(value)
    return text if len(text) <= width else text[: width - 1] + "…"


def _argument(value: Any) -> str:
    if type(value) in (list, tuple) and any(isinstance(item, Tensor) for item in value):
        return f"[{', '.join(map(_argument, value))}]"
    if type(value) is dict:
        entries = (f"{key!r}: {_argument(item)}" for key, item in value.items())
        return f"{{{', '.join(entries)}}}"
    facts = describe(value, {})
    if facts.array is None:
        return str(facts)
    layout = [f"shape {facts.array.shape}", f"strides {facts.array.stride}"]
    if isinstance(value, Tensor) and value.storage_offset():
        layout.append(f"offset {value.storage_offset()}")
    if facts.array.dtype != "float32":
        layout.append(facts.array.dtype)
    count, values = prod(facts.array.shape), facts.array.values
    if count > MAX_WRITTEN and values.size:
        span = f"from {values.min():.6g} to {values.max():.6g}"
        return f"{count:,} values {span}, with {', '.join(layout)}"
    return f"{facts} with {', '.join(layout)}"
