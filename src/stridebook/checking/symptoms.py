"""Say what can be seen of a failure that fits no known mistake.

Each sentence states what holds on every failing case, and then what often leads to that.
"""

from collections.abc import Callable, Iterator
from math import comb
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from stridebook import messages
from stridebook.checking.cases import Case
from stridebook.checking.facts import Array, Observation, Raised, Value
from stridebook.checking.properties import narrowing_advice
from stridebook.probe import tensors_in

Pair = tuple[Observation, Observation]  # the reference's, and the answer's
FEW = 3  # so many other cases must pass, before a trait of the inputs is named
CHANCE = 0.01  # of the failures falling on cases with the trait, if it had nothing to do with them
_PYTHONS_ERRORS = {
    "NameError": "A name is not defined. Check its spelling, and run the cell that defines it.",
    "AttributeError": "That object has no such method or attribute. Check its type and spelling.",
    "ZeroDivisionError": "Something divides by a size or a step that is 0 on this input.",
    "RecursionError": "The function calls itself without end. Check the case that should stop it.",
}


class _Pattern(str):
    """A sentence that chance could make true of a few wrong elements. It needs `_MANY` too."""


_MANY = "many elements are wrong"


def symptom(rule: str, pairs: list[Pair], failing: list[Case], passing: list[Case]) -> str:
    """Describe the `pairs` that break the rule of that name. `passing` cases break no rule."""
    reader = {"outcome": _of_error, "shape": _of_shape, "dtype": _of_dtype, "values": _of_values}
    reader |= {"inputs": _of_writes}
    if rule not in reader:
        return ""
    answers = [got for _, got in pairs]
    if all(got.narrowed_by for got in answers) and len(passing) >= FEW:
        return narrowing_advice(answers[0])
    found = [list(reader[rule](*pair)) for pair in pairs]
    is_telling = any(_MANY in texts for texts in found)
    fitting = [t for t in found[0] if t != _MANY and (is_telling or not isinstance(t, _Pattern))]
    common = next((text for text in fitting if all(text in others for others in found)), "")
    return " ".join(filter(None, [common, _of_inputs(failing, passing)]))


def _of_error(expected: Observation, got: Observation) -> Iterator[str]:
    raised = got.raised or Raised([], "")
    yield from (text for kind, text in _PYTHONS_ERRORS.items() if kind in raised.kinds)
    if "TypeError" in raised.kinds and "positional argument" in raised.message:
        yield "A call has the wrong number of arguments. Compare it with the function's signature."
    if "to unpack" in raised.message:
        yield "The names on the left of an = are not as many as the values on its right."
    if entry := messages.entry_for(raised.message):
        yield f'The index of errors explains this, under "{entry.heading}".'


def _of_shape(expected: Observation, got: Observation) -> Iterator[str]:
    a, b = next((a, b) for a, b in _arrays(expected.result, got.result) if a.shape != b.shape)
    wanted, found = a.shape, b.shape
    if sorted(wanted) == sorted(found):
        yield "The result has the right sizes, in another order. Check each transpose and permute."
    if [n for n in wanted if n != 1] == [n for n in found if n != 1]:
        if len(found) > len(wanted):
            yield "The result has a size-1 axis too many. Look for a keepdim, a None or a slice."
        if len(found) < len(wanted):
            yield "A size-1 axis is lost. A bare squeeze(), or an integer index, drops one."
    if len(found) > len(wanted):
        yield "The result has too many axes: one is not reduced, or broadcasting adds it."
    if len(found) < len(wanted) and np.prod(found) == np.prod(wanted):
        yield "The result has as many elements as it should, but some of its axes are merged."
    if len(found) < len(wanted):
        yield "The result has too few axes: a reduction, an index or a mask takes one away."
    if len(found) == len(wanted):
        axes = [axis for axis in range(len(found)) if found[axis] != wanted[axis]]
        for axis in (axes[0], axes[0] - len(found)) if len(axes) == 1 else ():
            by = found[axis] - wanted[axis]
            yield f"Axis {axis} is {abs(by)} too {'long' if by > 0 else 'short'}. Check its bounds."
            yield f"Only axis {axis} has the wrong size. Check which size or axis you take for it."
        yield "The rank is right, but not the sizes. Check which axis each step works along."


