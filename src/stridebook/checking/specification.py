"""The specification of an exercise."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple

from stridebook.checking.cases import Case, Trial
from stridebook.checking.draw import FULL_SCHEDULE, Draw
from stridebook.checking.facts import Observation
from stridebook.checking.observing import observe
from stridebook.checking.properties import GRADIENT, result_properties
from stridebook.checking.rule import Rule, watched_for
from stridebook.checking.tolerance import Tolerance

PUBLIC_SEED = 0  # of the cases that learners see
GROWN_CASES = 2
GROWTHS = (3, 7, 16)  # added to every size
SMALL = 500  # elements; only a case that has grown to fewer takes the last step


class Mistake(NamedTuple):
    """A wrong answer that people write. An answer that fails just as it does gets its sentence."""

    breaks: str  # the name of the first rule that it breaks
    answer: Callable[..., Any]
    sentence: str


@dataclass(frozen=True, eq=False)
class Exercise:
    """All that there is to know about one exercise. Only the first two fields are needed."""

    reference: Callable[..., Any]
    """Gives the exercise its name and parameters. It may raise, or write to its arguments."""
    case: Callable[[Draw], tuple[Any, ...]]
    """Draws the arguments of one case."""
    hints: Sequence[str] = ()
    """The idea, then the method, then nearly the answer."""
    rules: Sequence[Rule] = ()
    """What the task requires beyond the right result."""
    mistakes: Sequence[Mistake] = ()
    """Wrong answers to recognise and explain."""
    section: str = ""
    """The id of the book's section that teaches it, or your own words for where to read."""
    points: float = 1
    """What it is worth, unless a course file says otherwise."""
    edge_cases: Sequence[tuple[Any, ...]] = ()
    """Arguments that are always tried, whatever the seed."""
    count: int = FULL_SCHEDULE
    """How many cases to draw."""
    gradients: bool = True
    """Whether gradients must match the reference's."""
    exact: bool = False
    """Compare floats with no tolerance."""
    drive: Callable[..., Any] | None = None
    """`drive(answer, *arguments)` runs an answer that is not simply called, such as a module."""
    cancels: bool = True
    """Whether terms can cancel. If not, each element's tolerance follows its own size alone."""
    locate: Callable[..., str] | None = None
    """`locate(answer, *arguments)` names the first step at which a wrong answer goes wrong."""
    added_in: str = ""
    """The release that added it to a chapter which was out already."""
    budget: Callable[..., int] | None = None
    """`budget(*arguments)` gives the bytes that a rule on memory allows for one case."""

    sealed: ClassVar[bool] = False  # whether it came in a handout, without its reference

    @cached_property
    def name(self) -> str:
        return self.reference.__name__

    @property
    def tolerance(self) -> Tolerance:
        return Tolerance(self.exact, by_element=not self.cancels)

    def all_rules(self) -> list[Rule]:
        """Everything that is judged, in the order in which it is reported."""
        rules = [*result_properties(self.tolerance), *self.rules]
        if self.gradients:
            rules.append(GRADIENT)
        return rules

    def observations_of(self, own: Callable[..., Any], trial: Trial) -> list[Observation]:
        """What the reference, or a known mistake, does."""
        if own is not self.reference:
            return observe(own, trial)
        expected = observe(own, replace(trial, watch=trial.watch - {"loops"}))  # it may be a loop
        if self.budget:
            for case, seen in zip(trial.cases, expected):
                seen.budget = int(self.budget(*case.build(case.fresh_storages()).values()))
        return expected

    def trial(self, seed: int) -> Trial:
        """The cases for a seed."""
        signature = inspect.signature(self.drive or self.reference)
        names = list(signature.parameters)[1 if self.drive else 0 :]

        def freeze(arguments: tuple[Any, ...]) -> Case:
            return Case.of(dict(zip(names, arguments, strict=True)))

        def drawn(number: int, growth: int = 0) -> Case:
            return freeze(self.case(Draw(f"{seed} {self.name}", number, growth)))

        watch = watched_for(self.all_rules())
        cases = [*map(drawn, range(self.count)), *map(freeze, self.edge_cases)]
        numbers = range(min(GROWN_CASES, self.count))
        return Trial(
            cases, self.drive, watch, {n: grown(partial(drawn, n), watch) for n in numbers}
        )


def grown(draw: Callable[[int], Case], watch: frozenset[str]) -> list[Case]:
    """Draw a case with larger sizes, as often as what is watched needs."""
    if "loops" not in watch:
        return [draw(GROWTHS[0])] if "growth" in watch else []
    cases = [draw(growth) for growth in GROWTHS[:-1]]
    return [*cases, draw(GROWTHS[-1])] if cases[-1].size[0] < SMALL else cases


def exercise(
    case: Callable[[Draw], tuple[Any, ...]], **details: Any
) -> Callable[[Callable[..., Any]], Exercise]:
    """Make an Exercise of the decorated reference. `details` are the other fields of Exercise."""
    return lambda reference: Exercise(reference, case, **details)
