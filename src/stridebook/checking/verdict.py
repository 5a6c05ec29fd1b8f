"""A verdict, and the few lines that explain it to a learner."""

from typing import Any, Literal

import msgspec
from torch import Tensor

from stridebook.checking.cases import Case
from stridebook.checking.describe import describe
from stridebook.checking.properties import Mismatch

Status = Literal["passed", "failed", "not attempted"]
MARKS = {"passed": "✓", "failed": "✗", "not attempted": "○"}
WIDTH = 170  # of one value, before it is cut short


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
        lines = [f"{MARKS[self.status]} {self.exercise}: {self.status}", *self.details]
        return "\n  ".join(lines + [f"Cause:    {self.cause}"] * bool(self.cause))


def explain(held: list[str], broken: str, tally: str, case: Case, mismatch: Mismatch) -> list[str]:
    """What passed, the input that did not, and expected beside actual."""
    arguments = case.build(case.fresh_storages())
    shown = "; ".join(f"{name} = {_argument(value)}" for name, value in arguments.items())
    what = "runs as it should" if broken == "outcome" else f"'{broken}' holds"
    where = f"  ({mismatch.where})" if mismatch.where else ""
    return [
        f"So far:   {', '.join(held) + ' right; ' if held else ''}{what} on {tally} cases",
        f"Input:    {shown or 'none'}",
        f"Expected: {shorten(mismatch.expected)}",
        f"Got:      {shorten(mismatch.got)}{where}",
    ]


def shorten(value: object, width: int = WIDTH) -> str:
    text = str(value)
    return text if len(text) <= width else text[: width - 1] + "…"


def _argument(value: Any) -> str:
    if type(value) in (list, tuple) and any(isinstance(item, Tensor) for item in value):
        return f"[{', '.join(map(_argument, value))}]"
    facts = describe(value, {})
    if facts.array is None:
        return shorten(facts)
    layout = [f"shape {facts.array.shape}", f"strides {facts.array.stride}"]
    if isinstance(value, Tensor) and value.storage_offset():
        layout.append(f"offset {value.storage_offset()}")
    if facts.array.dtype != "float32":
        layout.append(facts.array.dtype)
    return f"{shorten(facts, WIDTH // 2)} with {', '.join(layout)}"
