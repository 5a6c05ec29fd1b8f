"""What a program finds around it, in place of a notebook's kernel and screen."""

import sys
from types import ModuleType
from typing import Any

import torch

import stridebook

# What the exercise notebooks import, in case that cell was deleted.
PREAMBLE = """
import math, numpy as np, torch, torch.nn.functional as F, stridebook as sb
from torch import nn
"""


class Inert(ModuleType):
    """Takes any call, attribute or `with`, and does nothing."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: Any, **keywords: Any) -> "Inert":
        return self

    __enter__ = __call__

    def __exit__(self, *error: object) -> None:
        return None


INERT = Inert("inert")


def silence_libraries() -> None:
    """Leave only the parts of stridebook that an answer may need. Plots are of no use here."""
    for name in [*stridebook.__all__, "widgets"]:
        useful = name in ("shares_storage", "why_not_view", "safe_view", "UserError")
        setattr(stridebook, name, getattr(stridebook, name) if useful else INERT)
    for name in ("catalog", "practice", "widgets"):
        sys.modules[f"stridebook.{name}"] = INERT
    for name in ("matplotlib", "matplotlib.cbook", "matplotlib.pyplot", "ipywidgets"):
        sys.modules[name] = INERT
    # These change only speed, and need threads or a compiler, which a worker cannot have.
    vars(torch).update(set_num_threads=INERT, set_num_interop_threads=INERT, compile=_uncompiled)


def _uncompiled(model: Any = None, **options: Any) -> Any:
    return _uncompiled if model is None else model


def new_notebook() -> dict[str, Any]:
    """The names of a fresh `__main__`."""
    notebook = ModuleType("__main__")
    sys.modules["__worker__"], sys.modules["__main__"] = sys.modules["__main__"], notebook
    vars(notebook).update(get_ipython=INERT, display=INERT)
    exec(PREAMBLE, vars(notebook))
    return vars(notebook)
