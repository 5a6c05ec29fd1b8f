"""Tensors as pictures, where a wrong axis order can be seen at a glance."""

import torch
from torch import Tensor

from stridebook.errors import UserError
from stridebook.widgets.base import Widget, table
from stridebook.widgets.labels import named_tensors

MAX_PIXELS = 64 * 64


def pictures(*images: Tensor, alt: str, **named: Tensor) -> Widget:
    """Draw small `(H, W)` or `(3, H, W)` images whose values run from 0 to 1.

    `alt` says what they look like, for readers who cannot see them.
    """
    pairs = named_tensors(images, named)
    drawn = []
    for name, x in pairs:
        if x.ndim < 2 or x.shape[:-2] not in [(), (3,)] or x.shape[-2:].numel() > MAX_PIXELS:
            raise UserError(
                f"{name} has shape {tuple(x.shape)}; "
                f"a picture is (H, W) or (3, H, W), of at most {MAX_PIXELS} pixels."
            )
        levels = (x.expand(3, -1, -1).permute(1, 2, 0).clamp(0, 1) * 255).round().byte()
        colours = bytes(levels.flatten().tolist()).hex()
        drawn.append({"name": name, "shape": list(x.shape), "colours": colours})
    fallback = table([alt, "shape"], ([name, tuple(x.shape)] for name, x in pairs))
    return Widget("pictures", {"pictures": drawn, "alt": alt}, fallback)


def sample_picture() -> Tensor:
    """The book's running image: a red house on grass, under the sun. Its shape is `(3, 12, 16)`."""
    row, column = torch.meshgrid(torch.arange(12), torch.arange(16), indexing="ij")
    from_ridge = (column - 5).abs()
    layers = [
        (row >= 0, (0.6, 0.8, 1.0)),  # sky
        (row >= 9, (0.2, 0.6, 0.2)),  # grass
        ((row - 2) ** 2 + (column - 13) ** 2 <= 2, (1.0, 0.8, 0.0)),  # sun
        ((row >= 6) & (row <= 9) & (from_ridge <= 2), (0.8, 0.2, 0.2)),  # walls
        ((row <= 5) & (from_ridge <= row - 2), (0.4, 0.2, 0.0)),  # roof
        ((row >= 8) & (row <= 9) & (from_ridge == 0), (1.0, 1.0, 1.0)),  # door
    ]
    picture = torch.zeros(3, 12, 16)
    for where, colour in layers:
        picture[:, where] = torch.tensor(colour)[:, None]
    return picture


def sample_photo() -> Tensor:
    """Load a small photograph of Grace Hopper, as a `(3, 40, 32)` tensor of values from 0 to 1.

    It is cut from a public-domain portrait that comes with matplotlib, and shrunk ten times.
    """
    from matplotlib import cbook, image  # slow to import, and no figure needs it

    path = cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)
    portrait = torch.tensor(image.imread(path))  # (600, 512, 3)
    blocks = portrait[:400, 96:416].reshape(40, 10, 32, 10, 3)
    levels = blocks.sum(dim=(1, 3)) // 100  # in integers, so that every machine rounds alike
    return levels.permute(2, 0, 1).contiguous() / 255
