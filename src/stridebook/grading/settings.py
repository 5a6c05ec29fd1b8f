"""The optional course file: which exercises count, their points, and manual adjustments."""

import math
import tomllib
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal

import msgspec

from stridebook import catalog


class Plan(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    exercises: list[str] | None = None  # those that count; by default, all
    points: dict[str, Any] = {}  # checked below, since msgspec's message would not name the key
    column: str | None = None


class Adjustment(msgspec.Struct, forbid_unknown_fields=True):
    student: str | int
    assignment: str
    points: float
    comment: str


class CourseFile(msgspec.Struct, forbid_unknown_fields=True):
    version: Literal[1] = 1
    exercise_files: list[str] = []
    assignment: list[Plan] = []
    adjustment: list[Adjustment] = []


class Course:
    """A course file, checked against the catalog. With no file, everything counts as it comes."""

    def __init__(self, path: Path | None = None, exercise_files: Sequence[Path] = ()) -> None:
        self.path = path
        try:
            text = path.read_text(encoding="utf-8-sig") if path else ""
            stated = msgspec.convert(tomllib.loads(text), CourseFile)
        except UnicodeError:
            raise ValueError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
        except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
            raise ValueError(f"{path}: {str(error).replace('`$.', '`')}") from None
        listed = [(path or Path()).parent / name for name in stated.exercise_files]
        self.exercise_files = [*listed, *exercise_files]
        self.assignments = catalog.extended(*self.exercise_files)
        self.plans = {plan.name: plan for plan in stated.assignment}
        self.adjustments = stated.adjustment
        for number, plan in enumerate(stated.assignment):
            self._check_plan(f"assignment[{number}]", plan)
        for number, adjustment in enumerate(self.adjustments):
            self.require(
                f"adjustment[{number}].assignment", adjustment.assignment, self.assignments
            )
            if not math.isfinite(adjustment.points):
                raise self.error(f"adjustment[{number}].points", "must be a finite number")

    def points(self, assignment: str) -> dict[str, float]:
        """What each exercise that counts is worth."""
        plan = self.plans.get(assignment, Plan(assignment))
        return {
            exercise.name: plan.points.get(exercise.name, exercise.points)
            for exercise in self.assignments.get(assignment, [])
            if plan.exercises is None or exercise.name in plan.exercises
        }

    def error(self, key: str, fault: str) -> ValueError:
        return ValueError(f"{self.path}: `{key}` {fault}.")

    def require(self, key: str, name: str, known: Iterable[str]) -> None:
        if name not in (choices := list(known)):
            near = "".join(f" (did you mean {n!r}?)" for n in get_close_matches(name, choices, 1))
            raise self.error(key, f"names {name!r}, which is unknown here{near}")

    def _check_plan(self, key: str, plan: Plan) -> None:
        self.require(f"{key}.name", plan.name, self.assignments)
        if self.plans[plan.name] is not plan:
            raise self.error(f"{key}.name", f"lists {plan.name!r}, which comes again later")
        for name in plan.exercises or []:
            self.require(f"{key}.exercises", name, (e.name for e in self.assignments[plan.name]))
        for name, points in plan.points.items():
            self.require(f"{key}.points", name, self.points(plan.name))
            if type(points) not in (int, float) or not 0 <= points < math.inf:
                raise self.error(f"{key}.points.{name}", f"must be 0 or more, not {points!r}")
        if not sum(self.points(plan.name).values()):
            raise self.error(key, "leaves no points to be had")
