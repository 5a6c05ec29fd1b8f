"""Marks by hand: written questions, part marks, whole marks and exams."""

import csv
import io
import json
import re
import zipfile

import pytest

from stridebook.errors import UserError
from stridebook.teaching.course_file import Course
from stridebook.teaching.handout import write_handout
from stridebook.teaching.written import answers_in, question_cells
from tests.teaching.marked import CANVAS, graded, marked, scores, told, worksheet
from tests.teaching.submissions import (
    RIGHT,
    contents,
    from_moodle,
    grades,
    notebook,
    page_of,
    table,
    text_of,
    write_folder,
)

HW = """scores = "scores.csv"
[[assignment]]
name = "hw"
column = "Homework 1"
exercises = ["odd_columns"]
points = { odd_columns = 6 }
written = [{ name = "why", prompt = "Why?", points = 4 }]
"""
EXAM = '[[assignment]]\nname = "exam"\npoints = 40\n'
HEADER = "student,assignment,item,points,comment\n"
SOLVED = "def odd_columns(x):\n    return x[..., 1::2]"
FAILING = "def odd_columns(x):\n    return x  # WRONG"


def work(answer="Because.", code=SOLVED, title="hw"):
    asking, answering = question_cells(title, "why", "Why?", 4)
    return notebook(code, markdown=[asking, f"{answering.splitlines()[0]}\n\n{answer}"])


def write_rows(root, *rows, header=HEADER):
    root.mkdir(exist_ok=True)
    (root / "scores.csv").write_text(header + "\n".join(rows), "utf-8")


