"""Read a notebook, a script or a marimo app as cells of code."""

import ast
import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import decode_source
from typing import NamedTuple

from stridebook.errors import UserError

MAX_CODE = 1_000_000  # characters, not counting outputs
UNPARSABLE = (SyntaxError, ValueError, RuntimeError, MemoryError)
FUNCTION = re.compile(r"^def (\w+)\(", re.M)


class Source(NamedTuple):
    cells: list[str]
    text_cells: list[str]  # Markdown or raw cells that hold a function, and so were code once
    assignment: str | None  # as our metadata names it, which may be ""; None if it has none
    in_order: Sequence[str] = ()  # a notebook's cells of every type, with their pictures inline

    def as_notebook(self) -> bytes:
        """Write a notebook that reads back as this, and has no outputs."""
        cells = [{"cell_type": "code", "source": cell} for cell in self.cells]
        cells += [{"cell_type": "markdown", "source": cell} for cell in self.text_cells]
        ours = {} if self.assignment is None else {"stridebook": {"assignment": self.assignment}}
        return json.dumps({"cells": cells, "metadata": ours}).encode()


def is_notebook(name: str) -> bool:
    return ".ipynb" in name.lower()


def read_source(name: str, data: bytes) -> Source:
    """Read a file's cells. Raises UserError, with a cause that completes "The file ..."."""
    if not data.strip():
        raise UserError("is empty")
    try:
        source = _notebook(data) if is_notebook(name) else Source([decode_source(data)], [], None)
    except (UnicodeError, SyntaxError):
        raise UserError("is not UTF-8 text") from None
    except json.JSONDecodeError as error:
        raise UserError(f"is cut short or damaged: its JSON fails at line {error.lineno}") from None
    except (LookupError, TypeError, AttributeError, RecursionError):
        raise UserError("is JSON, but not a Jupyter notebook of format 4") from None
    if sum(map(len, source.cells + source.text_cells)) > MAX_CODE:
        raise UserError(f"has more than {MAX_CODE:,} characters of code")
    if len(source.cells) == 1 and re.search(r"^app = marimo\.App\(", source.cells[0], re.M):
        with suppress(*UNPARSABLE):
            return source._replace(cells=list(_marimo_cells(source.cells[0])))
        raise UserError("is a marimo app with a syntax error")
    return source


def _notebook(data: bytes) -> Source:
    notebook = json.loads(data)
    ours = (notebook.get("metadata") or {}).get("stridebook")
    source = Source([], [], str(ours.get("assignment", "")) if isinstance(ours, dict) else None)
    in_order = []
    for cell in notebook["cells"]:
        text = "".join(cell.get("source", "")).encode(errors="replace").decode()
        text = re.sub("\r\n?", "\n", text)
        if cell["cell_type"] == "code":
            source.cells.append(text)
        elif "```" not in text and FUNCTION.search(text):
            source.text_cells.append(text)
        in_order.append("\n".join([text, *_attached(cell.get("attachments"))]))
    return source._replace(in_order=in_order)


def _attached(attachments: object) -> Iterator[str]:
    """Write a cell's pictures as Colab does, which puts them in the text."""
    for bundle in attachments.values() if isinstance(attachments, dict) else []:
        for kind, data in bundle.items():
            yield f"data:{kind};base64,{''.join(''.join(data).split())}"


def _marimo_cells(script: str) -> Iterator[str]:
    """marimo wraps each cell in a function, which returns the names that the cell defines."""
    for node in ast.parse(script).body:
        match node:
            case (
                ast.FunctionDef(decorator_list=[wrapper, *others])
                | ast.ClassDef(decorator_list=[wrapper, *others])
            ):
                if ast.unparse(wrapper).startswith("app.cell"):
                    body = [line for line in node.body if not isinstance(line, ast.Return)]
                    yield "\n".join(map(ast.unparse, body))
                else:  # app.function or app.class_definition
                    node.decorator_list = others
                    yield ast.unparse(node)
            case ast.With(body=setup):
                yield "\n".join(map(ast.unparse, setup))
            case ast.Expr(ast.Call(ast.Attribute(_, "_unparsable_cell"), [ast.Constant(text)])):
                yield textwrap.dedent(str(text))
