"""`run`, `check` and `assert_right`: the program's own gate, for kernels in Python."""
