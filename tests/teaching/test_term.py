"""The instructor's guide, followed as it is typed, and what its term leaves behind."""

import json
import re
import shlex
import shutil
import zipfile
from contextlib import chdir
from pathlib import Path

import pytest

import stridebook as sb
from stridebook import catalog
from stridebook.course.content import ROOT
from stridebook.errors import UserError
from stridebook.teaching.course_file import Course
from stridebook.teaching.handout import write_handout
from tests.teaching.submissions import code_of, contents, page_of, table, text_of

GUIDE = (ROOT / "book" / "teaching.md").read_text("utf-8")
WALK = GUIDE.partition("## Try it")[2].partition("\n## ")[0]
COMMANDS = [shlex.split(line)[1:] for line in WALK.splitlines() if line.startswith("stridebook ")]


@pytest.fixture(scope="module")
def term(tmp_path_factory, run):
    """The example's folder after the last command, with a copy of the marks after each."""
    root = shutil.copytree(ROOT / "examples", tmp_path_factory.mktemp("term") / "examples")
    with chdir(root / "term"):
        for step, command in enumerate(COMMANDS):
            run(*command)
            if command[0] == "grade":
                shutil.copytree("marks", f"after-{step - 1}")
    return root / "term"


def test_the_guides_marks_by_hand(term, run, tmp_path):
    section = GUIDE.partition("## Mark by hand")[2].partition("\n## ")[0]
    first, again, exam = (shlex.split(c) for c in re.findall(r"^ +stridebook (.*)", section, re.M))
    with chdir(shutil.copytree(term.parent, tmp_path / "examples") / "term"):
        marks = Path("marks")
        assert "1 pending" in run(*first) and uploaded(marks) == ["6", "1.5", "", ""]
        wanted = (marks / "wanted.csv").read_text().splitlines()[1]
        with Path("scores.csv").open("a") as file:
            file.write(wanted.replace("why,", "why,3"))
        assert "Unlucky Example, hw3: pending in the last run, now 5 of 6" in run(*again)
        run(*exam)
        totals = [row["score"] for row in table(marks / "totals.csv")]
        assert totals == ["31", "50", "26.4", "42"]
        run("assign", "hw3", "--course", "by_hand.toml", "--answers")
        assert "Why it works" in Path("handout/hw3-model-answers.ipynb").read_text("utf-8")


def test_the_readmes_lines_run(tmp_path, run):
    lines = re.findall(
        r"`stridebook ((?:assign|grade) .*?)`", (ROOT / "README.md").read_text("utf-8")
    )
    with chdir(shutil.copytree(ROOT / "examples", tmp_path / "examples").parent):
        said = [run(*shlex.split(line)) for line in lines]
    assert "Wrote handout" in said[0] and "3 graded, 0 not gradable, 1 missing" in said[1]


def uploaded(marks):
    return [row["Grade"] for row in table(marks / "upload.csv")]


def test_the_totals_are_those_that_the_guide_shows(term):
    shown = re.search(r"```text\n(.*?)```", WALK, re.S)[1]
    assert (term / "marks" / "totals.csv").read_text("utf-8-sig") == shown


def test_lateness_costs_by_the_sites_time_unless_there_is_an_extension(term):
    assert uploaded(term / "after-1") == ["10", "0.5", "7.5", ""]
    rows = table(term / "after-1" / "grades.csv")
    assert {row["student"]: (row["days_late"], row["late_penalty"]) for row in rows} == {
        "Absent Example": ("", ""),
        "Careful Example": ("", ""),
        "Hasty Example": ("2", "0.8"),
        "Unlucky Example": ("", ""),
    }


def test_each_run_keeps_the_other_assignment(term):
    def marks(step, title):
        rows = table(term / f"after-{step}" / "grades.csv")
        return [(r["student"], r["score"], r["note"]) for r in rows if r["assignment"] == title]

    assert marks(1, "hw1") == marks(2, "hw1") != marks(3, "hw1")
    assert marks(2, "hw2") == marks(3, "hw2") != []


