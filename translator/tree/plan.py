"""What a run is to do in OUT, and what all decisions about that have in common."""

import os
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from translator.lazy import cached_property
from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic
from translator.tree import disk
from translator.tree.digests import digest_of
from translator.tree.discovery import SourceTree
from translator.tree.outputs import Output
from translator.tree.records import REPLACED, Record, Records


class Change(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    MERGED = "merged"
    REMOVED = "removed"


@dataclass(eq=False, repr=False)
class Plan:
    changes: dict[str, Change] = field(default_factory=dict)
    held: set[str] = field(default_factory=set)
    """The outputs that OUT holds after the run, with or without hand edits."""
    retouched: set[str] = field(default_factory=set)
    """Files that are written again for their line endings alone, which counts as no change."""
    edited: dict[str, bytes] = field(default_factory=dict)
    """What each text file with hand edits holds after the run."""
    moves: dict[str, str] = field(default_factory=dict)
    """The new name of each edited file whose source was renamed, and its old name."""
    saved: list[str] = field(default_factory=list)
    """Files that may hold edits, and are copied aside before they are replaced or removed."""
    records: dict[str, Record] = field(default_factory=dict)
    """The records to write."""
    forgotten: list[str] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Planning:
    tree: SourceTree
    records: Records
    outputs: Mapping[str, Output]
    force: bool
    plan: Plan

    def source_of(self, name: str) -> str:
        """Return what an output's record gives as its source."""
        return posixpath.normpath(f"{self._root}/{self.outputs[name].origin or self._first}")

    @cached_property
    def _root(self) -> str:
        return os.path.relpath(self.tree.root, self.records.out).replace(os.sep, "/")

    @cached_property
    def _first(self) -> str:
        return self.tree.relative(min(self.tree.named)) if self.tree.named else "."

    def is_unedited(self, record: Record, current: str) -> bool:
        """Whether a digest is that of an earlier translation, or of git's merge of two."""
        base = self.records.kept_base(record.name) if record.is_merged else None
        return current in record.digests or (base is not None and current == digest_of(base))

    def replace_saving(self, name: str, change: Change) -> None:
        self.plan.changes[name] = change
        if os.path.isfile(f"{self.records.out}/{name}"):
            self.plan.saved.append(name)
            self.report(
                Code.EDIT_KEPT, name, f"--force overrides this file. What it held is saved in {REPLACED}/."
            )

    def is_gone(self, source: str) -> bool:
        """Whether a source was deleted, or is among those named and has no such output any more."""
        path = self.location(source)
        unreadable = (found.path for found in self.tree.diagnostics if found.code == Code.UNREADABLE.label)
        if any(holds(os.path.normpath(self.tree.root / name), path) for name in unreadable):
            return False
        return not self.exists(source) or any(holds(str(named), path) for named in self.tree.named)

    def exists(self, source: str) -> bool:
        return os.path.lexists(self.location(source))

    def location(self, source: str) -> str:
        return os.path.normpath(os.path.join(self.records.out, source))

    def read(self, name: str) -> bytes:
        with disk.reporting(path := f"{self.records.out}/{name}"):
            return disk.read_bytes(path)

    def refuse(self, name: str, message: str, line: int = 1) -> bool:
        self.report(Code.EDIT_CONFLICT, name, message, line)
        return False

    def report(self, code: Code, name: str, message: str, line: int = 1) -> None:
        path = os.path.join(self.records.out, name)
        relative = os.path.relpath(path, self.tree.root).replace(os.sep, "/")
        self.plan.diagnostics.append(Diagnostic.of(code, message, relative, line))


def holds(outer: str, path: str) -> bool:
    return path == outer or path.startswith(os.path.join(outer, ""))
