"""The checklist's functions, for readers' own code."""

from collections.abc import Sequence

from torch import Tensor

from stridebook import layout


def why_not_view(x: Tensor, shape: int | Sequence[int]) -> str | None:
    """Return None if `x.view(shape)` works, else a sentence that says what is in the way.

    >>> x = torch.zeros(4, 6).t()
    >>> why_not_view(x, (2, 3, 4)) is None
    True
    >>> why_not_view(x, (24,))
    'axes 0 and 1 do not chain: axis 0 has stride 1, and merging them needs 24'
    """
    try:
        sizes = layout.resolve_shape(x.numel(), shape if isinstance(shape, Sequence) else [shape])
    except ValueError as error:
        return str(error)
    return "; ".join(map(str, layout.blocking_breaks(x.shape, x.stride(), sizes))) or None


def safe_view(x: Tensor, *shape: int | Sequence[int]) -> Tensor:
    """Return `x.view(*shape)`, or raise a RuntimeError that gives the layout and the reason.

    It never copies, and unlike an `assert x.is_contiguous()` it refuses no view that exists.

    >>> safe_view(torch.zeros(4, 6).t(), 2, 3, -1).stride()
    (3, 1, 6)
    """
    sizes = tuple(n for part in shape for n in (part if isinstance(part, Sequence) else [part]))
    if reason := why_not_view(x, sizes):
        raise RuntimeError(
            f"cannot view shape {tuple(x.shape)}, strides {x.stride()} as {sizes}: {reason}"
        )
    return x.view(sizes)