def _of_dtype(expected: Observation, got: Observation) -> Iterator[str]:
    for a, b in _arrays(expected.result, got.result):
        if a.dtype == b.dtype:
            continue
        if b.dtype == "float32" and a.floating:
            yield "The result is float32. Look for .float(), or a new tensor with no dtype."
        elif b.floating and not a.floating:
            yield "The result is a float. / gives one, and so do zeros and ones with no dtype."
        elif a.dtype == "bool":
            yield "The result is a number, and should be bool. Combine masks with & and |."
        elif a.floating and not b.floating:
            yield "The result is an integer or a bool, and should be a float. Cast it."
        yield f"The result is {b.dtype}, whatever it should be. Find the step that makes it so."


def _of_values(expected: Observation, got: Observation) -> Iterator[str]:
    pairs = _arrays(expected.result, got.result)
    differing = [(a, b) for a, b in pairs if a.data != b.data and len(a.data) == len(b.data)]
    if differing:  # some may differ only by rounding
        a, b = max(differing, key=lambda pair: _relative_error(*pair))
        yield from _of_numbers(a.values.reshape(a.shape), b.values.reshape(a.shape), a.dtype)
    if not expected.result.arrays():
        yield from _of_plain_values(expected.result, got.result)


def _relative_error(wanted: Array, found: Array) -> float:
    with np.errstate(all="ignore"):
        a, b = (
            np.nan_to_num(x.values.astype(complex), posinf=0, neginf=0) for x in (wanted, found)
        )
        return float(np.abs(a - b).max() / (np.abs(a).max() or 1))


def _of_writes(expected: Observation, got: Observation) -> Iterator[str]:
    for name in expected.changed.keys() & got.changed.keys():
        after = Observation(expected.changed[name]), Observation(got.changed[name])
        yield from _of_values(*after)


def _of_plain_values(wanted: Value, found: Value) -> Iterator[str]:
    if wanted.kind == "bool":
        yield f"It only ever errs by giving {found.text}. Look for the condition that is missing."
    if len(wanted.items) != len(found.items):
        how = "few" if len(wanted.items) > len(found.items) else "many"
        yield f"The result has too {how} entries."
    elif wanted.items and [str(item) for item in wanted.items][::-1] == list(map(str, found.items)):
        yield "The entries are right, but in reverse order."
    elif wanted.items and sorted(map(str, wanted.items)) == sorted(map(str, found.items)):
        yield "The entries are right, but in another order."
    elif (
        wanted.kind == "int"
        and wanted.text.lstrip("-").isdigit()
        and found.text.lstrip("-").isdigit()
    ):
        by = int(found.text) - int(wanted.text)
        yield f"The result is always {abs(by)} too {'high' if by > 0 else 'low'}."
        yield f"Where it is wrong, the result is too {'high' if by > 0 else 'low'}."


def _of_numbers(wanted: NDArray[Any], found: NDArray[Any], dtype: str) -> Iterator[str]:
    with np.errstate(all="ignore"):
        wrong = ~np.isclose(found, wanted, rtol=1e-4, atol=0, equal_nan=True)
        if not wrong.any():
            yield "The values have lost digits. Look for a narrow dtype, or an epsilon."
            return
        if dtype == "bool" and wrong.all():
            yield "Every element is the opposite of what it should be."
        if _same(np.sort(found, axis=None), np.sort(wanted, axis=None)):
            yield "The values are right, but in the wrong places. Check the order of the axes."
        if dtype != "bool":
            yield from _of_errors(wanted[wrong], found[wrong])
        elif len(values := set(found[wrong])) == 1:
            yield f"Too many elements are {bool(values.pop())}. Check each comparison's bound."
        for axis, name in [(0, "first"), (-1, "last")] if wanted.ndim else []:
            if not wrong.take(0, axis).any():
                yield _Pattern(f"Along the {name} axis, only later positions are wrong, never 0.")
        if wrong.sum() > FEW:
            yield _MANY


def _of_errors(wanted: NDArray[Any], found: NDArray[Any]) -> Iterator[str]:
    """Describe the elements that are wrong."""
    if _same(found, 0):
        yield "Each wrong value is 0: it is never written, or is masked, or underflows."
    if not np.isfinite(found).any():
        yield "No wrong value is finite. Look for an overflow, a log of 0, or too wide a mask."
        return
    if (wanted == -np.inf).all():
        yield "Each wrong value should be -inf. Check the mask's bound, and what it fills in."
    if not np.isfinite(wanted).any():
        return
    error, ratio = (found - wanted).real, (found / wanted).real
    if _same(found, -wanted):
        yield _Pattern("Each wrong value has the wrong sign.")
    if _same(error, error[0]):
        yield _Pattern(f"Each wrong value is off by {error[0]:+.4g}.")
    if _same(ratio, ratio[0]) and np.isfinite(ratio[0]):
        yield _Pattern(f"Each wrong value is {ratio[0]:.4g} times what it should be.")
        yield _Pattern("On each input, the wrong values are off by one factor. Check the scaling.")
    if (error > 0).all() or (error < 0).all():
        yield _Pattern(f"Every wrong value is too {'high' if error[0] > 0 else 'low'}.")


