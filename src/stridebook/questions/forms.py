"""The ways to ask about a piece of code. Each pairs its words with their expression."""

import re
from typing import NamedTuple

LETTERS = ("A", "B", "C", "D")
RAISES = "error"


class Form(NamedTuple):
    """`{}` stands for the subject of the question, in `ask` and in `expression` alike."""

    ask: str
    expression: str
    choices: tuple[str, ...] = ()
    may_raise: bool = False


SHAPE = Form("What is the shape of `{}`?", "list(({}).shape)", may_raise=True)
STRIDES = Form("What are the strides of `{}`?", "list(({}).stride())")
SLOT = Form("Which slot of the storage holds `{}`?", "({}).storage_offset()")
ELEMENTS = Form("What are the elements of `{}`?", "({}).tolist()")
NUMBER = Form("What number is `{}`?", "int({})")
DTYPE = Form("What is the dtype of `{}`?", "str(({}).dtype).removeprefix('torch.')")
BYTES = Form("How many bytes do the elements of `{}` take?", "({}).nbytes")
STORAGE = Form("How many bytes are in the storage of `{}`?", "({}).untyped_storage().nbytes()")
SHARING = Form(
    "Is `{}` a view of `x`, a copy, or an error?",
    "'view' if ({}).untyped_storage().data_ptr() == x.untyped_storage().data_ptr() else 'copy'",
    ("view", "copy", RAISES),
    may_raise=True,
)


def _which(words: str, condition: str) -> Form:
    """The code names four tensors. If none or several fit, the answer is not among the choices."""
    fitting = f"''.join(name for name, y in zip('ABCD', (A, B, C, D)) if {condition})"
    return Form(f"Which of A, B, C and D{words}?", fitting, LETTERS)


WHICH_CONTIGUOUS = _which(" is contiguous", "y.is_contiguous()")
WHICH_EQUAL = _which(" equals `{}`", "torch.equal(y, {})")
WHICH_PICTURED = _which(" is pictured", "y.tolist() == {}")
WHICH_FALSE = _which(", put in for `y`, makes `{}` false", "not ({})")


def recognise(ask: str, expression: str) -> tuple[Form, str]:
    """Find the form and the subject of a stored question. So a form's words must not change."""
    for form in [value for value in globals().values() if isinstance(value, Form)]:
        if found := re.fullmatch(re.escape(form.ask).replace(r"\{\}", "(.*)"), ask):
            if form is WHICH_PICTURED:
                return form, expression[expression.index("[[") : expression.rindex("]]") + 2]
            return form, "".join(found.groups())
    raise ValueError(f"No form of question asks: {ask}")
