"""Which questions go on which paper, and which paper goes to whom."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from stridebook.errors import UserError
from stridebook.questions import Dealer, Kind, Question
from stridebook.teaching.people import Student, link

USUAL_PAPERS = 30
NOBODY = Student("")
CODE_LETTERS = "ACDEFHJKLMNPRTWX"  # none looks like a digit, and each stands for a hex digit


class Paper(NamedTuple):
    number: int
    code: str
    sitter: Student  # a spare paper has one with no name
    questions: list[Question]


class Exam(NamedTuple):
    seed: int
    code: str
    papers: list[Paper]
    title: str
    minutes: int  # 0 if no time is set

    @property
    def name(self) -> str:
        return f"{self.title} ({self.code})" if self.title else f"Exam {self.code}"

    @property
    def chapters(self) -> list[int]:
        return sorted({question.kind.chapter for question in self.papers[0].questions})

    def pools(self) -> list[list[Question]]:
        """For each place on the paper, the different questions that stand there."""
        places = zip(*(paper.questions for paper in self.papers))
        return [list({(q.code, q.subject): q for q in place}.values()) for place in places]

    def repeated_papers(self) -> int:
        return len(self.papers) - len({_text_of(paper.questions) for paper in self.papers})


def seat(
    students: Sequence[Student], papers: int | None, earlier: Sequence[Student]
) -> list[Student]:
    """Give each student a paper. One that has had a name keeps it, since it may have been sat."""
    seats = list(earlier)
    people = link([earlier, students])
    places = {p.places[1]: p.places[0] for p in people if len(p.places) == 2}
    # What is left are newcomers, and namesakes or anonymous students with no lasting id.
    left = [at for at, sitter in enumerate(earlier) if sitter.name and at not in places.values()]
    for same_id in (True, False):
        for number, student in enumerate(students):
            fitting = (at for at in left if _may_be(earlier[at], student, same_id))
            if number not in places and (at := next(fitting, None)) is not None:
                places[number] = at
                left.remove(at)
    for number, student in enumerate(students):
        if number in places:
            ids = earlier[places[number]].lasting_ids | student.lasting_ids
            seats[places[number]] = replace(student, lasting_ids=ids)
        else:
            seats.append(NOBODY)
            seats[seats.index(NOBODY)] = student
    named = max((at for at, sitter in enumerate(seats, start=1) if sitter.name), default=0)
    if papers is None:
        papers = max(named, len(earlier)) or USUAL_PAPERS
    if papers < named:
        raise UserError(f"The papers of {named} students are needed, but --papers is {papers}.")
    return [*seats, *[NOBODY] * papers][:papers]


def _may_be(sitter: Student, student: Student, same_id: bool) -> bool:
    both_have = sitter.lasting_ids.keys() & student.lasting_ids.keys()
    return (
        sitter.name == student.name and not both_have and (sitter.id == student.id or not same_id)
    )


def deal(
    kinds: Sequence[Kind], papers: int, seed: int, earlier: Sequence[list[Question]]
) -> list[list[Question]]:
    """Deal each paper's questions. Earlier ones stay, whatever this release would draw."""
    if papers <= len(earlier):
        return list(earlier[:papers])
    dealer = Dealer(seed)
    dealt = [dealer.deal(kinds) for _ in range(papers)]
    return [*earlier, *dealt[len(earlier) :]]


def code_of(first_paper: Sequence[Question], seed: int) -> str:
    digest = hashlib.sha256(f"{seed}{_text_of(first_paper)}".encode()).hexdigest()
    return "".join(CODE_LETTERS[int(digit, 16)] for digit in digest[:4])


def _text_of(questions: Sequence[Question]) -> str:
    return "\n".join(f"{question.code}\n{question.expression}" for question in questions)
