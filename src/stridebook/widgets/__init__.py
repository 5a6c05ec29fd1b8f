"""The book's figures. Each is a function in `sb.widgets`; call it on the last line of a cell."""

from stridebook.widgets import diagrams
from stridebook.widgets.figures.broadcast_explorer import broadcast_explorer
from stridebook.widgets.figures.cache_explorer import cache_explorer
from stridebook.widgets.figures.checklist import checklist
from stridebook.widgets.figures.drills import drills
from stridebook.widgets.figures.einsum_explorer import einsum_explorer
from stridebook.widgets.figures.error_finder import error_finder
from stridebook.widgets.figures.float_bits import float_bits
from stridebook.widgets.figures.index_explorer import index_explorer
from stridebook.widgets.figures.memory_timeline import memory_timeline
from stridebook.widgets.figures.nibble_explorer import nibble_explorer
from stridebook.widgets.figures.permute_explorer import permute_explorer
from stridebook.widgets.figures.pictures import pictures, sample_photo, sample_picture
from stridebook.widgets.figures.playground import playground
from stridebook.widgets.figures.promotion_table import promotion_table
from stridebook.widgets.figures.quiz import quiz
from stridebook.widgets.figures.shape_flow import shape_flow
from stridebook.widgets.figures.shard_explorer import shard_explorer
from stridebook.widgets.figures.show import show
from stridebook.widgets.figures.stride_explorer import stride_explorer
from stridebook.widgets.figures.tile_explorer import tile_explorer
from stridebook.widgets.figures.view_explorer import view_explorer
from stridebook.widgets.figures.window_explorer import window_explorer

__all__ = [
    "broadcast_explorer",
    "cache_explorer",
    "checklist",
    "diagrams",
    "drills",
    "einsum_explorer",
    "error_finder",
    "float_bits",
    "index_explorer",
    "memory_timeline",
    "nibble_explorer",
    "permute_explorer",
    "pictures",
    "playground",
    "promotion_table",
    "quiz",
    "sample_photo",
    "sample_picture",
    "shape_flow",
    "shard_explorer",
    "show",
    "stride_explorer",
    "tile_explorer",
    "view_explorer",
    "window_explorer",
]
