"""Recognize an unchanged file without reading it, as git does: by its inode, size, mtime and ctime."""

import os
import pickle
import stat
import sys
import time
from typing import Generic, TypeVar

from translator.tree.cache import DiskCache

Stamp = tuple[int, int, int, int]
_Known = TypeVar("_Known")

_COARSEST_CLOCK_NS = 2_000_000_000
_EARLIEST_TRUE_TIME_NS = 10**18  # In 2001. Some file systems give every file one made-up time.


def stamp_of(status: os.stat_result) -> Stamp:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class Stamps(Generic[_Known]):
    """A cache of facts about files, valid while their stamps match.

    It is empty with no cache, and on Windows, which has no ctime.
    """

    def __init__(self, cache: DiskCache | None, name: str) -> None:
        self._cache, self._key = None if sys.platform == "win32" else cache, f"stamps of {name}"
        self._settled_by = time.time_ns() - _COARSEST_CLOCK_NS
        data = self._cache and self._cache.load(self._key)
        self._old: dict[str, tuple[Stamp, _Known]] = pickle.loads(data) if data else {}
        self._new: dict[str, tuple[Stamp, _Known]] = {}

    def __contains__(self, path: str) -> bool:
        return path in self._old

    def look_up(self, path: str, stamp: Stamp) -> _Known | None:
        if (entry := self._old.get(path)) is None or entry[0] != stamp:
            return None
        self._new[path] = entry
        return entry[1]

    def is_settled(self, status: os.stat_result) -> bool:
        """Whether a file is old enough for any further change to alter its stamp."""
        return stat.S_ISREG(status.st_mode) and _EARLIEST_TRUE_TIME_NS < status.st_ctime_ns < self._settled_by

    def note(self, path: str, stamp: Stamp, known: _Known) -> None:
        self._new[path] = stamp, known

    def save(self) -> None:
        """Save the entries that this run looked up or added."""
        if self._cache and self._new != self._old:
            self._cache.store(self._key, pickle.dumps(self._new))
