"""From a notebook or a script to the top-level statements that can be run."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import decode_source
from typing import NamedTuple

from stridebook.catalog import Assignments

MAX_CODE = 1_000_000  # characters, not counting outputs
MAX_MAGIC_CODE = 20_000  # IPython takes quadratic time, so longer code is read piece by piece
TRANSPARENT_MAGICS = ("time", "capture", "prun", "audit")  # their cell runs as usual
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
UNPARSABLE = (SyntaxError, ValueError, RuntimeError, MemoryError)

# Lines that begin a new piece, when a cell has to be cut up around a syntax error.
_PIECE = re.compile(
    r"^(?:@.*\n)*(?:def |class |import |from |# In\[|# %%|[\w%!][\w.]* ?[=(])", re.M
)


class Statement(NamedTuple):
    code: str
    as_written: str
    binds: frozenset[str]
    is_definition: bool
    is_stub: bool

    @property
    def opening(self) -> str:
        return self.code.partition("\n")[0][:80]


@dataclass(frozen=True)
class Program:
    statements: list[Statement]  # stubs first, so that any real definition replaces them
    syntax_errors: dict[str, tuple[str, str]]  # a function's name -> the message and its text
    is_chapter: bool  # chapters define some functions that are also exercises

    @classmethod
    def read(cls, name: str, data: bytes) -> "Program":
        """Raises ValueError, with a cause that completes "The file ..."."""
        cells = _code_cells(name, data)
        if sum(map(len, cells)) > MAX_CODE:
            raise ValueError(f"has more than {MAX_CODE:,} characters of code")
        errors: dict[str, tuple[str, str]] = {}
        statements = [statement for cell in cells for statement in _statements(cell, errors)]
        text = "\n".join(cells)
        is_chapter = text.count("sb.quiz(") >= 3 and "sb.check(" not in text
        return cls(sorted(statements, key=lambda s: not s.is_stub), errors, is_chapter)

    def assignments(self, known: Assignments) -> list[str]:
        """The one that it answers most of, and any other of which it answers at least half."""
        names = {name for s in self.statements for name in s.binds} | self.syntax_errors.keys()
        counts = {title: sum(e.name in names for e in found) for title, found in known.items()}
        best = max(counts, key=lambda title: counts[title])
        if self.is_chapter or not counts[best]:
            return []
        return [title for title in known if title == best or 2 * counts[title] >= len(known[title])]

    def answer(self, name: str) -> str | None:
        """The text of the last definition that is not a stub."""
        found = [s for s in self.statements if name in s.binds and not s.is_stub]
        return max(found[::-1], key=lambda s: s.is_definition).as_written if found else None


def _code_cells(name: str, data: bytes) -> list[str]:
    if not data.strip():
        raise ValueError("is empty")
    try:
        if ".ipynb" not in name.lower():
            return [decode_source(data)]
        cells = [c["source"] for c in json.loads(data)["cells"] if c["cell_type"] == "code"]
        whole = ("".join(source).encode(errors="replace").decode() for source in cells)
        return [re.sub("\r\n?", "\n", text) for text in whole]
    except (UnicodeError, SyntaxError):
        raise ValueError("is not UTF-8 text") from None
    except json.JSONDecodeError as error:
        raise ValueError(
            f"is cut short or damaged: its JSON fails at line {error.lineno}"
        ) from None
    except (LookupError, TypeError, RecursionError):
        raise ValueError("is JSON, but not a Jupyter notebook of format 4") from None


def _statements(cell: str, errors: dict[str, tuple[str, str]]) -> list[Statement]:
    try:
        return list(_parse(cell, errors))
    except UNPARSABLE as error:
        starts = sorted({0, *(match.start() for match in _PIECE.finditer(cell))})
        if len(starts) > 1:
            pieces = [cell[a:b] for a, b in zip(starts, [*starts[1:], None])]
            return [statement for piece in pieces for statement in _statements(piece, errors)]
        message = f"{error.msg}, in line {error.lineno}" if isinstance(error, SyntaxError) else ""
        for name in re.findall(r"^\s*def +(\w+)", cell, re.M)[:1]:
            errors[name] = message or "it cannot be parsed", cell.strip()
        return []


def _parse(cell: str, errors: dict[str, tuple[str, str]]) -> Iterator[Statement]:
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(cell)
        except SyntaxError:
            if len(cell) > MAX_MAGIC_CODE:
                raise
            from IPython.core.inputtransformer2 import TransformerManager

            tree = ast.parse(cell := TransformerManager().transform_cell(cell))
    lines = cell.split("\n")
    for node in tree.body:
        match node:
            case ast.Expr(
                ast.Call(ast.Attribute(_, "run_cell_magic"), [ast.Constant(magic), _, body])
            ) if magic in TRANSPARENT_MAGICS:
                yield from _statements(str(ast.literal_eval(body)), errors)
            case _:
                first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
                written = "\n".join(lines[first - 1 : node.end_lineno])
                code = written if isinstance(node, ast.FunctionDef) else ast.unparse(node)
                defines = isinstance(node, DEFINITIONS)
                yield Statement(code, written, frozenset(_bound(node)), defines, _is_stub(node))


def _bound(node: ast.AST) -> Iterator[str]:
    """The global names that a statement may bind."""
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
            yield name
        case ast.alias(name, alias):
            yield alias or name
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _bound(child)


def _is_stub(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    body = node.body[1:] if ast.get_docstring(node) is not None else node.body
    return len(body) == 1 and ast.unparse(body[0]).rstrip("()") == "raise NotImplementedError"
