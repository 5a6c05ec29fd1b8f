"""Run a program in Python, a statement at a time, beside what the playground made of it."""

import ast
import contextlib
import io
import math
import warnings
from collections import Counter
from dataclasses import dataclass

import torch
from torch import nn

FOLLOW = "programs => JSON.stringify(JSON.parse(programs).map(window.bundle.follow))"


def meddle(value, depth=0):
    """Change all that a value leads to, as a function that the playground cannot see might."""
    if depth > 3 or isinstance(value, type):
        return
    if isinstance(value, torch.Tensor):
        value.data = value.detach().clone().unsqueeze(0)
    elif isinstance(value, list | tuple | dict):
        for item in [*(value.values() if isinstance(value, dict) else value)]:
            meddle(item, depth + 1)
        if isinstance(value, list) and len(value) < 9:
            value.append(7)
        elif isinstance(value, dict):
            value["n"] = 7
    elif hasattr(value, "__next__"):
        meddle(next(value, None), depth + 1)
    elif type(value).__name__ in ("function", "method"):
        with contextlib.suppress(Exception):
            meddle(value(), depth + 1)
    elif hasattr(value, "__dict__"):
        meddle([x for name, x in vars(value).items() if "hook" not in name], depth)
        vars(value)["n"] = 7


def starting_names():
    """Return the playground's prelude, and three functions that it does not know."""
    kept = []

    def keep(value):
        kept.append(value)
        return value

    def mystery(*given):
        meddle(given)
        return 1

    prelude = {"torch": torch, "nn": nn, "F": nn.functional, "math": math, "dataclass": dataclass}
    unknown = {"mystery": mystery, "keep": keep, "later": lambda: meddle(kept)}
    return prelude | unknown | {"__name__": "__main__"}


def tensor_differs(shown, x, memories):
    layout = [[*x.shape], [*x.stride()], x.storage_offset(), str(x.dtype).removeprefix("torch.")]
    if [shown[key] for key in ("shape", "stride", "offset", "dtype")] != layout:
        return f"{shown} is really {layout}"
    memory = x.untyped_storage()._cdata
    if memories.setdefault(shown["memory"], memory) != memory:
        return "it shares memory only in the playground"
    if [*memories.values()].count(memory) > 1:
        return "it shares memory only in torch"
    actual = x.detach().flatten().tolist() if shown["values"] or "bounds" in shown else []
    low, high = shown.get("bounds", (None, None))
    if None not in (low, high) and not all(low <= value <= high for value in actual):
        return f"{actual} is not from {low} to {high}"
    for said, value in zip(shown["values"] or [], actual):
        if said is not None and not math.isclose(said, value, rel_tol=1e-6, abs_tol=1e-6):
            return f"{shown['values']} is really {actual}"
    return None


def differs(shown, value, memories):
    """Say how the playground's snapshot of a value is wrong, or return None."""
    if shown == "?":
        return None
    parts = []
    if "shape" in shown and isinstance(value, torch.Tensor):
        return tensor_differs(shown, value, memories)
    if "items" in shown:
        kind = "tuple" if "return_types" in str(type(value)) else type(value).__name__
        if kind != shown["type"]:
            return f"{shown} is really {value!r}"
        items = [x for pair in value.items() for x in pair] if kind == "dict" else [*value]
        same, parts = len(items) == len(shown["items"]), zip(shown["items"], items)
    elif "fields" in shown:
        same = all(hasattr(value, name) or x == "?" for name, x in shown["fields"].items())
        parts = [(x, getattr(value, name, None)) for name, x in shown["fields"].items()]
    elif "float" in shown:
        slack = 1e-12 if shown["rounded"] else 0
        same = type(value) is float and math.isclose(float(shown["float"]), value, rel_tol=slack)
    else:
        same = "plain" in shown and repr(shown["plain"]) == repr(value)
    if not same:
        return f"{shown} is really {value!r}"
    return next(filter(None, (differs(*pair, memories) for pair in parts)), None)


def disagreement(cell, names, printed, error):
    if not cell["unfollowed"]:
        if bool(cell["raises"]) != bool(error):
            return f"the playground says {cell['raises']!r}, and Python {error!r}"
        said = "".join(f"{line}\n" for line in cell["printed"])
        if "‹" not in said and said != printed:
            return f"the playground prints {said!r}, and Python {printed!r}"
    elif cell["raises"] and not error:
        return f"the playground says {cell['raises']!r}, and Python runs"
    memories = {}
    for name, shown in cell["names"].items():
        if shown != "?" and name not in names:
            return f"{name} has no value in Python"
        if found := differs(shown, names.get(name), memories):
            return f"{name}: {found}"
    return None


def top_level(program):
    """List the top-level statements, with those that a semicolon joins as one."""
    groups = []
    for statement in ast.parse(program).body:
        if statement.col_offset == 0:
            groups.append([])
        groups[-1].append(statement)
    return groups


def judge(program, cells):
    """Yield each statement with its verdict. A disagreement has its reason in place of one."""
    names = starting_names()
    for at, group in enumerate(top_level(program)):
        statement, code = group[0], compile(ast.Module(group, []), "<program>", "exec")
        if at == len(cells):  # the playground has said that it stops
            yield statement, "set aside"
            return
        cell, error = cells[at], None
        with contextlib.redirect_stdout(io.StringIO()) as output:
            try:
                exec(code, names)
            except Exception as raised:
                error = raised
        # The page shows what follows a line that it sets aside as it is if that line finishes.
        if cell["unfollowed"] and error:
            yield statement, "set aside"
            return
        if found := disagreement(cell, names, output.getvalue(), error):
            yield statement, f"line {statement.lineno}: {found}"
            return
        yield statement, "set aside" if cell["unfollowed"] else "raises" if error else "runs"


def compare(programs, follow):
    """Count the statements and programs of each verdict, and list the disagreements."""
    statements, wholes, disagreements = Counter(), Counter(), []
    for program, cells in zip(programs, follow(programs), strict=True):
        with warnings.catch_warnings(action="ignore"):
            torch.default_generator.manual_seed(0)
            verdicts = [verdict for _, verdict in judge(program, cells)]
        if verdicts[-1].startswith("line"):
            disagreements.append(f"{program}\n# {verdicts[-1]}")
            verdicts[-1] = "disagrees"
        statements.update(verdicts)
        wholes[next((v for v in ("disagrees", "set aside") if v in verdicts), "agrees")] += 1
    return statements, wholes, disagreements
