"""Recording needs no Jupyter package, and neither does this file."""

import json
import shutil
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
    (tmp_path / "a.json").write_text(json.dumps(dict.fromkeys(record.FIELDS, 99)))
    with pytest.raises(ValueError, match="version 1"):
        record.load(tmp_path / "a.json")


@pytest.mark.parametrize("text", ["my notes", "", '{"version": 1, "cells": []}', None])
def test_anything_but_a_record_is_refused_before_a_cell_runs(tmp_path, monkeypatch, text):
    monkeypatch.delattr(record, "record")
    out = tmp_path / "mine"
    out.mkdir() if text is None else out.write_text(text)
    result = CliRunner().invoke(app, ["timings", "--out", str(out)])
    assert result.exit_code == 1 and f"{out} is in the way" in result.output
    assert text is None or out.read_text() == text


def test_an_earlier_record_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(content, "notebooks", lambda folder: [])
    out = shutil.copy(content.gpu_records(content.ROOT)[0], tmp_path / "a.json")
    assert CliRunner().invoke(app, ["timings", "--out", str(out)]).exit_code == 0
    assert record.load(out)["cells"] == {}


def test_each_of_the_books_records_is_named_after_its_gpu(monkeypatch):
    for path in content.gpu_records(content.ROOT):
        monkeypatch.setattr(record, "device_name", lambda _, p=path: record.load(p)["device"])
        assert record.file_name(torch.device("cuda")) == path.name


def test_on_mps_a_cell_gets_that_device_or_is_listed_as_not_run(tmp_path, monkeypatch):
    """There is no Apple GPU here, so these cells only name it."""
    sources = [
        f"device = {record.CHOICE}\nprint(device)",
        f"device = {record.CHOICE}\nraise TypeError('no float64')",
        "print('always on the CPU')",
    ]
    cells = [record.TimingCell("a", "import torch", source) for source in sources]
    monkeypatch.setattr(content, "notebooks", lambda folder: ["a"])
    monkeypatch.setattr(record, "timing_cells", lambda path: cells)
    monkeypatch.setattr(torch.mps, "device_count", lambda: 1)
    result = CliRunner().invoke(app, ["timings", "--device", "mps", "--out", f"{tmp_path}/a"])
    assert "did not run: no float64" in result.output
    assert "Recorded 1 cells on Apple GPU (mps)" in result.output
    stored = record.load(tmp_path / "a")["cells"]
    assert [stored[record.cell_key(source)]["printed"] for source in sources] == ["mps\n", "", ""]
