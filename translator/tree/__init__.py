"""Files on disk: finding and reading a source tree, and writing its translation safely."""
