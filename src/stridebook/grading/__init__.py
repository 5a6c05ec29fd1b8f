"""Grading a class: intake -> run -> gradebook -> reports and exports."""
