"""Check a translation with the target's own compiler, and report its errors at the lines of the CUDA source."""
