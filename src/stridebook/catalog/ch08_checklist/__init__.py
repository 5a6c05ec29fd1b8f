"""Exercises of chapter 8, in the book's order."""

from stridebook.catalog.ch08_checklist.checking_tools import *  # noqa: F403
from stridebook.catalog.ch08_checklist.repairs import *  # noqa: F403
