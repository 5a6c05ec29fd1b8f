"""A submitted file's code, as the top-level statements that can be run."""

import ast
import re
import warnings
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from stridebook.execution.reading import FUNCTION, UNPARSABLE, Source, read_source

MAX_MAGIC_CODE = 20_000  # IPython takes quadratic time, so longer code is read piece by piece
TRANSPARENT_MAGICS = ("time", "capture", "prun", "audit")  # their code runs as usual
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
SyntaxErrors = dict[str, tuple[str, str]]  # a name -> the message, and the text that would bind it

# Lines that begin a new piece, when a cell has to be cut up around a syntax error.
_PIECE = re.compile(
    r"^(?:@.*\n)*(?:def |class |import |from |# In\[|# %%|[\w%!][\w.]* ?[=(])", re.M
)
_BINDING = re.compile(r"^\s*(?:def|class) +(\w+)|^(\w+) *=", re.M)
# What can bind a name that is not in the text.
_INDIRECT = re.compile(r"(?<![.\w])(exec|eval|globals|vars|locals|__main__|__name__)\b")


class Statement(NamedTuple):
    code: str
    as_written: str
    binds: frozenset[str]
    is_definition: bool
    is_stub: bool
    alters: frozenset[str] = frozenset()  # what it binds, writes into, or calls a method of

    @property
    def opening(self) -> str:
        return self.code.partition("\n")[0][:80]


@dataclass(frozen=True)
class Program:
    statements: list[Statement]  # stubs first, so that any real definition replaces them
    syntax_errors: SyntaxErrors
    in_text_cells: frozenset[str]  # functions that stand in a Markdown or raw cell
    is_chapter: bool  # chapters define some functions that are also exercises
    modules: Mapping[str, bytes] = field(default_factory=dict)  # files that it may import, by path

    @classmethod
    def read(cls, name: str, data: bytes) -> "Program":
        """Read a file. Raises UserError, with a cause that completes "The file ..."."""
        return cls.of(read_source(name, data))

    @classmethod
    def of(cls, source: Source) -> "Program":
        statements: list[Statement] = []
        errors: SyntaxErrors = {}
        for cell in source.cells:
            parsed, unparsed = _read_cell(cell)
            statements += parsed
            errors |= unparsed
        statements.sort(key=lambda statement: not statement.is_stub)
        in_text_cells = frozenset(FUNCTION.findall("\n".join(source.text_cells)))
        text = "\n".join(source.cells)
        is_chapter = text.count("sb.quiz(") >= 3 and "sb.check(" not in text
        return cls(statements, errors, in_text_cells, is_chapter)

    def names(self) -> set[str]:
        """List all that it binds, or would but for a syntax error or the type of a cell."""
        return self.written().union(self.in_text_cells, *(s.binds for s in self.statements))

    def written(self) -> set[str]:
        """List the names that have code behind them which is not a stub."""
        return set(self.syntax_errors).union(*(s.binds for s in self.statements if not s.is_stub))

    def may_answer(self, exercises: Iterable[str]) -> bool:
        """Tell whether running it could give one of these names a function that is not a stub."""
        is_indirect = any(_INDIRECT.search(s.code) for s in self.statements if not s.is_stub)
        return is_indirect or not self.written().isdisjoint(["*", *exercises])

    def checked(self) -> set[str]:
        """List the names that it passes to `check`."""
        return {name for s in self.statements for name in re.findall(r"check\((\w+)", s.code)}

    def handout(self) -> tuple[str, list[str], list[str]] | None:
        """The arguments of a handout's call to `receive`, which say what it assigns."""
        for statement in self.statements:
            if statement.code.startswith("receive("):
                with suppress(*UNPARSABLE):
                    match ast.literal_eval(statement.code.removeprefix("receive")):
                        case (str(assignment), list(names), list(sealed)):
                            return assignment, names, sealed
        return None

    def definitions(self, name: str) -> list[Statement]:
        """The statements that bind a name, stubs apart."""
        return [s for s in self.statements if name in s.binds and not s.is_stub]

    def answer(self, name: str) -> str | None:
        """The text of the last definition that is not a stub."""
        found = self.definitions(name)
        return max(found[::-1], key=lambda s: s.is_definition).as_written if found else None

    def with_helpers(self, code: str, apart_from: Container[str] = ()) -> str:
        """Put before some code the definitions that it needs, but for imports and these names."""
        texts, waiting = [code], list(_free_names(code))
        seen = set(waiting)
        while waiting:
            name = waiting.pop(0)
            text = None if name in apart_from else self.answer(name)
            if text and text not in texts and not text.startswith(("import ", "from ")):
                texts.insert(0, text)
                waiting += [other for other in _free_names(text) if other not in seen]
                seen.update(waiting)
        return "\n\n\n".join(texts)


