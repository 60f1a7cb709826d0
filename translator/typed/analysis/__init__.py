"""Analyses of the IR that hold for every target."""
