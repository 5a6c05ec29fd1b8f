"""The grader's side: see a program through its exercises, starting afresh after each accident."""

import math
import pickle
import re
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import cloudpickle

from stridebook.checking.cases import Trial
from stridebook.errors import UserError
from stridebook.grading.program.statements import Statement
from stridebook.grading.running import wire
from stridebook.grading.running.launchers import Child, Forker, Spawner
from stridebook.grading.running.sandbox import why_unavailable

SECONDS = 5.0  # of CPU time, for one statement or for all the cases of one exercise
WAITING_FACTOR = 3  # code that sleeps, or stops the CPU clock, gets this many times as long
START_SECONDS = 120
PATIENCE = 4  # after this many fatal statements, only those that define something are run
MAX_FATAL = 25
MAX_ERROR = 400  # characters
WATCH_SECONDS = 0.2  # between looks at the deadlines
INTERFERED = "interfered with the report of what it did"


def require_sandbox() -> None:
    if reason := why_unavailable():
        raise UserError(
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


class Look(NamedTuple):
    """An answer at one point of a program. Nothing here is trusted yet."""

    statement: int  # the one that bound it, if that is known
    observations: bytes = b""
    accident: str = ""


@dataclass
class Outcome:
    looks: dict[str, list[Look]]
    errors: dict[int, str] = field(default_factory=dict)  # by statement
    notes: list[str] = field(default_factory=list)


class Runner:
    """May be used from several threads at once. Make it early: it warms up until `load`."""

    def __init__(
        self,
        confined: bool,
        seconds: float = SECONDS,
        fork: bool | None = None,
        drop_root: bool = False,
        programs: int = 1,  # about how many it will run
    ) -> None:
        self._confined, self._seconds, self._drop_root = confined, seconds, drop_root
        forking = sys.platform == "linux" if fork is None else fork
        self._launcher = Forker(programs) if forking else Spawner()
        self._deadlines: dict[Child, float] = {}
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def load(self, trials: dict[str, Trial]) -> None:
        self._launcher.load(packed(trials))

    def close(self) -> None:
        self._closed.set()
        for child in list(self._deadlines):
            child.end()
        self._launcher.close()

    def run(
        self,
        statements: Sequence[Statement],
        exercises: Sequence[str],
        modules: Mapping[str, bytes] | None = None,
    ) -> Outcome:
        outcome = Outcome({name: [] for name in exercises})
        steps = _steps(statements, exercises)
        while fatal := self._follow(steps, modules or {}, outcome):
            number, accident = fatal
            if number is None:
                continue
            outcome.errors[number] = f"It {accident}"
            outcome.notes.append(f"Left out, as it {accident}: {statements[number].opening}")
            steps = [step for step in steps if step.number != number]
            if len(outcome.notes) >= PATIENCE:
                steps = [s for s in steps if statements[s.number].binds or "check(" in s.code]
            if len(outcome.notes) >= MAX_FATAL:
                steps = [step for step in steps if statements[step.number].is_definition]
        return outcome

    def _follow(
        self, steps: list[wire.Step], modules: Mapping[str, bytes], outcome: Outcome
    ) -> tuple[int | None, Accident] | None:
        """Record what one worker does. If it dies, returns the statement to blame, if any is."""
        open_to = {name for name, looks in outcome.looks.items() if len(looks) < wire.MAX_LOOKS}
        if not steps or not open_to:
            return None
        numbers = {step.number for step in steps}
        running, looking, is_first = steps[0].number, "", True
        with self._worker(steps, modules, outcome) as child:
            try:
                for _ in range(4 * len(steps) + 2 * wire.MAX_LOOKS * len(open_to) + 1):
                    event = self._next_event(child, self._seconds * WAITING_FACTOR)
                    if event.kind == "seen" and event.text == looking != "":
                        outcome.looks[looking].append(Look(event.step, event.observations))
                        looking, is_first = "", False
                    elif looking:
                        break
                    elif event.kind == "looking" and event.text in open_to:
                        if len(outcome.looks[event.text]) == wire.MAX_LOOKS:
                            break
                        looking = event.text
                    elif event.kind == "running" and event.step in numbers:
                        outcome.errors.pop(running := event.step, None)
                    elif event.kind == "raised":
                        outcome.errors[running] = event.text[:MAX_ERROR]
                    elif event.kind == "done":
                        return None
                raise Accident(INTERFERED)
            except Accident as accident:
                if not looking:
                    return running, accident
                if is_first or isinstance(accident, Overrun):
                    outcome.looks[looking].append(Look(-1, accident=f"It {accident}."))
                # Otherwise an earlier answer may have done the damage, so this one goes again.
                return None, accident

    @contextmanager
    def _worker(
        self, steps: list[wire.Step], modules: Mapping[str, bytes], outcome: Outcome
    ) -> Iterator[Child]:
        if self._closed.is_set():
            raise OSError("Grading has been stopped.")
        scratch = tempfile.TemporaryDirectory(prefix="stridebook-", ignore_cleanup_errors=True)
        taken = {name: len(looks) for name, looks in outcome.looks.items()}
        limits = self._seconds, self._confined, self._drop_root
        child = self._launcher.launch()
        self._deadlines[child] = math.inf
        try:
            with child.jobs:
                pickle.dump(wire.Job(steps, taken, modules, scratch.name, *limits), child.jobs)
            try:
                self._next_event(child, START_SECONDS)
            except Accident as accident:  # before any of the student's code, so never their fault
                raise OSError(f"A worker could not start: it {accident}.") from None
            yield child
        finally:
            child.end()
            child.reports.close()
            del self._deadlines[child]
            with suppress(RecursionError):  # from folders nested thousands deep
                scratch.cleanup()

    def _watch(self) -> None:
        while not self._closed.wait(WATCH_SECONDS):
            for child, deadline in self._deadlines.copy().items():
                if time.monotonic() > deadline:
                    child.end()

    def _next_event(self, child: Child, seconds: float) -> wire.Event:
        self._deadlines[child] = deadline = time.monotonic() + seconds
        try:
            return wire.receive(child.reports)
        except ValueError:
            raise Accident(INTERFERED) from None
        except EOFError:
            status = child.end()
        if self._closed.is_set():
            raise OSError("Grading has been stopped.")
        if time.monotonic() > deadline or (
            hasattr(signal, "SIGPROF") and status == -signal.SIGPROF
        ):
            raise Overrun(f"ran past the time limit of {self._seconds:g} s")
        if status == wire.OUT_OF_MEMORY:
            raise Accident("used up the memory allowed")
        raise Accident("crashed Python" if status < 0 else "ended the Python process")


def _steps(statements: Sequence[Statement], exercises: Sequence[str]) -> list[wire.Step]:
    """An answer that the program never checks is taken as checked after its last definition."""
    steps = [wire.Step(n, s.code, s.alters, s.is_stub, []) for n, s in enumerate(statements)]
    checked = set(re.findall(r"check\((\w+)", "\n".join(step.code for step in steps)))
    for name in exercises:
        binding = [step for step, statement in zip(steps, statements) if name in statement.binds]
        if binding and name not in checked:
            binding[-1].then_look.append(name)
    return steps