def _same(a: NDArray[Any], b: Any) -> bool:
    return bool(np.allclose(a, b, rtol=1e-4, atol=0, equal_nan=True))


def _arrays(wanted: Value, found: Value) -> list[tuple[Array, Array]]:
    return list(zip(wanted.arrays(), found.arrays()))


class _Inputs(NamedTuple):
    tensors: list[Tensor]
    integers: list[int]  # the plain ones, in tuples too

    @classmethod
    def of(cls, case: Case) -> "_Inputs":
        values = list(case.build(case.fresh_storages()).values())
        flat = [v for value in values for v in (value if type(value) in (tuple, list) else [value])]
        return cls(tensors_in(values), [value for value in flat if type(value) is int])

    def floats(self) -> Tensor:
        flat = [x.double().flatten() for x in self.tensors if x.is_floating_point()]
        return torch.cat([torch.zeros(0), *flat])


def _is_tiny(inputs: _Inputs) -> bool:
    sizes = inputs.floats().abs()
    return bool(((sizes > 0) & (sizes < 1e-3)).any())


class _Trait(NamedTuple):
    text: str  # completes "In each input that it fails on, ..."
    advice: str
    holds: Callable[[_Inputs], bool]


_TRAITS = [
    _Trait(
        "a value is inf or nan",
        "arithmetic on those, even times 0, does not move them",
        lambda given: not bool(given.floats().isfinite().all()),
    ),
    _Trait("values are very small", "look for underflow, an epsilon or a clamp", _is_tiny),
    _Trait(
        "values are large",
        "look for overflow, lost digits, or a constant that is not large enough",
        lambda given: bool((given.floats().abs() >= 256).any()),
    ),
    _Trait(
        "a tensor is not float32",
        "look for a cast, or a new tensor with no dtype",
        lambda given: any(
            x.is_floating_point() and x.dtype != torch.float32 for x in given.tensors
        ),
    ),
    _Trait(
        "a tensor is empty",
        "look for a -1 in a shape, or a reduction",
        lambda given: any(not x.numel() for x in given.tensors),
    ),
    _Trait(
        "a tensor has a storage offset",
        "some step starts from slot 0",
        lambda given: any(x.storage_offset() for x in given.tensors),
    ),
    _Trait(
        "a tensor is not contiguous",
        "some step assumes that it is",
        lambda given: not all(x.is_contiguous() for x in given.tensors),
    ),
    _Trait(
        "the first tensor is not contiguous",
        "some step assumes that it is",
        lambda given: not all(x.is_contiguous() for x in given.tensors[:1]),
    ),
    _Trait(
        "an integer is negative",
        "check what the task says that means",
        lambda given: (
            any(n < 0 for n in given.integers)
            or any(x.dtype == torch.int64 and bool((x < 0).any()) for x in given.tensors)
        ),
    ),
    _Trait(
        "a tensor has an axis of size 1",
        "look for a bare squeeze(), or a broadcast",
        lambda given: any(1 in x.shape for x in given.tensors),
    ),
    _Trait(
        "the first tensor's rank is not 2",
        "some step assumes that rank",
        lambda given: any(x.dim() != 2 for x in given.tensors[:1]),
    ),
]


def _of_inputs(failing: list[Case], passing: list[Case]) -> str:
    """Name a trait that parts the failing cases from most others, too neatly for chance.

    It is still only a lead: the cases that have a trait may have something else in common.
    """
    failed, passed = [list(map(_Inputs.of, cases)) for cases in (failing, passing)]
    fitting = [t for t in _TRAITS if all(map(t.holds, failed))]
    if not fitting:
        return ""
    trait = min(fitting, key=lambda trait: sum(map(trait.holds, passed)))
    having = len(failed) + sum(map(trait.holds, passed))
    count = len(failed) + len(passed)
    if count - having < FEW or comb(having, len(failed)) > CHANCE * comb(count, len(failed)):
        return ""
    return (
        f"In each input that it fails on, {trait.text}; the {count - having} without that pass. "
        f"If that is why, {trait.advice}."
    )
