"""A handout's written questions as they come back, its late penalty, and its model answers."""

import json

import nbformat
import pytest

import stridebook as sb
from stridebook.errors import UserError
from stridebook.execution.reading import read_source
from stridebook.teaching.course_file import Course
from stridebook.teaching.handout import write_handout, write_model_answers
from stridebook.teaching.solutions import absent_helpers
from stridebook.teaching.written import MAX_ANSWER, answers_in
from tests.teaching.submissions import code_of

COURSE = """[[assignment]]
name = "Week *1* (a)"
exercises = ["odd_columns"]
due = 2026-03-01 17:00:00
late_percent_per_day = 10
late_percent_limit = 30
written = [
  { name = "why", prompt = "Why?\\n\\n## A hint\\nThink.", points = 1.5 },
  { name = "how", prompt = "How?", points = 1 },
]
"""
TITLE = "Week *1* (a)"
ASKING, ANSWERING = 7, 8  # the cells of `why`


def course_of(root, text):
    (root / "course.toml").write_text(text)
    return Course(root / "course.toml")


@pytest.fixture
def handout(tmp_path):
    path = write_handout(TITLE, tmp_path, course_of(tmp_path, COURSE))
    nbformat.validate(nbformat.read(path, as_version=4))
    return json.loads(path.read_bytes())


def read_back(cells):
    found = answers_in(read_source("a.ipynb", json.dumps({"cells": cells}).encode()).in_order)
    return {key.removesuffix(f" of {TITLE}"): text for key, text in found.items()}


def cell(text, kind="markdown", **fields):
    return {"cell_type": kind, "source": text, **fields}


def test_it_states_the_late_penalty(handout):
    stated = "loses 10% of the assignment's 3.5 points for each day or part of a day, up to 30%"
    assert stated in "".join(handout["cells"][0]["source"])


def test_untouched_answers_are_blank(handout):
    assert read_back(handout["cells"]) == {"why": "", "how": ""}


@pytest.mark.parametrize(
    "edit",
    [
        lambda ask, own: [cell(ask), cell(own + "\nA\n\nB")],
        lambda ask, own: [cell(ask), cell("A\n\nB")],
        lambda ask, own: [cell(ask), cell(own), cell("A"), cell("B", "code")],
        lambda ask, own: [cell(ask + "\n\nA"), cell("B", "raw")],
        lambda ask, own: [cell(own + "A\n\nB", "code")],
        lambda ask, own: [cell(f"{ask}\n\n{own}\n\nA\n\nB")],
        lambda ask, own: [cell(ask.replace("\n", "\r\n")), cell("A\r\n\r\nB\r\n")],
    ],
    ids=["below", "over", "new cells", "in the question", "no question", "merged", "CRLF"],
)
def test_an_answer_is_found_by_text_alone(handout, edit):
    """No cell keeps its id or metadata, and nor does the notebook."""
    cells = [cell("".join(each["source"]), each["cell_type"]) for each in handout["cells"]]
    cells[ASKING : ANSWERING + 1] = edit(cells[ASKING]["source"], cells[ANSWERING]["source"])
    assert read_back(cells) == {"why": "A\n\nB", "how": ""}


def test_another_picture_is_another_answer(handout):
    answers = set()
    for data in ("AAAA", "BBBB"):
        attached = cell("![](attachment:a.png)", attachments={"a.png": {"image/png": data}})
        for pasted in (attached, cell(f"![](data:image/png;base64,{data})")):
            handout["cells"][ANSWERING] = pasted
            answers.add(answer := read_back(handout["cells"])["why"])
            assert "[picture" in answer and data not in answer
    assert len(answers) == 4


def test_a_change_past_the_end_of_a_long_answer_still_shows(handout):
    answers = set()
    for ending in "ab":
        handout["cells"][ANSWERING] = cell("word " * MAX_ANSWER + ending)
        answers.add(read_back(handout["cells"])["why"])
    assert len(answers) == 2 and max(map(len, answers)) < MAX_ANSWER + 100


def test_questions_alone_need_no_code_and_an_exam_has_no_handout(tmp_path):
    course = course_of(tmp_path, COURSE.replace('["odd_columns"]', "[]"))
    written = json.loads(write_handout(TITLE, tmp_path, course).read_bytes())
    assert code_of(written) == [] and read_back(written["cells"]) == {"why": "", "how": ""}
    with pytest.raises(UserError, match="no model answers"):
        write_model_answers(TITLE, tmp_path, course)
    exam = course_of(tmp_path, '[[assignment]]\nname = "exam"\npoints = 40')
    with pytest.raises(UserError, match="to hand out"):
        write_handout("exam", tmp_path, exam)


def test_model_answers_run_without_the_exercises_that_they_build_on(tmp_path):
    plans = [f'[[assignment]]\nname = "{n}"\nexercises = ["{n}"]\n' for n in Course().exercises]
    course = course_of(tmp_path, "".join(plans))
    building = [name for name in course.plans if absent_helpers(course, name)]
    assert building
    for name in [building[0], "odd_columns"]:
        path = write_model_answers(name, tmp_path, course)
        assert "Why it works" in path.read_text("utf-8")
        defined = {}
        for code in code_of(json.loads(path.read_bytes())):
            exec(code, defined)
        assert sb.check(defined[name]).passed
