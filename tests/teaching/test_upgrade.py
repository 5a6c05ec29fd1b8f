"""Folders that earlier releases wrote, graded again by this one."""

import json
import shutil

import pytest

from stridebook.course.content import ROOT
from tests.teaching.submissions import (
    RIGHT,
    contents,
    grades,
    page_of,
    table,
    text_of,
    write_folder,
)


@pytest.fixture
def first(tmp_path, monkeypatch):
    monkeypatch.chdir(root := shutil.copytree(ROOT / "tests" / "released", tmp_path / "copy"))
    return root


@pytest.fixture
def second(first, monkeypatch):
    monkeypatch.chdir(first / "856dff6")
    return first / "856dff6"


def give_scores(root, row):
    course = root / "course.toml"
    course.write_text('scores = "scores.csv"\n' + course.read_text("utf-8"), "utf-8")
    (root / "scores.csv").write_text(f"student,assignment,item,points\n{row}")


def tables(out):
    return [table(out / name) for name in ("grades.csv", "totals.csv")]


def test_the_first_releases_marks_stand_until_a_regrade_is_asked_for(first, run):
    out = first / "graded"
    command = ["grade", "download", "--out", out, "--course", "course.toml"]
    command += ["--roster", "roster.csv"]

    def scores():
        return {name: row["score"] for name, row in grades(out).items()}

    before, upload = scores(), table(out / "upload.csv")
    old_table = (out / "grades.csv").read_bytes()
    assert "Give --course" in run(*command[:4], status=1)
    for is_the_first_run in (True, False):
        assert ("--regrade gives" in run(*command)) == is_the_first_run
        assert (scores(), table(out / "upload.csv")) == (before, upload)
        assert table(out / "changes.csv") == []
    assert (out / "results" / "first-release" / "grades.csv").read_bytes() == old_table

    run(*command, "--regrade")
    [change] = table(out / "changes.csv")
    assert change["student"] == "Bo" and float(scores()["Bo"]) == float(before["Bo"]) + 1
    assert "--regrade" not in run(*command) and table(out / "changes.csv") == []


@pytest.mark.parametrize("weeks", [["hw1", "hw2", "hw1"], ["hw2", "hw1"]])
def test_the_second_releases_term_is_graded_again_with_nothing_run_or_moved(second, run, weeks):
    """hw1 was graded with --timeout 20, which one answer needs."""
    out = second / "graded"
    before, pages = tables(out), contents(out / "students")
    for week in weeks:
        options = ["--course", "course.toml", "--assignment", week, "--roster", f"{week}.csv"]
        assert "Run this time: 0" in run("grade", week, "--out", out, *options)
        assert tables(out) == before and table(out / "changes.csv") == []
        assert contents(out / "students") == pages


def test_a_late_file_joins_the_second_releases_marks(second, run):
    out = second / "graded"
    [before, _] = tables(out)
    sent = b"def last_column(x):\n    return x[:, -1]"
    write_folder(second, {"late/Cy Poe_23_assignsubmission_file/a.py": sent})
    assert "from an earlier release" in run(
        "grade", "late", "--out", out, "--course", "course.toml"
    )
    changed = [row for row in tables(out)[0] if row not in before]
    assert [(row["student"], row["score"]) for row in changed] == [("Cy Poe", "2")]
    run("grade", "hw2", "--out", out, "--course", "course.toml")  # its groups need no worksheet now
    assert [row["hw2"] for row in tables(out)[1]] == ["2", "2", "2", ""]


def test_a_further_file_cannot_lower_a_mark_whose_files_are_not_there(second, run):
    before = tables(second / "graded")
    write_folder(second, {"Ann Doe.ipynb": RIGHT})
    said = run("grade", "Ann Doe.ipynb", "--out", "graded", "--course", "course.toml")
    assert "It earns 1 of 2" in said and tables(second / "graded") == before


def test_a_folder_that_both_releases_wrote_to_opens_whole(second, run):
    out = second / "taken-over"
    [before, totals], page = tables(out), page_of(out, "Bo")
    run("grade", "canvas", "--out", out, "--assignment", "02_view_reshape")
    kept = [
        row for row in before if (row["student"], row["assignment"]) != ("Cy", "02_view_reshape")
    ]
    assert [row for row in tables(out)[0] if row in before] == kept
    assert [row["score"] for row in tables(out)[1]] == [row["score"] for row in totals]
    assert page_of(out, "Bo").partition("02_view")[0] == page.partition("02_view")[0]
    write_folder(second, {"late/cy_103_7000_hw.ipynb": RIGHT})
    run("grade", "late", "--out", out, "--course", "../course.toml")
    assert [row["01_stride"] for row in tables(out)[1]] == ["1.5", "0", "1"]


def test_a_term_of_version_2_opens_whole_and_takes_marks_by_hand(first, run, monkeypatch):
    monkeypatch.chdir(root := first / "term-2")
    out = root / "graded"
    before, pages = tables(out), contents(out / "students")
    command = ["grade", "--out", out, "--course", "course.toml", "--assignment", "hw2"]
    for download in ([], ["hw2"]):
        assert "Run this time: 0" in run(*command, *download)
        assert tables(out) == before and contents(out / "students") == pages
        assert "2 of 2 answers are shared and rare ann bo" in text_of(out / "pairs.html")
    assert json.loads((out / "results" / "term.json").read_bytes())["version"] == 3
    give_scores(root, "cy,hw2,odd_columns,0.5")
    assert "cy, hw2: 0 of 1 in the last run, now 0.5 of 1" in run(*command)


def test_a_mark_by_hand_for_work_that_was_not_kept_asks_for_its_download(second, run):
    give_scores(second, "Ann Doe,hw1,,0")
    command = ["grade", "--out", "graded", "--course", "course.toml", "--assignment", "hw1"]
    assert "line 2: an earlier release marked" in run(*command, status=1)
    run(*command, "hw1", "--roster", "hw1.csv")
    assert [(c["student"], c["new"]) for c in table(second / "graded" / "changes.csv")] == [
        ("Ann Doe", "0 of 2")
    ]


def test_the_second_releases_exam_keeps_its_papers(second, run):
    before = json.loads((second / "exam" / "questions.json").read_bytes())
    run("exam", "--out", "exam", "--roster", "hw2.csv")
    after = json.loads((second / "exam" / "questions.json").read_bytes())
    assert after["questions"] == before["questions"]
    assert [p["name"] for p in after["papers"]] == [p["name"] for p in before["papers"]]


def test_the_second_releases_handout_is_checked_and_written_again(second, run):
    assert "0 of 1 passed" in run("check", "handout")
    run("assign", "hw2", "--course", "course.toml")
