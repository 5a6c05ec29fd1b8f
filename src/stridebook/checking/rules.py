"""The rules that a task may state. A `Mistake` gives a rule by its name, such as "a view".

They are `A_VIEW`, `A_VIEW_IF_POSSIBLE`, `A_NEW_TENSOR`, `CONTIGUOUS`, `NO_COPY`, `PLAIN_PYTHON`,
`NO_LOOP`, `BY_EINSUM`, `ANY_DEVICE`, `KEPT_WITHIN_BUDGET`, `PEAK_WITHIN_BUDGET` and
`without("name", ...)`, all in `checking.rules`. The two budgets need the exercise's `budget`.
"""

from collections.abc import Callable
from functools import partial

from stridebook.checking.facts import Array, Observation, Usage
from stridebook.checking.rule import Mismatch, Rule

__all__ = ["Mismatch", "Rule"]
_ours = partial(Rule, needs_only_that=True)


def on_each_tensor(name: str, test: Callable[[Array, Array], Mismatch | None], advice: str) -> Rule:
    """A rule on each tensor in the result, beside the reference's. Empty tensors are exempt."""

    def first_mismatch(expected: Observation, got: Observation) -> Mismatch | None:
        pairs = zip(expected.result.arrays(), got.result.arrays())
        return next(filter(None, (test(a, b) for a, b in pairs if 0 not in a.shape)), None)

    return _ours(name, first_mismatch, advice)


def _is_view(_: Array, got: Array) -> Mismatch | None:
    return None if got.aliases else Mismatch("a view of the input", "a copy")


def _is_new(_: Array, got: Array) -> Mismatch | None:
    return Mismatch("memory of its own", f"a view of {got.aliases[0]}") if got.aliases else None


def _no_calls(_: Observation, got: Observation) -> Mismatch | None:
    return Mismatch("no torch or NumPy call", f"a call to {got.calls[0]}") if got.calls else None


def _no_repeat(_: Observation, got: Observation) -> Mismatch | None:
    if not got.repeat:
        return None
    counts = ", ".join(f"{count:,}" for count in got.repeat.counts)
    work = {"runs": "runs {} times", "calls": "makes {} calls", "items": "goes through {} items"}
    found = f"{work[got.repeat.what].format(counts)} as the input grows"
    return Mismatch("no work in Python for each element", f"a line that {found}", got.repeat.line)


def _no_copies(_: Observation, got: Observation) -> Mismatch | None:
    return Mismatch("no copy", f"{got.copied_bytes} bytes copied") if got.copied_bytes else None


def _one_einsum(_: Observation, got: Observation) -> Mismatch | None:
    meetings = got.meetings or []
    if meetings == ["einsum"]:
        return None
    others = [name for name in meetings if name != "einsum"]
    found = f"a call to {others[0]}" if others else f"{len(meetings)} such calls"
    return Mismatch("the operands to meet in one einsum call", found)


def _stays(_: Observation, got: Observation) -> Mismatch | None:
    return (
        Mismatch("a result on the input's device", got.device_fault) if got.device_fault else None
    )


def _over_budget(budget: int | None, usage: Usage | None, when: str) -> Mismatch | None:
    if budget is None or usage is None:
        raise LookupError("the exercise needs a `budget`")
    wanted = f"at most {budget:,} bytes {when}"
    if usage.raised:
        advice = "It raises when its inputs require a gradient, or in the backward pass."
        return Mismatch(wanted, usage.raised, advice=advice)
    found = sum(usage.by_origin.values())
    parts = ", ".join(f"{nbytes:,} {origin}" for origin, nbytes in usage.by_origin.items())
    return Mismatch(wanted, f"{found:,} bytes", parts) if found > budget else None


A_VIEW = on_each_tensor(
    "a view", _is_view, "One step copies. Test each step's result with sb.shares_storage."
)
A_VIEW_IF_POSSIBLE = on_each_tensor(
    "a view wherever one exists",
    lambda expected, got: _is_view(expected, got) if expected.aliases else None,
    "One step copies although this layout allows a view. Test each with sb.shares_storage.",
)
A_NEW_TENSOR = on_each_tensor(
    "a new tensor", _is_new, "Some calls hand back their input when they have nothing to do."
)
CONTIGUOUS = on_each_tensor(
    "contiguous",
    lambda _, got: None if got.contiguous else Mismatch("contiguous", f"strides {got.stride}"),
    "A result can inherit its input's axis order, even when it is a copy.",
)
PLAIN_PYTHON = _ours(
    "plain Python", _no_calls, "Work it out from the numbers alone.", watch="calls numpy"
)
NO_LOOP = _ours(
    "no loop", _no_repeat, "Let one torch call handle the whole axis at once.", watch="loops"
)
NO_COPY = _ours(
    "no copy", _no_copies, "One step moves data that could be read where it is.", watch="copies"
)
BY_EINSUM = _ours(  # for tasks with two or more operands, each on a storage of its own
    "by einsum",
    _one_einsum,
    "Hand every operand to a single torch.einsum call, and build the result from what it returns.",
    watch="lineage",
)
ANY_DEVICE = _ours(
    "any device",
    _stays,
    "With the input on another device, a tensor that you create still starts on the CPU.",
    watch="device",
)
KEPT_WITHIN_BUDGET = _ours(
    "kept within budget",
    lambda expected, got: _over_budget(expected.budget, got.kept, "kept alive by the result"),
    "Each storage listed is under the result, or is saved by its graph. Which can be smaller?",
    watch="kept",
)
PEAK_WITHIN_BUDGET = _ours(
    "peak within budget",
    lambda expected, got: _over_budget(expected.budget, got.peak, "alive at once"),
    "Too much is alive at once. Run it and its backward pass under sb.peak_memory to see what.",
    watch="peak",
)
OURS = {rule.name: rule for rule in list(globals().values()) if isinstance(rule, Rule)}


def without(*names: str) -> Rule:
    """The answer may not call these torch functions or methods, nor their in-place forms."""
    forms = ("{}", "{}_", "linalg_{}", "special_{}")

    def test(_: Observation, got: Observation) -> Mismatch | None:
        calls = {"numpy" if call == "__array__" else call for call in got.calls}  # np.array(x)
        used = [name for name in names if any(f.format(name) in calls for f in forms)]
        return Mismatch(f"no call to {used[0]}", f"a call to {used[0]}") if used else None

    advice = "Build it from simpler operations. A call that a layer or einops makes counts too."
    return _ours(f"without {' or '.join(names)}", test, advice, watch="calls", forbids=names)
