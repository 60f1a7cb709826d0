"""The flat IR: scalar variables, `if` and `while`, and calls that Triton has."""
