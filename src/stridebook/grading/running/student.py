"""Inside a student's process: run their statements, then observe their answers."""

import codeop
import mmap
import os
import random
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import Any

import msgspec
import torch

import stridebook
from stridebook.checking import observe
from stridebook.checking.cases import Trial
from stridebook.grading.running.wire import OUT_OF_MEMORY, Job

# What the exercise notebooks import, in case that cell was deleted.
PREAMBLE = """
import math, numpy as np, torch, torch.nn.functional as F, stridebook as sb
from torch import nn
"""
HEADROOM = 128 * 2**20  # with less than this left, the next step would fail through no fault


class Inert(ModuleType):
    """Takes any call, attribute or `with`, and does nothing."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: Any, **keywords: Any) -> "Inert":
        return self

    __enter__ = __call__

    def __exit__(self, *error: object) -> None:
        return None


INERT = Inert("inert")


def silence_libraries() -> None:
    """Leave only the parts of stridebook that an answer may need. Plots are of no use here."""
    for name in [*stridebook.__all__, "widgets"]:
        useful = name in ("shares_storage", "why_not_view", "safe_view")
        setattr(stridebook, name, getattr(stridebook, name) if useful else INERT)
    for name in ("catalog", "practice", "widgets"):
        sys.modules[f"stridebook.{name}"] = INERT
    sys.modules["matplotlib"] = sys.modules["matplotlib.pyplot"] = INERT


def run(job: Job, trials: dict[str, Trial], report: Callable[[bytes], None]) -> None:
    notebook = sys.modules["__notebook__"] = ModuleType("__notebook__")
    names = vars(notebook)
    names.update(get_ipython=INERT, display=INERT)
    compile_statement = codeop.Compile()  # remembers `from __future__` lines
    answers: dict[str, Any] = {}
    too_early: list[str] = []

    def execute(statement: str) -> None:
        try:
            exec(compile_statement(statement + "\n\n", "<cell>", "exec"), names)
        except NameError:
            too_early.append(statement)
        except BaseException:
            pass  # as in a notebook, the next cell runs all the same
        answers.update({name: names[name] for name in job.exercises if callable(names.get(name))})
        names.update(answers)  # `f = f(x)` in a scratch cell does not unmake the answer

    random.seed(0)
    torch.default_generator.manual_seed(0)
    execute(PREAMBLE)
    report(b"")
    for number, statement in enumerate(job.statements, start=1):
        _start_clock(job.seconds)
        execute(statement)
        if number == len(job.statements):  # cells that were moved above what they use
            for again in too_early[:]:
                execute(again)
        _require_headroom()
        report(b"")
    torch.set_default_device(None)
    for name in job.exercises:
        _start_clock(job.seconds)
        seen = observe(answers[name], trials[name]) if name in answers else None
        _require_headroom()
        report(msgspec.msgpack.encode(seen) if seen else b"")


def _start_clock(seconds: float) -> None:
    """Counts CPU time. Left to its default action, the signal ends even a loop inside C."""
    with suppress(AttributeError):  # Windows has only the grader's own deadline
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _require_headroom() -> None:
    try:
        mmap.mmap(-1, HEADROOM).close()
    except (OSError, MemoryError):
        os._exit(OUT_OF_MEMORY)