def paste_wanted(root, *points):
    """Add the wanted rows to the table, as a marker would, with these points."""
    rows = list(csv.reader(io.StringIO((root / "out" / "wanted.csv").read_text("utf-8-sig"))))[1:]
    assert len(rows) == len(points)
    if not (root / "scores.csv").exists():
        write_rows(root)
    with (root / "scores.csv").open("a", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([[], *([*r[:3], p, *r[4:]] for r, p in zip(rows, points))])


def again(root, course=HW, assignment="hw", **options):
    return graded(root, None, course=course, assignment=assignment, **options)


def marks(done):
    return {record.label: record.mark for record in done.records}


def moves(done):
    return [(change.student, change.assignment, change.old, change.new) for change in done.changes]


def test_an_unmarked_answer_is_pending_everywhere(tmp_path):
    write_rows(tmp_path, "Bo,hw,why,3,Nearly")
    files = {"ann_1_11_a.ipynb": work(), "bo_2_12_a.ipynb": work()}
    done, cells = marked(tmp_path, files, CANVAS, HW)
    out = tmp_path / "out"
    assert marks(done) == {"Ann": "pending", "Bo": "9 of 10", "Cy": "missing"}
    assert [row["Homework 1 (7)"] for row in cells.values()] == ["", "9", ""]
    ann = grades(out)["Ann"]
    assert [ann[c] for c in ("score", "status", "odd_columns", "why")] == [
        *("", "pending", "6", "pending")
    ]
    totals = table(out / "totals.csv")[0]
    assert [totals[c] for c in ("hw", "score", "percent", "note")] == ["", "", "", "hw pending"]
    assert "hw: pending" in page_of(out, "Ann") and "of 10" not in page_of(out, "Ann")
    assert "why : 3 of 4 Because. Nearly" in page_of(out, "Bo")
    assert re.search(r"Pending \(.*?\) Ann Missing", text_of(out / "class.html"))
    assert [(row["student"], row["item"]) for row in table(out / "wanted.csv")] == [("Ann", "why")]

    paste_wanted(tmp_path, 0)
    kept = (tmp_path / "scores.csv").read_bytes()
    done, cells = marked(tmp_path, None, CANVAS, HW, "hw")
    assert moves(done) == [("Ann", "hw", "pending", "6 of 10")] and done.programs_run == 0
    assert cells["Ann"]["Homework 1 (7)"] == "6" and not (out / "wanted.csv").exists()
    assert (tmp_path / "scores.csv").read_bytes() == kept


def test_a_shared_column_waits_for_all_of_its_parts(tmp_path):
    course = HW + '[[assignment]]\nname = "more"\ncolumn = "Homework 1"\nexercises = ["slot_of"]'
    graded(tmp_path, {"ann_1_11_a.ipynb": work()}, course=course, assignment="hw")
    more = {"ann_1_12_b.ipynb": notebook("def slot_of(): return 1")}
    done, cells = marked(tmp_path, more, CANVAS.replace("Ann,1,A,", "Ann,1,A,2"), course, "more")
    assert cells["Ann"]["Homework 1 (7)"] == "2"
    assert "Ann is pending, but the site still has the mark 2." in told(done)


@pytest.mark.parametrize("is_pasted", [True, False])
def test_a_mark_does_not_stand_for_a_changed_answer(tmp_path, is_pasted):
    graded(tmp_path, {"ann_1_11_a.ipynb": work("One  two.")}, course=HW)
    paste_wanted(tmp_path, 1) if is_pasted else write_rows(tmp_path, "ann,hw,why,1")
    assert scores(again(tmp_path)) == {"ann": 7}
    rewrapped = {"ann_1_12_a.ipynb": work("One\ntwo.", FAILING)}
    assert scores(graded(tmp_path, rewrapped, course=HW)) == {"ann": 1}

    done = graded(tmp_path, {"ann_1_13_a.ipynb": work("Three.")}, course=HW)
    assert moves(done) == [("ann", "hw", "1 of 10", "pending")]
    assert any("why is pending. Line" in line for line in told(done))
    assert marks(again(tmp_path)) == {"ann": "pending"}
    if not is_pasted:
        write_rows(tmp_path)
    paste_wanted(tmp_path, 4)
    assert scores(again(tmp_path)) == {"ann": 10}


def test_a_row_written_from_an_old_page_does_not_reach_the_new_answer(tmp_path):
    graded(tmp_path, {"ann_1_11_a.ipynb": work("One.")}, course=HW)
    graded(tmp_path, {"ann_1_12_a.ipynb": work("Two.")}, course=HW)
    write_rows(tmp_path, "ann,hw,why,1")
    assert marks(again(tmp_path)) == {"ann": "pending"}


def test_part_marks_replace_the_check_until_the_code_or_its_helper_changes(tmp_path):
    def sent(number, helper, scratch=""):
        code = f"def cut(x): return {helper}\n{scratch}\ndef odd_columns(x): return cut(x) # WRONG"
        return graded(tmp_path, {f"ann_1_{number}_a.ipynb": work(code=code)}, course=HW)

    write_rows(tmp_path, "ann,hw,odd_columns,2.5,Right idea", "ann,hw,why,4")
    assert scores(sent(11, "x")) == scores(sent(12, "x", "x = 3")) == {"ann": 6.5}
    assert "2.5 of 6 Marked by hand, in place of the check. Right idea" in page_of(
        tmp_path / "out", "ann"
    )
    assert marks(sent(13, "x.T")) == {"ann": "pending"}
    assert [row["item"] for row in table(tmp_path / "out" / "wanted.csv")] == ["odd_columns"]
    assert "def cut(x): return x.T" in text_of(tmp_path / "out" / "marking.html")


def test_a_whole_mark_is_final_and_survives_reweighting(tmp_path):
    course = HW + "due = 2026-03-01\nlate_percent_per_day = 10\n"
    course += '[[adjustment]]\nstudent = "bo"\nassignment = "hw"\npoints = 1\ncomment = "Bonus"\n'
    write_rows(tmp_path, "ann,hw,,0,Copied", "bo,hw,,5")
    files = {"ann_1_11_a.ipynb": work(), "bo_LATE_2_12_a.ipynb": work()}
    done = graded(tmp_path, files, course=course)
    assert scores(done) == {"ann": 0, "bo": 5} and not (tmp_path / "out" / "wanted.csv").exists()
    assert any("the adjustment is not applied" in line for line in told(done))
    assert "Copied" in page_of(tmp_path / "out", "ann")
    assert "Bonus" not in page_of(tmp_path / "out", "bo")
    for edited in (course.replace("= 6", "= 16"), course.replace("due", 'voided = ["why"]\ndue')):
        assert scores(again(tmp_path, edited)) == {"ann": 0, "bo": 5}
    done = graded(tmp_path, {"bo_2_13_a.ipynb": work("More.")}, course=course)
    assert marks(done) == {"ann": "0 of 10", "bo": "pending"}


def test_a_pasted_row_keeps_its_proportion_and_a_typed_one_its_points(tmp_path):
    write_rows(tmp_path, "bo,hw,why,3")
    graded(tmp_path, {"ann.ipynb": work(), "bo.ipynb": work()}, course=HW)
    paste_wanted(tmp_path, 3)
    assert scores(again(tmp_path, HW.replace("points = 4", "points = 8"))) == {"ann": 12, "bo": 9}
    with pytest.raises(UserError, match="line 2: bo has 3 for why, which is out of 2"):
        again(tmp_path, HW.replace("points = 4", "points = 2"))
    assert scores(again(tmp_path, HW.replace("Why?", "Why not?"))) == {"ann": 9, "bo": 9}
    assert set(marks(again(tmp_path, HW + 'voided = ["why"]')).values()) == {"6 of 6"}


def test_two_assistants_must_agree(tmp_path):
    write_rows(tmp_path, "ann,hw,why,3,Good", "Ann,hw,why,3.0,Brief", "ann,hw,why,,")
    assert scores(graded(tmp_path, {"ann.ipynb": work()}, course=HW)) == {"ann": 9}
    assert "Good Brief" in page_of(tmp_path / "out", "ann")
    write_rows(tmp_path, "ann,hw,why,3", "ann,hw,why,2")
    with pytest.raises(UserError, match="line 3: ann has 2 for why, but line 2 gives ann 3"):
        again(tmp_path)


def test_lateness_and_extensions_apply_to_marks_by_hand(tmp_path):
    people = [(n, name, "", "2026-03-02 13:00") for n, name in enumerate(("Ann", "Bo", "Cy"), 1)]
    course = HW + "due = 2026-03-01 12:00:00\nlate_percent_per_day = 10\n"
    course += '[[extension]]\nstudent = "Bo"\nassignment = "hw"\ndue = 2026-03-05\n'
    write_rows(tmp_path, "Ann,hw,why,4", "Bo,hw,why,4")
    done = graded(
        tmp_path, from_moodle(*people, data=work(code=FAILING)), worksheet(*people), course
    )
    assert marks(done) == {"Ann": "2 of 10", "Bo": "4 of 10", "Cy": "pending"}

    people[0] = (1, "Ann", "", "2026-03-09 13:00")
    assert told(again(tmp_path, course, roster=worksheet(*people)))[0].startswith("Ann has sent")


def test_a_group_shares_a_row_for_an_answer_but_not_a_whole_mark(tmp_path):
    course = HW + '[[group]]\nmembers = ["Ann", "Bo", "Cy"]\n'
    graded(tmp_path, {"ann_1_11_a.ipynb": work()}, CANVAS, course)
    assert len(table(tmp_path / "out" / "wanted.csv")) == 1
    assert "Ann ; Bo ; Cy pending" in text_of(tmp_path / "out" / "marking.html")
    write_rows(tmp_path, "Bo,hw,why,3", "Cy,hw,,0,Took no part")
    assert scores(again(tmp_path, course)) == {"Ann": 9, "Bo": 9, "Cy": 0}
    with zipfile.ZipFile(tmp_path / "out" / "feedback.zip") as archive:
        feedback = archive.read("ann_1_11_a.ipynb").decode()
    assert "3 of 4" in feedback and "Took no part" not in feedback
    write_rows(tmp_path, "Bo,hw,why,3", "Ann,hw,why,4")
    with pytest.raises(UserError, match=r"line 3: .* line 2 gives Bo 3 for the same work"):
        again(tmp_path, course)


def test_a_blank_or_deleted_answer_is_pending_and_not_0(tmp_path):
    files = {"ann.ipynb": work(""), "bo.ipynb": RIGHT, "cy.ipynb": work(title="another")}
    assert set(marks(graded(tmp_path, files, course=HW)).values()) == {"pending"}
    page = text_of(tmp_path / "out" / "marking.html")
    assert page.count("left blank") == 1 and page.count("not in the file") == 2
    assert {row["points"] for row in table(tmp_path / "out" / "wanted.csv")} == {""}


def test_an_answer_in_a_file_of_its_own_is_pooled(tmp_path):
    files = {"ann/code.py": SOLVED.encode(), "ann/prose.ipynb": work("Apart.", code="")}
    write_rows(tmp_path, "ann,hw,why,4")
    assert scores(graded(tmp_path, files, course=HW)) == {"ann": 10}
    assert "Apart." in text_of(tmp_path / "out" / "marking.html")


def test_a_student_with_no_submission(tmp_path):
    write_rows(tmp_path, "Bo,hw,,0", "Cy,hw,why,2")
    done = graded(tmp_path, {"ann_1_11_a.ipynb": b"{cut short"}, CANVAS, HW, "hw")
    assert marks(done) == {"Ann": "not gradable", "Bo": "0 of 10", "Cy": "pending"}
    paste_wanted(tmp_path, 5)
    assert marks(again(tmp_path))["Cy"] == "7 of 10"
    late = {"bo_2_12_a.ipynb": work(), "cy_3_13_a.ipynb": work()}
    assert scores(graded(tmp_path, late, course=HW)) == {"Ann": None, "Bo": None, "Cy": None}


def test_a_section_that_comes_later_takes_typed_rows(tmp_path):
    graded(tmp_path, {"ann_1_11_a.ipynb": work()}, CANVAS, HW)
    write_rows(tmp_path, "Bo,hw,why,2")
    assert scores(graded(tmp_path, {"bo_2_12_a.ipynb": work()}, course=HW))["Bo"] == 8


def test_an_excusal_needs_no_mark(tmp_path):
    course = HW + '[[excusal]]\nstudent = "ann"\nassignment = "hw"\n'
    assert marks(graded(tmp_path, {"ann.ipynb": work()}, course=course)) == {"ann": "excused"}
    assert not (tmp_path / "out" / "wanted.csv").exists()


def test_an_exam_needs_no_download_and_takes_its_class_from_the_term(tmp_path):
    with pytest.raises(UserError, match="Give --roster"):
        again(tmp_path, HW + EXAM, "exam")
    people = [(1, "Ann", "a@x.org", "-"), (2, "Ann", "b@x.org", "-"), (3, "Bo", "", "-")]
    course = HW.replace("written", "# ") + EXAM
    graded(tmp_path, from_moodle(*people), worksheet(*people), course, "hw")
    assert set(marks(again(tmp_path, course, "exam")).values()) == {"pending"}
    assert {row["score"] for row in table(tmp_path / "out" / "totals.csv")} == {""}
    paste_wanted(tmp_path, 30, 20, "")
    again(tmp_path, course, "exam")
    totals = [(r["score"], r["max_score"]) for r in table(tmp_path / "out" / "totals.csv")]
    assert totals == [("36", "46"), ("26", "46"), ("", "46")]


def test_an_exam_that_nobody_was_asked_to_mark_is_not_0(tmp_path):
    course = HW + EXAM + 'column = "Homework 1"'
    write_rows(tmp_path, "Ann,hw,why,4", "Ann,exam,,40")
    _, cells = marked(tmp_path, {"ann_1_11_a.ipynb": work()}, CANVAS, course, "hw")
    assert cells["Ann"]["Homework 1 (7)"] == ""
    again(tmp_path, course, "exam")
    write_rows(tmp_path, "Ann,hw,why,4", "Ann,exam,,40", "Di,hw,why,4")
    _, cells = marked(tmp_path, {"di_4_12_a.ipynb": work()}, CANVAS + "Di,4,B,,", course, "hw")
    assert [cells[name]["Homework 1 (7)"] for name in ("Ann", "Di")] == ["10", ""]
    newcomer = table(tmp_path / "out" / "totals.csv")[-1]
    assert (newcomer["score"], newcomer["note"]) == ("", "exam pending")


def test_an_exam_by_its_questions_is_uploaded_from_a_roster(tmp_path):
    course = HW.replace('["odd_columns"]', "[]").replace("points = { odd_columns = 6 }", "")
    course = course.replace("}]", '}, { name = "how", points = 1 }]')
    write_rows(tmp_path, "Ann,hw,why,3", "Ann,hw,how,1", "Bo,hw,why,4")
    done, cells = marked(tmp_path, None, CANVAS, course, "hw")
    assert marks(done) == {"Ann": "4 of 5", "Bo": "pending", "Cy": "pending"}
    assert [row["Homework 1 (7)"] for row in cells.values()] == ["8", "", ""]
    assert len(table(tmp_path / "out" / "wanted.csv")) == 3


def test_a_scan_is_marked_by_hand_and_a_new_one_again(tmp_path):
    write_rows(tmp_path, "ann,exam,,30")
    folder = write_folder(tmp_path / "scans", {"ann.pdf": b"one"})
    assert scores(graded(tmp_path, folder, course=HW + EXAM, assignment="exam")) == {"ann": 30}
    write_folder(folder, {"ann.pdf": b"two"})
    assert scores(graded(tmp_path, folder, course=HW + EXAM, assignment="exam")) == {"ann": None}


def test_a_changed_table_leaves_other_assignments_alone_and_says_so(tmp_path):
    write_rows(tmp_path, "ann,hw,why,1", "ann,exam,,30")
    done = graded(tmp_path, {"ann.ipynb": work()}, course=HW + EXAM)
    assert any("marks for exam, which are in no total" in line for line in told(done))
    write_rows(tmp_path, "ann,exam,,30", "ann,hw,why,1")
    assert told(again(tmp_path, HW + EXAM, "exam")) == []
    write_rows(tmp_path, "ann,exam,,30", "ann,hw,why,4")
    for _ in range(2):
        done = again(tmp_path, HW + EXAM, "exam")
        assert told(done) == ["The scores table has changed for hw. To apply that, grade it again."]
        assert table(tmp_path / "out" / "totals.csv")[0]["hw"] == "7"
    assert moves(again(tmp_path, HW + EXAM)) == [("ann", "hw", "7 of 10", "10 of 10")]


def test_a_part_that_moves_is_listed_when_the_total_does_not_show_it(tmp_path):
    write_rows(tmp_path, "ann,hw,odd_columns,5")
    graded(tmp_path, {"ann.ipynb": work()}, course=HW)
    write_rows(tmp_path, "ann,hw,odd_columns,3")
    assert moves(again(tmp_path)) == [("ann", "hw: odd_columns", "5", "3")]


def test_marks_are_not_lost_to_a_moved_table_or_a_forgotten_flag(tmp_path):
    course, files = 'scores = "scores.csv"', {"ann.ipynb": RIGHT}
    assert "does not exist yet" in told(graded(tmp_path, files, course=course))[0]
    write_rows(tmp_path, "ann,01_stride,,0")
    graded(tmp_path, files, course=course)
    with pytest.raises(UserError, match="Give --course"):
        graded(tmp_path, files)
    (tmp_path / "scores.csv").unlink()
    with pytest.raises(UserError, match="01_stride has marks from it"):
        graded(tmp_path, files, course=course)
    with pytest.raises(UserError, match="names a file that each run writes"):
        graded(tmp_path, files, course='scores = "out/wanted.csv"')


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("Anne,hw,why,1", r"'Anne' is nobody in hw \(did you mean 'Ann'"),
        (",hw,why,1", "'' is nobody"),
        ("Bo,hw,why,1", r"'Bo' fits Bo \(2\) and Bo \(3\)"),
        ("Ann,hw,why,4.5", "Ann has 4.5 for why, which is out of 4"),
        ("Ann,hw,,11", "Ann has 11 for hw, which is out of 10"),
        ("Ann,hw,why,3,,2", "Ann has 3 for why, which is out of 2"),
        ("Ann,hw,why,-1", "points must be a number"),
        ("Ann,hw,why,nan", "points must be a number"),
        ("Ann,hw,why,3/4", "points must be a number"),
        ("Ann,hw,why,01.05.26", "points must be a number"),
        ("Ann,hw,why,2,5", "a cell seems to be cut in two"),
        ("Ann,hw,why,2,Good, but short", "out_of must be a number"),
        ("Ann;hw;;0;Copied", "its cells are separated by ';'"),
        ("Ann,hw,,,0", "it has no points, but has a number"),
        ("Ann,hw,0", "it has no points, but has a number"),
        ("Ann,hw,wyh,1", "the item 'wyh' is unknown"),
        ("Ann,,why,1", "the assignment '' is unknown"),
        ('Ann,hw,why,1,"Good\nBo (3),hw,,0', "this cannot be read as CSV"),
    ],
)
def test_a_bad_row_stops_the_run_before_anything_is_written(tmp_path, row, fault):
    write_rows(tmp_path, 'Bo (2),hw,why,1,"Two\nlines"', "", row, header="sep=,\n" + HEADER)
    with pytest.raises(UserError, match=f"scores.csv, line 6: {fault}"):
        graded(tmp_path, {"ann_1_11_a.ipynb": work()}, CANVAS.replace("Cy", "Bo"), HW)
    assert not (tmp_path / "out").exists()


