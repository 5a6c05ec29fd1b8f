"""Running other people's code. `runner` is the grader's side, and `worker` the other."""
