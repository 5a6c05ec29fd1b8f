"""A term: all that has been graded into one folder. Each run adds to it."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import msgspec

from stridebook.errors import UserError
from stridebook.teaching.course_file import WHOLE
from stridebook.teaching.people import Directory, Student, link, pair
from stridebook.teaching.sent import SentFile
from stridebook.teaching.tables import number

FILE = "results/term.json"
Status = Literal["graded", "pending", "missing", "not gradable", "excused"]


class Flag(NamedTuple):
    """Something for the instructor's attention."""

    about: str  # a file, a student or an assignment
    reason: str


class Mark(msgspec.Struct, array_like=True, gc=False):
    """How one exercise went."""

    points: float
    earned: float | None = None
    status: str = ""
    result: str = ""  # the key under which the store has the answer and its verdict
    misconception: str = ""  # the sentence of the known mistake that it makes


class HandMark(msgspec.Struct, omit_defaults=True):
    """A mark from the scores table, or one that is awaited from it."""

    points: float
    version: str  # of the answer
    answer: str = ""
    file: str = ""
    remark: str = ""  # for the marker
    earned: float | None = None
    comment: str = ""  # for the student


class Record(msgspec.Struct, kw_only=True, omit_defaults=True):
    """One student's mark for one assignment, and how it came about."""

    student: Student
    label: str  # the student's name, with their id if another has that name too
    assignment: str
    status: Status = "missing"
    score: float | None = None
    max_score: float
    marks: dict[str, Mark]
    files: list[str] = []
    senders: list[str] = []  # the keys of those under whose names the files came
    feedback_name: str = ""
    late: bool = False
    days_late: int | None = None
    penalty: float = 0
    adjustments: list[tuple[float, str]] = []
    notes: list[str] = []  # for the student
    flags: list[Flag] = []
    by_hand: dict[str, HandMark] = {}  # by item
    versions: dict[str, list[str]] = {}  # by item: all that its answer has had, in any run
    is_published: bool = False  # whether its answers are the book's solutions
    is_carried_over: bool = False  # its files were not kept, so it stands until they are given
    page_html: str = ""  # what the student was shown, if that cannot be made again

    @property
    def mark(self) -> str:
        scored = f"{number(self.score)} of {number(self.max_score)}"
        return self.status if self.score is None else scored

    @property
    def wanted(self) -> list[str]:
        """List the items for which it is pending."""
        unmarked = [item for item, mark in self.by_hand.items() if mark.earned is None]
        return unmarked if self.status == "pending" else []

    @property
    def whole_mark(self) -> float | None:
        return self.by_hand[WHOLE].earned if WHOLE in self.by_hand else None

    def earned(self) -> dict[str, float | None]:
        """List what each exercise and question has earned, by a check or by hand."""
        by_hand = {item: mark.earned for item, mark in self.by_hand.items() if item != WHOLE}
        return {name: mark.earned for name, mark in self.marks.items()} | by_hand


class SharedAnswer(NamedTuple):
    exercise: str
    sharing: int  # how many submissions have it
    first: str
    second: str


class Pair(NamedTuple):
    """Two submissions that share rare answers, each by its students' keys."""

    first: list[str]
    second: list[str]
    answers: list[SharedAnswer]  # kept for only the highest pairs


class Sheet(msgspec.Struct, kw_only=True):
    """One assignment: all that was given for it, and the records that follow from that."""

    seed: int
    timeout: float | None = None  # these two are as the command line last gave them
    site: str | None = None
    release: str = ""  # the one under which it was first graded, if that is known
    has_roster: bool = False
    students: list[Student] = []
    files: list[SentFile] = []
    unused: dict[str, str] = {}  # files that are nobody's work, and why

    terms: str = ""  # see Course.terms
    scores: str = ""  # see Scores.digest
    records: list[Record] = []
    pairs: list[Pair] = []
    prompts: dict[str, str] = {}  # by written question
    notices: list[str] = []  # what needs attention, and is about no one student
    passed_over: dict[str, str] = {}  # students' files that do not count, and why
    sections: dict[str, str] = {}  # where each exercise is taught

    def enrol(self, students: Sequence[Student]) -> None:
        """Add a roster. What it says of a student replaces what an earlier one said."""
        new = list(students)
        pairs = pair(self.students, students)
        for before, after in pairs.items():
            old, newer = self.students[before], students[after]
            says_less = (old.site and not newer.site) or newer.is_anonymous > old.is_anonymous
            ids = old.lasting_ids | newer.lasting_ids
            new[after] = msgspec.structs.replace(old if says_less else newer, lasting_ids=ids)
        new += [old for at, old in enumerate(self.students) if at not in pairs]
        self.students, self.has_roster = sorted(new, key=lambda student: student.key), True