@lru_cache(maxsize=256)
def _free_names(code: str) -> tuple[str, ...]:
    """List the names that some code reads and does not bind."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(code)))
    except UNPARSABLE:
        return ()
    read, bound = [], set()
    for node in nodes:
        match node:
            case ast.Name(name, ast.Load()):
                read.append(name)
            case ast.Name(name) | ast.arg(name) | ast.FunctionDef(name):
                bound.add(name)
    return tuple(name for name in dict.fromkeys(read) if name not in bound)


@lru_cache(maxsize=128)  # most of a handout's cells come back unchanged
def _read_cell(cell: str) -> tuple[list[Statement], SyntaxErrors]:
    errors: SyntaxErrors = {}
    with warnings.catch_warnings(action="ignore"):
        return _statements(cell, errors), errors


def _statements(cell: str, errors: SyntaxErrors) -> list[Statement]:
    try:
        return list(_parse(cell, errors))
    except UNPARSABLE as error:
        starts = sorted({0, *(match.start() for match in _PIECE.finditer(cell))})
        if len(starts) > 1:
            pieces = [cell[a:b] for a, b in zip(starts, [*starts[1:], None])]
            return [statement for piece in pieces for statement in _statements(piece, errors)]
        message = f"{error.msg}, in line {error.lineno}" if isinstance(error, SyntaxError) else ""
        if binding := _BINDING.search(cell):
            errors[binding[1] or binding[2]] = message or "it cannot be parsed", cell.strip()
        return []


def _parse(cell: str, errors: SyntaxErrors) -> Iterator[Statement]:
    try:
        tree = ast.parse(cell)
    except SyntaxError:
        if len(cell) > MAX_MAGIC_CODE:
            raise
        from IPython.core.inputtransformer2 import TransformerManager

        tree = ast.parse(cell := TransformerManager().transform_cell(cell))
    lines = cell.split("\n")
    for node in tree.body:
        if (code := _code_of_magic(node)) is not None:
            yield from _statements(code, errors)
            continue
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        written = "\n".join(lines[first - 1 : node.end_lineno])
        for part in _one_import_each(node):
            code = written if isinstance(part, ast.FunctionDef) else ast.unparse(part)
            binds = frozenset(_bound(part))
            is_definition = isinstance(part, DEFINITIONS)
            alters = binds if is_definition else binds.union(_written_into(part))
            yield Statement(code, written, binds, is_definition, _is_stub(part), alters)


def _code_of_magic(node: ast.stmt) -> str | None:
    """Plain Python for the magics that an answer may depend on."""
    match node:
        case ast.Expr(
            ast.Call(
                ast.Attribute(_, "run_cell_magic" | "run_line_magic"),
                [ast.Constant(magic), ast.Constant(str(line)), *body],
            )
        ):
            code = str(ast.literal_eval(body[0])) if body else line
            if magic in TRANSPARENT_MAGICS:
                return code
            if file := re.search(r"(\w+)\.py\b", line):
                if magic == "run":
                    return f"from {file[1]} import *"
                if magic == "writefile":
                    mode = "a" if line.startswith("-a") else "w"
                    return f"open({file[0]!r}, {mode!r}).write({code!r})"
    return None


def _one_import_each(node: ast.stmt) -> list[ast.stmt]:
    """So that a package which is missing here costs only its own name."""
    match node:
        case ast.Import(names):
            return [ast.Import([name]) for name in names]
        case ast.ImportFrom(module, names, level):
            return [ast.ImportFrom(module, [name], level) for name in names]
    return [node]


def _bound(node: ast.AST) -> Iterator[str]:
    """The global names that a statement may bind."""
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
            yield name
        case ast.alias(name, alias):
            yield alias or name.partition(".")[0]
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _bound(child)


def _written_into(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        match node:
            case (
                ast.Subscript(ast.Name(name), _, ast.Store())
                | ast.Attribute(ast.Name(name), _, ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
            ):
                yield name


def _is_stub(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    body = node.body[1:] if ast.get_docstring(node, clean=False) is not None else node.body
    if len(body) != 1 or not isinstance(body[0], ast.Raise):
        return False
    return ast.unparse(body[0]).rstrip("()") == "raise NotImplementedError"
