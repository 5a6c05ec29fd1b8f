"""Look up the book's published solutions."""

import re
from functools import cache

from stridebook.course.content import ROOT
from stridebook.execution.program import Program
from stridebook.teaching.course_file import Course


def published(course: Course, exercise: str) -> str:
    """Give an exercise's solution, with its helpers that are not exercises. An own one has none."""
    program = solutions_of(course.source_of(exercise))
    if not program or not (answer := program.answer(exercise)):
        return ""
    return program.with_helpers(answer, apart_from=course.exercises)


def absent_helpers(course: Course, title: str) -> dict[str, list[str]]:
    """List, for each exercise that the book builds on others, those that this assignment lacks."""
    found = {}
    for name in course.points(title):
        program = solutions_of(course.source_of(name))
        called = set(re.findall(r"(?<![.\w])(\w+)\(", (program and program.answer(name)) or ""))
        if absent := sorted(called & course.exercises.keys() - course.points(title).keys()):
            found[name] = absent
    return found


@cache
def solutions_of(chapter: str) -> Program | None:
    path = ROOT / "solutions" / f"{chapter}.ipynb"
    return Program.read(path.name, path.read_bytes()) if path.exists() else None