class Transcript(NamedTuple):
    """One person's records, by assignment."""

    records: dict[str, Record]
    is_certain: bool  # if not, their records in other assignments cannot be found


class Change(NamedTuple):
    student: str
    assignment: str
    since: str  # "the last run" or "the export"
    old: str
    new: str


class Term(msgspec.Struct):
    sheets: dict[str, Sheet] = {}
    uncounted: dict[str, list[Record]] = {}  # by assignment: listed, and in no total
    version: Literal[2, 3] = 3  # 2 differs only in lacking marks by hand, and pairs

    def transcripts(self) -> list[Transcript]:
        lists = [*(sheet.records for sheet in self.sheets.values()), *self.uncounted.values()]
        found = []
        for places, is_certain in link([[r.student for r in records] for records in lists]):
            records: dict[str, Record] = {}
            for which, at in places.items():
                records.setdefault(lists[which][at].assignment, lists[which][at])
            found.append(Transcript(records, is_certain))
        return found

    def students_apart_from(self, title: str) -> list[Student]:
        """List who is in the other assignments, with only what holds for the whole term."""
        students = []
        for records, is_certain in self.transcripts():
            own = [record.student for record in records.values() if record.assignment != title]
            if own and is_certain:
                last, ids = own[-1], {k: v for each in own for k, v in each.lasting_ids.items()}
                if last.has_passing_id or not last.id:
                    students.append(Student(last.name, next(iter(ids.values()), ""), "", ids))
                else:
                    students.append(Student(last.name, last.id, last.site, ids))
        return students

    def forget(self, title: str) -> None:
        if title not in self.sheets and title not in self.uncounted:
            raise UserError(f"This folder has no {title!r} to forget, only {[*self.sheets]}.")
        self.sheets.pop(title, None)
        self.uncounted.pop(title, None)

    def forget_file(self, path: str, titles: Sequence[str]) -> None:
        """Drop a file from these assignments, by its path as grades.csv has it."""
        sheets = [self.sheets[title] for title in titles if title in self.sheets]
        if not any(file.path == path for sheet in sheets for file in sheet.files):
            raise UserError(f"{' and '.join(titles)} has no file {path!r}. See grades.csv.")
        for sheet in sheets:
            sheet.files = [file for file in sheet.files if file.path != path]

    def forget_student(self, text: str) -> set[str]:
        """Drop a person, with the files that are theirs alone. Say from which assignments."""
        found = [
            list(transcript.records.values())
            for transcript in self.transcripts()
            if any(Directory([r.student]).called(text) for r in transcript.records.values())
        ]
        if len(found) != 1:
            who = " and ".join(f"{own[0].label} of {own[0].assignment}" for own in found)
            how = "their address or id" if found else "a name, an address or an id"
            raise UserError(f"{text!r} fits {who or 'nobody here'}. Give {how}.")
        for record in found[0]:
            if record in self.uncounted.get(record.assignment, []):
                self.uncounted[record.assignment].remove(record)
            else:
                _remove(record, self.sheets[record.assignment])
        return {record.assignment for record in found[0]}


def _remove(record: Record, sheet: Sheet) -> None:
    sheet.records.remove(record)
    shared = {sender for other in sheet.records for sender in other.senders}
    gone = set(record.senders) - shared
    sheet.files = [file for file in sheet.files if file.origin.sender.key not in gone]
    sheet.students = [student for student in sheet.students if student.key != record.student.key]


def changes_between(old: Sequence[Record], new: Sequence[Record]) -> Iterator[Change]:
    """List the marks of one assignment that have moved or gone."""
    pairs = pair([record.student for record in old], [record.student for record in new])
    for at, before in enumerate(old):
        after = new[pairs[at]] if at in pairs else None
        label, mark = (after.label, after.mark) if after else (before.label, "no row")
        if mark != before.mark:
            yield Change(label, before.assignment, "the last run", before.mark, mark)
        elif after:
            yield from _changes_by_hand(before, after)


def _changes_by_hand(before: Record, after: Record) -> Iterator[Change]:
    """List the marks by hand that have moved, where the assignment's mark does not show it."""
    old, new = before.earned(), after.earned()
    for item, earned in old.items():
        is_by_hand = item in before.by_hand or item in after.by_hand
        if is_by_hand and earned is not None and number(earned) != number(new.get(item)):
            now = number(new.get(item)) or ("pending" if item in after.wanted else "no mark")
            where = f"{before.assignment}: {item}"
            yield Change(after.label, where, "the last run", number(earned), now)
