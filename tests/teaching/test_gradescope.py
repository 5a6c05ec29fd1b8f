"""The autograder, in a stand-in for Gradescope's folder tree."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, packages_distributions, requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from stridebook.course.content import ROOT
from stridebook.execution import sandbox
from stridebook.teaching import gradescope
from tests.teaching.submissions import IMPORTS, notebook, solved, with_odd_columns, write_folder


def install(run, root, sent, *options, title="01_stride"):
    run("gradescope", title, "--out", root / "a.zip", *options)
    with zipfile.ZipFile(root / "a.zip") as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        archive.extractall(root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    write_folder(root, {"submission/hw (1).ipynb": sent})


def marked_tests(root):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["bash", root / "run_autograder"], env={"PATH": path}, check=True)
    return json.loads((root / "results" / "results.json").read_bytes())["tests"]


def test_it_marks_by_the_course_file(run, tmp_path):
    install(run, tmp_path, with_odd_columns("return x"), "--course", ROOT / "examples/course.toml")
    scores = [(test["score"], test["max_score"]) for test in marked_tests(tmp_path)]
    assert scores == [(1, 1), (0, 1), (2, 2), (2, 2)]


def test_without_confinement_it_says_that_it_gave_no_mark(run, tmp_path, monkeypatch):
    install(run, tmp_path, solved())
    monkeypatch.setattr(sandbox, "why_unavailable", lambda: "this kernel has no Landlock")
    results = gradescope.results(tmp_path)
    assert "score" not in results and "tests" not in results
    assert results["output"].startswith("This is not a mark")
    assert "--no-sandbox" in results["output"]


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")
def test_unconfined_answers_do_not_run_as_root(run, tmp_path):
    settings = tmp_path / "source" / "settings.json"
    answer = with_odd_columns(
        "import os",
        f"assert os.getuid() != 0 and not os.access({str(settings)!r}, os.R_OK)",
        "return x[..., 1::2]",
    )
    install(run, tmp_path, answer, "--no-sandbox")
    assert {test["status"] for test in marked_tests(tmp_path)} == {"passed"}


def test_it_carries_the_time_limit_and_what_an_own_exercise_imports(run, tmp_path):
    own = (ROOT / "examples" / "own_exercises.py").read_text().replace("row[-1]", "last(row)")
    course = 'timeout = 0.5\nexercise_files = ["own.py"]'
    files = {"own.py": "from rows.ends import last\n" + own, "course.toml": course}
    files["rows/ends.py"] = "def last(row):\n    return row[-1]"
    write_folder(tmp_path / "course", {name: text.encode() for name, text in files.items()})
    sent = notebook("def last_column(x):\n    while True: pass")
    install(run, tmp_path, sent, "--course", tmp_path / "course" / "course.toml", title="own")
    [test] = marked_tests(tmp_path)
    assert "time limit of 0.5 s" in test["output"]


def test_it_installs_all_that_it_and_the_chapters_import(run, tmp_path):
    install(run, tmp_path, solved())
    lines = (tmp_path / "source" / "requirements.txt").read_text().splitlines()
    wanted, needed = [line.partition("=")[0] for line in lines] + ["torch"], set()
    while wanted:
        if (name := canonicalize_name(wanted.pop())) not in needed:
            needed.add(name)
            with suppress(PackageNotFoundError):
                asked = map(Requirement, requires(name) or [])
                wanted += [each.name for each in asked if "extra" not in str(each.marker)]
    script = "import sys, stridebook.teaching.gradescope; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    ours = (ROOT / "src" / "stridebook").rglob("*.py")
    code = "\n".join(p.read_text("utf-8") for p in ours if _module(p) in loaded)
    imported = set(re.findall(r"^(?:import|from) (\w+)", code + "\n" + "\n".join(IMPORTS), re.M))
    homes = packages_distributions()
    for module in imported - {"stridebook", "matplotlib", "ipywidgets", *sys.stdlib_module_names}:
        assert canonicalize_name(homes.get(module, [module])[0]) in needed


def _module(path):
    return ".".join(path.relative_to(ROOT / "src").with_suffix("").parts).removesuffix(".__init__")


def test_written_questions_must_be_in_the_outline_and_are_called_pending(run, tmp_path):
    course = '[[assignment]]\nname = "hw"\nexercises = ["odd_columns"]\n'
    (tmp_path / "c.toml").write_text(course + 'written = [{ name = "why", points = 2 }]')
    install(run, tmp_path, solved(), "--course", tmp_path / "c.toml", title="hw")
    metadata = tmp_path / "submission_metadata.json"
    metadata.write_text('{"assignment": {"total_points": "1.0"}}')
    results = gradescope.results(tmp_path)
    assert results.keys().isdisjoint(["score", "tests"]) and "manual grading" in results["output"]
    metadata.write_text('{"assignment": {"total_points": "3.0"}}')
    results = gradescope.results(tmp_path)
    assert [(test["name"], test["score"]) for test in results["tests"]] == [("odd_columns", 1)]
    assert "Pending, to be marked by hand: why (2 points)" in results["output"]
