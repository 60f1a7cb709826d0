"""Read a tree's sources. Those that are unchanged since an earlier run are read only on demand."""

import os
from functools import partial
from typing import Any

from translator.errors import UncudaError, UsageError
from translator.source.file import Encoding, SourceFile
from translator.source.limits import FILE_BYTES, LimitError
from translator.source.texts import DeferredFile
from translator.tree import disk
from translator.tree.cache import DiskCache
from translator.tree.stamps import Stamps, stamp_of

_WORTH_KEEPING = ("digest", "length", "quoted_includes")


def read_source(location: str, path: str) -> SourceFile:
    blocks, size = [], 0
    for block in disk.read_blocks(location):
        FILE_BYTES.check(size := size + len(block))
        blocks.append(block)
    return SourceFile.from_bytes(path, b"".join(blocks))


class SourceReader:
    def __init__(self, cache: DiskCache | None) -> None:
        self.statuses: dict[str, os.stat_result] = {}
        self._stamps: Stamps[tuple[tuple[str, bytes], dict[str, Any]]] = Stamps(cache, "sources")
        self._files: list[SourceFile] = []

    def read(self, location: str, path: str) -> SourceFile:
        # A pipe cannot be opened twice, and never has a stamp.
        status = self.statuses[path] = (disk.fresh_status if path in self._stamps else os.stat)(location)
        if found := self._stamps.look_up(path, stamp_of(status)):
            encoding, known = found
            fetch = partial(_unchanged_text, location, known["digest"])
            file: SourceFile = DeferredFile.of(path, Encoding._make(encoding), fetch, **known)
        else:
            file = read_source(location, path)
        self._files.append(file)
        return file

    def save(self) -> None:
        """Save the stamps of the files that were read."""
        for file in self._files:
            if "text" in vars(file) and self._stamps.is_settled(status := self.statuses[file.path]):
                known = {name: vars(file)[name] for name in _WORTH_KEEPING if name in vars(file)}
                self._stamps.note(file.path, stamp_of(status), ((*file.encoding,), known))
        self._stamps.save()


def _unchanged_text(location: str, digest: bytes) -> str:
    try:
        if (file := read_source(location, "")).digest == digest:
            return file.text
    except (OSError, UsageError, LimitError):
        pass
    raise UncudaError(f"{location} changed during this run: run again, and with --no-cache if that recurs")
