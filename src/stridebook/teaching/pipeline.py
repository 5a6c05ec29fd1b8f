"""Grade a download into a term's folder. `grade` is the outline of the whole job."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from stridebook import __version__
from stridebook.errors import UserError
from stridebook.execution.sandbox import require_sandbox
from stridebook.owned import owned_folder
from stridebook.owned.ignoring import ignore_in_git
from stridebook.teaching import migrate, reports
from stridebook.teaching.assignments import assignments_of
from stridebook.teaching.attempts import fitting
from stridebook.teaching.course_file import Course
from stridebook.teaching.download import Download, read_download
from stridebook.teaching.gradebook import Gradebook
from stridebook.teaching.people import Directory
from stridebook.teaching.reports.upload import Upload
from stridebook.teaching.roster import Roster
from stridebook.teaching.running import Batch, Progress
from stridebook.teaching.scores import Scores
from stridebook.teaching.sent import merged, require_one_version
from stridebook.teaching.sites import PLAIN, SITES
from stridebook.teaching.store import Store
from stridebook.teaching.term import Change, Record, Sheet, Term, changes_between


@dataclass(frozen=True, kw_only=True)
class Options:
    """The flags of `stridebook grade`. Each is described in its `--help`."""

    assignments: Sequence[str] = ()
    roster: Path | None = None
    column: str | None = None
    site: str | None = None
    seed: int | None = None
    timeout: float | None = None
    sandbox: bool = True
    regrade: bool = False
    forget: Sequence[str] = ()
    forget_students: Sequence[str] = ()
    forget_files: Sequence[str] = ()


@dataclass
class Graded:
    """What a run did."""

    sheets: dict[str, Sheet]  # those that it graded
    notices: list[str]  # about the run, and not about any one sheet
    changes: list[Change]
    programs_run: int

    @property
    def records(self) -> list[Record]:
        return [record for sheet in self.sheets.values() for record in sheet.records]


def grade(
    source: Path | None,
    out: Path,
    course: Course,
    options: Options,
    on_progress: Progress = lambda done, total: None,
) -> Graded:
    """Add a folder, a zip or one file to the term in `out`, and write its tables and pages.

    With no `source`, the assignments in `options` are marked from what the folder has already.
    Whatever has to be asked raises UserError, before any code is run or any file is written.
    """
    _require_usable(source, out, course, options)
    scores = Scores(course)
    with owned_folder(out, "results/written.json") as ours:
        store = Store(out)
        term = migrate.open_term(ours, store)
        ours.claim(reports.to_be_replaced(ours.names, has_upload=bool(options.roster)))
        before = {title: list(sheet.records) for title, sheet in term.sheets.items()}
        for title in options.forget:
            term.forget(title)
        dropped = {student: term.forget_student(student) for student in options.forget_students}

        roster = Roster(options.roster) if options.roster else None
        site = SITES.get(options.site or course.site or "")
        download = read_download(source, out, course, roster, site) if source else Download()
        titles = options.assignments or assignments_of(download.files, course, options.column)
        for path in options.forget_files:
            term.forget_file(path, titles)
        store.unsaved_code = download.code
        store.seed = store.seed if options.seed is None else options.seed
        notices = course.notices + [
            each.notice for each in (roster, scores) if each and each.notice
        ]
        notices += _on_an_absent_table(term, scores)
        books = []
        for title in dict.fromkeys(titles):
            sheet = term.sheets.setdefault(title, Sheet(seed=store.seed, release=__version__))
            _remember_options(title, sheet, download, course, options)
            _add_download(title, sheet, download, titles, course)
            notices += _leave_out_newer_exercises(title, sheet, course)
            if roster:
                sheet.enrol(roster.students)
            if not source:
                _do_without_a_download(title, term, course)
                notices += _on_newer_work(title, sheet, roster) if roster else []
            books.append(Gradebook(title, sheet, course, scores, store))
        _require_gone(dropped, books)
        upload = Upload(roster, titles, course, options.column) if roster else None

        ignore_in_git(out, [*reports.FILES, *reports.OCCASIONAL, "students", "results"])
        if options.seed is None and not options.regrade:
            notices += migrate.reuse_results(books, store)
        contents = {file.content for book in books for file in book.sheet.files}
        given = download.code if source else contents
        batches = [Batch(book, store, given if options.regrade else ()) for book in books]
        store.save(contents)
        for batch, book in zip(batches, books):
            batch.run(options.sandbox, on_progress)
            book.close()

        notices += [warning for batch in batches for warning in batch.warnings]
        if not upload and "upload.csv" in ours.names:
            notices.append("upload.csv was out of date, and is gone. For a new one, give --roster.")
        notices += _on_the_other_assignments(term, titles, course, scores)
        changes: list[Change] = []
        for title in sorted(before.keys() & term.sheets.keys()):
            changes += changes_between(before[title], term.sheets[title].records)
        _put_in_order(term, course)
        ours.write(reports.files(term, titles, store, scores, upload, notices, changes))
    sheets = {book.title: book.sheet for book in books}
    return Graded(sheets, notices, changes, sum(len(batch.jobs) for batch in batches))


def _require_usable(source: Path | None, out: Path, course: Course, options: Options) -> None:
    if not source and not options.assignments:
        raise UserError("Give a download, or an --assignment to mark without one.")
    if options.sandbox and (source or any(map(course.points, options.assignments))):
        require_sandbox()
    ours = {(out / name).resolve() for name in (*reports.FILES, *reports.OCCASIONAL)}
    if course.scores and course.scores.resolve() in ours:
        raise course.error("scores", "names a file that each run writes. Name a copy of it")
    if source and source.resolve() == out.resolve():
        raise UserError("--out must not be the folder of submissions itself.")
    if options.site is not None and options.site not in SITES:
        raise UserError(f"--site must be one of {', '.join(SITES)}, not {options.site!r}.")
    if course.timeout and options.timeout not in (None, course.timeout):
        raise course.error("timeout", f"is {course.timeout:g}. Change it there, not with --timeout")


def _remember_options(
    title: str, sheet: Sheet, download: Download, course: Course, options: Options
) -> None:
    """See that no mark moves because a flag was left out this time."""
    course.require_assignment(title)
    if not course.path and (sheet.scores or sheet.terms not in ("", course.terms(title))):
        raise UserError(
            f"{title} was graded with a course file. Give --course, or --forget {title} to start "
            "it afresh."
        )
    is_read_otherwise = sheet.site and download.site not in (SITES[sheet.site], PLAIN)
    if is_read_otherwise and not (options.site or course.site):
        raise UserError(
            f"{title} was graded with --site {sheet.site}, and these files are named as "
            f"{download.site.title} names them. Give --site again."
        )
    sheet.site = options.site or sheet.site
    sheet.timeout = options.timeout or sheet.timeout
    sheet.seed = sheet.seed if options.seed is None else options.seed


def _add_download(
    title: str, sheet: Sheet, download: Download, titles: Sequence[str], course: Course
) -> None:
    """Merge in the files, but for those that are plainly for another assignment."""
    homes = {t: set(fitting(download.files, t, course.names_in(t))) for t in titles}
    own = {f for f in homes[title] if f.assignment == title or f.assignment not in titles}
    senders = {file.origin.sender.key for file in own}
    files, unused = [], sheet.unused | download.unused
    for file in download.files:
        is_a_helper = file.sent_as[-1].endswith(".py") and file.origin.sender.key in senders
        if (folder := file.sent_as[0]) != title and folder in course.plans:
            unused[file.path] = f"is in the folder of {folder}"
        elif file in own or is_a_helper or not any(file in home for home in homes.values()):
            files.append(file)
    require_one_version(sheet.files, files)
    sheet.files, sheet.unused = merged(sheet.files, files), dict(sorted(unused.items()))


def _on_an_absent_table(term: Term, scores: Scores) -> list[str]:
    """A table may be named before it is begun. Once it has given marks, it must be there."""
    if not scores.path or scores.path.exists():
        return []
    if marked := [title for title, sheet in term.sheets.items() if sheet.scores]:
        raise UserError(f"{scores.path} does not exist, and {marked[0]} has marks from it.")
    return [f"{scores.path} does not exist yet, so it gives no marks."]


def _do_without_a_download(title: str, term: Term, course: Course) -> None:
    """Require earlier work, or else find who sat an exam."""
    sheet = term.sheets[title]
    if course.points(title) and not (sheet.files or sheet.records):
        raise UserError(f"This folder has no work for {title} yet. Give its download.")
    if not course.points(title) and not (sheet.files or sheet.has_roster):
        sheet.students = term.students_apart_from(title)
        if not sheet.students:
            raise UserError(f"Nothing says who is to have a mark for {title}. Give --roster.")


def _on_newer_work(title: str, sheet: Sheet, roster: Roster) -> Iterator[str]:
    """Say where a worksheet knows of later work than the folder has."""
    times = defaultdict(list)
    for file in sheet.files:
        times[file.origin.sender.key].append(file.origin.arrival.time)
    for record in sheet.records:
        told = roster.arrivals.get(record.student.key)
        own = [time for sender in record.senders for time in times[sender] if time]
        if told and told.time and own and told.time > max(own):
            yield f"{record.label} has sent {title} again since. Give a new download to mark that."


def _require_gone(dropped: dict[str, set[str]], books: Sequence[Gradebook]) -> None:
    """`dropped` gives the assignments from which each student has been dropped."""
    for student, titles in dropped.items():
        lost = ", ".join(sorted(titles - {book.title for book in books}))
        if lost and any(Directory(book.students).called(student) for book in books):
            raise UserError(
                f"{student!r} is in this download or roster, so would stay in the term without "
                f"their marks for {lost}. Give a download and a roster that do not have them."
            )


def _leave_out_newer_exercises(title: str, sheet: Sheet, course: Course) -> list[str]:
    """An exercise that a release has added to a chapter was not set, if the work is from before."""

    def number(release: str) -> list[int]:
        return [int(part) for part in re.findall(r"\d+", release)]

    plan = course.plan(title)
    newer = [
        exercise.name
        for exercise in course.assignments[title]
        if exercise.added_in
        and exercise.name not in [*(plan.exercises or []), *plan.weights]
        and (
            number(exercise.added_in) > number(sheet.release)
            or not any(exercise.name in file.named for file in sheet.files)
        )
    ]
    course.leave_out(title, newer)
    return [
        f"{name} is newer than this work, and counts only if `points` names it." for name in newer
    ]


def _on_the_other_assignments(
    term: Term, titles: Sequence[str], course: Course, scores: Scores
) -> Iterator[str]:
    """They are left as they are, even where that may not be meant."""
    graded = {name for title in titles for name in course.points(title)}
    for title, sheet in term.sheets.items():
        if title in titles:
            continue
        if title in course.plans and sheet.terms not in ("", course.terms(title)):
            yield f"The course file has changed for {title}. To apply that, grade it again."
        if course.path and sheet.scores != scores.digest(title):
            yield f"The scores table has changed for {title}. To apply that, grade it again."
        is_alike = any(graded.intersection(record.marks) for record in sheet.records[:1])
        if title not in course.plans and is_alike:
            yield (
                f"The totals also count {title}, which has some of the same exercises. "
                "If it is the same work, drop it with --forget."
            )
    for title in sorted({row.assignment for row in scores.rows} - term.sheets.keys()):
        yield f"The scores table has marks for {title}, which are in no total until you grade it."


def _put_in_order(term: Term, course: Course) -> None:
    """Follow the course file, and not the order of the runs."""
    known = [title for title in course.assignments if title in term.sheets]
    if len(known) == len(term.sheets):
        term.sheets = {title: term.sheets[title] for title in known}
