"""How a notebook differs as a page of the web book, where there is no kernel."""

import re
from collections.abc import Sequence
from html import escape
from itertools import takewhile
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output

from stridebook import catalog
from stridebook.course.links import playground_link
from stridebook.course.notebooks import checked_name, tags
from stridebook.timing import Comparison
from stridebook.timing.record import cell_key

NOT_MEASURED = '<p class="sb-aside">This cell has not been measured on a GPU.</p>'
INSTRUCTIONS = """\
**This page cannot run your code.** To work the exercises on your own machine:

1. <a href="../book/installing.html">Install the course</a>, and run `stridebook start my-course`.
2. JupyterLab opens. In it, open `{page}.ipynb` and run its cells from the top.
3. Put your answer in place of `raise NotImplementedError`, and run that cell with Shift+Enter.
4. Run the `sb.check` cell below it. If your answer fails, it shows you an input on which it does.
"""


def adapt_chapter(notebook: NotebookNode, gpu_records: Sequence[dict[str, Any]]) -> None:
    """Drop the cells that need a kernel; add the GPUs' results and the links to the playground."""
    notebook.cells = [cell for cell in notebook.cells if "live" not in tags(cell)]
    code = [c for c in notebook.cells if c.cell_type == "code" and "timing" not in tags(c)]
    for at, cell in enumerate(code):
        if "playground" in tags(cell):
            link = playground_link(cell.source, [earlier.source for earlier in code[:at]])
            text = f'<p class="sb-aside"><a href="{link}">Try it in the playground</a></p>'
            cell.outputs.append(_html(text))
    for cell in notebook.cells:
        if "timing" in tags(cell):
            results = "".join(_gpu_result(cell.source, record) for record in gpu_records)
            cell.outputs.append(_html(results or NOT_MEASURED))


def link_to_slides(notebook: NotebookNode, address: str) -> None:
    """Put the link beside the estimate of the reading time."""
    opening = notebook.cells[0]
    link = f'<a href="{address}">Slides for a lecture</a>'
    opening.source = re.sub(r"^\*Estimate.*", rf"\g<0> {link}", opening.source, flags=re.M)


def add_instructions(notebook: NotebookNode, page: str) -> None:
    """Say how to run and check the exercises, under the opening words of their page."""
    notebook.cells.insert(1, new_markdown_cell(INSTRUCTIONS.format(page=page)))


def adapt_exercises(notebook: NotebookNode, solutions: str | None) -> None:
    """Under each check, put its hints, each folded in the last, and its solution's link."""
    for cell in notebook.cells:
        if name := checked_name(cell):
            hints = catalog.find(name).hints
            opened = (
                f"<details><summary>Hint {number}</summary><p>{escape(hint)}</p>"
                for number, hint in enumerate(hints, start=1)
            )
            folded = "".join(opened) + "</details>" * len(hints)
            if solutions:
                folded += f'<a href="../{solutions}.html#solution-{name}">The solution, folded</a>'
            cell.outputs = [_html(f'<div class="sb-hints">{folded}</div>')]
            cell.source = f"sb.check({name})"


def fold_solutions(notebook: NotebookNode) -> None:
    """An answer, its check and its explanation go in one fold, so that none is seen by accident."""
    cells = notebook.cells
    for at in reversed(range(len(cells))):
        if name := checked_name(cells[at]):
            why = takewhile(lambda cell: "explanation" in tags(cell), cells[at + 1 :])
            cells.insert(at + 1 + len(list(why)), new_markdown_cell("</details>"))
            summary = f"<summary>The solution to <code>{name}</code></summary>"
            opening = f'<details class="sb-solution" id="solution-{name}">{summary}'
            cells.insert(at - 1, new_markdown_cell(opening))


def _gpu_result(source: str, record: dict[str, Any]) -> str:
    result = record["cells"].get(cell_key(source))
    if not result or record["device_type"] != "cuda":
        return ""
    heading = (
        f"The same cell on a machine with a GPU ({record['device']}), recorded on {record['date']}:"
    )
    printed = f"<pre>{escape(result['printed'])}</pre>" if result["printed"] else ""
    plot = Comparison.from_dict(result["comparison"])._repr_html_() if result["comparison"] else ""
    return f'<p class="sb-aside">{escape(heading)}</p>{printed}{plot}'


def _html(text: str) -> Any:
    return new_output("display_data", {"text/html": text})
