"""The whole job: from a course site's download to the marks, the upload and the reports."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from stridebook.grading import exports, reports
from stridebook.grading.gradebook import Gradebook
from stridebook.grading.intake import attempts_in
from stridebook.grading.marking import mark
from stridebook.grading.roster import Roster
from stridebook.grading.running.runner import SECONDS, Runner, require_sandbox
from stridebook.grading.settings import Course
from stridebook.grading.store import Store, write_whole


def grade(
    source: Path,
    out: Path,
    *,
    course: Course | None = None,
    roster: Path | None = None,
    column: str | None = None,
    seed: int | None = None,
    sandbox: bool = True,
    seconds: float = SECONDS,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Gradebook:
    """Grade a folder, a zip or one notebook into `out`. Bad input raises ValueError."""
    if sandbox:
        require_sandbox()
    if source.resolve() == out.resolve():
        raise ValueError("--out must not be the folder of submissions itself.")
    course = course or Course()
    listed = Roster(roster) if roster else None
    found = list(attempts_in(source, course.assignments, skip=out.resolve()))
    if roster and source.is_dir():  # the export may have been saved among the submissions
        found = [a for a in found if (source / a.file.path).resolve() != roster.resolve()]
    if not found:
        raise ValueError(f"{source} holds no submissions.")
    book = Gradebook(found, course, listed)
    upload = exports.Upload(listed, book, column) if listed else None

    store = Store(out, seed, seconds, course.exercise_files)
    attempts = [row.runnable for row in book.rows if row.runnable]
    new = list({store.path(a): a for a in attempts if not store.get(a)}.values())
    if new:
        on_progress(0, len(new))
        programs = ((a, a.program(), course.assignments[a.assignment]) for a in new)
        exercises = [e for title in {a.assignment for a in new} for e in course.assignments[title]]
        with closing(mark(programs, exercises, store.seed, Runner(sandbox, seconds))) as results:
            for done, (attempt, result) in enumerate(results, start=1):
                store.put(attempt, result)
                on_progress(done, len(new))

    _enter_marks(book, store)
    write_whole(out / "grades.csv", exports.grades_csv(book))
    if upload:
        write_whole(out / "upload.csv", upload.filled())
    reports.write_reports(book, store, out)
    return book


def _enter_marks(book: Gradebook, store: Store) -> None:
    for row in book.rows:
        if not row.runnable or not (result := store.get(row.runnable)):
            continue
        verdicts = [result.verdicts[name] for name in row.points]
        row.earned = {v.exercise: row.points[v.exercise] * v.passed for v in verdicts}
        row.notes += result.notes
        if all(verdict.status == "not attempted" for verdict in verdicts):
            book.flag(row.runnable, "No exercise is attempted. Was it saved before it was sent?")
        for verdict in verdicts:
            if verdict.broken_rule in ("runs", "syntax"):
                book.flag(row.runnable, f"{verdict.exercise}: {verdict.cause}")
