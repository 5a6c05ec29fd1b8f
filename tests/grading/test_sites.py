"""Each course site's ways: its groups, attempts, gradebook and feedback."""

import json
import unicodedata
import zipfile

import pytest

from stridebook.errors import UserError
from stridebook.grading.pipeline import grade
from stridebook.grading.settings import Syllabus
from tests.grading.marked import CANVAS, marked, uploaded
from tests.grading.submissions import BLANK, FULL, solved, table, write_folder

pytestmark = pytest.mark.usefixtures("forked_workers")

MOODLE = """Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 1,Ann Doe,Team Red,,10.00,-,- good start
Participant 2,Bo Roe,Team Red,,10.00,-,
Participant 3,Cy Poe,Team Blue,,10.00,-,
"""
BLACKBOARD = """"Last Name","First Name","Username","Student ID","Last Access","Availability",\
"Homework 1 [Total Pts: 10 Score] |12345"
"Doe","Ann","a_doe","","2026-02-01 10:00:00","Yes",""
"Roe","Bo","20231002","","2026-02-01 10:00:00","Yes",""
"Poe","Cy","cy","","2026-02-01 10:00:00","Yes",""
"""
BRIGHTSPACE = """OrgDefinedId,Username,Last Name,First Name,\
Homework 1 Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator
#101,#ann,Doe,Ann,,#
#102,#bo,Roe,Bo,,#
#103,#cy,Poe,Cy,,#
"""
DUE = """version = 2
[[assignment]]
name = "01_stride"
column = "Homework 1"
due = 2026-03-01 12:00:00
late_percent_per_day = 10
"""


def marks(upload):
    return [mark for cells in upload.values() for mark in cells.values()]


def test_a_moodle_groups_number_is_not_a_participants(tmp_path):
    files = {"Team Red_3_assignsubmission_file/hw.ipynb": solved()}
    book, upload = marked(tmp_path, files, MOODLE)
    assert marks(upload) == ["10", "10", ""] and not book.flags


def test_a_moodle_group_that_the_worksheet_lacks_marks_nobody(tmp_path):
    files = {"Team Green_3_assignsubmission_file/hw.ipynb": solved()}
    book, upload = marked(tmp_path, files, MOODLE)
    assert marks(upload) == ["", "", ""] and "matches nobody" in book.flags[0].reason


def test_a_canvas_group_is_flagged_until_its_members_are_listed(tmp_path):
    files = {"teamred_1_5001_hw.ipynb": solved()}
    book, upload = marked(tmp_path, files, CANVAS, column="Homework 1")
    assert marks(upload) == ["10", "", ""] and "If it is a group's" in book.flags[0].reason
    course = 'version = 2\n[[group]]\nmembers = ["Ann", 2]'
    book, upload = marked(tmp_path, files, CANVAS, course, column="Homework 1")
    assert marks(upload) == ["10", "10", ""] and not book.flags


@pytest.mark.parametrize("name", ["शर्माप्रिया", "สมศักดิ์", unicodedata.normalize("NFD", "josé")])
def test_a_canvas_name_may_have_combining_marks(tmp_path, name):
    roster = CANVAS.replace("Ann", unicodedata.normalize("NFC", name))
    book, upload = marked(tmp_path, {f"{name}_1_900_a.ipynb": solved()}, roster, DUE)
    assert marks(upload) == ["10", "", ""] and not book.flags


@pytest.mark.parametrize(
    "pattern",
    ["HW_1_{}_attempt_2026-03-01-10-00-00_hw.ipynb", "hw_1_{}.ipynb", "hw_1_{0}_v{0}.ipynb"],
)
def test_numbers_in_names_do_not_merge_a_class(tmp_path, pattern):
    book, _ = marked(tmp_path, {pattern.format(20231001 + n): solved() for n in range(3)})
    assert [row.score for row in book.rows] == [FULL] * 3


def test_blackboard(tmp_path):
    files = {
        "HW 1_a_doe_attempt_2026-02-27-09-00-00_hw.ipynb": BLANK,
        "HW 1_a_doe_attempt_2026-02-27-09-00-00.txt": b"Name: Ann Doe (a_doe)",
        "HW 1_a_doe_attempt_2026-03-01-11-59-00_hw.ipynb": solved(),
        "HW 1_a_doe_attempt_2026-03-01-11-59-00.txt": b"Name: Ann Doe (a_doe)",
        "HW 1_20231002_attempt_2026-03-02-12-01-00_hw.ipynb": solved(),
    }
    book, upload = marked(tmp_path, files, BLACKBOARD, DUE)
    assert marks(upload) == ["10", "8", ""] and len(book.rows) == 3