def test_scaling_is_told_and_a_filled_series_of_worths_is_refused(tmp_path):
    files = {"ann.ipynb": work(), "bo.ipynb": work()}
    write_rows(tmp_path, "ann,hw,why,3,,4", "bo,hw,why,3,,5")
    assert any(
        "out of 5, as on line 3" in each for each in told(graded(tmp_path, files, course=HW))
    )
    write_rows(tmp_path, "ann,hw,why,3,,5", "bo,hw,why,3,,6")
    with pytest.raises(UserError, match="line 3: why is worth 4, but is out of 6 here and 5"):
        again(tmp_path)


def test_a_row_that_does_not_count_is_pointed_out(tmp_path):
    graded(tmp_path, {"ann.ipynb": work(), "bo.ipynb": work()}, course=HW)
    write_rows(tmp_path, "ann,hw,why,1,,,bbbbbb", "bo,hw,,,Copied")
    paste_wanted(tmp_path, "2", "2")
    said = " ".join(told(again(tmp_path)))
    assert "line 2 is for another version" in said and "Line 3 of the scores table has a" in said


def test_a_last_file_that_cannot_be_read_is_pointed_out(tmp_path):
    graded(tmp_path, {"ann_1_11_a.ipynb": work()}, CANVAS, HW)
    done = graded(tmp_path, {"ann_LATE_1_99_a.pdf": b"%PDF-1.4"}, CANVAS, HW, "hw")
    assert any("sent last, but cannot be read" in each for each in told(done))


