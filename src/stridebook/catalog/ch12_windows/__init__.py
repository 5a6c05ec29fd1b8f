"""Exercises of chapter 12, in the book's order."""

from stridebook.catalog.ch12_windows.cutting import *  # noqa: F403
from stridebook.catalog.ch12_windows.filtering import *  # noqa: F403
from stridebook.catalog.ch12_windows.orders import *  # noqa: F403
