"""A row for each student and assignment, and the files that need a person's attention."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from stridebook.grading.intake import IS_CHAPTER, Attempt
from stridebook.grading.naming import Student
from stridebook.grading.roster import Roster
from stridebook.grading.settings import Adjustment, Course

EXPECTED_SHARE = 0.5  # of the most-sent assignment's count; below it, a file is probably a slip


class Flag(NamedTuple):
    file: str
    reason: str


@dataclass(eq=False)
class Row:
    student: Student
    assignment: str
    points: dict[str, float]  # what each exercise is worth
    attempt: Attempt | None = None
    label: str = ""  # the student's name, with their id if another has that name too
    notes: list[str] = field(default_factory=list)
    earned: dict[str, float] = field(default_factory=dict)
    adjustments: list[Adjustment] = field(default_factory=list)

    @property
    def runnable(self) -> Attempt | None:
        return self.attempt if self.attempt and not self.attempt.problem else None

    @property
    def status(self) -> str:
        if self.runnable or self.adjustments:  # an adjustment alone is a mark given by hand
            return "graded"
        return "not gradable" if self.attempt else "missing"

    @property
    def score(self) -> float | None:
        total = sum(self.earned.values()) + sum(a.points for a in self.adjustments)
        return max(total, 0) if self.status == "graded" else None

    @property
    def max_score(self) -> float:
        return sum(self.points.values())


class Gradebook:
    def __init__(self, attempts: Iterable[Attempt], course: Course, roster: Roster | None) -> None:
        self.course = course
        self.flags: list[Flag] = []
        self.rows: list[Row] = []
        sent: dict[Student, list[Attempt]] = {s: [] for s in roster.students} if roster else {}
        for attempt in attempts:
            sent.setdefault(self._sender(attempt, roster), []).append(attempt)
        counts = Counter(t for own in sent.values() for t in {a.assignment for a in own} if t)
        usual = [t for t in sorted(counts) if counts[t] >= EXPECTED_SHARE * max(counts.values())]
        self.expected = list(course.plans) or usual
        for student, own in sent.items():
            self._add_rows(student, own, enrolled=roster is not None and student in roster.students)
        namesakes = Counter(student.name for student in sent)
        for row in self.rows:
            name, number, _ = row.student
            row.label = f"{name} ({number})" if namesakes[name] > 1 and number else name
        self.rows.sort(key=lambda row: (row.label.casefold(), row.assignment))
        for position, adjustment in enumerate(course.adjustments):
            self._adjust(f"adjustment[{position}]", adjustment)

    @property
    def assignments(self) -> list[str]:
        return sorted({row.assignment for row in self.rows if row.assignment})

    def flag(self, attempt: Attempt, reason: str) -> None:
        self.flags.append(Flag(attempt.file.path, reason))

    def _sender(self, attempt: Attempt, roster: Roster | None) -> Student:
        sender = attempt.origin.student
        found = sorted(roster.candidates(sender)) if roster else [sender]
        if len(found) == 1:
            return found[0]
        who = " and ".join(f"{s.name} ({s.id})" for s in found) or "nobody"
        self.flag(attempt, f"It matches {who} on the roster, so it is left out of the upload.")
        return sender._replace(site="unmatched")

    def _add_rows(self, student: Student, own: list[Attempt], enrolled: bool) -> None:
        by_assignment: dict[str, list[Attempt]] = defaultdict(list)
        for attempt in sorted(own, key=lambda a: a.recency):
            by_assignment[attempt.assignment].append(attempt)
        unusable = by_assignment.pop("", [])
        if by_assignment:  # chapters beside the answers only mean that a whole folder was sent
            unusable = [attempt for attempt in unusable if attempt.problem != IS_CHAPTER]
        for attempt in unusable:
            self.flag(attempt, f"The file {attempt.problem}.")
        for title, (*earlier, latest) in by_assignment.items():
            row = self._row(student, title, latest)
            if earlier:
                others = ", ".join(attempt.file.path for attempt in earlier)
                row.notes.append(f"The latest of {len(earlier) + 1} attempts counts, not {others}.")
                self.flag(latest, row.notes[-1])
            if title not in self.expected:
                self.flag(latest, f"It answers {title}, unlike most. Is it the wrong notebook?")
        # An unusable file may be meant for any assignment that the student has not answered.
        suspect = max(unusable[::-1], key=lambda a: a.file.holds_code, default=None)
        if suspect and by_assignment and not suspect.file.holds_code:
            suspect = None
        for title in self.expected or [""]:
            if title not in by_assignment and (suspect or enrolled):
                row = self._row(student, title, suspect)
                row.notes += [f"The file {suspect.problem}."] if suspect else []

    def _row(self, student: Student, title: str, attempt: Attempt | None) -> Row:
        self.rows.append(Row(student, title, self.course.points(title), attempt))
        return self.rows[-1]

    def _adjust(self, key: str, adjustment: Adjustment) -> None:
        """It may be for an assignment that is not in this download, and then waits for its turn."""
        rows = [row for row in self.rows if row.assignment == adjustment.assignment]
        if not rows:
            return
        name = str(adjustment.student)
        found = [row for row in rows if name in (row.label, row.student.id)]
        if len(found) > 1:
            raise self.course.error(f"{key}.student", f"names {name!r}, which fits several people")
        if not found:
            self.course.require(f"{key}.student", name, (row.label for row in rows))
        found[0].adjustments.append(adjustment)
