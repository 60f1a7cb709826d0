"""The few ways in which uncuda touches the disk. Paths are strings, because pathlib costs more than the calls."""

import hashlib
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import TypeVar

from translator.errors import UsageError
from translator.source.generated import STATE_FOLDER

DRAFT_NAME = ".uncuda.tmp"
"""The name of a file while it is being written. One name will do, because a folder has one writer at a time."""
EXECUTABLE = stat.S_IXUSR | stat.S_IXGRP | stat.S_IXOTH

_Made = TypeVar("_Made")

_BINARY = getattr(os, "O_BINARY", 0)
_NEW_FILE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY
_BLOCK = 1 << 16
_DIGEST_BYTES = 16
_LEAD_ASTRAY = frozenset({"", ".", "..", ".git", STATE_FOLDER})


def digest(blocks: Iterable[bytes]) -> str:
    state = hashlib.sha256()
    for block in blocks:
        state.update(block)
    return state.digest()[:_DIGEST_BYTES].hex()


def read_blocks(path: str) -> Iterator[bytes]:
    handle = os.open(path, os.O_RDONLY | _BINARY)
    try:
        while block := os.read(handle, _BLOCK):
            yield block
    finally:
        os.close(handle)


def read_bytes(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def status_of(path: str, follow_links: bool = True) -> os.stat_result | None:
    try:
        return os.stat(path, follow_symlinks=follow_links)
    except OSError:
        return None


def fresh_status(path: str) -> os.stat_result:
    """Open a file and return its status. Opening shows that it can be read, and makes NFS ask the server."""
    handle = os.open(path, os.O_RDONLY)
    try:
        return os.fstat(handle)
    finally:
        os.close(handle)


def mode_of(path: str) -> int | None:
    status = status_of(path)
    return status.st_mode if status else None


def create_file(path: str, blocks: Iterable[bytes], mode: int | None = None) -> None:
    """Write a new file. This is not atomic, so its readers must be able to tell whether it is whole."""
    handle = _at_free_name(path, lambda: os.open(path, _NEW_FILE, 0o666 if mode is None else 0o600))
    try:
        for block in blocks:
            left = memoryview(block)
            while left:
                left = left[os.write(handle, left) :]
    finally:
        os.close(handle)
    if mode is not None:
        os.chmod(path, stat.S_IMODE(mode))


def replace_file(
    path: str, blocks: Iterable[bytes], mode: int | None = None, draft_name: str = DRAFT_NAME
) -> None:
    """Replace a file atomically."""
    draft = os.path.join(os.path.dirname(path), draft_name)
    try:
        create_file(draft, blocks, mode)
        os.replace(draft, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        with reporting(path):
            raise


def create_link(path: str, target: str) -> None:
    _at_free_name(path, lambda: os.symlink(target, path))


def move(old: str, path: str) -> None:
    _at_free_name(path, lambda: os.replace(old, path))


def _at_free_name(path: str, create: Callable[[], _Made]) -> _Made:
    try:
        return create()
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), exist_ok=True)
    except FileExistsError:
        os.unlink(path)
    return create()


def add_executable_bits(path: str, like: int) -> None:
    mode = os.stat(path).st_mode
    if like & EXECUTABLE and not mode & EXECUTABLE:
        os.chmod(path, stat.S_IMODE(mode) | like & EXECUTABLE)


def back_up(path: str, name: str) -> str:
    """Copy a file to `name`, or to `name1`, `name2`...: no backup is overwritten, and none is made twice."""
    content, number = digest(read_blocks(path)), 0
    while os.path.lexists(backup := f"{name}{number or ''}"):
        if os.path.isfile(backup) and digest(read_blocks(backup)) == content:
            return backup
        number += 1
    replace_file(backup, read_blocks(path), os.stat(path).st_mode)
    return backup


def stays_within(name: object) -> bool:
    """Whether a path from some record names a file below the folder that it is relative to."""
    if not isinstance(name, str) or "\0" in name or os.path.splitdrive(name)[0]:
        return False
    return _LEAD_ASTRAY.isdisjoint(name.replace(os.sep, "/").split("/"))


@contextmanager
def locked(folder: str) -> Iterator[None]:
    """Lock a folder against other runs. The lock ends with its process, and leaves no file."""
    if find_spec("fcntl") is None:
        yield
        return
    import fcntl

    with reporting(folder):
        handle = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # Some network file systems cannot lock a folder.
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


@contextmanager
def reporting(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror or error}") from error