def test_a_whole_mark_in_place_of_parts_is_pointed_out(tmp_path):
    write_rows(tmp_path, "ann,hw,,3")
    done = graded(tmp_path, {"ann.ipynb": work()}, course=HW)
    assert any("sets the whole mark to 3" in each for each in told(done))


def test_what_is_added_at_the_end_of_a_handout_reaches_the_marker(tmp_path):
    graded(tmp_path, {"ann.ipynb": work()}, course=HW)
    handout = write_handout("hw", tmp_path / "handout", Course(tmp_path / "course.toml"))
    cells = ["".join(cell["source"]) for cell in json.loads(handout.read_bytes())["cells"]]
    assert answers_in([*cells, "An afterthought."]) == {"why of hw": "An afterthought."}


def test_on_moodle_each_member_of_a_listed_group_gets_feedback(tmp_path):
    course = HW + '[[group]]\nmembers = ["Ann", "Bo"]\n'
    roster = "Identifier,Full name,Grade\nParticipant 1,Ann,\nParticipant 2,Bo,"
    graded(tmp_path, {"Ann_1_assignsubmission_file/hw.ipynb": work()}, roster, course)
    names = zipfile.ZipFile(tmp_path / "out" / "feedback.zip").namelist()
    assert [name.partition("_assign")[0] for name in names] == ["Ann_1", "Bo_2"]


