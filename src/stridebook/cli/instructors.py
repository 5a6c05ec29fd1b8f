"""Commands for grading a class."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

from stridebook.cli.errors import plain_errors
from stridebook.cli.options import CourseFile, ExerciseFiles

FLAGS_SHOWN = 10
Seed = Annotated[int | None, Option(help="Draws the cases.  [default: a secret one, stored]")]
Sandbox = Annotated[
    bool, Option(help="Confine students' code. Without, it can do all that you can.")
]


@plain_errors()
def grade(
    path: Annotated[Path, Argument(help="A folder, a zip or one notebook.")],
    out: Annotated[Path, Option(help="The folder for grades.csv and the reports.")],
    roster: Annotated[Path | None, Option(help="The course site's gradebook export.")] = None,
    column: Annotated[str | None, Option(help="The roster's column to fill in.")] = None,
    course: CourseFile = None,
    exercises: ExerciseFiles = None,
    seed: Seed = None,
    timeout: Annotated[float, Option(min=0.1, max=3600, help="CPU seconds per exercise.")] = 5,
    sandbox: Sandbox = True,
) -> None:
    """Grade a class: write grades.csv, a page for each student and a class report."""
    from rich.progress import MofNCompleteColumn, Progress

    from stridebook.grading import pipeline
    from stridebook.grading.settings import Course

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    try:
        with Progress(*columns, auto_refresh=False) as bar:
            task = bar.add_task("Grading", visible=False)
            book = pipeline.grade(
                path,
                out,
                course=Course(course, exercises or []),
                roster=roster,
                column=column,
                seed=seed,
                sandbox=sandbox,
                seconds=timeout,
                on_progress=lambda done, total: bar.update(
                    task, completed=done, total=total, visible=True, refresh=True
                ),
            )
    except KeyboardInterrupt:
        echo("Stopped. Finished results are kept; run the same command to go on.", err=True)
        raise Exit(130) from None
    counts = Counter(row.status for row in book.rows)
    tally = ", ".join(f"{counts[s]} {s}" for s in ("graded", "not gradable", "missing"))
    echo(f"{tally}. Run this time: {bar.tasks[0].completed:.0f}; the rest were known or alike.")
    if book.flags:
        echo(f"For your attention ({len(book.flags)}; the class report lists all):")
    for flag in sorted(book.flags)[:FLAGS_SHOWN]:
        echo(f"  {flag.file}: {flag.reason}")
    echo(f"Marks:        {out / 'grades.csv'}")
    if roster:
        echo(f"To upload:    {out / 'upload.csv'}")
    echo(f"Class report: {out / 'class.html'}")


@plain_errors()
def gradescope(
    assignment: Annotated[str, Argument(help="A notebook's name, such as 01_stride.")],
    out: Annotated[Path, Option(help="The zip to write.")] = Path("autograder.zip"),
    course: CourseFile = None,
    exercises: ExerciseFiles = None,
    seed: Seed = None,
    sandbox: Sandbox = True,
) -> None:
    """Write an autograder zip for Gradescope."""
    from stridebook.grading.gradescope import write_autograder
    from stridebook.grading.settings import Course

    settings = Course(course, exercises or [])
    write_autograder(assignment, out, settings, seed, sandbox)
    echo(f"Wrote {out}, worth {sum(settings.points(assignment).values()):g} points.")
    echo("It has not been tried on the live service: use Test Autograder before you release it.")
