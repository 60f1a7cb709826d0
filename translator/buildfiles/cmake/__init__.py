"""CMake's files."""
