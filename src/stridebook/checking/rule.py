"""What a rule is, and what the observer must record for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from stridebook.checking.facts import Observation
from stridebook.errors import UserError

FOR_ANY_RULE = "calls copies growth gradient"  # watched for a rule that is not one of ours
WATCH_FOR = {  # the facts that are not always recorded, and what to watch for each
    "calls_when_grown": "growth",
    "copied_bytes": "copies",
    "meetings": "lineage",
    "device_fault": "device",
    "repeat": "loops",
    "kept": "kept",
    "peak": "peak",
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
    watch: str = ""  # what the observer must record for it, as words; see `observe`
    forbids: tuple[str, ...] = ()  # calls, for a rule made by `without`
    needs_only_that: bool = False  # otherwise, all that a rule's author may read is recorded
    label: str = ""  # what learners read, if not its name
    about: About = About.TASK

    def __str__(self) -> str:
        return self.label or self.name

    @property
    def watched(self) -> frozenset[str]:
        return frozenset(f"{self.watch} {'' if self.needs_only_that else FOR_ANY_RULE}".split())

    def mismatch(self, expected: Observation, got: Observation) -> Mismatch | None:
        if self.about is not About.TASK:
            return self.test(expected, got)
        try:
            found = self.test(_Recorded(expected, self), _Recorded(got, self))  # type: ignore[arg-type]
            if found and not isinstance(found, Mismatch):
                raise TypeError(f"its test must return a Mismatch or None, not {found!r}")
        except _NotOnThisCase:
            return None
        except Exception as error:
            raise RuleError(
                f"The exercise's rule '{self}' could not judge this, which is for its author to "
                f"mend ({type(error).__name__}: {error})."
            ) from error
        return found


class _NotOnThisCase(BaseException):
    """A rule has read a fact that only some cases have, and so does not apply to this one."""


class _Recorded:
    """An observation, as a task's rule sees it: a fact that was not recorded cannot be read."""

    def __init__(self, observation: Observation, rule: Rule) -> None:
        self._observation, self._rule = observation, rule

    def __getattr__(self, fact: str) -> Any:
        value = getattr(self._observation, fact)
        if fact in WATCH_FOR and WATCH_FOR[fact] not in self._rule.watched:
            raise LookupError(f"{fact} is recorded only for a rule with watch={WATCH_FOR[fact]!r}")
        if fact in WATCH_FOR and value is None:
            raise _NotOnThisCase
        return value


def watched_for(rules: Sequence[Rule]) -> frozenset[str]:
    return frozenset().union(*(rule.watched for rule in rules))