@pytest.mark.parametrize(
    "data",
    [
        "Student;Assignment;Item;Points\r\nzoë;HW;Why; 2,5 \r\n;;;".encode("cp1252"),
        "Marks\n\npoints\tby\titem\tassignment\tstudent\n2.50\tme\twhy\thw\tZoë".encode("utf-16"),
        f"{HEADER}{HEADER}7.0,hw,why,2.5".encode("utf-8-sig"),
    ],
)
def test_the_table_may_have_been_through_a_spreadsheet(tmp_path, data):
    (tmp_path / "scores.csv").write_bytes(data)
    done = graded(tmp_path, {"Zoë.ipynb": work()}, "Name,ID,Homework 1\nZoë,007\nBo,70", HW)
    assert scores(done) == {"Bo": None, "Zoë": 8.5}


def test_wanted_rows_follow_the_tables_own_columns(tmp_path):
    write_rows(tmp_path, header="Points;Marker;Student;Assignment;Item;Comments\n")
    graded(tmp_path, {"ann.ipynb": work()}, course=HW.replace("points = 4", "points = 2.5"))
    header, row = (tmp_path / "out" / "wanted.csv").read_text().splitlines()
    assert header == "Points;Marker;Student;Assignment;Item;Comments;out_of;version"
    assert re.fullmatch(";;ann;hw;why;;2,5;[a-z]{6}", row)


