"""Exercises of chapter 14, in the book's order."""

from stridebook.catalog.ch14_checkpoints.files import *  # noqa: F403
from stridebook.catalog.ch14_checkpoints.loading import *  # noqa: F403
from stridebook.catalog.ch14_checkpoints.model_families import *  # noqa: F403
from stridebook.catalog.ch14_checkpoints.nibbles import *  # noqa: F403
from stridebook.catalog.ch14_checkpoints.small_floats import *  # noqa: F403
