"""What was set: declared in the course file, or else guessed, and flagged if in doubt."""

import json

import pytest

from stridebook.course.content import ROOT
from stridebook.errors import UserError
from stridebook.grading.pipeline import grade
from stridebook.grading.settings import Syllabus
from tests.grading.marked import CANVAS, marked
from tests.grading.submissions import (
    FULL,
    answers,
    code_of,
    grades,
    notebook,
    page_of,
    solved,
    table,
    text_of,
    write_folder,
)

pytestmark = pytest.mark.usefixtures("forked_workers")

FIRST = ["odd_columns", "slot_of", "contiguous_strides"]
SECOND = ["flatten_range", "split_heads"]
TWO_HOMEWORKS = f"""version = 2
[[assignment]]
name = "hw1"
exercises = {FIRST}
column = "Homework 1"
[[assignment]]
name = "hw2"
exercises = {SECOND}
column = "Homework 2"
"""
ANN = "ann_1_900_hw.ipynb"


def test_parts_that_share_a_column_are_summed(tmp_path):
    course = f"""version = 1
    [[assignment]]
    name = "01_stride"
    exercises = {FIRST}
    column = "Homework 1"
    [[assignment]]
    name = "02_view_reshape"
    exercises = ["flatten_range"]
    column = "Homework 1"
    """
    book, upload = marked(tmp_path, {ANN: answers(*FIRST, "flatten_range")}, CANVAS, course)
    assert upload["Ann"] == {"Homework 1 (7)": "10"} and not book.flags


@pytest.mark.parametrize("said", [{"column": "Homework 2"}, {"assignment": "hw2"}, {}])
def test_only_the_column_of_this_homework_is_filled(tmp_path, said):
    book, upload = marked(tmp_path, {ANN: answers(*SECOND)}, CANVAS, TWO_HOMEWORKS, **said)
    assert upload["Ann"] == {"Homework 2 (8)": "10"} and not book.flags


def test_untouched_notebooks_in_a_zipped_folder_do_not_count(tmp_path):
    folder = {f"ann/{p.name}": p.read_bytes() for p in (ROOT / "exercises").glob("*.ipynb")}
    files = folder | {"ann/01_stride.ipynb": solved(), "bo/hw.ipynb": solved()}
    book, upload = marked(tmp_path, files, CANVAS, column="Homework 1")
    assert book.expected == ["01_stride"]
    assert upload["Ann"] == upload["Bo"] == {"Homework 1 (7)": "10"}


@pytest.mark.parametrize("said", [{"assignment": "hw2"}, {"column": "Homework 2"}])
def test_the_wrong_notebook_is_flagged_and_changes_no_column(tmp_path, said):
    files = {ANN: answers(*FIRST), "bo_2_901_hw.ipynb": answers(*SECOND)}
    book, upload = marked(tmp_path, files, CANVAS, TWO_HOMEWORKS, **said)
    assert upload["Ann"] == {"Homework 2 (8)": ""}
    assert [flag.file for flag in book.flags if "hw1" in flag.reason] == [ANN]


def test_a_mark_that_was_entered_by_hand_is_listed_when_it_is_replaced(tmp_path):
    roster = CANVAS.replace("Ann,1,A,,", "Ann,1,A,,6.5").replace("Bo,2,A,,", "Bo,2,A,,10.00")
    files = dict.fromkeys([ANN, "bo_2_901_hw.ipynb"], answers(*SECOND))
    book, _ = marked(tmp_path, files, roster, TWO_HOMEWORKS, assignment="hw2")
    assert book.changes == [("Ann", "hw2", "the export", "6.5", "10")]


def test_a_guess_at_a_mixed_homework_is_flagged(tmp_path):
    book, _ = marked(tmp_path, {ANN: answers(*FIRST, *SECOND)})
    assert any("--assignment" in flag.reason for flag in book.flags)


