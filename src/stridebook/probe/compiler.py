"""Switch `torch.compile` off, except where torch itself depends on it."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

import torch

# `torch.cond`, for one, loses the gradients of what its branches close over, unless it is compiled.
_NEED_THE_COMPILER = ("torch._higher_order_ops.", "torch.nn.attention.", "torch.export.")


class _Stance:
    skip_guard_eval_unsafe, backend = False, None
    has_compiled = False

    @property
    def stance(self) -> str:
        for frame, _ in traceback.walk_stack(sys._getframe()):
            if f"{frame.f_globals.get('__name__')}.".startswith(_NEED_THE_COMPILER):
                self.has_compiled = True
                return "default"
        return "force_eager"


def is_tracing() -> bool:
    """Whether `jit.trace`, `export` or the compiler is recording calls."""
    return torch._C._is_tracing() or torch.compiler.is_compiling()


def load_compiler() -> None:
    import_module("torch._dynamo")


def is_compiler_loaded() -> bool:
    return "torch._dynamo" in sys.modules


@contextmanager
def as_written() -> Iterator[_Stance]:
    """Compiled functions run as they were written."""
    with torch.compiler.set_stance("force_eager"):
        vars(torch._dynamo.eval_frame)["_stance"] = stance = _Stance()
        yield stance
