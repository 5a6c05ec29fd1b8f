"""The grader's side: see a program through its exercises, starting afresh after each accident."""

import pickle
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import cloudpickle

from stridebook.checking.cases import Trial
from stridebook.grading.program import Statement
from stridebook.grading.running import wire
from stridebook.grading.running.launchers import Child, Forker, Spawner
from stridebook.grading.running.sandbox import why_unavailable

SECONDS = 5.0  # of CPU time, for one statement or for all the cases of one exercise
WAITING_FACTOR = 3  # code that sleeps, or stops the CPU clock, gets this many times as long
START_SECONDS = 120
PATIENCE = 4  # after this many fatal statements, only those that define something are run
MAX_FATAL = 25


def require_sandbox() -> None:
    if reason := why_unavailable():
        raise ValueError(
            f"Students' code cannot be confined here: {reason}. "
            "With --no-sandbox it runs anyway, and can do all that you can."
        )


def packed(trials: dict[str, Trial]) -> bytes:
    """A `drive` travels as code, since workers cannot load the catalog."""
    for name, module in list(sys.modules.items()):
        if name.startswith("stridebook.catalog."):
            cloudpickle.register_pickle_by_value(module)
    return bytes(cloudpickle.dumps(trials))


class Accident(Exception):
    """A worker died. The text completes "It ..."."""


class Overrun(Accident):
    pass


@dataclass
class Outcome:
    reports: dict[str, bytes] = field(default_factory=dict)  # encoded observations, not yet trusted
    accidents: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class Runner:
    """May be used from several threads at once. Make it early: it warms up until `load`."""

    def __init__(self, confined: bool, seconds: float = SECONDS, fork: bool | None = None) -> None:
        self._confined, self._seconds = confined, seconds
        forking = sys.platform == "linux" if fork is None else fork
        self._launcher = Forker() if forking else Spawner()
        self._running: set[Child] = set()
        self._closed = False

    def load(self, trials: dict[str, Trial]) -> None:
        self._launcher.load(packed(trials))

    def close(self) -> None:
        self._closed = True
        for child in list(self._running):
            child.end()
        self._launcher.close()

    def run(self, statements: Sequence[Statement], exercises: Sequence[str]) -> Outcome:
        outcome, kept, waiting = Outcome(), list(statements), list(exercises)
        while waiting:
            with self._worker(kept, waiting) as child:
                done, first = 0, waiting[0]
                try:
                    for _ in kept:
                        self._next_report(child)
                        done += 1
                    while waiting:
                        outcome.reports[waiting[0]] = self._next_report(child)
                        waiting.pop(0)
                except Accident as accident:
                    if done < len(kept):
                        outcome.notes.append(
                            f"Left out, as it {accident}: {kept.pop(done).opening}"
                        )
                    elif isinstance(accident, Overrun) or waiting[0] == first:
                        outcome.accidents[waiting.pop(0)] = f"It {accident}."
                    # Otherwise an earlier answer may have done the damage, so this one goes again.
            if len(outcome.notes) >= PATIENCE:
                kept = [statement for statement in kept if statement.binds]
            if len(outcome.notes) >= MAX_FATAL:
                kept = [statement for statement in kept if statement.is_definition]
        return outcome

    @contextmanager
    def _worker(self, statements: list[Statement], exercises: list[str]) -> Iterator[Child]:
        if self._closed:
            raise OSError("Grading has been stopped.")
        scratch = tempfile.TemporaryDirectory(prefix="stridebook-", ignore_cleanup_errors=True)
        code = [statement.code for statement in statements]
        child = self._launcher.launch()
        self._running.add(child)
        try:
            with child.jobs:
                job = wire.Job(code, exercises, scratch.name, self._seconds, self._confined)
                pickle.dump(job, child.jobs)
            try:
                self._next_report(child, START_SECONDS)
            except Accident as accident:  # before any of the student's code, so never their fault
                raise OSError(f"A worker could not start: it {accident}.") from None
            yield child
        finally:
            child.end()
            child.reports.close()
            self._running.discard(child)
            with suppress(RecursionError):  # from folders nested thousands deep
                scratch.cleanup()

    def _next_report(self, child: Child, deadline: float = 0) -> bytes:
        overran = threading.Event()

        def stop() -> None:
            overran.set()
            child.end()

        watchdog = threading.Timer(deadline or self._seconds * WAITING_FACTOR, stop)
        watchdog.start()
        try:
            return wire.receive(child.reports)
        except EOFError:
            status = child.end()
        finally:
            watchdog.cancel()
        if overran.is_set() or (hasattr(signal, "SIGPROF") and status == -signal.SIGPROF):
            raise Overrun(f"ran past the time limit of {self._seconds:g} s")
        if status == wire.OUT_OF_MEMORY:
            raise Accident("used up the memory allowed")
        raise Accident("crashed Python" if status < 0 else "ended the Python process")
