"""Recognize the folders that tools write, which hold no sources of the user's."""

import hashlib
import os
from collections.abc import Collection
from pathlib import Path

STATE_FOLDER = ".uncuda"
RECORDS = f"{STATE_FOLDER}/base"
RECORD_SUFFIX = ".record"

_LONGEST_STEM = 120
_MARKS_GENERATED_FOLDER = frozenset({"CMakeCache.txt", "meson-info", "CACHEDIR.TAG", "pyvenv.cfg"})
_MARKS_SOURCE_FOLDER = "CMakeLists.txt"


def is_generated(folder: str, names: Collection[str]) -> bool:
    """Whether a folder with these entries is a build folder, a cache, a virtual environment or an output."""
    if STATE_FOLDER in names and os.path.exists(f"{folder}/{RECORDS}"):  # noqa: PTH110 (never raises)
        return True
    return _MARKS_SOURCE_FOLDER not in names and not _MARKS_GENERATED_FOLDER.isdisjoint(names)


def record_stem(name: str) -> str:
    """Return the file name, less its suffix, of the record of a path in an output."""
    stem = name.replace("%", "%25").replace("/", "%2F")
    if len(data := os.fsencode(stem)) <= _LONGEST_STEM:
        return stem
    return f"{stem[:20]}%{hashlib.sha256(data).hexdigest()[:32]}"


def is_written_by_uncuda(file: Path) -> bool:
    """Whether a file is part of some output. Format 1 cannot be asked as cheaply, so there all files are."""
    return any(
        (out / RECORDS / (record_stem(file.relative_to(out).as_posix()) + RECORD_SUFFIX)).exists()
        or not (out / STATE_FOLDER / ".gitattributes").exists()
        for out in file.parents
        if os.path.lexists(out / RECORDS)
    )
