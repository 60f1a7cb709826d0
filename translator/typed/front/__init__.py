"""Reading a compiled file with libclang."""
