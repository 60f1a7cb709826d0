"""Translate CUDA source to other GPU languages."""
