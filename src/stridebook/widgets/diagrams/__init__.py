"""What a lecturer would draw on the board. Call one on the last line of a cell."""

from stridebook.widgets.diagrams.gpus import threads, two_streams
from stridebook.widgets.diagrams.models import (
    page_table,
    rotation,
    routing,
    shared_heads,
    shifted_labels,
)

__all__ = [
    "page_table",
    "rotation",
    "routing",
    "shared_heads",
    "shifted_labels",
    "threads",
    "two_streams",
]
