"""Build products, filed under a digest of everything that went into them."""

import contextlib
import fcntl
import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from translator.errors import UsageError

# Entries kept of each kind, beyond those used within the last hour.
_KEPT = {"runtime": 4, "preludes": 12, "objects": 400, "programs": 200, "sources": 20}
_GRACE_SECONDS = 3600


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()[:24]


def _root() -> Path:
    if chosen := os.environ.get("UNCUDA_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "uncuda"


def cached(kind: str, key: str, make: Callable[[Path], object]) -> Path:
    """The folder of an entry. `make` fills it if need be, and nobody sees it half filled."""
    shelf = _root() / "simulator" / kind
    entry = shelf / key
    try:
        if entry.is_dir():
            os.utime(entry)
            return entry
        shelf.mkdir(parents=True, exist_ok=True)
        lock_path = shelf / f".{key}.lock"
        with lock_path.open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            try:
                if not entry.is_dir():
                    _fill(entry, make)
            finally:
                lock_path.unlink(missing_ok=True)
        _prune(shelf, _KEPT[kind])
    except OSError as error:
        raise UsageError(
            f"cannot write to {shelf}: {error.strerror}; set UNCUDA_CACHE to another folder"
        ) from error
    return entry


def _fill(entry: Path, make: Callable[[Path], object]) -> None:
    draft = Path(tempfile.mkdtemp(prefix="draft-", dir=entry.parent))
    try:
        make(draft)
        if not entry.is_dir():
            draft.rename(entry)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _prune(shelf: Path, kept: int) -> None:
    with contextlib.suppress(FileNotFoundError):  # another build is pruning too
        entries = sorted(((path.stat().st_mtime, path) for path in shelf.iterdir()), reverse=True)
        for used, path in entries[kept:]:
            if used < time.time() - _GRACE_SECONDS:
                shutil.rmtree(path, ignore_errors=True)
