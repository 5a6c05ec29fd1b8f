"""Tell which assignment a download is for: what was declared, or else the only one that fits."""

from collections.abc import Sequence

from stridebook.errors import UserError
from stridebook.teaching.course_file import Course
from stridebook.teaching.sent import SentFile

Parts = tuple[str, ...]  # one assignment, or several that are summed in one column


def assignments_of(files: Sequence[SentFile], course: Course, column: str | None) -> Parts:
    """Find what every answer in a download belongs to. Raises UserError if that is in doubt."""
    if parts := [title for title, plan in course.plans.items() if column and plan.column == column]:
        return tuple(parts)
    titles = list(course.plans or course.assignments)
    choices: dict[Parts, set[str]] = {}
    for title in titles:
        own = choices.setdefault(tuple(course.sharing_a_column(title)), set())
        own.update(course.names_in(title))
    # An untouched notebook says nothing of what was set, unless all are untouched.
    telling = [file for file in files if file.written.intersection(course.names)] or files
    fits = {file.path: fit for file in telling if (fit := _fits(file, choices, course)) is not None}
    if fits and len(common := set.intersection(*fits.values())) == 1:
        return common.pop()
    advice = "" if course.path else " For a mixture, list it in a course file and give --course."
    raise UserError(
        f"{_what_each_fits(fits)}. Give --assignment, from: {', '.join(titles)}.{advice}"
    )


def _fits(file: SentFile, choices: dict[Parts, set[str]], course: Course) -> set[Parts] | None:
    """List the choices that a file could be for. None if it has none of their exercises."""
    if file.assignment and file.assignment not in course.assignments:
        raise UserError(
            f"{file.path} is the handout of {file.assignment!r}, which is unknown here. "
            "Give the --course or the --exercises that made it, or name another --assignment."
        )
    if declared := {parts for parts in choices if file.assignment in parts}:
        return declared
    every = set().union(*choices.values())
    # A function that it never checks may be only a helper, under an earlier exercise's name.
    for names in (file.written & file.checked, file.written, file.named):
        if names & every:
            return {parts for parts, exercises in choices.items() if names & every <= exercises}
    return None


def _what_each_fits(fits: dict[str, set[Parts]]) -> str:
    if not fits:
        return "No file has an exercise of any assignment"
    examples: dict[str, str] = {}
    for path, fit in fits.items():
        names = " or ".join(sorted(" and ".join(parts) for parts in fit))
        examples.setdefault(names or "several assignments at once", path)
    return ", and ".join(f"{path} is for {names}" for names, path in list(examples.items())[:3])
