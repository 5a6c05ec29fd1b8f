"""What a rule is, and what the observer must record for it."""

import gc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from inspect import isfunction
from typing import NamedTuple

from stridebook.cells import names_in
from stridebook.checking.facts import Observation
from stridebook.errors import UserError

# The facts that are recorded only on request, and what to watch for each.
WATCH_FOR = {
    "calls_when_grown": "growth",
    "copied_bytes": "copies",
    "meetings": "lineage",
    "device_fault": "device",
    "gradient": "gradient",
}


class RuleError(UserError):
    """A task's rule gave no verdict. That is its author's to mend, and not the learner's."""


class Mismatch(NamedTuple):
    expected: object
    got: object
    where: str = ""
    advice: str = ""  # in place of the rule's own, which does not fit this way of breaking it


Test = Callable[[Observation, Observation], Mismatch | None]


class About(Enum):
    """What a rule looks at. This, not its name, decides how it is reported and drawn."""

    OUTCOME = auto()  # whether the answer returns or raises
    RESULT = auto()
    TENSORS = auto()  # those in the result, which may have none
    INPUTS = auto()
    GRADIENT = auto()
    TASK = auto()  # something more that a task asks for


@dataclass(frozen=True)
class Rule:
    """One thing to hold on every case. `test` sets the reference beside the answer."""

    name: str  # its id: stored results and known mistakes hold it, so it never changes
    test: Test
    advice: str  # the likely cause, when no known mistake fits
    watch: str = ""  # what the observer must record for it, if its test does not show that
    forbids: tuple[str, ...] = ()  # calls, for a rule made by `without`
    reads_calls: bool = True  # logging calls slows each one, so a rule may say that it needs none
    label: str = ""  # what learners read, if not its name
    about: About = About.TASK

    def __str__(self) -> str:
        return self.label or self.name

    def mismatch(self, expected: Observation, got: Observation) -> Mismatch | None:
        if self.about is not About.TASK:
            return self.test(expected, got)
        try:
            found = self.test(expected, got)
            if found and not isinstance(found, Mismatch):
                raise TypeError(f"its test must return a Mismatch or None, not {found!r}")
        except Exception as error:
            raise RuleError(
                f"The exercise's rule '{self}' could not judge this, which is for its author to "
                f"mend ({type(error).__name__}: {error})."
            ) from error
        return found


def watched_for(rules: Sequence[Rule]) -> frozenset[str]:
    """What the observer must record: what the rules ask for, and what their tests mention."""
    watch = {rule.watch for rule in rules}
    for rule in rules:
        if rule.reads_calls:
            mentioned = _mentioned_by(rule.test, [])
            watch |= {"calls", *(WATCH_FOR[fact] for fact in mentioned & WATCH_FOR.keys())}
    return frozenset(watch)


def _mentioned_by(test: object, visited: list[object]) -> set[str]:
    """The names in a function, and in the functions that it calls by name or encloses."""
    if isinstance(test, partial):
        test = test.func
    if not isfunction(test) or test in visited:
        return set()
    visited.append(test)
    names = names_in(test.__code__)
    helpers = [test.__globals__.get(name) for name in names]
    helpers += gc.get_referents(*test.__closure__ or ())  # what its cells hold, if anything
    return names.union(*(_mentioned_by(helper, visited) for helper in helpers))
