"""Grading: intake -> run -> gradebook -> reports and exports. Start at `pipeline.grade`.

This file imports nothing, because the students' process passes through it.
"""
