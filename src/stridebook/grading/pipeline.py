"""The whole job: from a course site's download to the marks, the upload and the reports."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from stridebook.checking import Judge
from stridebook.checking.validation import require_sound
from stridebook.errors import UserError
from stridebook.grading import exports
from stridebook.grading.exports.feedback import write_feedback
from stridebook.grading.exports.pages import page_name
from stridebook.grading.exports.reports import write_reports
from stridebook.grading.exports.upload import Upload
from stridebook.grading.gradebook.rows import Gradebook
from stridebook.grading.intake.attempts import Attempt, attempts_in
from stridebook.grading.marking.judging import mark
from stridebook.grading.marking.store import Store
from stridebook.grading.roster import Roster
from stridebook.grading.running.runner import SECONDS, Runner, require_sandbox
from stridebook.grading.settings import Syllabus
from stridebook.grading.term import first_release
from stridebook.grading.term.entering import doubt_the_rest, enter_results, recognise, sheets_of
from stridebook.grading.term.sheets import FILE, Term
from stridebook.owned import OwnedFiles, write_whole

ALWAYS_WRITTEN = ("grades.csv", "totals.csv", "changes.csv", "class.html", "feedback.zip")
Progress = Callable[[int, int], None]
Jobs = dict[str, tuple[Attempt, list[str]]]  # by their keys in the store


def grade(
    source: Path,
    out: Path,
    *,
    course: Syllabus | None = None,
    roster: Path | None = None,
    column: str | None = None,
    seed: int | None = None,
    sandbox: bool = True,
    seconds: float = SECONDS,
    on_progress: Progress = lambda done, total: None,
    assignment: str | None = None,
    regrade: bool = False,
    forget: Sequence[str] = (),
) -> Gradebook:
    """Grade a folder, a zip or one notebook into `out`. Bad input raises UserError."""
    if sandbox:
        require_sandbox()
    if source.resolve() == out.resolve():
        raise UserError("--out must not be the folder of submissions itself.")
    course = course or Syllabus()
    if assignment is not None:
        course.require_assignment(assignment)
    ours = OwnedFiles(out, "results/written.json", first_release.its_files)
    ours.claim([*ALWAYS_WRITTEN, "upload.csv"] if roster else ALWAYS_WRITTEN)
    store = Store(out, seed, seconds)
    is_ours_already = (out / FILE).exists()
    term = Term.read(out) if is_ours_already else first_release.its_term(out)
    term.forget(forget)

    listed = Roster(roster) if roster else None
    book = Gradebook(_attempts(source, out, course, roster), course, listed, assignment, column)
    recognise(book, term)
    upload = Upload(listed, book, column) if listed else None
    ours.claim(f"students/{page_name(row.label, row.student)}" for row in book.rows)
    judges = _judges_of_own_exercises(book, store.seed)

    if not is_ours_already:
        first_release.keep_its_files(out)
    store.open()
    if jobs := _jobs(book, store, regrade):
        runner = Runner(sandbox, seconds, programs=len(jobs))
        _run(jobs, course, judges, store, runner, on_progress)
    if not regrade and store.seed == store.earlier_seed:
        first_release.let_its_marks_stand(book, term, store)

    enter_results(book, store)
    doubt_the_rest(book, term)
    tables = {"upload.csv": upload.filled(term.proper())} if upload else {}
    sheets = sheets_of(book)
    moved = sorted(term.changes_in(sheets))
    book.changes = moved + (upload.changes if upload else [])
    if upload:
        upload.warn_of_stale_export(moved)
    term.sheets.update(sheets)
    tables["grades.csv"] = exports.grades_csv(term)
    tables["totals.csv"] = exports.totals_csv(term)
    tables["changes.csv"] = exports.changes_csv(book.changes)
    with TemporaryDirectory(prefix="stridebook-") as folder:
        for name, data in tables.items():
            Path(folder, name).write_bytes(data)
        write_reports(Path(folder), term, book.expected, book.changes, store)
        write_feedback(Path(folder, "feedback.zip"), book, sheets, store)
        ours.replace_with(Path(folder))
    write_whole(out / FILE, msgspec.json.encode(term))
    return book


def _attempts(source: Path, out: Path, course: Syllabus, roster: Path | None) -> list[Attempt]:
    found = list(attempts_in(source, course.assignments, skip=out.resolve()))
    if source.is_dir():  # the instructor's own files may have been saved among the submissions
        theirs = {path.resolve() for path in [roster, course.path, *course.exercise_files] if path}
        found = [a for a in found if (source / a.file.path).resolve() not in theirs]
    if not found:
        raise UserError(f"{source} holds no submissions.")
    return found


def _judges_of_own_exercises(book: Gradebook, seed: int) -> dict[str, Judge]:
    """A reference that is sound on the public cases may still go wrong on the secret ones."""
    names = {name for title in book.assignments for name in book.course.points(title)}
    own = sorted(names & book.course.own_versions().keys())
    judges = {name: Judge(book.course.exercises[name], seed) for name in own}
    for judge in judges.values():
        for doubt in require_sound(judge):
            book.doubt(doubt)
    return judges


def _jobs(book: Gradebook, store: Store, regrade: bool) -> Jobs:
    """What has no verdict yet, or one from before the instructor edited its exercise."""
    versions = book.course.own_versions()
    jobs: Jobs = {}
    for row in book.rows:
        for attempt, names in row.parts.items():
            key = store.key(row.assignment, attempt)
            known = None if regrade else store.get(key)
            for name in names:
                if (
                    known
                    and name in known.verdicts
                    and known.versions.get(name) == versions.get(name)
                ):
                    continue
                _, waiting = jobs.setdefault(key, (attempt, []))
                if name not in waiting:
                    waiting.append(name)
    return jobs


def _run(
    jobs: Jobs,
    course: Syllabus,
    judges: dict[str, Judge],
    store: Store,
    runner: Runner,
    on_progress: Progress,
) -> None:
    on_progress(0, len(jobs))
    versions = course.own_versions()
    needed = {name for _, names in jobs.values() for name in names}
    exercises = [judges.get(name) or course.exercises[name] for name in sorted(needed)]
    programs = (
        (key, attempt.program(), [course.exercises[name] for name in names])
        for key, (attempt, names) in jobs.items()
    )
    with closing(mark(programs, exercises, store.seed, runner)) as results:
        for done, (key, result) in enumerate(results, start=1):
            result.versions = {name: versions[name] for name in result.verdicts if name in versions}
            store.put(key, result)
            on_progress(done, len(jobs))
