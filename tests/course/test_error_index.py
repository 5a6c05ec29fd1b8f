"""The error index must stay true to the messages that torch really gives."""

import re

import nbformat
import pytest

from stridebook.course.content import ROOT

CELLS = nbformat.read(ROOT / "book" / "reference" / "errors.ipynb", as_version=4).cells
COMMONEST = [
    "view size is not compatible with input tensor's size and stride",
    "shape … is invalid for input of size",
    "must match the size of tensor b … at non-singleton dimension",
    "expected 4D input (got 3D input)",
    "expected m1 and m2 to have the same dtype",
    "expected scalar type Float but found Half",
    "Expected all tensors to be on the same device",
]


def entries():
    """Each third-level heading, with the cells from it up to the next heading."""
    found, current = [], []
    for cell in CELLS:
        if cell.cell_type == "markdown" and cell.source.startswith("#"):
            current = []
            if cell.source.startswith("### "):
                found.append((cell.source.splitlines()[0].removeprefix("### "), current))
        current.append(cell)
    return found


def code_in(cells):
    return [cell for cell in cells if cell.cell_type == "code"]


def pattern(heading):
    return "(?s)" + ".+".join(re.escape(part.strip()) for part in heading.split("…"))


each_entry = pytest.mark.parametrize(
    ("heading", "cells"), entries(), ids=[heading[:40] for heading, _ in entries()]
)


def test_the_commonest_messages_are_there_and_none_twice():
    headings = [heading for heading, _ in entries()]
    assert len(set(headings)) == len(headings) >= 22
    assert set(COMMONEST) <= set(headings)


@each_entry
def test_the_heading_occurs_in_the_stored_error(heading, cells):
    error = code_in(cells)[0].outputs[-1]
    assert error.output_type == "error"
    assert re.search(pattern(heading), "\n".join(error.traceback))


@each_entry
def test_an_entry_runs_on_its_own_and_still_raises_that_message(heading, cells):
    cause, probe, repair = code_in(cells)
    names = {}
    exec(code_in(CELLS)[0].source, names)
    with pytest.raises((RuntimeError, ValueError, IndexError), match=pattern(heading)):
        exec(cause.source, names)
    exec(probe.source, names)
    exec(repair.source, names)


@each_entry
def test_an_entry_shows_its_probe_and_repair_and_links_to_a_section(heading, cells):
    assert all(cell.outputs for cell in code_in(cells))
    assert re.search(r"\]\(\.\./\.\./notebooks/\w+\.ipynb#[\w-]+\)", cells[-1].source)
