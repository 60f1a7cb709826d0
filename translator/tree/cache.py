"""The translation cache on disk. If anything goes wrong with it, the work is done afresh."""

import hashlib
import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from typing import NamedTuple

from translator import resources
from translator.cache import cache_root
from translator.errors import UsageError
from translator.tree import disk

_LIBRARIES = ("clang", "jinja2", "lark", "pycparser")
_COMPILERS = ("g++", "clang++", "c++")  # OpenCL reads their headers.
_NOT_FOR_TRANSLATION = frozenset({"__pycache__", "verification", "_data"})
_MOST_BYTES = 1 << 30
_MOST_ENTRIES = 200
_SEAL_BYTES = 32
_LOADED_BY = time.time_ns() - 2_000_000_000
"""Code that changed after this may not be the code that is running."""


class DiskCache(NamedTuple):
    """Stores each entry with a digest of its bytes and of uncuda's code, so a stale, damaged or foreign one is
    never unpickled.
    """

    folder: str
    project: str
    version: bytes

    def load(self, key: str, is_shared: bool = False) -> bytes | None:
        path = self._path(key, is_shared)
        with suppress(OSError), open(path, "rb", buffering=0) as file:
            seal, data = file.read(_SEAL_BYTES), file.readall()
            is_own = sys.platform == "win32" or os.fstat(file.fileno()).st_uid == os.geteuid()
            if is_own and seal == self._seal(path, data):
                with suppress(OSError):
                    os.utime(path)
                return data
        return None

    def save(self, key: str, data: bytes, is_shared: bool = False) -> None:
        if _code_version() == self.version:
            self.store(key, data, is_shared)

    def store(self, key: str, data: bytes, is_shared: bool = False) -> None:
        """Save without checking the code's version again, for data that no lazily imported code produced."""
        path = self._path(key, is_shared)
        with suppress(OSError, UsageError):
            os.makedirs(self.folder, 0o700, exist_ok=True)
            disk.replace_file(path, [self._seal(path, data), data], 0o600, f"{os.urandom(8).hex()}.tmp")
            self._prune()

    def _path(self, key: str, is_shared: bool) -> str:
        return f"{self.folder}/{disk.digest([ascii((is_shared or self.project, key)).encode()])}"

    def _seal(self, path: str, data: bytes) -> bytes:
        state = hashlib.sha256(self.version + os.fsencode(path))
        state.update(data)
        return state.digest()

    def _prune(self) -> None:
        """Drop what was used longest ago, but never the newest."""
        entries = [(entry.stat(), entry.path) for entry in os.scandir(self.folder)]
        total = 0
        for rank, (status, path) in enumerate(sorted(entries, key=lambda entry: -entry[0].st_mtime_ns)):
            total += status.st_size
            if rank and (total > _MOST_BYTES or rank >= _MOST_ENTRIES):
                os.unlink(path)


def cache_for(root: object, named: Iterable[object]) -> DiskCache | None:
    """Return the cache for a tree, or None while uncuda's own files are changing."""
    version = _code_version()
    project = ascii([str(path) for path in (root, *named)])
    return None if version is None else DiskCache(f"{cache_root()}/translations", project, version)


def _code_version() -> bytes | None:
    folders = (os.path.dirname(resources.__file__), resources.GRAMMARS, resources.TEMPLATES)
    specs = (PathFinder.find_spec(name) for name in _LIBRARIES)
    try:
        paths = [path for folder in folders for path in _files_in(str(folder))]
        paths += [spec.origin for spec in specs if spec and spec.origin]
        paths += filter(None, map(shutil.which, (os.environ.get("UNCUDA_CXX", ""), *_COMPILERS)))
        statuses = [(path, os.stat(path)) for path in sorted(paths)]
    except OSError:
        return None
    if any(_LOADED_BY < status.st_ctime_ns <= time.time_ns() for _, status in statuses):
        return None
    stamps = [(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns) for path, status in statuses]
    return hashlib.sha256(ascii((sys.version, stamps)).encode()).digest()


def _files_in(folder: str) -> Iterator[str]:
    for entry in os.scandir(folder):
        if entry.name not in _NOT_FOR_TRANSLATION:
            yield from _files_in(entry.path) if entry.is_dir() else [entry.path]