def test_brightspace(tmp_path):
    files = {
        "index.html": b"<html></html>",
        "71-900 - Ann Doe - Feb 27, 2026 926 PM/hw.ipynb": BLANK,
        "71-900 - Ann Doe - Mar 1, 2026 1159 AM/hw.ipynb": solved(),
        "72-900 - Bo Roe - Mar 1, 2026 1201 PM/hw.ipynb": solved(),
    }
    book, text = uploaded(tmp_path, files, BRIGHTSPACE, DUE)
    filled = BRIGHTSPACE.replace("Ann,,", "Ann,10,").replace("Bo,,", "Bo,9,")
    assert text.splitlines() == filled.splitlines() and len(book.rows) == 3


def test_two_accounts_with_one_name_are_never_merged(tmp_path):
    files = {f"{n}-900 - Ann Doe - Mar 1, 2026 900 AM/hw.ipynb": solved() for n in (71, 72)}
    book, upload = marked(tmp_path, files, BRIGHTSPACE, DUE)
    assert marks(upload) == ["", "", ""] and len(book.flags) == 2


@pytest.mark.parametrize("separator", [",", "\t"])
def test_canvas_with_split_names_and_cells_that_do_not_apply(tmp_path, separator):
    roster = """LastName,FirstName,ID,Section,Homework 1 (7)
    Points Possible,,,,10.00
Doe,Ann,1,A,
Roe,Bo,2,A,N/A
"""
    files = {"doeann_1_900_a.ipynb": solved()}
    _, text = uploaded(tmp_path, files, roster.replace(",", separator))
    assert text.splitlines() == roster.replace("Ann,1,A,", "Ann,1,A,10").splitlines()


def test_moodles_comments_are_given_back_as_they_were(tmp_path):
    _, text = uploaded(tmp_path, {"Ann Doe_1_assignsubmission_file/a.ipynb": solved()}, MOODLE)
    assert text.splitlines()[1] == "Participant 1,Ann Doe,Team Red,10,10.00,-,- good start"


def test_a_correction_on_moodle_says_which_box_to_tick(tmp_path):
    for sent, is_correction in [(BLANK, False), (solved(), True)]:
        files = {"in/Ann Doe_1_assignsubmission_file/a.ipynb": sent, "r.csv": MOODLE.encode()}
        write_folder(tmp_path, files)
        grade(tmp_path / "in", tmp_path / "out", roster=tmp_path / "r.csv", sandbox=False)
        report = (tmp_path / "out" / "class.html").read_text("utf-8")
        assert ("tick the box" in report) == is_correction


def test_a_moodle_scale_is_refused_before_anything_runs(tmp_path, run):
    roster = MOODLE.replace("Maximum Grade", "Scale").replace("10.00", '"Poor\nGood"')
    files = {"in/Ann Doe_1_assignsubmission_file/a.ipynb": solved(), "r.csv": roster.encode()}
    write_folder(tmp_path, files)
    options = ["--out", tmp_path / "out", "--roster", tmp_path / "r.csv"]
    assert "not on a scale" in run("grade", tmp_path / "in", *options, status=1)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "encoding"), [("王小明", "gbk"), ("Zoë Müller", "mac_roman"), ("Иван", "cp1251")]
)
def test_a_roster_in_another_encoding_is_never_garbled_in_silence(tmp_path, name, encoding):
    roster = CANVAS.replace("Bo", name).encode(encoding)
    try:
        book, _ = marked(tmp_path, {"ann_1_900_a.ipynb": solved()}, roster, DUE)
        told = " ".join(flag.reason for flag in book.flags)
    except UserError as refusal:
        told = str(refusal)
    assert "CSV UTF-8" in told


def test_feedback_is_named_so_that_each_site_takes_it_back(tmp_path, confined):
    files = {
        "ann_LATE_1_900_hw-1.ipynb": solved(),
        "bo_2_901_hw.py": b"def odd_columns(x):\n    return x",
        "Cy_O'Poe_3_assignsubmission_file/hw.ipynb": solved(),
        "74-900 - Di Doe - Mar 1, 2026 900 AM/hw.ipynb": solved(),
    }
    grade(write_folder(tmp_path / "in", files), tmp_path / "out", sandbox=confined)
    with zipfile.ZipFile(tmp_path / "out" / "feedback.zip") as archive:
        sent_back = {name: archive.read(name).decode() for name in archive.namelist()}
    assert sorted(sent_back) == [
        "74-900 - Di Doe - Mar 1, 2026 900 AM/feedback.html",
        "Cy O'Poe_3_assignsubmission_file_feedback.html",
        "ann_LATE_1_900_hw-1.ipynb",
        "bo_2_901_hw.py",
    ]
    [cell] = json.loads(sent_back["ann_LATE_1_900_hw-1.ipynb"])["cells"]
    assert f"{FULL} of {FULL}" in cell["outputs"][0]["data"]["text/plain"]
    assert all(line.startswith("#") for line in sent_back["bo_2_901_hw.py"].splitlines())
    assert "odd_columns: failed" in sent_back["bo_2_901_hw.py"]


