"""The web book's search. Sphinx's own needs every word to match, and a server for its excerpts."""

import json
import re
from pathlib import Path

from docutils import nodes

from stridebook import messages
from stridebook.widgets.figures.error_finder import entries
from stridebook.widgets.script import SCRIPT

BUNDLE = "search.js"
_TEXT = (nodes.paragraph, nodes.literal_block, nodes.term)
_STUB_BODY = re.compile(r'""" >>> .*?""" raise NotImplementedError sb\.check\(\w+\)')


def passages(page: str, tree: nodes.document) -> list[list[str]]:
    """List each section's address, its page's title, its heading, and its own text.

    An entry of the error index is found by its wordings alone, so it keeps only its opening.
    An exercise keeps its task and its signature, without the worked examples.
    """
    found: list[list[str]] = []
    for section in tree.findall(nodes.section):
        own = [child for child in section.children if not isinstance(child, nodes.section)]
        blocks = [b for child in own for b in child.findall(_is_searched)]
        if page.startswith(f"{messages.PAGE}/"):
            blocks = blocks[:1]
        names = [s.get("fullname", "") for c in own for s in c.findall(nodes.TextElement)]
        text = " ".join(" ".join([*names, *(block.astext() for block in blocks)]).split())
        heading = section[0].astext()
        title = found[0][1] if found else heading
        found.append([f"{page}.html#{section['ids'][0]}", title, heading, _STUB_BODY.sub("", text)])
    return found


def _is_searched(node: nodes.Node) -> bool:
    """Prose, code and error messages, but no other output."""
    is_output = isinstance(node, nodes.Element) and "output" in node["classes"]
    return isinstance(node, _TEXT) and (not is_output or "traceback" in node["classes"])


def write_script(site: Path, found: list[list[str]]) -> None:
    """Write the search with the book's text, which names each page once."""
    pages: dict[str, tuple[str, list[list[str]]]] = {}
    for address, title, heading, text in found:
        page, anchor = address.split("#")
        pages.setdefault(page, (title, []))[1].append([anchor, heading, text])
    book = {"pages": pages, "entries": entries()}
    index = json.dumps(book, ensure_ascii=False, separators=(",", ":"))
    code = SCRIPT.with_name(BUNDLE).read_text(encoding="utf-8")
    (site / "_static" / BUNDLE).write_text(f"{{{code}}}\nshowResults({index})", encoding="utf-8")
    for sphinxs_own in ("searchindex.js", "_static/searchtools.js"):  # every page loads them
        (site / sphinxs_own).write_bytes(b"")
