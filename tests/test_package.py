"""The package as a whole: its examples, its start-up, and its wheel."""

import doctest
import json
import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
import torch

import stridebook as sb
from stridebook.course.content import ROOT


def test_every_public_name_is_documented():
    assert [name for name in sb.__all__ if not getattr(sb, name).__doc__] == []


PACKAGE = Path(sb.__file__).parent
WITH_EXAMPLES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if re.search(r"^ +>>> ", path.read_text("utf-8"), re.MULTILINE)
]


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_docstring_examples_run(module):
    outcome = doctest.testmod(import_module(module), extraglobs={"torch": torch, "sb": sb})
    assert outcome.attempted and not outcome.failed


def test_help_loads_no_torch():
    code = "import sys, stridebook.cli; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_check_loads_beside_a_file_called_profile(tmp_path):
    (tmp_path / "profile.py").touch()
    subprocess.run([sys.executable, "-c", "from stridebook import check"], cwd=tmp_path, check=True)


def test_the_wheel_works_outside_the_checkout(tmp_path):
    site = tmp_path / "site"
    install = ["install", "-q", "--no-deps", "--no-build-isolation", "--target", site, ROOT]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site), "JUPYTER_DATA_DIR": str(tmp_path)}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert str(site) in run("-c", "from stridebook.course.content import ROOT; print(ROOT)")
    [licence] = site.glob("stridebook-*.dist-info/licenses/LICENSE")
    assert licence.read_text().startswith("MIT License")
    run("-m", "stridebook", "start", "class/ann", "--no-open")
    work = tmp_path / "class" / "ann" / "exercises" / "01_stride.ipynb"
    work.write_bytes((ROOT / "solutions" / work.name).read_bytes())
    assert ": 0 files copied" in run("-m", "stridebook", "start", "class/ann", "--no-open")
    [sheet] = json.loads(run("-m", "stridebook", "check", work, "--json"))["notebooks"]
    assert {verdict["status"] for verdict in sheet["verdicts"]} == {"passed"}
    run("-m", "stridebook", "grade", work, "--out", "marks", "--no-sandbox")
    assert "01_stride,8,8,graded" in (tmp_path / "marks" / "grades.csv").read_text()

    run("-m", "stridebook", "read", "--no-serve", "--no-solutions", "--out", "web")
    assert (tmp_path / "web" / "exercises" / "01_stride.html").exists()
    assert not list((tmp_path / "web").rglob("solutions"))
    assert not [
        path for path in (tmp_path / "web").rglob("*.html") if b"solutions/" in path.read_bytes()
    ]