def test_an_excusal_and_canvas_late_flag(tmp_path):
    course = (
        TWO_HOMEWORKS
        + """due = 2026-03-01
        late_percent_per_day = 20
        [[excusal]]
        student = "Cy"
        assignment = "hw2"
        [[extension]]
        student = 2
        assignment = "hw2"
        due = 2026-03-09
        """
    )
    files = dict.fromkeys(["ann_LATE_1_900_a.ipynb", "bo_LATE_2_901_a.ipynb"], answers(*SECOND))
    book, upload = marked(tmp_path, files, CANVAS, course, assignment="hw2")
    assert [cells["Homework 2 (8)"] for cells in upload.values()] == ["8", "10", "EX"]
    assert [row.lateness.days for row in book.rows] == [None] * 3
    assert ["gives no time" in flag.reason for flag in book.flags] == [True, True]


def test_an_assignment_that_is_worth_nothing_is_refused(tmp_path):
    own = (ROOT / "examples" / "own_exercises.py").read_text().replace("points=2", "points=0")
    write_folder(tmp_path, {"own.py": own.encode()})
    with pytest.raises(UserError, match="own is worth no points"):
        Syllabus(None, [tmp_path / "own.py"]).require_assignment("own")


def test_a_mixed_homework_from_the_first_run_to_a_regrade(tmp_path, confined):
    own = tmp_path / "own.py"
    own.write_bytes((ROOT / "examples" / "own_exercises.py").read_bytes())
    plan = """version = 2
    exercise_files = ["own.py"]
    [[adjustment]]
    student = "ann"
    assignment = "mixed"
    points = 1
    comment = "For the typo in the task."
    [[assignment]]
    name = "mixed"
    exercises = ["odd_columns", "split_heads", "last_column"]
    """
    mixed = [*code_of(json.loads(answers("split_heads"))), "def last_column(x): return x[:, -1]"]
    not_set = "def slot_of(*a, **k):\n    while True: pass\nsb.check(slot_of)"
    files = {
        "ann.ipynb": notebook(*mixed, not_set, "def odd_columns(x): return x"),
        "bo.ipynb": notebook(*mixed, "def odd_columns(x): return x[..., 1::2]"),
    }
    source, out = write_folder(tmp_path / "in", files), tmp_path / "out"

    def graded(text=plan, **options):
        """The book, and how many programs were run for it."""
        (tmp_path / "course.toml").write_text(text)
        totals = [0]
        options |= {"assignment": "mixed", "on_progress": lambda _, total: totals.append(total)}
        course = Syllabus(tmp_path / "course.toml")
        return grade(source, out, course=course, sandbox=confined, **options), totals[-1]

    book, _ = graded()
    assert [(row.score, row.max_score) for row in book.rows] == [(4, 4), (4, 4)]
    assert not book.flags and "time limit" not in page_of(out, "ann")

    book, ran = graded(plan + 'voided = ["odd_columns"]')
    assert ran == 0 and [flag.reason for flag in book.flags] == [
        "With its adjustment it has 4 of 3."
    ]

    own.write_text(own.read_text().replace("row[-1]", "row[0]"))
    book, ran = graded()
    assert ran == 2 and [change.new for change in book.changes] == ["2 of 4", "2 of 4"]
    assert [row["mixed"] for row in table(out / "totals.csv")] == ["2", "2"]


def test_identical_submissions_are_noted_and_keep_their_marks(tmp_path, confined):
    other = "def odd_columns(x):\n    return x[..., 1:][..., ::2]"
    files = {"ann.ipynb": solved(), "bo.ipynb": solved(other), "cy.ipynb": solved(other + " # !")}
    files["di.ipynb"] = solved(other.replace("::2", "0::2"))
    grade(write_folder(tmp_path / "in", files), tmp_path / "out", sandbox=confined)
    report = text_of(tmp_path / "out" / "class.html")
    assert "To the published solutions ann To each other bo ; cy Exercises" in report
    assert {row["score"] for row in grades(tmp_path / "out").values()} == {str(FULL)}
