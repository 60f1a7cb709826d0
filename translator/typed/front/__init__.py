"""Sources a compiled file with libclang."""
