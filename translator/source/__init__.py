"""Bytes, text, tokens and diagnostics: what every other layer is made of."""
