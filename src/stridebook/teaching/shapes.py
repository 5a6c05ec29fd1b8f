"""Reduce code to its shape: what is left when names, comments and layout are set aside."""

import ast
import warnings
from functools import lru_cache
from typing import NamedTuple

from stridebook.execution.reading import UNPARSABLE


class Shape(NamedTuple):
    text: str
    size: int  # the expressions and statements in it, apart from the definitions themselves


@lru_cache(maxsize=1024)  # short answers recur throughout a class
def shape_of(code: str) -> Shape:
    """Code that cannot be parsed loses only its spacing, and its size is its number of words."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = _WithoutRemarks().visit(ast.parse(code))
        nodes = list(ast.walk(tree))
        _rename(nodes)
        parts = [node for node in nodes if isinstance(node, ast.expr | ast.stmt)]
        return Shape(ast.dump(tree), sum(not isinstance(p, ast.FunctionDef) for p in parts))
    except UNPARSABLE:
        return Shape(" ".join(code.split()), len(code.split()))


class _WithoutRemarks(ast.NodeTransformer):
    """Drops docstrings, annotations, `pass` and calls to `print`, which change no result."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        match node.value:
            case ast.Constant() | ast.Call(ast.Name("print")):
                return None
        return self.generic_visit(node)

    def visit_Pass(self, node: ast.Pass) -> None:
        return None

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return self.generic_visit(ast.Assign([node.target], node.value)) if node.value else None


def _rename(nodes: list[ast.AST]) -> None:
    """Number the names that the code binds, in the order of their first binding."""
    numbers: dict[str, str] = {}
    for node in nodes:
        match node:
            case ast.FunctionDef(name) | ast.arg(name) | ast.Name(name, ast.Store()):
                numbers.setdefault(name, str(len(numbers)))
    for node in nodes:
        match node:
            case ast.FunctionDef():
                node.name = numbers[node.name]
            case ast.arg():
                node.arg = numbers[node.arg]
            case ast.Name():
                node.id = numbers.get(node.id, node.id)
