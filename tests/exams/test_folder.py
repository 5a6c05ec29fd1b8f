"""Seeds, rosters, and running `exam` a second time."""

import os
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from stridebook.cli import app
from stridebook.questions import KINDS, Dealer
from stridebook.sections import OPTIONAL
from stridebook.teaching.exams import setting

SMALL = "--chapters 1,2 --questions 4"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def roster(folder, *rows):
    (folder / "roster.csv").write_text("\n".join(["Student,ID", *rows]), encoding="utf-8")
    return folder / "roster.csv"


def names(record):
    return [paper["name"] for paper in record["papers"]]


def test_a_secret_seed_is_recorded_and_gives_the_same_exam_in_another_process(exam, tmp_path):
    _, first = exam(tmp_path / "a", f"{SMALL} --papers 3")
    _, second = exam(tmp_path / "b", f"{SMALL} --papers 3")
    assert first["questions"] != second["questions"]
    for name in ("papers.html", "key.html", "moodle.xml"):
        assert str(first["seed"]).encode() not in contents(tmp_path / "a")[name]
    options = f"exam {SMALL} --papers 3 --seed {first['seed']} --out".split()
    command = [sys.executable, "-m", "stridebook", *options, tmp_path / "c"]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": "5"})
    assert contents(tmp_path / "c") == contents(tmp_path / "a")


def test_more_papers_leave_the_earlier_ones_as_they_were(exam, tmp_path):
    _, few = exam(tmp_path, f"{SMALL} --papers 5")
    said, more = exam(tmp_path, "--papers 9")
    assert more["questions"][:20] == few["questions"] and more["papers"][:5] == few["papers"]
    assert [row["kind"] for row in more["questions"]] == [
        row["kind"] for row in few["questions"][:4]
    ] * 9
    assert f"New to print: {more['papers'][5]['code']}," in said and not list(
        tmp_path.glob("replaced*")
    )


def kinds_in(record):
    return {row["kind"] for row in record["questions"]}


def test_optional_sections_are_examined_only_when_asked_for(exam, tmp_path):
    every = "--chapters 3 --questions 20 --papers 1"
    _, usual = exam(tmp_path / "a", every)
    assert not OPTIONAL & {row["section"] for row in usual["questions"]}
    _, wider = exam(tmp_path / "b", f"{every} --optional --drop permute-shape")
    assert kinds_in(wider) == kinds_in(usual) - {"permute-shape"} | {"channels-last-strides"}
    assert exam(tmp_path / "b")[1] == wider
    _, named = exam(tmp_path / "c", "--kinds channels-last-strides,fresh-strides --papers 1")
    assert [row["kind"] for row in named["questions"]] == ["fresh-strides", "channels-last-strides"]


def test_the_kinds_are_listed_and_nothing_is_written(tmp_path):
    options = ["exam", "--list-kinds", "--drop", "permute-shape", "--out", str(tmp_path / "a")]
    said = CliRunner().invoke(app, options).output
    heads = dict(line.split(": ", 1) for line in said.splitlines() if line[:1].strip())
    assert heads.keys() == KINDS.keys() and not list(tmp_path.iterdir())
    assert "dropped]" in heads["permute-shape"] and "optional]" in heads["channels-last-strides"]


def test_a_folder_keeps_its_questions_when_the_book_would_draw_others(exam, tmp_path, monkeypatch):
    options = "--chapters 3 --questions 6"
    _, first = exam(tmp_path, f"{options} --papers 2")
    before = contents(tmp_path)
    monkeypatch.setitem(KINDS, "new", KINDS["permute-shape"]._replace(name="new"))
    monkeypatch.setattr(setting, "Dealer", lambda seed: Dealer(seed + 1))
    exam(tmp_path, options)
    assert contents(tmp_path) == before
    _, more = exam(tmp_path, f"{options} --papers 3 --minutes 45", "--title", "Quiz <1>")
    assert more["questions"][:12] == first["questions"] and kinds_in(more) == kinds_in(first)
    exam(tmp_path)
    text = BeautifulSoup(contents(tmp_path)["papers.html"], "html.parser").text
    assert "Quiz <1>" in text and "45 minutes" in text and not list(tmp_path.glob("replaced*"))


def test_students_keep_their_papers_when_the_roster_changes(exam, tmp_path):
    out = tmp_path / "exam"
    exam(out, SMALL, "--roster", roster(tmp_path, "Bo,2", "Cy,3"))
    _, record = exam(
        out, SMALL, "--papers", 4, "--roster", roster(tmp_path, "Al,1", "Cy,3", "Bo,2")
    )
    assert names(record) == ["Bo", "Cy", "Al", ""] and not list(out.glob("replaced*"))
    _, record = exam(out, SMALL, "--roster", roster(tmp_path, "Al,1", "Cy,3"))
    assert names(record) == ["Bo", "Cy", "Al", ""]  # Bo may have sat that paper before leaving
    exam(out, "--papers 5")
    said, record = exam(out, "--roster", roster(tmp_path, "Di,4", "Cy,3"))
    assert names(record) == ["Bo", "Cy", "Al", "Di", ""] and "-4 Di." in said
    assert not list(out.glob("replaced*"))


