"""A chapter's slides as one page for reveal.js, made of the chapter's own code and outputs."""

import json
import re
from pathlib import Path
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

import pygments
from bs4 import BeautifulSoup
from jinja2 import Environment, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from stridebook.course.notebooks import tags
from stridebook.course.slides import slides_of
from stridebook.widgets.script import SCRIPT, bundles_for

ASSETS = (SCRIPT.with_name("slides.js"), SCRIPT.with_name("slides.css"))
RAISES = "it raises"
IMPORT = re.compile(r"^(import|from) .*\n+", re.M)

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
for _rule in ("link_open", "link_close"):  # a link to a notebook would lead nowhere from a slide
    _MARKDOWN.add_render_rule(_rule, lambda *_: "")


class Vote(NamedTuple):
    """A question, put to the room as a choice of answers."""

    ask: str
    code: str
    choices: dict[str, str]  # by letter
    right: str  # the letter
    answer: str
    why: str


def write(notebook: NotebookNode, name: str, site: Path) -> str:
    """Write the deck of the chapter called `name`, such as "01_stride". Return its address."""
    address = f"slides/{name}.html"
    (site / address).parent.mkdir(parents=True, exist_ok=True)
    (site / address).write_text(page(notebook, name), encoding="utf-8")
    return address


def page(notebook: NotebookNode, name: str) -> str:
    slides = []
    for headline, cells, notes in slides_of(notebook):
        slides.append((headline, [_vote(cell) or _shown(cell) for cell in cells], notes))
    shown = "".join(part for _, parts, _ in slides for part in parts if isinstance(part, str))
    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.filters.update(
        inline=lambda text: Markup(_MARKDOWN.renderInline(text)),
        markdown=lambda text: Markup(_MARKDOWN.render(text)),
        highlighted=_highlighted,
    )
    template = templates.from_string(Path(__file__).with_suffix(".html").read_text("utf-8"))
    return template.render(
        name=name,
        title=notebook.cells[0].source.splitlines()[0].removeprefix("# "),
        slides=slides,
        scripts=[bundle.name for bundle in bundles_for(shown)],
    )


def _shown(cell: NotebookNode) -> Markup:
    """Show a code cell with its outputs. Of prose, show only lists, tables, quotations and code."""
    if cell.cell_type == "markdown":
        blocks = BeautifulSoup(_MARKDOWN.render(cell.source), "html.parser")
        kept = blocks.find_all(["ul", "ol", "table", "blockquote", "pre"], recursive=False)
        return Markup("".join(map(str, kept)))
    outputs = Markup().join(_output(output, cell) for output in cell.outputs)
    only_draws = cell.source.startswith("sb.widgets.") or "<img" in outputs
    if only_draws or {"remove-input", "timing", "output-only"} & set(tags(cell)):
        return outputs
    return _highlighted(IMPORT.sub("", cell.source)) + outputs


def _output(output: NotebookNode, cell: NotebookNode) -> Markup:
    if output.output_type == "error":
        return Markup('<pre class="sb-slide-error">{}</pre>').format("\n".join(output.traceback))
    data = output.get("data", {})
    if "text/html" in data:
        return Markup(data["text/html"])
    if "image/png" in data:
        image = Markup('<img src="data:image/png;base64,{}" alt="{}">')
        return image.format(data["image/png"], cell.metadata.mystnb.image.alt)
    return Markup("<pre>{}</pre>").format(output.get("text") or data["text/plain"])


def _highlighted(code: str) -> Markup:
    formatter = HtmlFormatter(cssclass="sb-slide-code")
    return Markup(pygments.highlight(code, PythonLexer(), formatter))


def _vote(cell: NotebookNode) -> Vote | None:
    """Read a question's figure. The right answer is the one that it stored when it ran."""
    html = "".join(o.get("data", {}).get("text/html", "") for o in cell.get("outputs", []))
    if not html.startswith('<div data-sb-widget="quiz"'):
        return None
    [figure] = BeautifulSoup(html, "html.parser").select("[data-state]")
    state = json.loads(str(figure["data-state"]))
    right = RAISES if state["raises"] else state["answer"]
    choices = sorted([right, *cell.metadata.wrong_answers])
    Random(state["code"]).shuffle(choices)
    letter = ascii_uppercase[choices.index(right)]
    lettered = dict(zip(ascii_uppercase, choices))
    return Vote(state["question"], state["code"], lettered, letter, state["answer"], state["why"])
