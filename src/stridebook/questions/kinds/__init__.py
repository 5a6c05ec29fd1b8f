"""The kinds of question: one function each, from dice to a `Draft`.

A kind keeps its ranks and its number of steps fixed, so that its questions are equally hard. It
never asks for the stride of a size-1 axis, which is arbitrary.
"""

from stridebook.questions.kinds import (
    arithmetic,
    axes,
    checkpoints,
    dtypes,
    holding,
    kernels,
    lookups,
    shards,
    storage,
    windows,
)

__all__ = [
    "arithmetic",
    "axes",
    "checkpoints",
    "dtypes",
    "holding",
    "kernels",
    "lookups",
    "shards",
    "storage",
    "windows",
]
