"""Hides an optional part of jsonschema, whose import takes longer than torch's.

Every process that imports nbformat would pay for it, and a notebook's schema has no use for it.
The Makefile puts this folder on the tests' path. The wheel's test runs without it.
"""

raise ImportError("hidden from the tests")
