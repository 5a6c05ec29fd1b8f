"""The course file: what is assigned, when it is due, and the exceptions made for people."""

import hashlib
import math
import re
import tomllib
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime, time
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, available_timezones

import msgspec

from stridebook import catalog
from stridebook.catalog.imports import own_modules
from stridebook.checking import Exercise
from stridebook.errors import UserError
from stridebook.teaching.sites import SITES
from stridebook.teaching.written import question_key

Percent = Annotated[float, msgspec.Meta(ge=0, le=100)]
_ADDRESS = re.compile(r"(git\+)?(https?|ssh|file)://[\w.:/@%+~=?#-]+")  # nothing that a shell reads
WHOLE = ""  # as an item of the scores table, the whole assignment
# The columns of grades.csv, which has one for each exercise and question between these.
FIRST_COLUMNS = ("student", "assignment", "score", "max_score", "status")
LAST_COLUMNS = ("adjustment", "late", "id", "file", "note", "days_late", "late_penalty")


class Question(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    points: float
    prompt: str = ""


class Plan(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    name: Annotated[str, msgspec.Meta(min_length=1)]
    exercises: list[str] | None = None  # by default, those of the chapter or file of that name
    # Checked below, since msgspec's message would not name the key. A number is an exam's total.
    points: dict[str, Any] | float = {}
    column: str | None = None
    voided: list[str] = []
    due: Any = None  # a datetime, once checked
    late_percent_per_day: Percent = 0
    late_percent_limit: Percent = 100
    written: list[Question] = []

    @property
    def weights(self) -> dict[str, float]:
        """Give the points that the file states for exercises."""
        return self.points if isinstance(self.points, dict) else {}


class Personal(msgspec.Struct, forbid_unknown_fields=True):
    student: str | int
    assignment: str


class Adjustment(Personal):
    points: float
    comment: str


class Extension(Personal):
    due: Any


class Excusal(Personal):
    comment: str = ""


class Group(msgspec.Struct, forbid_unknown_fields=True):
    members: Annotated[list[str | int], msgspec.Meta(min_length=1)]
    name: str | int = ""  # the name or id that its files come under, if that is no member's
    assignment: str = ""  # by default, every one


class CourseFile(msgspec.Struct, forbid_unknown_fields=True):
    version: Literal[1, 2] = 1
    site: str | None = None
    timezone: str | None = None
    timeout: Annotated[float, msgspec.Meta(ge=0.1, le=3600)] | None = None
    install_from: str | None = None
    exercise_files: list[str] = []
    scores: Annotated[str, msgspec.Meta(min_length=1)] | None = None
    assignment: list[Plan] = []
    adjustment: list[Adjustment] = []
    extension: list[Extension] = []
    excusal: list[Excusal] = []
    group: list[Group] = []


class Course:
    """A course file, checked against the catalog. With no file, each chapter is an assignment."""

    def __init__(self, path: Path | None = None, exercise_files: Sequence[Path] = ()) -> None:
        self.path = path
        stated = _read(path) if path else CourseFile()
        self.site, self.timeout = stated.site and stated.site.casefold(), stated.timeout
        if self.site is not None and self.site not in SITES:
            raise self.error("site", f"must be one of {', '.join(SITES)}, not {stated.site!r}")
        self.zone = None if stated.timezone is None else self._zone(stated.timezone)
        self.install_from = stated.install_from
        if self.install_from is not None and not _ADDRESS.fullmatch(self.install_from):
            raise self.error("install_from", "must be an address that pip takes: git+https://...")
        listed = [(path or Path()).parent / name for name in stated.exercise_files]
        self.exercise_files = [*listed, *exercise_files]
        self.scores = path.parent / stated.scores if path and stated.scores else None
        self._sources = catalog.extended(*self.exercise_files)
        self.exercises = {e.name: e for found in self._sources.values() for e in found}
        self.plans = {plan.name: plan for plan in stated.assignment}
        self.groups = stated.group
        self.assignments: catalog.Assignments = {}
        for number, plan in enumerate(stated.assignment):
            self._add_plan(f"assignment[{number}]", plan)
        for title, found in self._sources.items():
            self.assignments.setdefault(title, found)
        self.names = set(self.exercises).union(*map(self.names_in, self.plans))  # questions too
        self.personal: dict[str, Personal] = {}  # by their keys in the file
        for table in ("adjustment", "extension", "excusal"):
            for number, entry in enumerate(getattr(stated, table)):
                self._add_personal(f"{table}[{number}]", entry)
        for number, group in enumerate(self.groups):
            if group.assignment:
                self.require(f"group[{number}].assignment", group.assignment, self.assignments)

    @property
    def notices(self) -> list[str]:
        """Name each of the book's exercises that one of the instructor's has replaced."""
        return [
            f"Your own {exercise.name} replaces the book's, so the chapter {title} is without it."
            for title, found in catalog.assignments().items()
            for exercise in found
            if self.exercises[exercise.name] is not exercise
        ]

    def plan(self, assignment: str) -> Plan:
        return self.plans.get(assignment, Plan(assignment))

    def points(self, assignment: str) -> dict[str, float]:
        """List what each exercise that counts is worth."""
        plan = self.plan(assignment)
        counted = [e for e in self.assignments.get(assignment, []) if e.name not in plan.voided]
        return {e.name: plan.weights.get(e.name, e.points) for e in counted}

    def questions(self, assignment: str) -> dict[str, Question]:
        """List the written questions that count, by their keys."""
        plan = self.plan(assignment)
        counted = [question for question in plan.written if question.name not in plan.voided]
        return {question_key(assignment, question.name): question for question in counted}

    def worths(self, assignment: str) -> dict[str, float]:
        """List what each exercise and question that counts is worth, and last the WHOLE."""
        written = {q.name: q.points for q in self.questions(assignment).values()}
        items, stated = self.points(assignment) | written, self.plan(assignment).points
        return items | {WHOLE: sum(items.values()) if isinstance(stated, dict) else stated}

    def worth(self, assignment: str) -> float:
        return self.worths(assignment)[WHOLE]

    def names_in(self, assignment: str) -> set[str]:
        """List an assignment's exercises and its questions' keys, voided ones too."""
        keys = {question_key(assignment, q.name) for q in self.plan(assignment).written}
        return keys.union(exercise.name for exercise in self.assignments[assignment])

    def leave_out(self, assignment: str, names: Collection[str]) -> None:
        self.assignments[assignment] = [
            e for e in self.assignments[assignment] if e.name not in names
        ]

    def sharing_a_column(self, assignment: str) -> list[str]:
        """List the assignments that are summed with this one in the upload, itself among them."""
        column = self.plan(assignment).column
        return [n for n, p in self.plans.items() if column and p.column == column] or [assignment]

    def source_of(self, exercise: str) -> str:
        """Name the chapter, or the instructor's file, that an exercise comes from."""
        return next(t for t, found in self._sources.items() if self.exercises[exercise] in found)

    def own_versions(self) -> dict[str, str]:
        """Hash, for each of the instructor's exercises, its file and what that imports."""
        versions: dict[str, str] = {}
        for file in self.exercise_files:
            sources = [file, *own_modules(file).values()]
            digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]
            versions |= {exercise.name: digest for exercise in self._sources[file.stem]}
        return versions

    def terms(self, assignment: str) -> str:
        """Hash all that the file says about an assignment."""
        personal = [entry for entry in self.personal.values() if entry.assignment == assignment]
        groups = [group for group in self.groups if group.assignment in ("", assignment)]
        settings = [str(setting) for setting in (self.zone, self.timeout) if setting]
        text = msgspec.json.encode([self.plan(assignment), personal, groups, *settings])
        return hashlib.sha256(text).hexdigest()[:16]

    def require_assignment(self, name: str) -> None:
        if name not in self.assignments:
            choices = ", ".join(self.assignments)
            advice = "" if self.path else " For one of your own, give --course."
            raise UserError(f"No assignment is called {name!r}: {choices}.{advice}")
        if not self.worth(name):
            raise UserError(f"{name} is worth no points. Give one of its exercises some.")

    def error(self, key: str, fault: str) -> UserError:
        return UserError(f"{self.path}: `{key}` {fault}.")

    def require(self, key: str, name: str, known: Iterable[str]) -> None:
        if name not in (choices := list(known)):
            raise self.error(key, f"names {name!r}, which is unknown here{nearest(name, choices)}")

    def _zone(self, name: str) -> ZoneInfo:
        """Take a place's name only: `EST` would keep winter time all year."""
        places = {zone for zone in available_timezones() if "/" in zone} | {"UTC"}
        if name not in places:
            fault = f"must be an IANA name such as America/New_York, not {name!r}"
            raise self.error("timezone", fault + nearest(name, places))
        return ZoneInfo(name)

    def _add_plan(self, key: str, plan: Plan) -> None:
        if self.plans[plan.name] is not plan:
            raise self.error(f"{key}.name", f"lists {plan.name!r}, which comes again later")
        self.assignments[plan.name] = self._exercises_of(key, plan)
        names = [exercise.name for exercise in self.assignments[plan.name]]
        self._check_questions(key, plan, names)
        for name in plan.voided:
            self.require(f"{key}.voided", name, [*names, *(q.name for q in plan.written)])
        for name, points in plan.weights.items():
            self.require(f"{key}.points", name, names)
            self._require_points(f"{key}.points.{name}", points)
        if not isinstance(plan.points, dict):
            self._require_points(f"{key}.points", plan.points)
            if names or plan.written:
                fault = "can be one number only with no exercises or questions, as for an exam"
                raise self.error(f"{key}.points", fault)
        if not self.worth(plan.name):
            raise self.error(key, "leaves no points to be had")
        if plan.due is not None:
            plan.due = self._deadline(f"{key}.due", plan.due)
        if 0 < plan.late_percent_per_day < 1:
            raise self.error(f"{key}.late_percent_per_day", "is a percentage: write 10, not 0.1")

    def _check_questions(self, key: str, plan: Plan, exercises: Sequence[str]) -> None:
        taken = {name.casefold() for name in (*exercises, *FIRST_COLUMNS, *LAST_COLUMNS)}
        for number, question in enumerate(plan.written):
            own, name = f"{key}.written[{number}]", question.name
            if not re.fullmatch(r"[^\W\d]\w*", name):
                raise self.error(f"{own}.name", f"must be one word, such as q1, not {name!r}")
            if name.casefold() in taken:
                raise self.error(f"{own}.name", f"is {name!r}, which is in use already")
            taken.add(name.casefold())
            self._require_points(f"{own}.points", question.points)

    def _require_points(self, key: str, points: Any) -> None:
        if type(points) not in (int, float) or not 0 <= points < math.inf:
            raise self.error(key, f"must be 0 or more, not {points!r}")

    def _exercises_of(self, key: str, plan: Plan) -> list[Exercise]:
        is_an_exam = not isinstance(plan.points, dict) and plan.name not in self._sources
        if plan.exercises is None and is_an_exam:
            return []
        if plan.exercises is None:
            try:
                self.require(f"{key}.name", plan.name, self._sources)
            except ValueError as error:
                advice = "Name a chapter, or list its `exercises`, which may be []"
                raise UserError(f"{error} {advice}. For an exam, give `points = 40`.") from None
            return self._sources[plan.name]
        found = []
        for name in plan.exercises:
            self.require(f"{key}.exercises", name, [*self.exercises, *self._sources])
            found += [self.exercises[name]] if name in self.exercises else self._sources[name]
        return list(dict.fromkeys(found))

    def _add_personal(self, key: str, entry: Personal) -> None:
        self.require(f"{key}.assignment", entry.assignment, self.assignments)
        if isinstance(entry, Adjustment) and not math.isfinite(entry.points):
            raise self.error(f"{key}.points", "must be a finite number")
        if isinstance(entry, Extension):
            entry.due = self._deadline(f"{key}.due", entry.due)
        self.personal[key] = entry

    def _deadline(self, key: str, value: object) -> datetime:
        """Read a deadline. A date alone means the end of that day."""
        try:
            if isinstance(value, str):
                text = value.strip()
                value = (datetime if ":" in text else date).fromisoformat(text)
            if isinstance(value, date):
                return value if isinstance(value, datetime) else datetime.combine(value, time.max)
        except ValueError:
            pass
        raise self.error(
            key, f"must be a date such as 2026-03-01 or 2026-03-01 17:00:00, not {value}"
        )


def nearest(name: str, choices: Iterable[str]) -> str:
    return "".join(f" (did you mean {n!r}?)" for n in get_close_matches(name, list(choices), 1))


def _read(path: Path) -> CourseFile:
    try:
        return msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), CourseFile)
    except UnicodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise UserError(f"{path}: {str(error).replace('`$.', '`')}") from None
