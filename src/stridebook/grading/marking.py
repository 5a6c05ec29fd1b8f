"""From a program to a verdict on each exercise: run it in a worker, and judge it here."""

import os
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from typing import TypeVar

import msgspec

from stridebook.checking import Exercise, Judge, Verdict
from stridebook.checking.facts import Observation
from stridebook.grading.program import Program
from stridebook.grading.running.runner import Outcome, Runner

Key = TypeVar("Key")
MAX_WORKERS = 8
_DECODER = msgspec.msgpack.Decoder(list[Observation])


class Result(msgspec.Struct):
    """How one program did. It holds no points, so a course can reweight without a rerun."""

    verdicts: dict[str, Verdict]
    code: dict[str, str]
    notes: list[str]
    version: int = 1


def mark(
    programs: Iterable[tuple[Key, Program, list[Exercise]]],
    exercises: Iterable[Exercise],
    seed: int,
    runner: Runner,
) -> Generator[tuple[Key, Result], None, None]:
    """Yield results as they finish, holding only a few programs at a time. Closes the runner."""
    workers = min(os.cpu_count() or 1, MAX_WORKERS)
    with ThreadPoolExecutor(workers) as pool, closing(runner):
        judges = {exercise.name: Judge(exercise, seed) for exercise in exercises}
        runner.load({name: judge.trial for name, judge in judges.items()})
        running: dict[Future[Outcome], tuple[Key, Program, list[str]]] = {}

        def finished(leaving: int) -> Iterator[tuple[Key, Result]]:
            # Judged on this thread: observing a known mistake redirects the process's output.
            while len(running) > leaving:
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    key, program, names = running.pop(future)
                    yield key, _result(program, [judges[name] for name in names], future.result())

        for key, program, wanted in programs:
            names = [exercise.name for exercise in wanted]
            running[pool.submit(runner.run, program.statements, names)] = key, program, names
            yield from finished(leaving=2 * workers)
        yield from finished(leaving=0)


def _result(program: Program, judges: list[Judge], outcome: Outcome) -> Result:
    verdicts, code = {}, {}
    for judge in judges:
        name = judge.exercise.name
        verdicts[name] = _verdict(judge, outcome)
        code[name] = program.answer(name) or ""
        if not code[name] and name in program.syntax_errors:
            message, code[name] = program.syntax_errors[name]
            verdicts[name] = _failure(name, "syntax", "It has a syntax error.", message)
        elif code[name] and outcome.reports.get(name) == b"":
            verdicts[name] = _failure(name, "runs", "Running its definition gave no function.")
    return Result(verdicts, code, outcome.notes)


def _verdict(judge: Judge, outcome: Outcome) -> Verdict:
    name = judge.exercise.name
    if name in outcome.accidents:
        return _failure(name, "runs", outcome.accidents[name])
    if not outcome.reports[name]:
        return Verdict(name, "not attempted")
    try:
        return judge(_DECODER.decode(outcome.reports[name]))
    except (ValueError, LookupError, OverflowError, RecursionError, msgspec.DecodeError):
        return _failure(name, "runs", "It interfered with the report of what it did.")


def _failure(name: str, rule: str, cause: str, detail: str = "") -> Verdict:
    return Verdict(name, "failed", [f"Got:      {detail}"] if detail else [], rule, cause)
