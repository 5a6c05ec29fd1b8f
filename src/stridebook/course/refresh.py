"""Rerun a notebook and store its outputs in a form that a second run does not change."""

import os
import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

from stridebook.course.notebooks import METADATA, tags
from stridebook.timing.record import cell_key
from stridebook.widgets.script import without_script

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"  # holds a random id
KEEP = "keep-stored-output"
AUTHORED = ("mystnb", "headline", "wrong_answers")  # a plot's alt text, and what slides need


def refresh(path: Path, retime: bool = False) -> None:
    """A timing cell runs only if its code has changed, or with `retime`. A live cell never runs.

    A cell that needs a download runs only if STRIDEBOOK_DOWNLOAD is 1.
    """
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in code:
        _prepare(cell, retime)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        extra_arguments=["--log-level=ERROR"],
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        skip_cells_with_tag=KEEP,
        resources={"metadata": {"path": str(path.parent)}},
    )
    client.execute(env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    for number, cell in enumerate(code, start=1):
        _normalise(cell, number)
    notebook.metadata = nbformat.from_dict(METADATA)
    nbformat.write(notebook, path)


def _prepare(cell: NotebookNode, retime: bool) -> None:
    """Reduce a cell's metadata to its tags, what follows from them, and what its author wrote."""
    wanted, timed = tags(cell), cell.metadata.get("timed")
    metadata: dict[str, object] = {k: v for k, v in cell.metadata.items() if k in AUTHORED}
    folds = dict.fromkeys(["remove-input", "hide-input"], "source_hidden")
    folds["hide-output"] = "outputs_hidden"
    if hidden := {folds[tag]: True for tag in wanted if tag in folds}:
        metadata["jupyter"] = hidden
    if "timing" in wanted:
        metadata["timed"] = cell_key(cell.source)
    if ("timing" in wanted or "live" in wanted) and "nbval-ignore-output" not in wanted:
        wanted.append("nbval-ignore-output")
    if "live" in wanted:
        cell.outputs = []
    if "live" in wanted or ("timing" in wanted and timed == metadata["timed"] and not retime):
        wanted.append(KEEP)
    if "download" in wanted and os.environ.get("STRIDEBOOK_DOWNLOAD") != "1":
        wanted.append(KEEP)
    cell.metadata = nbformat.from_dict(metadata | ({"tags": wanted} if wanted else {}))


def _normalise(cell: NotebookNode, number: int) -> None:
    cell.execution_count = number
    if KEEP in tags(cell):
        cell.metadata.tags.remove(KEEP)
    for output in cell.outputs:
        data = output.get("data", {})
        data.pop(WIDGET_VIEW, None)
        if "text/html" in data:
            data["text/html"] = without_script(data["text/html"])
        if "execution_count" in output:
            output.execution_count = number
        if output.output_type == "error":
            # Drop the frames, with their paths, and keep the message and any note after it.
            text = re.sub(r"\x1b\[[0-9;]*m", "", "\n".join(output.traceback))
            output.traceback = [text[max(text.rfind(f"\n{output.ename}") + 1, 0) :].strip()]
