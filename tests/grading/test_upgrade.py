"""A folder that the first release wrote, graded again by this one."""

import shutil

import pytest

from stridebook.course.content import ROOT
from tests.grading.submissions import grades, table

pytestmark = pytest.mark.usefixtures("forked_workers")


def test_its_marks_stand_until_a_regrade_is_asked_for(tmp_path, run, monkeypatch):
    monkeypatch.chdir(root := shutil.copytree(ROOT / "tests" / "released", tmp_path / "copy"))
    out = root / "graded"
    command = ["grade", "download", "--out", out, "--course", "course.toml"]
    command += ["--roster", "roster.csv"]

    def scores():
        return {name: row["score"] for name, row in grades(out).items()}

    before, upload, old_table = (
        scores(),
        table(out / "upload.csv"),
        (out / "grades.csv").read_bytes(),
    )
    for _ in range(2):
        assert "--regrade gives" in run(*command)
        assert (scores(), table(out / "upload.csv")) == (before, upload)
        assert table(out / "changes.csv") == []
    assert (out / "results" / "first-release" / "grades.csv").read_bytes() == old_table

    run(*command, "--regrade")
    [change] = table(out / "changes.csv")
    assert change["student"] == "Bo" and float(scores()["Bo"]) == float(before["Bo"]) + 1
    assert "--regrade" not in run(*command) and table(out / "changes.csv") == []
