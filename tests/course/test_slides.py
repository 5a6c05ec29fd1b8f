"""What each chapter gives its deck, and how cells become slides."""

import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import stridebook as sb
from stridebook.course import content, deck
from stridebook.course.notebooks import tags
from stridebook.course.slides import slides_of

CHAPTERS = content.notebooks("notebooks")
each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=[path.stem for path in CHAPTERS])


def figures_in(cells):
    return {name for cell in cells for name in re.findall(r"sb\.widgets\.([\w.]+)\(", cell.source)}


@each_chapter
def test_a_chapter_states_its_goals_before_its_first_section(path):
    cells = nbformat.read(path, as_version=4).cells
    [at] = [at for at, cell in enumerate(cells) if "goals" in tags(cell)]
    assert 3 <= len(re.findall("^- ", cells[at].source, re.M)) <= 5
    assert not any(re.search("^## ", cell.source, re.M) for cell in cells[: at + 1])


@each_chapter
def test_a_deck_opens_with_the_bug_and_has_votes_figures_and_every_rule(path):
    notebook = nbformat.read(path, as_version=4)
    slides = slides_of(notebook)
    shown = [cell for slide in slides for cell in slide.cells]
    assert shown[0].cell_type == "code" and all(slide.headline for slide in slides)
    assert all(
        cell in shown for cell in notebook.cells if {"slide", "same-slide"} & set(tags(cell))
    )
    live = figures_in(c for c in notebook.cells if "live" not in tags(c))
    assert {name for name in live if name.endswith("explorer") or "." in name} <= figures_in(shown)

    page = BeautifulSoup(deck.page(notebook, path.stem), "html.parser")
    assert all(cell.find() for cell in page.select(".sb-slide-cell"))
    votes = [[choice.code.text for choice in vote("li")] for vote in page.select(".sb-vote")]
    assert len(votes) >= 3 and all(2 <= len(set(vote)) == len(vote) for vote in votes)
    rules = page.select('.sb-slide:has(h2:-soup-contains("Rules to keep")) li')
    assert len(rules) == len(re.findall(r"^\d+\. ", notebook.cells[-1].source, re.M))


def test_cells_become_slides_and_prose_becomes_notes():
    def code(source, output, *own, **metadata):
        return new_code_cell(source, outputs=[output], metadata={"tags": list(own), **metadata})

    printed = new_output("stream", name="stdout", text="<b>1</b>")
    asked = new_output("display_data", {"text/html": sb.quiz("2 * 3", why="Six.").html()})
    cells = [
        new_markdown_cell("# 1. A title\n\nLook <here>."),
        code("import torch\n\nprint(a < b)", printed, "slide", headline="Is `a<b`?"),
        new_markdown_cell("It means [this](02_view.ipynb)."),
        code("left_out()", printed),
        code("scaffolding()", printed, "same-slide", "output-only"),
        code("sb.quiz()", asked, "slide", headline="Vote", wrong_answers=["5", "it raises"]),
        new_markdown_cell("## Rules to keep\n\n1. A\n2. B\n3. C\n4. D\n\nNow try."),
    ]
    page = BeautifulSoup(deck.page(new_notebook(cells=cells), "01_a"), "html.parser")
    _, first, vote, *rules, _ = page("section")
    assert first.h2.code.text == "a<b"
    assert [pre.text.strip() for pre in first("pre")] == ["print(a < b)", "<b>1</b>", "<b>1</b>"]
    assert "Look <here>.\nIt means this." in first.aside.text and not first.aside.a
    [right] = [choice.b.text for choice in vote("li") if choice.code.text == "6"]
    assert vote.select_one(".fragment").text.split() == [right, "6", "Six."]
    assert [(s.ol.get("start"), len(s("li"))) for s in rules] == [(None, 2), ("3", 2)]
