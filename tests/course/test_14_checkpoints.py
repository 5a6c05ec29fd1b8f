"""What chapter 14 and its exercises say of safetensors files, against the real library."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import nbformat
import pytest
import torch
from safetensors.torch import load, load_file, save, save_file, save_model
from torch import nn

from stridebook import catalog

CHAPTER = Path(__file__).parents[2] / "notebooks" / "14_checkpoints.ipynb"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the chapter says this of Linux")


def cases(name, seed):
    for case in catalog.find(name).trial(seed).cases:
        yield case.build(case.fresh_storages())


def data_of(x):
    """The bytes that the library writes for a tensor."""
    file = save({"x": x.new_empty(x.shape).copy_(x)})
    return file[len(file) - x.nbytes :]


@pytest.mark.parametrize("seed", range(3))
def test_the_library_reads_the_exercises_files_and_finds_the_same_spans(seed):
    for arguments in cases("tensor_spans", seed):
        file = bytes(arguments["raw"].tolist())
        spans = catalog.find("tensor_spans").reference(**arguments)
        expected = {name: data_of(x) for name, x in load(file).items()}
        assert {name: file[first:stop] for name, (first, stop) in spans.items()} == expected


def test_bytes_on_disk_are_those_that_the_library_writes():
    for arguments in cases("bytes_on_disk", 0):
        found = catalog.find("bytes_on_disk").reference(**arguments)
        assert bytes(found.tolist()) == data_of(arguments["x"])


def test_the_library_would_write_a_tensor_at_a_byte_back_as_it_lay():
    for arguments in cases("tensor_at_byte", 0):
        x = catalog.find("tensor_at_byte").reference(**arguments)
        assert bytes(arguments["raw"][arguments["start"] :][: x.nbytes].tolist()) == data_of(x)


def test_save_model_keeps_the_tied_name_that_is_first_in_the_alphabet(tmp_path):
    model = nn.Module()
    model.wte = model.lm_head = nn.Parameter(torch.ones(2))
    save_model(model, tmp_path / "tied")
    assert list(load_file(tmp_path / "tied")) == ["lm_head"]


def test_a_cell_that_is_run_again_writes_over_no_file():
    """Windows refuses to write over a file that an earlier run still has mapped."""
    scope, rerun = {}, []
    for cell in nbformat.read(CHAPTER, as_version=4).cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type != "code" or {"timing", "remove-input"} & set(tags):
            continue
        with suppress(RuntimeError if "raises-exception" in tags else ()):
            exec(cell.source, scope)
        if re.search(r"save_file\(|save_model\(|torch\.save\(|write_bytes\(", cell.source):
            rerun.append(cell.source)
    with scope["temporary"] as folder:
        for source in rerun[1:]:  # the first makes a whole new folder
            for file in Path(folder).iterdir():
                os.utime(file, (0, 0))
            before = list(Path(folder).iterdir())
            exec(source, scope)
            assert [file.stat().st_mtime for file in before] == [0] * len(before), source
    assert len(rerun) > 1


@on_linux
def test_torch_save_changes_a_mapped_weight_and_save_file_does_not(tmp_path):
    old, new = {"w": torch.ones(3)}, {"w": torch.zeros(3)}
    torch.save(old, tmp_path / "a")
    save_file(old, tmp_path / "b")
    by_torch, by_safetensors = torch.load(tmp_path / "a", mmap=True), load_file(tmp_path / "b")
    torch.save(new, tmp_path / "a")
    save_file(new, tmp_path / "b")
    assert by_torch["w"].equal(new["w"]) and by_safetensors["w"].equal(old["w"])


@on_linux
def test_reading_a_weight_whose_file_has_shrunk_kills_the_process(tmp_path):
    program = """
import resource, torch
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
torch.save(torch.ones(10**5), "w.pt")
w = torch.load("w.pt", mmap=True)
torch.save(torch.ones(1), "w.pt")
w.sum()
"""
    assert (
        subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == -signal.SIGBUS
    )
