"""The figure in which the reader moves a window over an image."""

import torch
import torch.nn.functional as F

from stridebook.widgets.base import Widget, table

SHAPE = (5, 6)
START = {"size": 3, "step": 1, "dilation": 1}


def window_explorer() -> Widget:
    """Move a window over an image; see its slots, its row of the matrix, and each pixel's count.

    >>> window_explorer()
    <window_explorer figure>
    """
    image = torch.arange(float(SHAPE[0] * SHAPE[1])).view(1, *SHAPE)
    columns = F.unfold(image, START["size"], START["dilation"], stride=START["step"])
    header = ["window", f"its slots in an image of shape {SHAPE}"]
    fallback = table(header, enumerate(columns.T.long().tolist()))
    return Widget("window_explorer", {"shape": SHAPE, "start": START}, fallback)
