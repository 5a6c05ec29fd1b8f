"""What is asked of every answer, whatever its task: type, shape, dtype, values and so on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from stridebook.checking.facts import Array, Observation, Value
from stridebook.checking.rule import About, Mismatch, Rule, Test
from stridebook.checking.tolerance import NARROWED, SINGLE, Tolerance, size_of, was_narrowed


@dataclass(frozen=True)
class _Labelled:
    """Many cases may fail and only one is shown, so a value is not printed until then."""

    label: str
    value: Value

    def __str__(self) -> str:
        return f"{self.label} {self.value}"


def _pairs(expected: Value, got: Value) -> Iterator[tuple[Value, Value]]:
    yield expected, got
    for pair in zip(expected.items, got.items):
        yield from _pairs(*pair)


def _array_pairs(expected: Observation, got: Observation) -> Iterable[tuple[Array, Array]]:
    """Those worth comparing: none, if the results are alike in every way."""
    if expected.result == got.result:
        return ()
    return zip(expected.result.arrays(), got.result.arrays())


ROUNDING = Tolerance()


def differ(expected: Value, got: Value, tolerance: Tolerance = ROUNDING) -> Mismatch | None:
    """Find where two values differ by more than the tolerance."""
    for a, b in _pairs(expected, got):
        if a.array and b.array and a.array.shape == b.array.shape:
            if where := _first_difference(a.array, b.array, tolerance):
                return Mismatch(expected, got, where, _rounding_advice(a.array, b.array))
        elif a.array or b.array or len(a.items) != len(b.items) or not _same(a, b, tolerance):
            return Mismatch(expected, got)
    return None


def _same(a: Value, b: Value, tolerance: Tolerance) -> bool:
    if a.text == b.text:
        return True
    if a.kind != b.kind or a.kind not in ("float", "complex"):
        return False
    try:
        wanted, found = np.array([complex(a.text)]), np.array([complex(b.text)])
    except ValueError:
        return False
    return bool(tolerance.admits(wanted, found, "float32").all())  # it may come from item()


def _rounding_advice(a: Array, b: Array) -> str:
    """Name a limit of floats that the answer has run into, if its values show one."""
    if not a.floating or len(a.data) != len(b.data):
        return ""
    wanted, found = a.values, b.values
    near = Tolerance().admits(wanted, found, "float32")
    if a.dtype == "float64" and near.all() and was_narrowed(wanted, found):
        return "The result is float64, but has only float32's digits. Some step narrows it."
    if np.isnan(found).sum() > np.isnan(wanted).sum():  # and not one that has only moved
        return "A value is nan. Look for an overflow, 0 / 0, inf - inf or inf * 0 on this input."
    return ""


def _first_difference(a: Array, b: Array, tolerance: Tolerance) -> str:
    if a.data == b.data:
        return ""
    if len(a.data) != len(b.data):
        return "the values cannot be read"
    wanted, found = a.values, b.values
    close = tolerance.admits(wanted, found, a.dtype)
    if close.all():
        return ""
    first = int(close.argmin())
    index = [int(i) for i in np.unravel_index(first, a.shape)]
    looks_equal = f"{wanted[first]:.6g}" == f"{found[first]:.6g}"
    digits = 17 if looks_equal or not a.floating else 6
    return f"at {index}, expected {wanted[first]:.{digits}g} and got {found[first]:.{digits}g}"


def _outcome(expected: Observation, got: Observation) -> Mismatch | None:
    if expected.raised:
        kind = expected.raised.kinds[0]
        if not got.raised or kind not in got.raised.kinds:
            advice = f"The task rules this input out. Test for that first, and `raise {kind}`."
            return Mismatch(f"it to raise {kind}", got.raised or got.result, advice=advice)
    elif got.raised:
        return Mismatch(expected.result, got.raised)
    return None


def _type(expected: Observation, got: Observation) -> Mismatch | None:
    for a, b in _pairs(expected.result, got.result):
        if a.kind != b.kind or bool(a.array) != bool(b.array):
            inside = "" if a is expected.result else f" inside the {expected.result.kind}"
            return Mismatch(a.kind + inside, b.kind, advice=_type_advice(a.kind, b.kind))
    return None


def _type_advice(wanted: str, found: str) -> str:
    if found == "None":
        return "A function gives None when it ends without reaching a `return`."
    if (wanted, found) == ("int", "float"):
        return "One float in a sum or product makes it a float, and / always gives one. Try //."
    if wanted in ("bool", "int", "float") and found == "Tensor":
        return "A tensor of one element is still a tensor. item() gives the Python value."
    return ""


def _shape(expected: Observation, got: Observation) -> Mismatch | None:
    for a, b in _array_pairs(expected, got):
        if a.shape != b.shape:
            return Mismatch(f"shape {a.shape}", f"shape {b.shape}")
    return None


def _dtype(expected: Observation, got: Observation) -> Mismatch | None:
    for a, b in _array_pairs(expected, got):
        if a.dtype != b.dtype:
            return Mismatch(a.dtype, b.dtype)
        if a.device != b.device:
            return Mismatch(f"{a.dtype} on {a.device}", f"{b.dtype} on {b.device}")
    return None


def _differ_for(
    tolerance: Tolerance, expected: Observation, got: Observation, wanted: Value, found: Value
) -> Mismatch | None:
    """Compare two values. An answer that has narrowed a float64 gets no room for rounding."""
    tolerance = replace(tolerance, terms=expected.input_size)
    if not got.narrowed_by or expected.narrowed_by:
        return differ(wanted, found, tolerance)
    mismatch = differ(wanted, found, replace(tolerance, of_float64=NARROWED))
    if mismatch and not differ(wanted, found, replace(tolerance, exact=False, of_float64=SINGLE)):
        return mismatch._replace(advice=narrowing_advice(got))
    return mismatch


def narrowing_advice(got: Observation) -> str:
    return f"A float64 input is cut down to a narrower float, by {got.narrowed_by}"


def _values(tolerance: Tolerance, expected: Observation, got: Observation) -> Mismatch | None:
    if expected.result == got.result:
        return None
    found = _differ_for(tolerance, expected, got, expected.result, got.result)
    if found and (written := sorted(got.changed.keys() - expected.changed.keys())):
        advice = f"Your answer also writes to {written[0]}. Mend that first: where a stride is 0, "
        return found._replace(advice=advice + "one write changes many elements.")
    return found


def _alteration(name: str, found: Value) -> Mismatch:
    """Say more than the values, since those may be just as they were."""
    wanted = f"{name} left as it was"
    strangers = [array for array in found.arrays() if not array.aliases and array.storage_slots]
    if strangers and found.items:
        advice = f"The caller's {found.kind} is altered. Build a new one, and leave theirs alone."
        return Mismatch(wanted, f"{name} holding a new {strangers[0].dtype} tensor", advice=advice)
    layout = ""
    if array := found.array:
        layout = f" {array.dtype} of shape {array.shape} and strides {array.stride},"
    advice = "Look for a method that ends in _, a += or an assignment to items or a view."
    return Mismatch(wanted, f"{name} changed to{layout} {found}", advice=advice)


def _inputs(tolerance: Tolerance, expected: Observation, got: Observation) -> Mismatch | None:
    for name in sorted(expected.changed | got.changed):
        wanted, found = expected.changed.get(name), got.changed.get(name)
        if wanted is None:
            return _alteration(name, got.changed[name])
        if found is None:
            advice = "A write reaches the input through a view, never through a copy."
            return Mismatch(
                _Labelled(f"{name} left as", wanted), f"{name} unchanged", advice=advice
            )
        if different := _differ_for(tolerance, expected, got, wanted, found):
            return different._replace(expected=_Labelled(f"{name} left as", wanted), where="")
        if any(a.aliases and not b.aliases for a, b in zip(wanted.arrays(), found.arrays())):
            advice = "set_ and `.data =` swap the storage, so other views of it see no change."
            return Mismatch(
                f"a write to {name}'s slots", f"{name} on another storage", advice=advice
            )
    return None


def _backward_terms(expected: Observation) -> float:
    """The backward pass starts from weights of size 1, and multiplies them by inputs or slopes."""
    result_size = max((size_of(array.values) for array in expected.result.arrays()), default=0)
    return max(1, expected.input_size, result_size / (expected.input_size or 1))


def _gradient(expected: Observation, got: Observation) -> Mismatch | None:
    if expected.gradient is None or expected.gradient == got.gradient:
        return None
    if got.gradient is None:
        cut_off = got.gradient_raised or "a result that is cut off from autograd"
        return Mismatch("gradients to reach the input", cut_off)
    if differ(expected.gradient, got.gradient, Tolerance(terms=_backward_terms(expected))):
        wanted = _Labelled("the storage's gradient", expected.gradient)
        advice = "Either autograd misses a part, or a clamp or a small constant alters the slope."
        if not all(np.isfinite(array.values).all() for array in got.gradient.arrays()):
            advice = "A gradient is not finite. Look for overflow, or a root, log or division at 0."
        return Mismatch(wanted, got.gradient, advice=advice)
    return None


def result_properties(tolerance: Tolerance) -> list[Rule]:
    """Judged first, in this order, before a task's own rules."""

    def rule(name: str, about: About, test: Test, advice: str) -> Rule:
        return Rule(name, test, advice, needs_only_that=True, about=about)

    return [
        rule(
            "outcome",
            About.OUTCOME,
            _outcome,
            "Call your function on this input and see what it does.",
        ),
        rule("type", About.RESULT, _type, "Look at what the task asks you to return."),
        rule(
            "shape", About.TENSORS, _shape, "Print the shape after each step, and name every axis."
        ),
        rule(
            "dtype",
            About.TENSORS,
            _dtype,
            "Follow the dtype step by step: casts, promotion and new tensors.",
        ),
        rule(
            "values",
            About.RESULT,
            partial(_values, tolerance),
            "Work this input through by hand, and find the first step that differs.",
        ),
        rule(
            "inputs",
            About.INPUTS,
            partial(_inputs, tolerance),
            "The input is written to, but is left with the wrong values.",
        ),
    ]


GRADIENT = Rule(
    "gradients",
    _gradient,
    "detach, .data, tolist, NumPy and torch.tensor(...) all leave the graph behind.",
    watch="gradient",
    needs_only_that=True,
    about=About.GRADIENT,
)
