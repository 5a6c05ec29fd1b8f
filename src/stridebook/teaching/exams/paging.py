"""Where a paper's pages break.

Browsers cannot be asked to start on a new sheet: Chromium takes `break-before: right` as a plain
break. So the pages are made here, an even number for each paper, and each is short enough for A4
and for Letter. Lengths are millimetres, and those of templates/papers.html must not exceed them.
"""

import textwrap

from stridebook.questions import Question
from stridebook.teaching.exams.setting import Exam, Paper

PAGE = 246  # Letter's height less its margins, with 5 to spare
LINE = 4.6
HEAD = 9  # the padding of the head, whose lines are counted apart
RULES = 2 * LINE + 2
ROW = 7  # a question's padding and the gap in it
PICTURE_ROW = LINE + 0.5
BOX = 11
COLUMNS = 61  # characters of code that fit beside the answer's box
HEAD_COLUMNS = 32  # the widest characters that fit beside the paper's code


def pages(paper: Paper, exam: Exam) -> list[list[Question]]:
    """Share a paper's questions among an even number of pages. The last may be empty."""
    heading = f"{exam.title}\nName: {paper.sitter.name} ({paper.sitter.id})"
    head = HEAD + LINE * max(2, _lines(heading, HEAD_COLUMNS))
    filled: list[list[Question]] = [[]]
    used = head + RULES
    for question in paper.questions:
        height = _height(question)
        if used + height > PAGE:
            filled.append([])
            used = head
        filled[-1].append(question)
        used += height
    return [*filled, []] if len(filled) % 2 else filled


def _height(question: Question) -> float:
    text = f"{question.code}\n{question.ask.replace('`', '')}"
    picture = PICTURE_ROW * len(question.picture) + 2 if question.picture else 0
    return ROW + max(BOX, LINE * _lines(text, COLUMNS) + picture)


def _lines(text: str, columns: int) -> int:
    lines = text.splitlines()
    return sum(1 if len(line) <= columns else len(textwrap.wrap(line, columns)) for line in lines)
