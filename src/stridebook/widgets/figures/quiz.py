"""`quiz`: a question whose answer comes from running its code."""

import sys
from html import escape
from textwrap import dedent

import torch

from stridebook.errors import UserError
from stridebook.evaluating import run_to_last
from stridebook.widgets.base import Widget


def quiz(code: str, question: str = "What does this give?", why: str = "") -> Widget:
    """Ask for a prediction, then reveal what `code` really gives or raises.

    `code` is an expression, after any number of statements. It runs once, and sees the caller's
    variables; names that it assigns stay its own. `why` is shown with the answer.

    If the expression is written as a tuple, each item gets a field of its own. True and False get
    buttons. An answer that cannot be read is asked for again, and reveals nothing.

    >>> quiz("torch.zeros(3, 5, 2).stride()", "What are the strides?").state["answer"]
    '(10, 2, 1)'
    """
    code = dedent(code).strip()
    caller = sys._getframe(1)
    last = run_to_last(code, "<quiz>", {"torch": torch, **caller.f_globals, **caller.f_locals})
    if not last:
        raise UserError("A quiz's code must end in the expression to predict.")
    try:
        answer, raises = repr(_plain(last())), False
    except NameError:
        raise  # a slip in the question, not its answer
    except Exception as error:
        answer, raises = f"{type(error).__name__}: {str(error).partition(chr(10))[0]}", True
    state = {"question": question, "code": code, "answer": answer, "raises": raises, "why": why}
    fallback = (
        f"<p><b>Predict.</b> {escape(question)}</p><pre>{escape(code)}</pre><details>"
        f"<summary>Reveal</summary><pre>{escape(answer)}</pre>{escape(why)}</details>"
    )
    return Widget("quiz", state, fallback)


def _plain(value: object) -> object:
    """A value as a reader would type it."""
    if isinstance(value, torch.Tensor):
        return value.tolist()
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return [_plain(item) for item in value] if isinstance(value, list) else value
