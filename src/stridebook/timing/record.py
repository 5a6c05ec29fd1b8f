"""Run the chapters' timing cells without Jupyter, and keep the results in a JSON record."""

import ast
import hashlib
import io
import json
import linecache
import platform
import re
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

import torch

from stridebook.errors import UserError
from stridebook.evaluating import run_cell
from stridebook.timing.comparison import Comparison
from stridebook.timing.measure import device_name

VERSION = 1
FIELDS = {"version", "date", "device", "device_type", "torch", "cuda", "python", "cells"}
CHOICE = '"cuda" if torch.cuda.is_available() else "cpu"'  # how a cell picks its device


def cell_key(source: str) -> str:
    """A hash of a cell's syntax tree. Comments, spacing and Python's version do not change it."""

    def plain(node: Any) -> Any:
        if isinstance(node, ast.AST):
            fields = [(name, plain(v)) for name, v in ast.iter_fields(node) if v not in (None, [])]
            return type(node).__name__, fields
        return [plain(item) for item in node] if isinstance(node, list) else node

    return hashlib.sha256(ascii(plain(ast.parse(source))).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class TimingCell:
    chapter: str
    imports: str  # all that it may take from the rest of its chapter
    source: str

    def run(self) -> dict[str, Any]:
        """What the cell printed, and the comparison that it ends with, if any."""
        source = f"{self.imports}\n{self.source}\n"
        filename = f"<{self.chapter} {cell_key(self.source)}>"
        # triton.jit reads a kernel's source through inspect, which looks here.
        linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
        with redirect_stdout(io.StringIO()) as printed:
            shown = run_cell(source, filename, {})
        comparison = asdict(shown) if isinstance(shown, Comparison) else None
        return {"chapter": self.chapter, "printed": printed.getvalue(), "comparison": comparison}

    def run_on(self, device: torch.device) -> dict[str, Any]:
        """Cells choose between CUDA and the CPU. Another device is put in place of that choice."""
        if device.type in ("cpu", "cuda"):
            return self.run()
        why = "it is written for the CPU and CUDA alone"
        if CHOICE in self.source:
            try:
                return replace(self, source=self.source.replace(CHOICE, repr(device.type))).run()
            except (RuntimeError, TypeError) as error:  # the device lacks a kernel or a dtype
                why = str(error).partition("\n")[0]
        return {"chapter": self.chapter, "printed": "", "comparison": None, "not_run": why}


def timing_cells(notebook: Path) -> Iterator[TimingCell]:
    cells = [c for c in json.loads(notebook.read_bytes())["cells"] if c["cell_type"] == "code"]
    opening = ast.parse("".join(cells[0]["source"])).body
    imports = [node for node in opening if isinstance(node, ast.Import | ast.ImportFrom)]
    for cell in cells:
        if "timing" in cell["metadata"].get("tags", []):
            source = "".join(cell["source"])
            # The chapter's other imports may need packages that the core lacks.
            needed = [ast.unparse(node) for node in imports if _is_used(node, source)]
            yield TimingCell(notebook.stem, "\n".join(needed), source)


def _is_used(node: ast.Import | ast.ImportFrom, source: str) -> bool:
    names = {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    return any(isinstance(n, ast.Name) and n.id in names for n in ast.walk(ast.parse(source)))


def record(cells: Iterable[TimingCell], device: torch.device) -> dict[str, Any]:
    with torch.cuda.device((device.index or 0) if device.type == "cuda" else -1):
        results = {cell_key(cell.source): cell.run_on(device) for cell in cells}
    return {
        "version": VERSION,
        "date": date.today().isoformat(),
        "device": device_name(device),
        "device_type": device.type,
        "torch": str(torch.__version__),
        "cuda": torch.version.cuda,
        "python": platform.python_version(),
        "cells": results,
    }


def file_name(device: torch.device) -> str:
    """Name a record after its device, so that one GPU's never replaces another's."""
    return "-".join(re.findall(r"[a-z0-9]+", device_name(device).lower())) + ".json"


def load(path: Path) -> dict[str, Any]:
    try:
        stored: dict[str, Any] = json.loads(path.read_bytes())
    except ValueError as error:
        raise UserError(f"{path} is not a timing record: {error}") from None
    if not isinstance(stored, dict) or stored.keys() != FIELDS or stored["version"] != VERSION:
        raise UserError(f"{path} is not a timing record of version {VERSION}.")
    return stored


def is_record(path: Path) -> bool:
    try:
        return bool(load(path))
    except UserError:
        return False


def encoded(results: dict[str, Any]) -> bytes:
    return (json.dumps(results, indent=1) + "\n").encode()
