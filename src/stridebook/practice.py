"""`check` and `hint`: the engine applied to the catalog, inside a learner's notebook."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

from stridebook import catalog
from stridebook.checking import Exercise, Judge, Verdict, observe
from stridebook.checking.exercise import PUBLIC_SEED

_hints_given: Counter[str] = Counter()


def check(answer: Callable[..., Any], exercises: str | Path | None = None) -> Verdict:
    """Try an answer on inputs of many shapes and layouts, and say what is right and what is not.

    The exercise is found by the function's name. The result has `passed`, and prints as a few
    lines. Whatever the answer prints while it is checked is discarded. For an instructor's own
    exercise, `exercises` is the Python file that defines it.

    >>> def contiguous_strides(shape):
    ...     raise NotImplementedError
    >>> check(contiguous_strides)
    ○ contiguous_strides: not attempted
    """
    if not callable(answer):
        raise TypeError("check takes the function itself: check(f), not check(f(x)) or check('f').")
    judge = _judge(_exercise_of(answer, exercises))
    return judge(observe(answer, judge.trial))


def hint(answer: Callable[..., Any] | str, exercises: str | Path | None = None) -> None:
    """Print the next of an exercise's three hints: the idea, the method, then nearly the answer.

    After the last it starts again. It takes the function or its name.
    """
    exercise = _exercise_of(answer, exercises)
    if not exercise.hints:
        print(f"{exercise.name} has no hints.")
        return
    turn = _hints_given[exercise.name] % len(exercise.hints)
    _hints_given[exercise.name] += 1
    print(f"Hint {turn + 1} of {len(exercise.hints)}: {exercise.hints[turn]}")


def _exercise_of(answer: Callable[..., Any] | str, file: str | Path | None) -> Exercise:
    return catalog.find(getattr(answer, "__name__", str(answer)), *([Path(file)] if file else []))


@lru_cache
def _judge(exercise: Exercise) -> Judge:
    return Judge(exercise, PUBLIC_SEED)
