"""Run an answer on a trial's cases and write down what it did. Nothing here knows what is right."""

import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout, suppress
from functools import cache, partial, reduce
from itertools import takewhile
from pathlib import Path
from traceback import walk_stack, walk_tb
from types import FrameType
from typing import Any

import numpy as np
import torch
from torch import Tensor

from stridebook.checking import budgets
from stridebook.checking.cases import Case, Trial
from stridebook.checking.describe import describe, describe_error
from stridebook.checking.facts import MAX_ELEMENTS, Observation, Raised
from stridebook.checking.lines import is_stub, own_line
from stridebook.checking.loops import Counts, Work, find_repeat
from stridebook.probe import CallLog, KernelLog, Lineage, NarrowingLog, second_device, tensors_in

Answer = Callable[..., Any]
NUMPY_CASES = 12  # watching for NumPy is slow, and these cover every rank and layout
DEVICE_CASES = 3  # a device mistake does not hide in a layout
COMMON_DTYPES = (torch.float32, torch.float64, torch.int64)


def observe(
    answer: Answer, trial: Trial, on_case: Callable[[Case], None] = lambda case: None
) -> list[Observation]:
    """One observation per case. `on_case` is told of each case before it is run.

    `trial.watch` may add calls, gradient, copies, growth, loops, lineage, numpy, device, kept,
    peak and lines.
    """
    run = partial(trial.drive, answer) if trial.drive else answer
    observations = []
    with _neutral_surroundings():
        for number, case in enumerate(trial.cases):
            on_case(case)
            sampled = number < NUMPY_CASES
            seen = _run(run, case, trial.watch if sampled else trial.watch - {"numpy"})
            observations.append(seen)
            if seen.raised:
                continue
            seen.input_size = case.input_size
            if "gradient" in trial.watch and case.storages:
                _take_gradient(run, case, seen, trial.watch)
            if "kept" in trial.watch:
                seen.kept = budgets.measure(budgets.kept, run, case)
            if "peak" in trial.watch:
                seen.peak = budgets.measure(budgets.at_peak, run, case)
            larger = trial.grown.get(number, [])
            if larger and "growth" in trial.watch:
                on_case(larger[0])
                seen.calls_when_grown = len(_run(run, larger[0], frozenset({"calls"})).calls)
            if larger and "loops" in trial.watch:
                seen.repeat = find_repeat([_work(run, each, on_case) for each in [case, *larger]])
            if "device" in trial.watch and number >= len(trial.cases) - DEVICE_CASES:
                seen.device_fault = _device_fault(run, case)
    return observations


@contextmanager
def _neutral_surroundings() -> Iterator[None]:
    """Silence the answer, and set aside the global switches that a notebook may have flipped."""
    with (
        torchs_defaults(),
        Path(os.devnull).open("w", encoding="utf-8") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
        warnings.catch_warnings(action="ignore"),
        torch.enable_grad(),
    ):
        yield


@contextmanager
def torchs_defaults() -> Iterator[None]:
    """Make new tensors float32 and on the CPU, whatever a notebook has set."""
    dtype, device = torch.get_default_dtype(), torch.get_default_device()
    torch.set_default_dtype(torch.float32)
    if device.type != "cpu":
        torch.set_default_device(None)
    try:
        yield
    finally:
        torch.set_default_dtype(dtype)
        if device.type != "cpu":
            torch.set_default_device(device)


def _run(run: Answer, case: Case, watch: frozenset[str]) -> Observation:
    storages = case.fresh_storages()
    arguments = case.build(storages)
    inputs = {name: _tensors(arguments[name]) for name in case.mutable}
    homes = {name: [x.detach() for x in xs] for name, xs in inputs.items()}  # these outlast a set_
    before = {name: _fingerprint(arguments[name]) for name in case.mutable}
    calls, kernels = CallLog(), KernelLog() if "copies" in watch else None
    lineage = Lineage(inputs) if "lineage" in watch else None
    narrowing = NarrowingLog(_running_line)
    try:
        with ExitStack() as watchers:
            if case.has_float64:
                watchers.enter_context(narrowing)
            if lineage:  # first, so that the calls it makes itself are not logged
                watchers.enter_context(lineage)
            if "calls" in watch:
                watchers.enter_context(calls)
            if kernels:
                watchers.enter_context(kernels)
            if "numpy" in watch:
                watchers.enter_context(_library_calls(calls.names))
            result = run(*arguments.values())
        altered = [name for name in before if _fingerprint(arguments[name]) != before[name]]
        return Observation(
            result=describe(result, inputs),
            changed={name: describe(arguments[name], {name: homes[name]}) for name in altered},
            calls=calls.names[:MAX_ELEMENTS],
            copied_bytes=kernels.copied_bytes if kernels else None,
            meetings=lineage.meetings(result)[:MAX_ELEMENTS] if lineage else None,
            narrowed_by=narrowing.first,
        )
    except (Exception, SystemExit) as error:
        return Observation(raised=_raised(error, watch))


