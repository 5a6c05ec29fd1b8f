"""Made-up submissions for chapter 1."""

import csv
import json
import zipfile

from stridebook.course.content import ROOT


def code_of(stored):
    return ["".join(cell["source"]) for cell in stored["cells"] if cell["cell_type"] == "code"]


SOLVED = json.loads((ROOT / "solutions" / "01_stride.ipynb").read_bytes())
BLANK = (ROOT / "exercises" / "01_stride.ipynb").read_bytes()
CELLS = code_of(SOLVED)
FULL = sum(cell.startswith("def ") for cell in CELLS)


def notebook(*cells):
    cells = [{"cell_type": "code", "source": source} for source in cells]
    return json.dumps({"cells": cells}).encode()


def solved(*later):
    """All the right answers, and then these cells."""
    return notebook(*CELLS, *later)


def with_odd_columns(*lines):
    """All the right answers, but for one with this body."""
    others = [cell for cell in CELLS if not cell.startswith("def odd_columns")]
    return notebook(*others, "def odd_columns(x):\n    " + "\n    ".join(lines))


def write_folder(root, files):
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    return root


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def grades(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}
