"""What the budgets of several exercises share."""

from torch import Tensor


def room_for(*inputs: Tensor) -> int:
    """Allow for each input once: its own storage or a copy, whichever is larger."""
    return sum(max(x.nbytes, x.untyped_storage().nbytes()) for x in inputs)
