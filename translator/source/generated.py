"""Recognize the folders that tools write, which hold no sources of the user's."""

import os
from collections.abc import Collection

STATE_FOLDER = ".uncuda"

_MARKS_GENERATED_FOLDER = frozenset({"CMakeCache.txt", "meson-info", "CACHEDIR.TAG", "pyvenv.cfg"})
_MARKS_SOURCE_FOLDER = "CMakeLists.txt"


def is_generated(folder: str, names: Collection[str]) -> bool:
    """Whether a folder with these entries is a build folder, a cache, a virtual environment or an output."""
    if STATE_FOLDER in names and os.path.exists(f"{folder}/{STATE_FOLDER}/base"):  # noqa: PTH110 (never raises)
        return True
    return _MARKS_SOURCE_FOLDER not in names and not _MARKS_GENERATED_FOLDER.isdisjoint(names)
