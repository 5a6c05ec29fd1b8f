"""Measure the bytes that an answer keeps alive, and the most that it has at once."""

import gc
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor

from stridebook.checking.cases import Case, Trial
from stridebook.checking.describe import describe_error
from stridebook.checking.facts import Usage
from stridebook.probe import tensors_in
from stridebook.probe.alive import Counted, StorageLog, arrays_on_contexts
from stridebook.probe.compiler import load_compiler
from stridebook.probe.storage import on_storage

Answer = Callable[..., Any]


def load_ahead(trials: Iterable[Trial]) -> None:
    """Load what `checkpoint` would on first use, so that no answer's clock pays those seconds."""
    if any(trial.watch & {"kept", "peak"} for trial in trials):
        load_compiler()


def measure(way: Callable[[Answer, Case], list[Counted]], run: Answer, case: Case) -> Usage:
    """Measure in one of the two ways below, and sum the bytes by where they came from."""
    try:
        with _no_automatic_collection():
            storages = way(run, case)
    except (Exception, SystemExit) as error:
        return Usage({}, describe_error(error))
    by_origin: Counter[str] = Counter()
    for storage in storages:
        by_origin[storage.origin] += storage.nbytes
    return Usage(dict(by_origin.most_common()))


def kept(run: Answer, case: Case) -> list[Counted]:
    """List what is still alive once the caller has dropped everything but the result."""
    log = StorageLog()
    arguments = _followed_arguments(case, log)
    with log:
        result = run(*arguments.values())
    del arguments
    gc.collect(0)
    in_result = _storages_in(result)  # NumPy's own memory comes from no kernel
    for x in in_result:
        log.follow(x, "in the result")
    on_ctx = _storages_in(arrays_on_contexts(tensors_in(result)))
    for x in on_ctx:
        log.follow(x, "on a ctx")
    return log.alive


def at_peak(run: Answer, case: Case) -> list[Counted]:
    """List what is alive at the peak of the forward and backward passes, inputs aside."""
    log = StorageLog()
    arguments = _followed_arguments(case, log)
    inputs = log.alive
    sources = [x for x in tensors_in(arguments) if x.requires_grad]
    with log:
        totals = [y.sum().real for y in tensors_in(run(*arguments.values())) if y.requires_grad]
        if totals and sources:
            torch.autograd.grad(totals, sources, allow_unused=True)
    return [storage for storage in log.at_peak if storage not in inputs]


def _followed_arguments(case: Case, log: StorageLog) -> dict[str, Any]:
    """Make the floats activations. A graph would hold a leaf even if it had not saved it."""
    storages = [
        storage.requires_grad_(storage.is_floating_point()).clone()
        for storage in case.fresh_storages()
    ]
    arguments = case.build(storages)
    for name, argument in arguments.items():
        for x in _storages_in(argument):
            log.follow(x, f"in the storage of {name}")
    return arguments


def _storages_in(value: object) -> list[Tensor]:
    """Give a tensor on the storage of each tensor and NumPy array in a value."""
    if isinstance(value, np.ndarray):
        return [on_storage("An array", value)] if value.base is not None or value.size > 1 else []
    if isinstance(value, tuple | list | dict):
        items = value.values() if isinstance(value, dict) else value
        return [x for item in items for x in _storages_in(item)]
    return tensors_in(value)


@contextmanager
def _no_automatic_collection() -> Iterator[None]:
    """Keep Python's collector from choosing a moment, and so keep new objects in generation 0."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
