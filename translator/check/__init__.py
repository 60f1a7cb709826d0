"""The portability linter: a translation's diagnostics, less those that the user has accepted."""