def test_students_text_stays_text_and_their_names_come_back(tmp_path):
    text = "<script>alert(1)</script> {{ 7 * 7 }} **bold**"
    graded(tmp_path, {"=1+1.ipynb": work(text), "+++.ipynb": work()}, course=HW)
    out = tmp_path / "out"
    assert [row["student"] for row in table(out / "wanted.csv")] == ["'+++", "'=1+1"]
    paste_wanted(tmp_path, 1, 2)
    assert scores(again(tmp_path)) == {"+++": 7, "=1+1": 8}
    assert text in text_of(out / "marking.html")
    assert not any(b"<script" in data for p, data in contents(out).items() if p.suffix == ".html")


def test_anonymous_rows_hold_once_the_names_are_revealed(tmp_path):
    graded(tmp_path, from_moodle((5, "Participant"), data=work()), course=HW)
    paste_wanted(tmp_path, 2)
    assert scores(graded(tmp_path, from_moodle((5, "Ann"), data=work()), course=HW)) == {"Ann": 8}


def test_a_notebook_without_metadata_is_placed_by_its_questions(tmp_path):
    course = HW + HW.partition("\n")[2].replace('"hw"', '"next"').replace("Homework 1", "Next")
    assert "metadata" not in json.loads(work())
    assert list(graded(tmp_path, {"a.ipynb": work(title="next")}, course=course).sheets) == ["next"]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('"why"', '"1.10"', "must be one word"),
        ('"why"', '"odd_columns"', "in use already"),
        ('"why"', '"Score"', "in use already"),
        ("points = 4", "points = -4", "must be 0 or more"),
        ("{ odd_columns = 6 }", "6", "only with no exercises"),
        ('exercises = ["odd_columns"]', "", "may be \\[\\]"),
    ],
)
def test_a_mistake_in_a_question_is_named(tmp_path, old, new, fault):
    (tmp_path / "course.toml").write_text(HW.replace(old, new))
    with pytest.raises(UserError, match=fault):
        Course(tmp_path / "course.toml")
