"""An exam's folder. A second run keeps its questions and its seating, and never loses a key."""

import secrets
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec

from stridebook.owned import owned_folder
from stridebook.owned.ignoring import ignore_in_git
from stridebook.owned.swapping import write_whole
from stridebook.teaching.exams import formats, record
from stridebook.teaching.exams.choosing import Choice, plan, usual_choice
from stridebook.teaching.exams.setting import Exam, Paper, code_of, deal, seat
from stridebook.teaching.people import Student, comparable

USUAL_QUESTIONS = 12
RECORD = "questions.json"
RENDERED = ("papers.html", "key.html", "moodle.xml")
FILES = (*RENDERED, "canvas.zip", RECORD)


class Request(NamedTuple):
    """The options of one run. What is None is as in the folder's last exam, or else the usual."""

    choice: Choice
    questions: int | None
    papers: int | None
    seed: int | None
    title: str | None
    minutes: int | None
    students: Sequence[Student]


class WrittenExam(NamedTuple):
    exam: Exam
    seed_was_stored: bool
    replaced: Path | None  # where the folder's earlier exam now is, if this one does not hold it
    new: list[Paper]  # on a second run, those that are new or have a new name


def write_exam(out: Path, request: Request) -> WrittenExam:
    with owned_folder(out, ".exam.json") as ours:
        ours.claim(FILES)
        earlier = record.read(out / RECORD)
        seed = request.seed
        if seed is None:
            seed = earlier.seed if earlier else secrets.randbelow(10**15)
        same = earlier if earlier and earlier.seed == seed else None
        choice = request.choice.after(same.choice if same else usual_choice())
        exam = _set_exam(request, choice, seed, same)
        before = {(row.code, row.name) for row in earlier.papers} if earlier else None
        new = [p for p in exam.papers if before and (p.code, p.sitter.name) not in before]

        stored = record.record_of(exam, choice)
        files = {name: formats.render(name, exam) for name in RENDERED}
        files["canvas.zip"] = formats.canvas_zip(exam)
        files[RECORD] = msgspec.json.format(msgspec.json.encode(stored), indent=1)
        ignore_in_git(out, [*FILES, "replaced-*", ".exam.json"])
        replaced = None if earlier and stored.extends(earlier) else _keep_a_copy(out)
        ours.write(files.items())
    return WrittenExam(exam, request.seed is None and earlier is not None, replaced, new)


def _set_exam(request: Request, choice: Choice, seed: int, same: record.StoredExam | None) -> Exam:
    """Set the exam. `same` is the folder's last one, if that had this seed."""
    length = request.questions or USUAL_QUESTIONS
    if request.choice.kinds and not request.questions:
        length = len(request.choice.kinds)
    elif same and not request.questions:
        length = same.questions[-1].number
    kept = same.dealt() if same and same.choice == choice else []
    if kept and request.questions in (None, len(kept[0])):
        kinds = [question.kind for question in kept[0]]
    else:
        kinds, kept = plan(choice, length, seed), []

    seated = [_sitter(row, request.students) for row in same.papers] if same else []
    sitters = seat(request.students, request.papers, seated)
    dealt = deal(kinds, len(sitters), seed, kept)
    code = code_of(dealt[0], seed)
    papers = []
    for number, (sitter, questions) in enumerate(zip(sitters, dealt), start=1):
        papers.append(Paper(number, f"{code}-{number}", sitter, questions))
    title, minutes = (same.title, same.minutes) if same else ("", 0)
    return Exam(
        seed,
        code,
        papers,
        title if request.title is None else request.title,
        minutes if request.minutes is None else request.minutes,
    )


def _sitter(row: record.PaperRow, students: Sequence[Student]) -> Student:
    """A row may have only an id, of no stated kind. The roster then shows whether it is lasting."""
    ids = (item for student in students for item in student.lasting_ids.items())
    lasting = row.lasting_ids or {kind: text for kind, text in ids if text == comparable(row.id)}
    return Student(row.name, row.id, lasting_ids=lasting)


def _keep_a_copy(out: Path) -> Path | None:
    """The papers that are there may have been sat already."""
    present = [name for name in FILES if (out / name).exists()]
    if not present:
        return None
    folders = (out / f"replaced-{number}" for number in count(1))
    folder = next(folder for folder in folders if not folder.exists())
    for name in present:
        write_whole(folder / name, (out / name).read_bytes())
    return folder
