"""Commands for setting and grading work."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, echo

from stridebook.cli.errors import plain_errors
from stridebook.cli.options import ExerciseFiles, Syllabus

if TYPE_CHECKING:
    from stridebook.grading.gradebook.rows import Gradebook

LINES_SHOWN = 10
Assignment = Annotated[
    str, Argument(help="Its name in the course file, or a chapter's: 01_stride.")
]
Seed = Annotated[int | None, Option(help="Draws the cases.  [default: a secret one, stored]")]
Sandbox = Annotated[
    bool, Option(help="Confine students' code. Without, it can do all that you can.")
]


@plain_errors()
def assign(
    assignment: Assignment,
    out: Annotated[Path, Option(help="The folder for the notebook.")] = Path("handout"),
    course: Syllabus = None,
    exercises: ExerciseFiles = None,
) -> None:
    """Write an assignment's notebook for students, after testing any exercises of your own."""
    from stridebook.grading.handout import write_handout
    from stridebook.grading.settings import Syllabus
    from stridebook.grading.tables import in_points

    settings = Syllabus(course, exercises or [])
    path = write_handout(assignment, out, settings)
    points = settings.points(assignment)
    echo(f"Wrote {path}, worth {in_points(sum(points.values()))}: {', '.join(points)}.")
    for name in settings.own_versions():
        if name in points and not settings.exercises[name].reference.__doc__:
            echo(f"{name} has no task to read. Write one as its reference's docstring.")


@plain_errors()
def grade(
    path: Annotated[Path, Argument(help="A folder, a zip or one notebook.")],
    out: Annotated[Path, Option(help="The folder for grades.csv and the reports.")],
    assignment: Annotated[
        str | None, Option(help="What every file is graded as.  [default: a guess from the files]")
    ] = None,
    roster: Annotated[Path | None, Option(help="The course site's gradebook export.")] = None,
    column: Annotated[str | None, Option(help="The roster's column to fill in.")] = None,
    course: Syllabus = None,
    exercises: ExerciseFiles = None,
    seed: Seed = None,
    timeout: Annotated[float, Option(min=0.1, max=3600, help="CPU seconds per exercise.")] = 5,
    sandbox: Sandbox = True,
    regrade: Annotated[
        bool, Option("--regrade", help="Run every file again, with this release's checks.")
    ] = False,
    forget: Annotated[
        list[str] | None, Option(help="An assignment to drop from the folder's term.")
    ] = None,
) -> None:
    """Grade a download into the term's folder: marks, totals, feedback and a class report."""
    from rich.progress import MofNCompleteColumn, Progress

    from stridebook.grading import pipeline
    from stridebook.grading.settings import Syllabus

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    try:
        with Progress(*columns, auto_refresh=False) as bar:
            task = bar.add_task("Grading", visible=False)
            book = pipeline.grade(
                path,
                out,
                course=Syllabus(course, exercises or []),
                roster=roster,
                column=column,
                seed=seed,
                sandbox=sandbox,
                seconds=timeout,
                assignment=assignment,
                regrade=regrade,
                forget=forget or [],
                on_progress=lambda done, total: bar.update(
                    task, completed=done, total=total, visible=True, refresh=True
                ),
            )
    except KeyboardInterrupt:
        echo("Stopped. Finished results are kept; run the same command to go on.", err=True)
        raise Exit(130) from None
    _tell(book, round(bar.tasks[0].completed))
    echo(f"Marks:        {out / 'grades.csv'}, {out / 'totals.csv'}")
    if roster:
        echo(f"To upload:    {out / 'upload.csv'}")
    echo(f"Feedback:     {out / 'feedback.zip'}")
    echo(f"Class report: {out / 'class.html'}")


def _tell(book: "Gradebook", ran: int) -> None:
    from stridebook.grading.files import printable

    if not book.is_declared and book.expected:
        echo(f"Taken as {' and '.join(book.expected)}. To say otherwise, give --assignment.")
    counts = Counter(row.status for row in book.rows)
    tally = ", ".join(f"{counts[s]} {s}" for s in ("graded", "not gradable", "missing"))
    if counts["excused"]:
        tally += f", {counts['excused']} excused"
    echo(f"{tally}. Run this time: {ran}; the rest were known or alike.")
    flags = [f"{file}: {reason}" for file, reason in dict.fromkeys(book.doubts + book.flags)]
    changes = [
        f"{c.student}, {c.assignment}: {c.old} in {c.since}, now {c.new}" for c in book.changes
    ]
    for heading, lines in [
        ("For your attention ({}; the class report lists all):", flags),
        ("Marks that change ({}; changes.csv lists all):", changes),
    ]:
        if lines:
            echo(heading.format(len(lines)))
        for line in lines[:LINES_SHOWN]:
            echo(f"  {printable(line)}")


@plain_errors()
def gradescope(
    assignment: Assignment,
    out: Annotated[Path, Option(help="The zip to write.")] = Path("autograder.zip"),
    course: Syllabus = None,
    exercises: ExerciseFiles = None,
    seed: Seed = None,
    sandbox: Sandbox = True,
) -> None:
    """Write an autograder zip for Gradescope."""
    from stridebook.grading.gradescope import write_autograder
    from stridebook.grading.settings import Syllabus
    from stridebook.grading.tables import in_points

    settings = Syllabus(course, exercises or [])
    write_autograder(assignment, out, settings, seed, sandbox)
    echo(f"Wrote {out}, worth {in_points(sum(settings.points(assignment).values()))}.")
    echo("It has not been tried on the live service: use Test Autograder before you release it.")
