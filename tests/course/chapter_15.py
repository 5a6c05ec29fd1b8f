"""Run the cells of chapter 15 and of its solutions, outside Jupyter."""

import nbformat

from stridebook.course.content import ROOT
from stridebook.course.notebooks import checked_name, tags


def cells(folder):
    return nbformat.read(ROOT / folder / "15_shards.ipynb", as_version=4).cells


def code_cells(folder):
    """List all but the timings and the checks."""
    code = [cell for cell in cells(folder) if cell.cell_type == "code"]
    return [cell for cell in code if "timing" not in tags(cell) and not checked_name(cell)]


def solutions():
    names = {}
    for cell in code_cells("solutions"):
        exec(cell.source, names)
    return names


def printed(cell):
    return "".join(output.text for output in cell.outputs)
