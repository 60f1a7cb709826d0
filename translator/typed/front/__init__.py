"""Parse a compiled file with libclang."""
