"""The command that shows a learner's progress."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, echo

from stridebook.cli.errors import plain_errors
from stridebook.cli.options import CourseFile, ExerciseFiles

if TYPE_CHECKING:
    from stridebook.grading.progress import Sheet


@plain_errors()
def check(
    paths: Annotated[
        list[Path] | None, Argument(help="Notebooks, or folders of them.  [default: here]")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON instead.")] = False,
    course: CourseFile = None,
    exercises: ExerciseFiles = None,
) -> None:
    """Show your progress over your saved notebooks, and what to do next. It runs their code."""
    import msgspec

    from stridebook.grading.progress import progress
    from stridebook.grading.settings import Course

    sheets = progress(paths or [Path()], Course(course, exercises or []).assignments)
    if as_json:
        notebooks = msgspec.to_builtins([sheet._asdict() for sheet in sheets])
        echo(json.dumps({"version": 1, "notebooks": notebooks}, indent=1))
    else:
        _print(sheets)
    if any(sheet.problem for sheet in sheets):
        raise Exit(1)


def _print(sheets: "list[Sheet]") -> None:
    from stridebook.checking.verdict import MARKS
    from stridebook.grading.files import printable

    width = max(len(sheet.file) for sheet in sheets)
    for sheet in sheets:
        marks = " ".join(MARKS[verdict.status] for verdict in sheet.verdicts)
        tally = f"{sum(map(bool, sheet.verdicts)):2} of {len(sheet.verdicts):<2}  {marks}"
        echo(f"{sheet.file:{width}}  {sheet.problem or tally}")
    verdicts = [(sheet.file, verdict) for sheet in sheets for verdict in sheet.verdicts]
    left = sorted((pair for pair in verdicts if not pair[1]), key=lambda p: p[1].status != "failed")
    if verdicts:
        echo(f"\n{len(verdicts) - len(left)} of {len(verdicts)} passed.")
    for file, verdict in left[:1]:
        echo(f"Next, in {file}:")
        echo("\n".join(map(printable, str(verdict).splitlines())))