def test_every_mark_that_moves_is_listed(term):
    assert table(term / "after-2" / "changes.csv") == []
    changes = table(term / "marks" / "changes.csv")
    assert [(row["student"], row["old"], row["new"]) for row in changes] == [
        ("Absent Example", "missing", "excused"),
        ("Careful Example", "4 of 4", "3 of 3"),
        ("Hasty Example", "0.2 of 4", "0.4 of 3"),
        ("Unlucky Example", "3 of 4", "3 of 3"),
    ]


def test_the_class_report_leads_with_people(term):
    report = text_of(term / "after-1" / "class.html")
    people, _, rest = report.partition("Misconceptions to reteach")
    for told in ("Missing Absent Example", "Late Hasty Example", "under half) Hasty Example"):
        assert told in people
    reteach = rest.partition("Exercises")[0]
    assert "1: Hasty Example" in reteach and "2: Hasty Example" in reteach
    assert "Passed Failed Not attempted" in rest
    for link in re.findall(r'href="(students/.*?)"', (term / "after-1" / "class.html").read_text()):
        assert (term / "after-1" / link).is_file()


def test_a_students_page_holds_the_term_and_its_feedback_one_assignment(term):
    assert "hw1" in page_of(term / "marks", "Hasty Example")
    assert "hw2" in page_of(term / "marks", "Hasty Example")
    with zipfile.ZipFile(term / "after-2" / "feedback.zip") as archive:
        page = archive.read("Hasty Example_22_assignsubmission_file_feedback.html").decode()
        assert len(archive.namelist()) == 4
    assert "last_column" in page and "odd_columns" not in page


def test_the_same_command_again_runs_nothing_and_changes_nothing(term, run):
    before = contents(term / "marks")
    with chdir(term):
        assert "Run this time: 0" in run(*COMMANDS[-1])
    after = contents(term / "marks")
    differing = {path.name for path in after if after[path] != before.get(path)}
    assert differing <= {"changes.csv", "class.html", "written.json", "term.json"}
    assert table(term / "marks" / "changes.csv") == []


def test_a_handout_checks_the_instructors_exercise_without_its_reference(term, monkeypatch):
    monkeypatch.setattr(catalog, "_received", {})
    text = (term / "handout" / "hw2.ipynb").read_text("utf-8")
    assert "Return the last column" in text and "torch.stack" not in text
    names = {}
    for cell in code_of(json.loads(text)):
        exec(cell, names)
    assert sb.check(names["last_column"]).status == "not attempted"
    exec("def last_column(x):\n    return x[-1]", names)
    assert sb.check(names["last_column"]).cause == "That is the last row."
    exec("def last_column(x):\n    return x[:, -1]", names)
    assert sb.check(names["last_column"]).passed


def test_check_knows_a_handouts_own_exercises(term, run, tmp_path):
    text = (term / "handout" / "hw2.ipynb").read_text("utf-8")
    filled = text.replace('"    raise NotImplementedError"', '"    return x[:, -1]"', 1)
    (tmp_path / "mine.ipynb").write_text(filled, "utf-8")
    [sheet] = json.loads(run("check", tmp_path, "--json"))["notebooks"]
    assert sheet["assignment"] == "hw2"
    assert [(verdict["exercise"], verdict["status"]) for verdict in sheet["verdicts"]] == [
        ("last_column", "passed"),
        ("add_channel_bias", "not attempted"),
        ("attention_scores", "not attempted"),
    ]


@pytest.mark.parametrize(
    "edit",
    [
        lambda notebook: notebook["cells"][0]["source"].append("Good luck."),
        lambda notebook: notebook["cells"][0]["metadata"].update(tags=["mine"]),
        lambda notebook: notebook["metadata"].update(title="Week 1"),
    ],
)
def test_a_handout_is_written_again_only_while_it_is_untouched(tmp_path, edit):
    path = write_handout("01_stride", tmp_path, Course())
    notebook = json.loads(write_handout("01_stride", tmp_path, Course()).read_bytes())
    edit(notebook)
    path.write_text(json.dumps(notebook))
    with pytest.raises(UserError, match="changed since"):
        write_handout("01_stride", tmp_path, Course())
    assert json.loads(path.read_bytes()) == notebook
