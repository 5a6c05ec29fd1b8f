"""The figure in which the reader steps through a collective on a sharded matrix."""

import torch

from stridebook.widgets.base import Widget, table

SHAPE = (4, 6)


def shard_explorer() -> Widget:
    """Step through the gather or the sum that makes a matrix whole, and see each rank's storage.

    The reader chooses the placement and the number of ranks.

    >>> shard_explorer()
    <shard_explorer figure>
    """
    whole = torch.arange(SHAPE[0] * SHAPE[1]).view(SHAPE)
    rows = []
    for axis in (0, 1):
        shards = whole.chunk(2, axis)
        storages = [shard.flatten().tolist() for shard in shards]
        is_whole = torch.equal(torch.cat(shards).view(SHAPE), whole)
        rows.append([f"Shard({axis})", *storages, "the whole" if is_whole else "scrambled"])
    header = ["placement", "rank 0's storage", "rank 1's storage", f"end to end, as {SHAPE}"]
    return Widget("shard_explorer", {"shape": list(SHAPE)}, table(header, rows))
