"""Give each row of the scores table to the answer that it was written for.

Each answer has a *version*, which is a short hash of it. A row holds for the version that it names.
One that names none holds only while the answer has had a single version.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from stridebook.teaching.course_file import WHOLE, nearest
from stridebook.teaching.matching import Submission
from stridebook.teaching.people import Directory, Student, labels, pair
from stridebook.teaching.scores import Score, Scores
from stridebook.teaching.sent import SentFile
from stridebook.teaching.tables import as_text, number
from stridebook.teaching.term import Flag, HandMark, Record

NO_WORK = "none"  # the version where nothing was sent
BLANK = "It is left blank. The answer may be elsewhere in the file."
NOT_FOUND = "Its cells are not in the file. The answer may be elsewhere in what was sent."
_LETTERS = "bcdfghjkmnpqrstz"  # no spreadsheet reads these as a number, a date or a word


class Answer(NamedTuple):
    """What was sent for one item."""

    text: str
    file: str
    version: str
    remark: str = ""  # for the marker


def version_of(texts: Iterable[str]) -> str:
    digest = hashlib.sha256(ascii(list(texts)).encode()).digest()
    return "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:6])


def whole_work(submission: Submission) -> Answer:
    """Stand for all of a student's files, where no one part of them is the answer."""
    contents = sorted({file.content or file.digest for file in submission.files})
    paths = "; ".join(file.path for file in submission.files)
    return Answer("", paths, version_of(contents) if contents else NO_WORK)


def written_answer(file: SentFile, key: str, whole: Answer) -> Answer:
    """Take a written answer. Where there is none to see, any change to the work may be one."""
    if text := file.answers.get(key):
        return Answer(text, file.path, version_of(text.split()))
    return whole._replace(remark=BLANK if key in file.answers else NOT_FOUND)


class HandMarks:
    """One assignment's rows. Making it raises UserError for a row that cannot be applied.

    `before` are the assignment's records from the last run, which know the earlier versions.
    """

    def __init__(
        self,
        title: str,
        scores: Scores,
        submissions: Sequence[Submission],
        before: Sequence[Record],
    ) -> None:
        self._scores = scores
        students = [own.student for own in submissions]
        self._directory = Directory(students)
        self._by_label = dict(zip(labels(students), students))
        self._files = {own.student.key: tuple(own.files) for own in submissions}
        self._rows: dict[Hashable, list[Score]] = defaultdict(list)  # these two are by `_place`
        self._versions: dict[Hashable, set[str]] = defaultdict(set)
        carried_over = set()
        for old, new in pair([record.student for record in before], students).items():
            for item, versions in before[old].versions.items():
                self._versions[self._place(students[new], item)].update(versions)
            if before[old].is_carried_over and not submissions[new].files:
                carried_over.add(students[new].key)
        for row in scores.of(title):
            student = self._student_of(row)
            if student.key in carried_over:
                why = f"an earlier release marked {row.student}'s {title}, and kept no files"
                raise scores.error(row.line, f"{why}. Give that download again")
            self._add(row, student)

    def enter(
        self,
        record: Record,
        answers: Mapping[str, Answer],
        worths: Mapping[str, float],
        awaited: Collection[str],
    ) -> list[Flag]:
        """Enter a mark, which may be pending, for each item that is `awaited` or has a row.

        Returns a flag for each item whose rows no longer hold.
        """
        places = {item: self._place(record.student, item) for item in worths}
        with_rows = {item for item, place in places.items() if place in self._rows}
        if record.status != "graded" and with_rows - {WHOLE}:  # no check has marked the rest
            awaited = worths.keys() - {WHOLE}
        for item, worth in worths.items():
            answer = answers[item]
            versions = self._versions[places[item]] | {answer.version}
            if answer.version != NO_WORK or item in with_rows or len(versions) > 1:
                record.versions[item] = sorted(versions)
            if item in with_rows or item in awaited:
                mark = HandMark(worth, answer.version, answer.text, answer.file, answer.remark)
                record.by_hand[item] = mark
            if item in with_rows:
                self._apply(self._rows[places[item]], record, item, has_changed=len(versions) > 1)
        return [
            Flag(record.label, f"{item or 'The whole mark'} is pending. {mark.remark}")
            for item, mark in record.by_hand.items()
            if item in with_rows and mark.earned is None
        ]

    def _apply(self, rows: list[Score], record: Record, item: str, has_changed: bool) -> None:
        mark = record.by_hand[item]
        fitting = [mark.version] if has_changed else [mark.version, ""]
        if holding := [row for row in rows if row.version in fitting]:
            mark.earned = holding[0].points
            if lines := ", ".join(str(row.line) for row in rows if row not in holding):
                why = f"The row on line {lines} is for another version, and does not count."
                record.flags.append(Flag(record.label, why))
            mark.comment = "\n".join(dict.fromkeys(row.comment for row in holding if row.comment))
        else:
            why = "is for another version" if rows[-1].version else "may be for an earlier version"
            mark.remark = (
                f"Line {rows[-1].line} of the scores table gives {number(rows[-1].points)}, but "
                f"{why} of the work. To mark this one, give the version {mark.version}."
            )
        if item in record.marks:
            record.marks[item].earned = mark.earned

    def _place(self, student: Student, item: str) -> Hashable:
        """A group's members have the same files, and share a row for an item but no whole mark."""
        files = self._files[student.key]
        return files if files and item != WHOLE else student.key, item

    def _student_of(self, row: Score) -> Student:
        for label in (row.student, row.student.removeprefix("'")):
            if label in self._by_label and row.student in (label, as_text(label)):
                return self._by_label[label]
        found = self._directory.called(row.student.removesuffix(".0"))
        if len(found) > 1:
            both = " and ".join(f"{student.name} ({student.id})" for student in found)
            raise self._scores.error(row.line, f"{row.student!r} fits {both}. Give an id")
        if not found:
            fault = f"{row.student!r} is nobody in {row.assignment}"
            advice = "Mend or delete the row, or give a --roster or a download that has them"
            near = nearest(row.student, self._by_label)
            raise self._scores.error(row.line, f"{fault}{near}. {advice}")
        return found[0]

    def _add(self, row: Score, student: Student) -> None:
        rows = self._rows[self._place(student, row.item)]
        for other in rows:
            are_of_two_versions = row.version and other.version and row.version != other.version
            if number(row.points) != number(other.points) and not are_of_two_versions:
                advice = "for the same work. Keep one of the two"
                if row.version != other.version:
                    advice = "and one has no version. Keep one of the two, or give it its version"
                raise self._scores.error(
                    row.line,
                    f"{row.student} has {number(row.points)} for {row.item or row.assignment}, "
                    f"but line {other.line} gives {other.student} {number(other.points)} {advice}",
                )
        rows.append(row)
