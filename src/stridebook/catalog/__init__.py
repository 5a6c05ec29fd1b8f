"""The exercises' specifications. Module `ch01_stride` holds those of the notebook `01_stride`."""

import pkgutil
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from types import ModuleType

from stridebook.checking import Exercise

Assignments = dict[str, list[Exercise]]


def exercises_in(module: ModuleType) -> list[Exercise]:
    return [value for value in vars(module).values() if isinstance(value, Exercise)]


@cache
def assignments() -> Assignments:
    """The exercises of each notebook, in the book's order."""
    names = sorted(m.name for m in pkgutil.iter_modules(__path__) if m.name.startswith("ch"))
    return {name[2:]: exercises_in(import_module(f"{__name__}.{name}")) for name in names}


def find(name: str) -> Exercise:
    """The exercise whose answer has this name."""
    known = {e.name: e for exercises in assignments().values() for e in exercises}
    if name not in known:
        guess = "".join(f" Did you mean {near!r}?" for near in get_close_matches(name, known, 1))
        raise ValueError(
            f"No exercise is called {name!r}; keep the name that the task gives.{guess}"
        )
    return known[name]