WORKSHEET = "Identifier,Full name,Email address\nParticipant {},Bo,{}\nParticipant {},{},{}"


@pytest.mark.parametrize(
    "rosters",
    [
        [WORKSHEET.format(1, "", 2, "Cy", ""), WORKSHEET.format(2, "", 1, "Cy", "")],
        [WORKSHEET.format(1, "b@x", 2, "Cy", "c@x"), WORKSHEET.format(3, "b@x", 4, "Cyd", "c@x")],
        [WORKSHEET.format(1, "", 2, "Bo", ""), WORKSHEET.format(3, "", 4, "Bo", "")],
        ["Name\nBo\nCy", "Name,Email\nCy,c@x\nBo,b@x", "Name\nCy\nBo"],
        ["Name,Email\nBo,b@x\nCy Poe,c@x", 'Student,ID\n"Poe, Cy",7\nBo,8'],
    ],
    ids=["renumbered", "renamed", "namesakes", "a new column", "another export"],
)
def test_students_keep_their_papers_under_another_form_of_roster(exam, tmp_path, rosters):
    for text in rosters:
        (tmp_path / "roster.csv").write_text(text)
        _, record = exam(tmp_path / "exam", SMALL, "--roster", tmp_path / "roster.csv")
        assert len(names(record)) == 2 and names(record)[0] == "Bo"


def test_a_newcomer_of_the_same_name_gets_a_paper_of_their_own(exam, tmp_path):
    exam(tmp_path / "exam", SMALL, "--roster", roster(tmp_path, "Bo,2"))
    _, record = exam(tmp_path / "exam", SMALL, "--roster", roster(tmp_path, "Bo,7"))
    assert [paper["id"] for paper in record["papers"]] == ["2", "7"]


def test_names_stay_text(exam, tmp_path):
    name = "Zoë <b>&amp;</b> {{ 7 }}"
    exam(tmp_path / "exam", SMALL, "--roster", roster(tmp_path, f"{name},1"))
    for page in ("papers.html", "key.html"):
        assert name in BeautifulSoup(contents(tmp_path / "exam")[page], "html.parser").text


@pytest.mark.parametrize("change", ["--seed 2", "--papers 2", "--chapters 3", "--questions 5"])
def test_an_exam_that_is_replaced_is_kept(exam, tmp_path, change):
    exam(tmp_path, f"{SMALL} --papers 3 --seed 1")
    before = contents(tmp_path)
    del before[".exam.json"], before[".gitignore"]
    said, _ = exam(tmp_path, f"{SMALL} --papers 3 {change}")
    assert "replaced-1" in said and contents(tmp_path / "replaced-1") == before


def test_the_key_is_kept_even_if_the_seed_was_deleted(exam, tmp_path):
    exam(tmp_path, f"{SMALL} --papers 2")
    key = contents(tmp_path)["key.html"]
    (tmp_path / "questions.json").unlink()
    exam(tmp_path, f"{SMALL} --papers 2")
    assert contents(tmp_path / "replaced-1")["key.html"] == key


@pytest.mark.parametrize("had_an_exam", [False, True])
def test_a_file_of_the_users_is_left_alone(exam, tmp_path, had_an_exam):
    if had_an_exam:
        exam(tmp_path, f"{SMALL} --papers 2")
    (tmp_path / "papers.html").write_text("mine")
    before = contents(tmp_path)
    said, _ = exam(tmp_path, SMALL, status=1)
    assert "papers.html is in the way" in said and contents(tmp_path) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--chapters 1,99", "no chapter 99"),
        ("--chapters five", "such as 1,2,5"),
        ("--chapters 5-2", "such as 1,2,5"),
        ("--kinds strides", "No kind of question is called 'strides'"),
        ("--kinds permute-shape --chapters 3", "not both"),
        ("--kinds permute-shape --drop permute-shape", "no kind of question to ask"),
        (f"--title {'x' * 101}", "at most 100"),
        ("--papers 1 --roster roster.csv", "2 students"),
        ("--roster absent.csv", "absent.csv"),
    ],
)
def test_bad_options_write_nothing(exam, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    roster(tmp_path, "Al,1", "Bo,2")
    said, _ = exam(tmp_path / "exam", options, status=1)
    assert message in said and not (tmp_path / "exam").exists()


def test_it_says_when_papers_repeat_or_the_seed_can_be_guessed(exam, tmp_path):
    said, _ = exam(tmp_path, "--chapters 7 --questions 1 --papers 900 --seed 7")
    assert "repeat an earlier one" in said and "could guess" in said
