"""Name a file's content as git does, so that line endings do not count and git can give the content back."""

import hashlib
import os
import re
import stat
from functools import partial
from itertools import chain

from translator.errors import UsageError
from translator.tree import disk

LARGEST_TEXT = 1 << 20
"""A copied file that is larger is never read whole, nor merged."""
NOT_A_FILE = ""

_CRLF = re.compile(rb"\r+\n")


def is_binary(data: bytes) -> bool:
    return b"\0" in data[:8000]


def with_lf(data: bytes) -> bytes:
    if b"\r" not in data or is_binary(data):
        return data
    return _CRLF.sub(b"\n", data) if b"\r\r" in data else data.replace(b"\r\n", b"\n")


def digest_of(data: bytes) -> str:
    data = with_lf(data)
    header = b"blob %d\0" % len(data) if len(data) <= LARGEST_TEXT else b""
    return hashlib.sha1(header + data, usedforsecurity=False).hexdigest()


def link_digest(target: str) -> str:
    return digest_of(b"\0link\0" + os.fsencode(target))


def file_digest(path: str) -> str:
    """Return the `digest_of` a file's content, which may not fit in memory."""
    with open(path, "rb") as file:
        # With CRLF, what is no larger than the limit may be twice as long.
        head = file.read(2 * LARGEST_TEXT) + file.readline(LARGEST_TEXT)
        if len(head) <= 2 * LARGEST_TEXT:
            return digest_of(head)
        state, carried = hashlib.sha1(usedforsecurity=False), b""
        for block in chain([head], iter(partial(file.read, LARGEST_TEXT), b"")):
            if not is_binary(head):
                whole = _CRLF.sub(b"\n", carried + block)
                carried = whole[len(block := whole.rstrip(b"\r")) :]
            state.update(block)
        state.update(carried)
        return state.hexdigest()


def digest_on_disk(path: str) -> str | None:
    """Return the digest of a file or link, `NOT_A_FILE` for a folder or device, and None if nothing is there."""
    if (status := disk.status_of(path, follow_links=False)) is None:
        return None
    if stat.S_ISLNK(status.st_mode):
        return link_digest(os.readlink(path))
    try:
        return file_digest(path) if stat.S_ISREG(status.st_mode) else NOT_A_FILE
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
