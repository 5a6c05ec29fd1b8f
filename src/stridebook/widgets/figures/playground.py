"""The playground, which runs wholly in the browser."""

from html import escape
from textwrap import dedent

from stridebook.widgets.base import ProgramWidget, Widget

FIRST_PROGRAM = "torch.arange(24).view(2, 3, 4).permute(2, 0, 1)[1:, :, ::2].reshape(-1)"


def playground(
    program: str = FIRST_PROGRAM, *, examples: dict[str, str] | None = None, page: bool = False
) -> Widget:
    """Type PyTorch, and see each step's layout and whether it copies.

    The program is parsed in the browser and never run by Python, so it cannot see the notebook's
    variables: start from `torch.arange`, `randn`, `tensor` or the like. A line that it does not
    model is set aside by name. `examples` become buttons. With `page`, the program is kept in the
    page's address.

    >>> playground("torch.arange(6).view(2, 3).t()")
    <playground figure>
    """
    if not isinstance(program, str):
        raise TypeError("playground takes a program as a string. To draw a tensor, use show.")
    program = dedent(program).strip()
    starts = [[name, dedent(text).strip()] for name, text in (examples or {}).items()]
    state = {"program": program, "page": page, "examples": starts}
    return ProgramWidget("playground", state, f"<pre>{escape(program)}</pre>")
