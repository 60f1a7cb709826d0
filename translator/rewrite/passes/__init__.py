"""Passes that every target shares. Each takes a Context and yields changes."""
