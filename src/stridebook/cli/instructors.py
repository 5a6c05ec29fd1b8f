"""Commands for setting and grading work."""

import atexit
import gc
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, echo

from stridebook.cli.errors import plain_errors
from stridebook.cli.options import CourseFile, ExerciseFiles
from stridebook.execution.launchers import Forker

if TYPE_CHECKING:
    from stridebook.teaching.pipeline import Graded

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
    course: CourseFile = None,
    exercises: ExerciseFiles = None,
    answers: Annotated[
        bool, Option("--answers", help="Write the model answers instead, to give out afterwards.")
    ] = False,
) -> None:
    """Write an assignment's notebook for students, after testing any exercises of your own."""
    from stridebook.teaching.course_file import Course
    from stridebook.teaching.handout import write_handout, write_model_answers
    from stridebook.teaching.solutions import absent_helpers
    from stridebook.teaching.tables import in_points

    settings = Course(course, exercises or [])
    points = settings.points(assignment)
    items = list(filter(None, settings.worths(assignment)))
    if answers:
        echo(f"Wrote {write_model_answers(assignment, out, settings)}.")
        if own := [name for name in items if name not in points or name in settings.own_versions()]:
            echo(f"It has no answers to what you set yourself: {', '.join(own)}.")
        return
    path = write_handout(assignment, out, settings)
    echo(f"Wrote {path}, worth {in_points(settings.worth(assignment))}: {', '.join(items)}.")
    for name, helpers in absent_helpers(settings, assignment).items():
        echo(f"{name} builds on {', '.join(helpers)}. Set those too, or students must write them.")
    for notice in settings.notices:
        echo(notice)
    for name in settings.own_versions():
        if name in points and not settings.exercises[name].reference.__doc__:
            echo(f"{name} has no task to read. Write one as its reference's docstring.")


@plain_errors()
def grade(
    out: Annotated[Path, Option(help="The folder for grades.csv and the reports.")],
    path: Annotated[
        Path | None,
        Argument(help="A folder, a zip or one notebook. Leave it out if there is no new work."),
    ] = None,
    assignment: Annotated[
        list[str] | None,
        Option(help="What the files are graded as.  [default: the only one that they can be]"),
    ] = None,
    roster: Annotated[Path | None, Option(help="The course site's gradebook export.")] = None,
    column: Annotated[str | None, Option(help="The roster's column to fill in.")] = None,
    site: Annotated[
        str | None,
        Option(help="canvas, moodle, blackboard, brightspace, nbgrader, or plain for none."),
    ] = None,
    course: CourseFile = None,
    exercises: ExerciseFiles = None,
    seed: Seed = None,
    timeout: Annotated[
        float | None,
        Option(min=0.1, max=3600, help="CPU seconds per exercise.  [default: as before, or 5]"),
    ] = None,
    sandbox: Sandbox = True,
    regrade: Annotated[
        bool, Option("--regrade", help="Run these files again, with this release's checks.")
    ] = False,
    forget: Annotated[
        list[str] | None, Option(help="An assignment to drop from the folder's term.")
    ] = None,
    forget_student: Annotated[
        list[str] | None, Option(help="A student to drop from the folder's term.")
    ] = None,
    forget_file: Annotated[
        list[str] | None, Option(help="A file to drop from this assignment, as grades.csv has it.")
    ] = None,
) -> None:
    """Add a download to the term's folder: marks, totals, feedback and a class report."""
    atexit.register(gc.freeze)  # or Python would search all of torch for garbage as it ends
    with Forker.start_early():  # it imports torch while this process does
        from rich.progress import MofNCompleteColumn, Progress

        from stridebook.teaching import pipeline
        from stridebook.teaching.course_file import Course

        options = pipeline.Options(
            assignments=assignment or [],
            roster=roster,
            column=column,
            site=site and site.casefold(),
            seed=seed,
            timeout=timeout,
            sandbox=sandbox,
            regrade=regrade,
            forget=forget or [],
            forget_students=forget_student or [],
            forget_files=forget_file or [],
        )
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        try:
            with Progress(*columns, auto_refresh=False) as bar:
                task = bar.add_task("Grading", visible=False)

                def show(done: int, total: int) -> None:
                    bar.update(task, completed=done, total=total, visible=True, refresh=True)

                settings = Course(course, exercises or [])
                graded = pipeline.grade(path, out, settings, options, show)
        except KeyboardInterrupt:
            echo("Stopped. Finished results are kept; run the same command to go on.", err=True)
            raise Exit(130) from None
    _tell(graded)
    echo(f"Marks:        {out / 'grades.csv'}, {out / 'totals.csv'}")
    if any(record.wanted for record in graded.records):
        table = settings.scores or 'a table that the course file names: scores = "scores.csv"'
        echo(f"To mark:      {out / 'marking.html'}")
        echo(f"Rows wanted:  {out / 'wanted.csv'}. Copy them to {table}")
    if roster:
        echo(f"To upload:    {out / 'upload.csv'}")
    echo(f"Feedback:     {out / 'feedback.zip'}")
    echo(f"Class report: {out / 'class.html'}")


def _tell(graded: "Graded") -> None:
    from stridebook.files import printable

    counts = Counter(record.status for record in graded.records)
    tally = ", ".join(f"{counts[s]} {s}" for s in ("graded", "not gradable", "missing"))
    tally += "".join(f", {counts[s]} {s}" for s in ("pending", "excused") if counts[s])
    ran = f"Run this time: {graded.programs_run}; the rest were known or alike."
    echo(f"{' and '.join(graded.sheets)}: {tally}. {ran}")
    sheets = graded.sheets.values()
    if unused := sum(len(sheet.unused) + len(sheet.passed_over) for sheet in sheets):
        echo(f"Files that were not used: {unused}. The class report says why.")
    flags = [*graded.notices, *(notice for sheet in sheets for notice in sheet.notices)]
    records = sorted(graded.records, key=lambda record: record.status != "pending")
    flags += dict.fromkeys(f"{f.about}: {f.reason}" for r in records for f in r.flags)
    moved = sorted(graded.changes, key=lambda change: change.old == "pending")  # first marks last
    changes = [f"{c.student}, {c.assignment}: {c.old} in {c.since}, now {c.new}" for c in moved]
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
    course: CourseFile = None,
    exercises: ExerciseFiles = None,
    seed: Seed = None,
    sandbox: Sandbox = True,
) -> None:
    """Write an autograder zip for Gradescope."""
    from stridebook.teaching.course_file import Course
    from stridebook.teaching.gradescope import write_autograder
    from stridebook.teaching.tables import in_points

    settings = Course(course, exercises or [])
    write_autograder(assignment, out, settings, seed, sandbox)
    echo(f"Wrote {out}, worth {in_points(sum(settings.points(assignment).values()))}.")
    for question in settings.questions(assignment).values():
        worth = in_points(question.points)
        echo(f"Add {question.name} ({worth}) to the outline on Gradescope, for manual grading.")
    if settings.scores:
        echo(f"It does not use {settings.scores}: give marks by hand on Gradescope.")
    echo("It has not been tried on the live service: use Test Autograder before you release it.")
