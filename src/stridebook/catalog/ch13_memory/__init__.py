"""Exercises of chapter 13, in the book's order."""

from stridebook.catalog.ch13_memory.holding import *  # noqa: F403
from stridebook.catalog.ch13_memory.saving import *  # noqa: F403
from stridebook.catalog.ch13_memory.trading import *  # noqa: F403
from stridebook.catalog.ch13_memory.wrapping import *  # noqa: F403
