"""questions.json: an exam as data, from which a later run takes it up again."""

from itertools import groupby
from pathlib import Path

import msgspec

from stridebook.errors import UserError
from stridebook.questions import KINDS, Question, forms
from stridebook.teaching.exams.choosing import Choice
from stridebook.teaching.exams.setting import Exam

VERSION = 1


class PaperRow(msgspec.Struct, omit_defaults=True):
    paper: int
    code: str
    name: str
    id: str
    lasting_ids: dict[str, str] = {}


class QuestionRow(msgspec.Struct):
    paper: int
    number: int
    chapter: int
    kind: str
    code: str
    expression: str
    answer: int | str | list[int]
    ask: str
    reason: str
    section: str

    def question(self) -> Question:
        form, subject = forms.recognise(self.ask, self.expression)
        kind = KINDS[self.kind]
        return Question(kind, self.code, form, subject, self.expression, self.answer, self.reason)


class StoredExam(msgspec.Struct):
    """What questions.json holds."""

    version: int
    seed: int
    chapters: list[int]
    papers: list[PaperRow]
    questions: list[QuestionRow]
    kinds: list[str] = []
    drop: list[str] = []
    optional: bool = False
    title: str = ""
    minutes: int = 0

    @property
    def choice(self) -> Choice:
        return Choice(self.chapters, self.kinds, self.drop, self.optional)

    def dealt(self) -> list[list[Question]]:
        """List each paper's questions."""
        papers = groupby(self.questions, key=lambda row: row.paper)
        return [[row.question() for row in rows] for _, rows in papers]

    def extends(self, earlier: "StoredExam") -> bool:
        """Whether this exam's key also marks every paper of the earlier one."""
        if self.questions[: len(earlier.questions)] != earlier.questions:
            return False
        return all(old.name in ("", new.name) for old, new in zip(earlier.papers, self.papers))


def read(path: Path) -> StoredExam | None:
    if not path.exists():
        return None
    data = path.read_bytes()
    if msgspec.json.decode(data)["version"] != VERSION:
        raise UserError(f"{path} is from a later stridebook. Upgrade, or choose another --out.")
    return msgspec.json.decode(data, type=StoredExam)


def record_of(exam: Exam, choice: Choice) -> StoredExam:
    papers, questions = [], []
    for paper in exam.papers:
        sitter = paper.sitter
        papers.append(
            PaperRow(paper.number, paper.code, sitter.name, sitter.id, sitter.lasting_ids)
        )
        for number, q in enumerate(paper.questions, start=1):
            place = (paper.number, number, q.kind.chapter, q.kind.name)
            row = QuestionRow(
                *place, q.code, q.expression, q.answer, q.ask, q.reason, q.kind.section
            )
            questions.append(row)
    return StoredExam(
        VERSION,
        exam.seed,
        choice.chapters or [],
        papers,
        questions,
        choice.kinds or [],
        choice.drop or [],
        bool(choice.optional),
        exam.title,
        exam.minutes,
    )
