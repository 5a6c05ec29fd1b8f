"""The command, the magic, and the book's own solutions."""

import json
import subprocess
import sys
from contextlib import suppress
from functools import partial

import nbformat
import pytest

import stridebook as sb
from stridebook import catalog
from stridebook.course.content import ROOT

SCRIPT = """import sys, torch
print(__name__, sys.argv[1:])
torch.ones(3, 1) - torch.ones(3)
if "--crash" in sys.argv:
    torch.ones(2, 3).t().view(6)
"""
MAGIC = r"""
from IPython import InteractiveShell
shell = InteractiveShell.instance()
shell.run_cell("import torch, stridebook")
shell.run_cell("%%audit\nx = torch.ones(2, 3)\nx.t().reshape(-1).zero_().numel()").raise_error()
assert shell.user_ns["x"].all()
assert not shell.run_cell("%%audit\nx.t().view(6)").success
"""


@pytest.mark.parametrize(
    ("arguments", "status"), [(["--lr", "3"], 0), (["--strict"], 1), (["--crash"], 1)]
)
def test_the_command(tmp_path, arguments, status):
    (tmp_path / "train.py").write_text(SCRIPT)
    command = [sys.executable, "-m", "stridebook", "audit", "--json", "train.py", *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    [finding] = json.loads(done.stdout)["findings"]
    assert (done.returncode, finding["line"], finding["severity"]) == (status, 3, "warning")
    assert f"__main__ {[a for a in arguments if a != '--strict']}" in done.stderr
    assert ("do not chain" in done.stderr) == ("--crash" in arguments)


def test_the_cell_magic():
    shown = subprocess.check_output([sys.executable, "-c", MAGIC], text=True)
    assert shown.startswith("6\nWarnings: 1.") and "cell:3  lost_write" in shown
    assert "do not chain" in shown.partition("RuntimeError")[2]


@pytest.mark.parametrize("chapter", catalog.assignments())
def test_no_solution_gets_a_warning(chapter):
    names = {"__name__": "solutions"}
    for cell in nbformat.read(ROOT / "solutions" / f"{chapter}.ipynb", as_version=4).cells:
        wanted = (
            "explanation" not in cell.metadata.get("tags", []) and "sb.check(" not in cell.source
        )
        if cell.cell_type == "code" and wanted:
            exec(cell.source, names)
    for exercise in catalog.assignments()[chapter]:
        answer = names[exercise.name]
        run = partial(exercise.drive, answer) if exercise.drive else answer
        for case in exercise.trial(0).cases[:30]:
            with sb.audit() as report, suppress(ValueError, IndexError):  # some tasks ask for these
                _kept = run(*case.build(case.fresh_storages()).values())
            assert not report.warnings, (exercise.name, report)
