"""Version 1 of term.json, which the second release wrote."""

import re
from collections import Counter
from collections.abc import Sequence
from html import unescape
from pathlib import Path

import msgspec

from stridebook.teaching.attempts import Attempt
from stridebook.teaching.gradebook import Gradebook
from stridebook.teaching.people import Student, comparable
from stridebook.teaching.sites import PLAIN, SITES, Origin
from stridebook.teaching.store import result_key
from stridebook.teaching.term import Flag, Mark, Record, Sheet, Status, Term

UNMATCHED = "unmatched"  # stood for the site of a sender who was not on the roster
ID_KINDS = {"canvas": "id", "blackboard": "username"}
TIMEOUTS = [tenths / 10 for tenths in range(1, 36_001)]  # what --timeout took
FILES_TRIED = 10


class OldEntry(msgspec.Struct, kw_only=True):
    student: tuple[str, str, str]  # name, id and site
    person: str  # the same in every assignment
    label: str
    assignment: str
    status: Status
    score: float | None
    max_score: float
    marks: dict[str, Mark]
    files: list[str] = []
    late: bool = False
    days_late: int | None = None
    penalty: float = 0
    adjustments: list[tuple[float, str]] = []
    notes: list[str] = []
    flags: list[Flag] = []
    is_published: bool = False
    earlier_page: str = ""  # the path of the first release's page, if that release marked it


class OldSheet(msgspec.Struct):
    entries: list[OldEntry]  # with work on other assignments that came in this one's download
    doubts: list[Flag] = []
    sections: dict[str, str] = {}
    terms: str = ""


class OldTerm(msgspec.Struct):
    sheets: dict[str, OldSheet]


def converted(old: OldTerm, out: Path, seed: int) -> Term:
    term = Term()
    for title, sheet in old.sheets.items():
        sharing = Counter(path for e in sheet.entries if e.assignment == title for path in e.files)
        new = Sheet(seed=seed, terms=sheet.terms, sections=sheet.sections)
        new.notices = [doubt.reason for doubt in sheet.doubts]
        for entry in sheet.entries:
            record = _record(entry, out, is_shared=any(sharing[path] > 1 for path in entry.files))
            if entry.assignment != title:
                term.uncounted.setdefault(entry.assignment, []).append(record)
                continue
            new.records.append(record)
            if entry.student[2] != UNMATCHED:
                new.students.append(record.student)
        if title:  # otherwise no assignment could be made out, and nothing was marked
            term.sheets[title] = new
    return term


def recover_timeout(book: Gradebook, again: Sequence[tuple[Attempt, Record]]) -> None:
    """Find the --timeout of old. It was not recorded, but each result's key follows from it."""
    if book.sheet.timeout or book.course.timeout:
        return
    keys = [(a.digest, {mark.result for mark in r.marks.values()}) for a, r in again]
    keys = [(digest, known) for digest, known in keys if any(known)][:FILES_TRIED]
    for seconds in [book.seconds, *TIMEOUTS] if keys else []:
        if any(result_key(book.sheet.seed, seconds, book.title, d) in known for d, known in keys):
            book.sheet.timeout = seconds
            return


def section_of(page: Path, assignment: str) -> str:
    """Cut out what a student's page says about one assignment. It is empty if the page is gone."""
    text = page.read_text(encoding="utf-8", errors="replace") if page.is_file() else ""
    sections = re.findall(r"<h2>.*?(?=<h2>|</main>)", text, re.S)
    return next((s for s in sections if unescape(s).startswith(f"<h2>{assignment}:")), "")


def _record(entry: OldEntry, out: Path, is_shared: bool) -> Record:
    same = {name: getattr(entry, name) for name in Record.__struct_fields__ if hasattr(entry, name)}
    origin = _origin(entry.files[0]) if entry.files else None
    student = _student(entry)
    if origin and is_shared and origin.sender.name != student.name:
        student.groups = [origin.sender.name]
    same["student"] = student
    record = Record(**same, is_carried_over=bool(entry.files))
    record.feedback_name = origin.feedback_name if origin else ""
    if entry.earlier_page:
        kept = out / entry.earlier_page
        page = kept if kept.exists() else out / "students" / kept.name
        record.page_html = section_of(page, entry.assignment)
    return record


def _student(entry: OldEntry) -> Student:
    name, number, site = entry.student
    is_anonymous = bool(site and re.fullmatch(r"Participant( \d+)?|anon", name))
    student = Student(name, number, site, is_anonymous=is_anonymous)
    if entry.person != entry.label and not is_anonymous:
        kind = "email" if "@" in entry.person else ID_KINDS.get(site, "earlier id")
        student.lasting_ids = {kind: comparable(entry.person)}
    return student


def _origin(path: str) -> Origin | None:
    """Read a path again. Inside a student's zip, the site named only the zip."""
    parts = tuple(re.sub(r"(?i)(?<=\.zip)/.*", "", path).split("/"))
    sites = sorted(SITES.values(), key=lambda site: not site.has_telling_names)
    return next(filter(None, (site.origin(parts) for site in sites if site is not PLAIN)), None)
