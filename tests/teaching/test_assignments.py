"""What was set: what was declared, or else the only thing that fits."""

import json

import pytest

from stridebook.course.content import ROOT
from stridebook.errors import UserError
from stridebook.teaching.course_file import Course
from stridebook.teaching.pipeline import Options, grade
from tests.teaching.marked import CANVAS, graded, marked, told
from tests.teaching.submissions import (
    answers,
    as_ours,
    code_of,
    notebook,
    page_of,
    solved,
    table,
    write_folder,
)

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
    assert upload["Ann"] == {"Homework 1 (7)": "10"} and not told(book)


@pytest.mark.parametrize("said", [{"column": "Homework 2"}, {"assignment": "hw2"}, {}])
def test_only_the_column_of_this_homework_is_filled(tmp_path, said):
    book, upload = marked(tmp_path, {ANN: answers(*SECOND)}, CANVAS, TWO_HOMEWORKS, **said)
    assert upload["Ann"] == {"Homework 2 (8)": "10"} and not told(book)


def test_untouched_notebooks_in_a_zipped_folder_do_not_count(tmp_path):
    folder = {f"ann/{p.name}": p.read_bytes() for p in (ROOT / "exercises").glob("*.ipynb")}
    files = folder | {"ann/01_stride.ipynb": solved(), "bo/hw.ipynb": solved()}
    book, upload = marked(tmp_path, files, CANVAS, column="Homework 1")
    assert list(book.sheets) == ["01_stride"]
    assert upload["Ann"] == upload["Bo"] == {"Homework 1 (7)": "10"}


@pytest.mark.parametrize("said", [{"assignment": "hw2"}, {"column": "Homework 2"}])
def test_the_wrong_notebook_is_flagged_and_changes_no_column(tmp_path, said):
    files = {ANN: answers(*FIRST), "bo_2_901_hw.ipynb": answers(*SECOND)}
    book, upload = marked(tmp_path, files, CANVAS, TWO_HOMEWORKS, **said)
    assert upload["Ann"] == {"Homework 2 (8)": ""}
    assert [f.about for r in book.records for f in r.flags if "hw1" in f.reason] == [ANN]


def test_a_mark_that_was_entered_by_hand_is_listed_when_it_is_replaced(tmp_path):
    roster = CANVAS.replace("Ann,1,A,,", "Ann,1,A,,6.5").replace("Bo,2,A,,", "Bo,2,A,,10.00")
    files = dict.fromkeys([ANN, "bo_2_901_hw.ipynb"], answers(*SECOND))
    book, _ = marked(tmp_path, files, roster, TWO_HOMEWORKS, assignment="hw2")
    assert book.changes == [("Ann", "hw2", "the export", "6.5", "10")]


@pytest.mark.parametrize(
    ("sent", "course"),
    [
        ([FIRST + SECOND], None),
        ([FIRST + SECOND], TWO_HOMEWORKS),
        ([FIRST] * 9 + [SECOND], TWO_HOMEWORKS),  # there is no vote
        ([FIRST], TWO_HOMEWORKS.replace(str(SECOND), str(FIRST + SECOND))),
        ([["overlaps"]], TWO_HOMEWORKS),
    ],
)
def test_an_assignment_in_doubt_is_asked_for_before_any_work(tmp_path, sent, course):
    files = {f"s{n}.ipynb": answers(*names) for n, names in enumerate(sent)}
    with pytest.raises(UserError, match="Give --assignment, from: "):
        graded(tmp_path, files, course=course)
    assert not (tmp_path / "out").exists()


def test_a_notebook_says_what_it_is_for(tmp_path):
    overlapping = TWO_HOMEWORKS.replace(str(SECOND), str(FIRST + SECOND))
    files = {"ann.ipynb": as_ours(answers(*FIRST), assignment="hw2"), "bo.ipynb": answers(*FIRST)}
    with pytest.raises(UserError, match=r"handout of 'hw2'.*--course"):
        graded(tmp_path, files)
    assert list(graded(tmp_path, files, course=overlapping).sheets) == ["hw2"]


@pytest.mark.parametrize("path", sorted((ROOT / "exercises").glob("*.ipynb")), ids=lambda p: p.stem)
def test_an_exercise_notebook_names_its_chapter(tmp_path, path):
    stored = json.loads(path.read_bytes())
    stored["cells"] += json.loads(answers("odd_columns", "split_heads"))["cells"]
    assert list(graded(tmp_path, {"ann.ipynb": json.dumps(stored).encode()}).sheets) == [path.stem]


def test_several_assignments_may_be_named_for_one_download(tmp_path):
    files = {
        "ann/a.ipynb": answers(*FIRST),
        "ann/b.ipynb": answers(*SECOND),
        "bo.ipynb": answers(*FIRST),
    }
    done = graded(
        tmp_path, files, "Name\nann\nbo", TWO_HOMEWORKS.replace("column =", "#"), ["hw1", "hw2"]
    )
    assert [record.mark for record in done.records] == ["3 of 3", "3 of 3", "2 of 2", "missing"]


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
    assert [row.days_late for row in book.records] == [None] * 3
    assert ["gives no time" in reason for reason in told(book)] == [True, True]


def test_an_assignment_that_is_worth_nothing_is_refused(tmp_path):
    own = (ROOT / "examples" / "own_exercises.py").read_text().replace("points=2", "points=0")
    write_folder(tmp_path, {"own.py": own.encode()})
    with pytest.raises(UserError, match="own is worth no points"):
        Course(None, [tmp_path / "own.py"]).require_assignment("own")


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

    def again(text=plan):
        """What was done, and how many programs were run for it."""
        (tmp_path / "course.toml").write_text(text)
        options = Options(assignments=["mixed"], sandbox=confined)
        done = grade(source, out, Course(tmp_path / "course.toml"), options)
        return done, done.programs_run

    book, _ = again()
    assert [(row.score, row.max_score) for row in book.records] == [(4, 4), (4, 4)]
    assert not told(book) and "time limit" not in page_of(out, "ann")

    book, ran = again(plan + 'voided = ["odd_columns"]')
    assert ran == 0 and told(book) == ["With its adjustment it has 4 of 3."]

    own.write_text(own.read_text().replace("row[-1]", "row[0]"))
    book, ran = again()
    assert ran == 2 and [change.new for change in book.changes] == ["2 of 4", "2 of 4"]
    assert [row["mixed"] for row in table(out / "totals.csv")] == ["2", "2"]
