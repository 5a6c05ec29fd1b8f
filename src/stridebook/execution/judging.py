"""From a program to a verdict on each exercise: run it in a worker, and judge it here."""

import os
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from functools import lru_cache, partial
from typing import TypeVar

import msgspec

from stridebook import __version__
from stridebook.checking import Exercise, Judge, Verdict
from stridebook.checking.facts import Observation
from stridebook.checking.observing import observe, torchs_defaults
from stridebook.checking.rule import RuleError
from stridebook.checking.verdict import RUNS, SYNTAX
from stridebook.errors import UserError
from stridebook.execution.obstacles import obstacle
from stridebook.execution.program import Program
from stridebook.execution.runner import INTERFERED, Run, Runner, packed
from stridebook.execution.wire import Setup

Key = TypeVar("Key")
Judging = Callable[[bytes, str], tuple[Verdict, list[Observation]]]
MAX_WORKERS = 8
RECENT = 4  # verdicts kept for each exercise
_DECODER = msgspec.msgpack.Decoder(list[Observation])


class Judgement(msgspec.Struct):
    """How one program did. It holds no points, so those can change without a rerun."""

    verdicts: dict[str, Verdict]
    code: dict[str, str]
    notes: list[str]
    version: int = 2
    obstacles: dict[str, str] = {}  # what lost a mark, where that was not the answer itself
    versions: dict[str, str] = {}  # of the code of exercises that are not the book's
    judged_by: dict[str, str] = {}  # stridebook's version, for each verdict since that was recorded


def require_portable(judge: Judge) -> None:
    """Raise UserError if a worker's copy of an exercise's `drive` would fail a right answer.

    cloudpickle leaves behind a global name that only a class's body reads.
    """
    exercise = judge.exercise
    if not exercise.drive:
        return
    [copy] = pickle.loads(packed(Setup({exercise.name: judge.trial}, 1))).trials.values()
    for expected, seen in zip(judge.expected, observe(exercise.reference, copy)):
        if seen.raised and not expected.raised:
            raise UserError(
                f"The drive of {exercise.name} fails once it is sent to the grader: {seen.raised}. "
                "Define its classes at the top of the file, and not inside a function."
            )


def judge_programs(
    programs: Iterable[tuple[Key, Program, list[Exercise]]],
    exercises: Iterable[Exercise | Judge],
    seed: int,
    runner: Runner,
) -> Generator[tuple[Key, Judgement], None, None]:
    """Yield results as they finish, holding only a few programs at a time. Closes the runner."""
    workers = min(os.cpu_count() or 1, MAX_WORKERS)
    with ThreadPoolExecutor(workers) as pool, closing(runner):
        with torchs_defaults():
            made = [e if isinstance(e, Judge) else Judge(e, seed) for e in exercises]
        judges = {judge.exercise.name: judge for judge in made}
        # In a class, most answers to an exercise do just what some other answer did.
        judging = {name: lru_cache(RECENT)(partial(_judged, j)) for name, j in judges.items()}
        runner.load({name: judge.trial for name, judge in judges.items()})
        running: dict[Future[Run], tuple[Key, Program]] = {}

        def finished(leaving: int) -> Iterator[tuple[Key, Judgement]]:
            # Judged on this thread: observing a known mistake redirects the process's output.
            while len(running) > leaving:
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    key, program = running.pop(future)
                    yield key, _result(program, judging, future.result())

        for key, program, wanted in programs:
            names = [exercise.name for exercise in wanted]
            future = pool.submit(runner.run, program, names)
            running[future] = key, program
            yield from finished(leaving=2 * workers)
        yield from finished(leaving=0)


def judge_by_reading(program: Program, exercises: Iterable[Exercise]) -> Judgement | None:
    """Judge a program that has no answer, which needs no run. Any other gives None."""
    names = [exercise.name for exercise in exercises]
    if program.may_answer(names):
        return None
    return _result(program, {}, Run({name: [] for name in names}))


def _result(program: Program, judging: Mapping[str, Judging], outcome: Run) -> Judgement:
    """An exercise passes if it does at any check. Otherwise the last check is the one reported."""
    result = Judgement({}, {}, outcome.notes, judged_by=dict.fromkeys(outcome.checks, __version__))
    for name, checks in outcome.checks.items():
        verdict, code = _without_a_check(name, program)
        seen: list[Observation] = []
        for check in reversed(checks):
            judged, observations = judging[name](check.observations, check.crash)
            if check is checks[-1] or judged.passed:
                verdict, seen = judged, observations
                if 0 <= check.statement < len(program.statements):
                    code = program.statements[check.statement].as_written
            if judged.passed:
                break
        result.verdicts[name], result.code[name] = verdict, code
        if not verdict.passed and (cause := obstacle(name, program, outcome.errors, seen)):
            result.obstacles[name] = cause
    return result


def _without_a_check(name: str, program: Program) -> tuple[Verdict, str]:
    if code := program.answer(name):
        return _failure(name, RUNS, "Running its definition gave no function."), code
    if name in program.syntax_errors:
        message, code = program.syntax_errors[name]
        return _failure(name, SYNTAX, "It has a syntax error.", message), code
    return Verdict(name, "not attempted"), ""


def _judged(judge: Judge, observations: bytes, crash: str) -> tuple[Verdict, list[Observation]]:
    name = judge.exercise.name
    if crash:
        return _failure(name, RUNS, crash), []
    try:
        seen = _DECODER.decode(observations)
        return judge(seen), seen
    except RuleError as error:
        return _failure(name, RUNS, str(error)), []
    except (ValueError, LookupError, OverflowError, RecursionError, msgspec.DecodeError):
        return _failure(name, RUNS, f"It {INTERFERED}."), []


def _failure(name: str, rule: str, cause: str, detail: str = "") -> Verdict:
    return Verdict(name, "failed", [f"Got:      {detail}"] if detail else [], rule, cause)
