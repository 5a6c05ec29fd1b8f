"""Find, copy, refresh and build the notebooks and the book."""
