"""Makefiles and CMake files: read, never run, and edited to build the translated sources."""
