"""Chapter 15 without gloo or a download, and its capstone's checkpoint, model and messages."""

import json
import os
import re
import runpy
import subprocess
import sys

import nbformat
import pytest
import safetensors.torch
import torch
from nbformat.v4 import new_code_cell, new_notebook, new_output

import stridebook as sb
from stridebook import catalog
from stridebook.course.content import ROOT
from stridebook.course.notebooks import tags
from stridebook.course.refresh import refresh
from stridebook.gpt2 import tiny_checkpoint
from stridebook.ranks import NOTICE
from tests.course.chapter_15 import cells, code_cells, printed, solutions

WITHOUT_GLOO = """
import json, sys, torch.distributed as dist
from IPython import InteractiveShell
import stridebook.ranks

def no_device(*_):
    raise RuntimeError("makeDeviceForHostname(): unsupported gloo device")

stridebook.ranks.loopback_gloo = no_device
sys.modules["huggingface_hub"] = None
for source in json.load(sys.stdin):
    InteractiveShell.instance().run_cell(source).raise_error()
"""


def test_without_gloo_or_a_download_those_cells_say_so_and_the_others_run(tmp_path):
    sources = [cell.source for cell in code_cells("notebooks")]
    settings = {"IPYTHONDIR": str(tmp_path), "MPLBACKEND": "svg", "STRIDEBOOK_DOWNLOAD": ""}
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_GLOO],
        input=json.dumps(sources),
        env=os.environ | settings | {"PYTHONIOENCODING": "utf-8"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count(NOTICE) == sum("on_ranks(" in source for source in sources)
    assert "Not run: set DOWNLOAD" in done.stdout


def test_the_stored_outputs_were_made_with_gloo_and_the_download():
    downloads = [cell for cell in code_cells("notebooks") if "download" in tags(cell)]
    assert len(downloads) == 3 and all(map(printed, downloads))
    assert "Not run" not in str([cell.outputs for cell in code_cells("notebooks")])


@pytest.mark.parametrize(("asked", "wanted"), [("", "stored\n"), ("1", "fresh\n")])
def test_a_refresh_runs_a_download_only_if_asked(tmp_path, monkeypatch, asked, wanted):
    monkeypatch.setenv("STRIDEBOOK_DOWNLOAD", asked)
    stored = [new_output("stream", name="stdout", text="stored\n")]
    cell = new_code_cell("print('fresh')", metadata={"tags": ["download"]}, outputs=stored)
    nbformat.write(new_notebook(cells=[cell]), path := tmp_path / "one.ipynb")
    refresh(path)
    [cell] = nbformat.read(path, as_version=4).cells
    assert (printed(cell), tags(cell)) == (wanted, ["download"])


@pytest.mark.parametrize("sizes", [(1, 2, 2), (2, 5, 3), (3, 12, 2)])
def test_the_tiny_checkpoint_is_a_safetensors_file_with_floats_at_odd_bytes(sizes):
    file = tiny_checkpoint(*sizes)
    assert int.from_bytes(file[:8], "little") % 2 == 1
    mapped = {f"transformer.{name}": x for name, x in solutions()["map_gpt2"](file).items()}
    torch.testing.assert_close(mapped, safetensors.torch.load(bytes(file)), atol=0, rtol=0)


def test_the_capstone_is_judged_by_the_model_that_its_task_prints():
    names, exercise = solutions(), catalog.find("load_sharded_gpt2")
    text = "\n".join(cell.source for cell in cells("exercises"))
    exec(re.search(r"```python\n(def whole_gpt2.*?)```", text, re.S)[1], names)
    for case in exercise.trial(0).cases:
        tokens, layers, heads, head_size, ranks = case.build(case.fresh_storages()).values()
        weights = names["map_gpt2"](tiny_checkpoint(layers, heads, head_size))
        judged = exercise.drive(exercise.reference, tokens, layers, heads, head_size, ranks)
        whole = names["whole_gpt2"](weights, tokens, heads)
        torch.testing.assert_close(judged["logits"], whole, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        ("plain_chunk", "call 2 of all_reduce, which is for layer 0's attention. Check"),
        ("shared_backwards", "the embedding. The sum is right, but the words"),
        ("not_sharded", "The calls of all_reduce number 0"),
        ("last_norm", "Every partial sum is right."),
        ("one_copy", "some weight is a copy"),
    ],
)
def test_a_failure_names_the_first_wrong_step(slip, said):
    answers = runpy.run_path(ROOT / "tests" / "catalog" / "answers" / "ch15_shards.py")
    answer = answers[f"wrong_load_sharded_gpt2__{slip}"]
    answer.__name__ = "load_sharded_gpt2"
    assert said in " ".join(str(sb.check(answer)).split())