def _running_line() -> str:
    """Find the answer's line, looking no further out than the call of it."""
    frames = takewhile(
        lambda pair: pair[0].f_code is not _run.__code__, walk_stack(sys._getframe())
    )
    return own_line(reversed(list(frames)))


def _work(run: Answer, case: Case, on_case: Callable[[Case], None]) -> Counts:
    on_case(case)
    arguments = case.build(case.fresh_storages()).values()
    with suppress(Exception, SystemExit), Work() as work:
        run(*arguments)
    return work.counts


def _raised(error: BaseException, watch: frozenset[str]) -> Raised:
    raised = describe_error(error)
    if isinstance(error, NotImplementedError):
        *_, (innermost, _) = walk_tb(error.__traceback__)
        raised.stub = innermost.f_code.co_name if is_stub(innermost.f_code) else ""
    if "lines" in watch:
        raised.line = own_line(walk_tb(error.__traceback__))
    return raised


def _tensors(value: Any) -> list[Tensor]:
    return [torch.from_numpy(value)] if isinstance(value, np.ndarray) else tensors_in(value)


def _fingerprint(value: Any) -> object:
    """Differs after any change to an argument's values or layout."""
    if type(value) is Tensor and value.dtype in COMMON_DTYPES:  # the quick way
        return value.shape, value.stride(), value.dtype, value.numpy(force=True).tobytes()
    if isinstance(value, Tensor | np.ndarray | list | dict):
        return describe(value, {})
    return [_fingerprint(x) for x in value if type(x) is not int] if type(value) is tuple else None


def _take_gradient(run: Answer, case: Case, seen: Observation, watch: frozenset[str]) -> None:
    """Differentiate at the storages: on a stride-0 leaf, right answers would disagree."""
    if not any(array.floating for array in seen.result.arrays()):
        return
    storages = case.fresh_storages()
    leaves = [s.requires_grad_() for s in storages if s.is_floating_point()]
    try:
        result = run(*case.build(storages).values())
        outputs = [y for y in tensors_in(result) if y.requires_grad and y.numel() <= MAX_ELEMENTS]
        if outputs and leaves:
            # Passing the weights to `grad` would make torch import sympy, which is slow.
            total = reduce(torch.add, map(_weighted_sum, outputs))
            gradients = torch.autograd.grad(total.real, leaves, materialize_grads=True)
            seen.gradient = describe(gradients, {})
    except (Exception, SystemExit) as error:
        seen.gradient_raised = _raised(error, watch)


def _weighted_sum(y: Tensor) -> Tensor:
    return (y * _weights()[: y.numel()].view(y.shape).to(y.dtype)).sum()


@cache
def _weights() -> Tensor:
    """Unequal, so that a gradient sent to the wrong element shows."""
    return torch.arange(1, MAX_ELEMENTS + 1, device="cpu").cos()


def _device_fault(run: Answer, case: Case) -> str:
    """What goes wrong on another device, with a case that ran on the CPU."""
    try:
        with second_device() as device:
            moved = [storage.to(device) for storage in case.fresh_storages()]
            for y in tensors_in(run(*case.build(moved).values())):
                if y.device != device:
                    return f"a result on the {y.device.type}"
    except (Exception, SystemExit) as error:
        if "same device" in str(error):
            return "an error from mixing in a tensor that is on the cpu"
        return str(describe_error(error))
    return ""


@contextmanager
def _library_calls(names: list[str]) -> Iterator[None]:
    """Add the NumPy calls, and the torch calls that take no tensor, which no torch mode sees."""

    def watch(frame: FrameType, event: str, function: Any) -> None:
        if event == "call" and frame.f_globals.get("__name__", "").startswith("numpy"):
            names.append(f"numpy.{frame.f_code.co_name.strip('_').removesuffix('_dispatcher')}")
        elif event == "c_call":
            module = function.__module__ or type(function.__self__).__module__
            if module.startswith("numpy") or type(function.__self__) is torch.Size:
                names.append(f"{module.partition('.')[0]}.{function.__name__}")

    previous: Any = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield
    finally:
        if hasattr(previous, "enable"):  # cProfile's, as under %prun: no function, so not to be set
            previous.enable()
        else:
            sys.setprofile(previous)
