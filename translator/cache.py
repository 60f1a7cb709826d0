"""The cache on disk: where it is, and build products filed under a digest of all that went into them."""

import contextlib
import hashlib
import os
import shutil
import time
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from translator.errors import UsageError

_GRACE_SECONDS = 3600


def cache_root() -> Path:
    shared = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111 (never raises)
    return Path(os.path.abspath(os.environ.get("UNCUDA_CACHE") or shared / "uncuda"))  # noqa: PTH100 (keeps links)


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()[:24]


def cached(kind: str, key: str, make: Callable[[Path], object], *, keep: int) -> Path:
    """Return the folder `kind/key` of the cache. If it is missing, `make` fills it; nobody sees it half filled.

    The `keep` newest entries of a kind are kept, and any others that were used within the last hour.
    """
    folder = cache_root() / kind
    entry = folder / key
    try:
        if entry.is_dir():
            os.utime(entry)
            return entry
        folder.mkdir(parents=True, exist_ok=True)
        _fill(entry, make)
        _prune(folder, keep)
    except OSError as error:
        raise UsageError(
            f"cannot write to {folder}: {error.strerror}; set UNCUDA_CACHE to another folder"
        ) from error
    return entry


def _fill(entry: Path, make: Callable[[Path], object]) -> None:
    """The lock spares parallel builds from making the same entry twice."""
    lock_path = entry.with_name(f".{entry.name}.lock")
    draft = entry.with_name(f"draft-{os.urandom(8).hex()}")
    with contextlib.ExitStack() as stack:
        if find_spec("fcntl"):
            import fcntl

            fcntl.flock(stack.enter_context(lock_path.open("w")), fcntl.LOCK_EX)
            stack.callback(lock_path.unlink, missing_ok=True)
        if entry.is_dir():
            return
        draft.mkdir(0o700)
        stack.callback(shutil.rmtree, draft, ignore_errors=True)
        make(draft)
        if not entry.is_dir():
            draft.rename(entry)


def _prune(folder: Path, keep: int) -> None:
    with contextlib.suppress(FileNotFoundError):  # Another build is pruning too.
        entries = sorted(((path.stat().st_mtime, path) for path in folder.iterdir()), reverse=True)
        for used, path in entries[keep:]:
            if used < time.time() - _GRACE_SECONDS:
                shutil.rmtree(path, ignore_errors=True)
