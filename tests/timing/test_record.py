"""Recording needs no Jupyter package, and neither does this file."""

import json
import subprocess
import sys

import pytest
import torch
from typer.testing import CliRunner

from stridebook.cli import app
from stridebook.course import content
from stridebook.timing import record

# Runs every real cell, but spends no time on the timing itself.
WITHOUT_JUPYTER = """
import sys
sys.modules.update(dict.fromkeys(
    "IPython ipywidgets anywidget traitlets nbformat nbclient msgspec cloudpickle executing "
    "einops jaxtyping safetensors".split()
))
from stridebook.timing import measure
measure._take_turns = lambda alternatives, rounds: dict.fromkeys(alternatives, [1.0] * rounds)
from stridebook.cli import app
app()
"""


def test_the_key_follows_the_code_and_not_its_spelling():
    key = record.cell_key
    assert key("x = f(1, 'a')") == key('x = f(\n    1, "a",  # why\n)') != key("x = f(0, 'a')")
    assert key("f(0)") != key("f(None)")


def test_every_timing_cell_runs_alone_and_is_recorded(tmp_path):
    device = "cuda" if torch.cuda.is_available() else "cpu"
    arguments = ["timings", "--device", device, "--out", tmp_path / "record.json"]
    subprocess.run([sys.executable, "-c", WITHOUT_JUPYTER, *arguments], check=True)
    stored = record.load(tmp_path / "record.json")
    cells = [cell for path in content.notebooks("notebooks") for cell in record.timing_cells(path)]
    assert stored["cells"].keys() == {record.cell_key(cell.source) for cell in cells}
    assert all(cell["printed"] or cell["comparison"] for cell in stored["cells"].values())
    assert (stored["torch"], stored["device_type"]) == (torch.__version__, device)


def test_a_device_that_is_not_there_writes_nothing(tmp_path):
    result = CliRunner().invoke(app, ["timings", "--device", "cuda:99", "--out", f"{tmp_path}/x"])
    assert result.exit_code == 1 and "finds no device cuda:99" in result.output
    assert not list(tmp_path.iterdir())


def test_an_unknown_version_is_refused(tmp_path):
    (tmp_path / "a.json").write_text(json.dumps({"version": 99}))
    with pytest.raises(ValueError, match="version 1"):
        record.load(tmp_path / "a.json")
