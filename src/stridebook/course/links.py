"""Turn a chapter's cell into a link that opens it in the playground."""

import ast
from urllib.parse import urlencode


def playground_link(source: str, earlier: list[str]) -> str:
    """`earlier` holds the chapter's previous code cells, where the cell's names were assigned."""
    lines = [line for node in ast.parse(source).body for line in _unwrapped(node)]
    needed: set[str] = set()
    known: set[str] = set()
    for line in lines:
        needed |= _names(line, ast.Load) - known
        known |= _names(line, ast.Store)
    for node in reversed([node for cell in earlier for node in ast.parse(cell).body]):
        if isinstance(node, ast.Assign) and (made := _names(node, ast.Store)) & needed:
            needed = needed - made | _names(node, ast.Load)
            lines.insert(0, node)
    query = urlencode({"program": "\n".join(map(ast.unparse, lines))})
    return f"../book/playground.html?{query}"


def _unwrapped(node: ast.stmt) -> list[ast.AST]:
    """What `sb.show` or `print` is given, in place of the call."""
    match node:
        case ast.Expr(ast.Call(ast.Name("print") | ast.Attribute(_, "show"), given, named)):
            values = [*given, *(keyword.value for keyword in named)]
            return [value for value in values if not isinstance(value, ast.Constant)]
        case _:
            return [node]


def _names(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}
