"""The exercises' specifications. Module `ch01_stride` holds those of the notebook `01_stride`."""

import pkgutil
import runpy
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pathlib import Path

from stridebook.checking import Exercise
from stridebook.checking.exercise import PUBLIC_SEED

Assignments = dict[str, list[Exercise]]


def _exercises_in(names: Mapping[str, object]) -> list[Exercise]:
    return [value for value in names.values() if isinstance(value, Exercise)]


@cache
def assignments() -> Assignments:
    """The exercises of each notebook, in the book's order."""
    names = sorted(m.name for m in pkgutil.iter_modules(__path__) if m.name.startswith("ch"))
    return {name[2:]: _exercises_in(vars(import_module(f"{__name__}.{name}"))) for name in names}


def extended(*files: Path) -> Assignments:
    """The book's assignments, and one more for each instructor's file, named after it."""
    known = dict(assignments())
    for file in files:
        try:
            own = _exercises_in(runpy.run_path(str(file)))
            for exercise in own:
                exercise.trial(PUBLIC_SEED)
        except Exception as error:
            raise ValueError(f"{file} cannot be used: {type(error).__name__}: {error}") from error
        if not own:
            raise ValueError(f"{file} defines no exercise. Put @exercise(...) on a reference.")
        taken = {e.name for exercises in known.values() for e in exercises}
        if clash := known.keys() & {file.stem} or taken & {e.name for e in own}:
            raise ValueError(f"{file}: the name {min(clash)!r} is in use already. Choose another.")
        known[file.stem] = own
    return known


def find(name: str, *files: Path) -> Exercise:
    """The exercise whose answer has this name."""
    known = {e.name: e for exercises in extended(*files).values() for e in exercises}
    if name not in known:
        guess = "".join(f" Did you mean {near!r}?" for near in get_close_matches(name, known, 1))
        raise ValueError(
            f"No exercise is called {name!r}; keep the name that the task gives.{guess}"
        )
    return known[name]
