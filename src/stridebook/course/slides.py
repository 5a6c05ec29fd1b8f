"""Which of a chapter's cells make which slide. docs/authoring.md lists the tags."""

import re
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from stridebook.course.notebooks import tags

RULES = "Rules to keep"
RULES_TO_A_SLIDE = 3


class Slide(NamedTuple):
    headline: str
    cells: list[NotebookNode]
    notes: str  # the chapter's prose round those cells, in Markdown


def slides_of(notebook: NotebookNode) -> list[Slide]:
    cells = notebook.cells
    end = next(at for at, cell in enumerate(cells) if f"## {RULES}" in cell.source)
    starts = [at for at, cell in enumerate(cells[:end]) if {"slide", "goals"} & set(tags(cell))]
    slides = []
    for start, stop in pairwise([*starts, end + 1]):
        first = cells[start]
        joined = [cell for cell in cells[start + 1 : stop] if "same-slide" in tags(cell)]
        headline = (
            "What you will be able to do" if "goals" in tags(first) else first.metadata.headline
        )
        # The prose just before a cell says what to look for, so it is in this slide's notes too.
        near = cells[start - 1 : stop]
        prose = "\n\n".join(cell.source for cell in near if cell.cell_type == "markdown")
        slides.append(Slide(headline, [first, *joined], prose.partition(f"## {RULES}")[0]))
    return slides + _rules(cells[end].source)


def _rules(source: str) -> list[Slide]:
    """Share the rules evenly among as few slides as will hold them."""
    rules = re.findall(r"^\d+\. .*", source.partition(f"## {RULES}")[2], re.M)
    count = ceil(len(rules) / RULES_TO_A_SLIDE)
    cuts = [ceil(len(rules) * part / count) for part in range(count + 1)]
    lists = ["\n".join(rules[start:stop]) for start, stop in pairwise(cuts)]
    return [Slide(RULES, [new_markdown_cell(text)], "") for text in lists]
