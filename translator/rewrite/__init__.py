"""Span edits, and the passes that every target shares."""