def worksheet(*people):
    header = "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (submission)"
    rows = [f'Participant {n},{name},{address},,10,"{time}"' for n, name, address, time in people]
    return "\n".join([header, *rows])


def from_moodle(*people):
    return {f"{name}_{n}_assignsubmission_file/a.ipynb": solved() for n, name, *_ in people}


ANN = (1, "Ann Doe", "ann@example.org", "Sunday, 1 March 2026, 11:00 AM")
BO = (2, "Bo Roe", "bo@example.org", "Tuesday, 3 March 2026, 11:00 AM")


@pytest.mark.parametrize("senders", [[BO], [ANN, BO]])
def test_a_groups_members_share_the_lateness_of_the_file_that_counts(tmp_path, senders):
    course = DUE.replace('column = "Homework 1"', "") + '[[group]]\nmembers = ["Ann Doe", "Bo Roe"]'
    book, _ = marked(tmp_path, from_moodle(*senders), worksheet(ANN, BO), course)
    assert [row.lateness.days for row in book.rows] == [2, 2]


def test_a_time_that_reads_two_ways_is_flagged_on_its_student(tmp_path):
    bo = (*BO[:3], "04/03/2026 11:00")
    course = DUE.replace('column = "Homework 1"', "")
    book, _ = marked(tmp_path, from_moodle(ANN, bo), worksheet(ANN, bo), course)
    assert [["04/03/2026" in flag.reason for flag in row.flags] for row in book.rows] == [
        [],
        [True],
    ]


def test_a_worksheet_that_fits_nobody_is_refused(tmp_path):
    sent = from_moodle((7, "Ann Doe"), (8, "Bo Roe"), (9, "Cy Poe"))
    with pytest.raises(UserError, match="None of the 3 senders"):
        marked(tmp_path, sent, worksheet(ANN, BO))


def test_a_group_member_who_gets_two_totals_is_named(tmp_path):
    plans = [f'[[assignment]]\nname = "Homework {n}"\nexercises = ["slot_of"]\n' for n in (1, 2)]
    group = '[[group]]\nmembers = ["Ann Doe", "Bo Roe"]'
    (tmp_path / "course.toml").write_text("version = 2\n" + "".join(plans) + group)
    (tmp_path / "roster.csv").write_text(worksheet(ANN, BO))
    sent, course = write_folder(tmp_path / "in", from_moodle(ANN)), tmp_path / "course.toml"
    options = {"course": Syllabus(course), "sandbox": False}
    for n, roster, doubled in [(1, True, False), (2, False, True), (2, True, False)]:
        options |= {"assignment": f"Homework {n}"}
        listed = tmp_path / "roster.csv" if roster else None
        book = grade(sent, tmp_path / "out", roster=listed, **options)
        assert len(table(tmp_path / "out" / "totals.csv")) == 2 + doubled
        assert any("Bo Roe has two totals" in flag.reason for flag in book.flags) == doubled


@pytest.mark.parametrize(
    "weeks",
    [
        [(from_moodle(p), worksheet(p)) for p in (ANN, (5, "Ann Doe-Roe", *ANN[2:]))],
        [(from_moodle(ANN), None), (from_moodle((5, "Ann Doe")), worksheet((5, *ANN[1:])))],
        [({"ann_1_900_a.ipynb": solved()}, r) for r in (CANVAS, CANVAS.replace("Ann,1,A,,\n", ""))],
    ],
    ids=["renamed", "no worksheet at first", "dropped from the roster"],
)
def test_a_student_has_one_total(tmp_path, weeks):
    plans = [f'[[assignment]]\nname = "Homework {n}"\nexercises = ["slot_of"]\n' for n in (1, 2)]
    (tmp_path / "course.toml").write_text("version = 2\n" + "".join(plans))
    options = {"course": Syllabus(tmp_path / "course.toml"), "sandbox": False}
    for n, (files, roster) in enumerate(weeks, start=1):
        (tmp_path / "roster.csv").write_text(roster or "")
        options |= {"assignment": f"Homework {n}", "roster": roster and tmp_path / "roster.csv"}
        grade(write_folder(tmp_path / str(n), files), tmp_path / "out", **options)
    totals = table(tmp_path / "out" / "totals.csv")
    assert [row["score"] for row in totals if row["student"].lower().startswith("ann")] == ["2"]
