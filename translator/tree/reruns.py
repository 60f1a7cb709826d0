"""Decide, without writing, what a run does to each file of OUT. No hand edit is ever lost."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic
from translator.tree import disk
from translator.tree.discovery import SourceTree
from translator.tree.manifest import MANIFEST, REPLACED, Entry, Health, Manifest, digest_on_disk
from translator.tree.merge import MergeConflict, merge
from translator.tree.outputs import Output
from translator.tree.stamps import Stamps, stamp_of

_WAY_OUT = "It is kept as it is. Move it away and translate again, then redo the edit; or pass --force."


class Change(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    MERGED = "merged"
    REMOVED = "removed"


@dataclass(eq=False, repr=False)
class Plan:
    changes: dict[str, Change] = field(default_factory=dict)
    merged: dict[str, bytes] = field(default_factory=dict)
    saved: list[str] = field(default_factory=list)
    """Files that may hold edits, and are copied aside before they are replaced or removed."""
    entries: dict[str, Entry] = field(default_factory=dict)
    """The manifest after the run."""
    diagnostics: list[Diagnostic] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Planner:
    tree: SourceTree
    manifest: Manifest
    outputs: Mapping[str, Output]
    force: bool
    stamps: Stamps[str]
    plan: Plan = field(default_factory=Plan)

    def decide(self) -> Plan:
        out = self.manifest.out
        if self.manifest.health is Health.DAMAGED:
            message = "this record cannot be read, so it is made anew. A file that may hold edits is kept."
            self._report(Code.MANIFEST_DAMAGED, MANIFEST, message)
        self._decide_on_strays()
        root = os.path.relpath(self.tree.root, out).replace(os.sep, "/")
        first = self.tree.relative(self.tree.named[0]) if self.tree.named else "."
        gone = tuple(f"{name}/" for name in self.plan.changes)
        for name, output in self.outputs.items():
            current = None if name.startswith(gone) else self._digest_on_disk(name, output)
            if current == "" and self._will_be_emptied(name):
                current = None
            if self._decide_on(name, output, current):
                self.plan.entries[name] = Entry(
                    output.digest, f"{root}/{output.origin or first}", not output.origin
                )
            elif name in self.manifest.entries:
                self.plan.entries[name] = self.manifest.entries[name]
        return self.plan

    def _digest_on_disk(self, name: str, output: Output) -> str | None:
        """Return the digest of a file in OUT.

        Its stamp is trusted only where the file is then left alone, so a wrong one loses no edit.
        """
        path = f"{self.manifest.out}/{name}"
        if (status := disk.status_of(path, follow_links=False)) is None:
            return None
        if self.stamps.look_up(name, stamp_of(status)) == output.digest:
            return output.digest
        if digest := digest_on_disk(path):
            self.stamps.note(name, stamp_of(status), digest)
        return digest

    def _decide_on(self, name: str, output: Output, current: str | None) -> bool:
        """Decide what happens to one file, and return whether it will hold this translation."""
        entry, health = self.manifest.entries.get(name), self.manifest.health
        if current == output.digest:
            return True
        if current is None:
            self.plan.changes[name] = Change.CREATED
        elif current == "":
            self._report(
                Code.EDIT_CONFLICT, name, "this is not a file, and a file belongs here. Move it away."
            )
            return False
        elif current == entry.digest if entry else self._is_known(current, output):
            self.plan.changes[name] = Change.UPDATED
        elif self.force or (entry is None and health is Health.ABSENT):
            self._replace_saving(name, Change.UPDATED)
        elif entry is None:
            self._report(Code.EDIT_CONFLICT, name, f"uncuda has no record of writing this file. {_WAY_OUT}")
            return False
        elif entry.digest == output.digest:
            self._report(Code.EDIT_KEPT, name, "this file was edited by hand, and is kept.")
        else:
            return self._merge(name, entry, output)
        return True

    def _is_known(self, current: str, output: Output) -> bool:
        """Whether a file with no entry is an earlier translation, or just a copy of its source."""
        if current in self.manifest.bases:
            return True
        return output.origin is not None and current == digest_on_disk(f"{self.tree.root}/{output.origin}")

    def _replace_saving(self, name: str, change: Change) -> None:
        self.plan.changes[name] = change
        if os.path.isfile(f"{self.manifest.out}/{name}"):
            self.plan.saved.append(name)
            where = f"What it held is saved in {REPLACED}/."
            if self.force:
                self._report(Code.EDIT_KEPT, name, f"--force overrides the edits in this file. {where}")
            else:
                message = f"nothing records whether this file was edited, and it is replaced. {where}"
                self._report(Code.MANIFEST_DAMAGED, name, message)

    def _merge(self, name: str, entry: Entry, output: Output) -> bool:
        path, base = f"{self.manifest.out}/{name}", self.manifest.base(entry.digest)
        if base is None or output.text is None or os.path.islink(path):
            message = (
                f"this file was edited and its translation changed, with no text to merge against. {_WAY_OUT}"
            )
            self._report(Code.EDIT_CONFLICT, name, message)
            return False
        with disk.reporting(path):
            edited = disk.read_bytes(path)
        try:
            merged = merge(base, edited, output.text)
        except MergeConflict as conflict:
            message = f"a hand edit and the new translation both change this file here. {_WAY_OUT}"
            self._report(Code.EDIT_CONFLICT, name, message, conflict.line)
            return False
        if merged != edited:
            self.plan.changes[name], self.plan.merged[name] = Change.MERGED, merged
        self._report(
            Code.EDIT_KEPT, name, "this file was edited by hand, and the new translation is merged in."
        )
        return True

    def _decide_on_strays(self) -> None:
        """Decide on the recorded files that this run does not make. Some belong to runs on other sources."""
        strays = {name: entry for name, entry in self.manifest.entries.items() if name not in self.outputs}
        foreign = {name for name, entry in strays.items() if not self._is_gone(entry.source)}
        for name, entry in strays.items():
            if (current := digest_on_disk(f"{self.manifest.out}/{name}")) is None:
                continue
            if name in foreign or (entry.is_shared and foreign):
                self.plan.entries[name] = entry
            elif current == entry.digest:
                self.plan.changes[name] = Change.REMOVED
            elif self.force and current:
                self._replace_saving(name, Change.REMOVED)
            else:
                self.plan.entries[name] = entry
                message = "no source makes this file any more, but it was edited by hand, and is kept."
                self._report(Code.EDIT_KEPT, name, message)

    def _is_gone(self, source: str) -> bool:
        """Whether a source was deleted, or is among those named and has no such output any more."""
        path = os.path.normpath(os.path.join(self.manifest.out, source))
        unreadable = (found.path for found in self.tree.diagnostics if found.code == Code.UNREADABLE.label)
        if any(_holds(os.path.normpath(self.tree.root / name), path) for name in unreadable):
            return False
        return not os.path.lexists(path) or any(_holds(str(named), path) for named in self.tree.named)

    def _will_be_emptied(self, folder: str) -> bool:
        out = self.manifest.out
        inside = [
            os.path.join(parent, name) for parent, _, names in os.walk(f"{out}/{folder}") for name in names
        ]
        removed = {os.path.normpath(f"{out}/{name}") for name in self.plan.changes}
        return bool(inside) and removed.issuperset(map(os.path.normpath, inside))

    def _report(self, code: Code, name: str, message: str, line: int = 1) -> None:
        path = os.path.join(self.manifest.out, name)
        relative = os.path.relpath(path, self.tree.root).replace(os.sep, "/")
        self.plan.diagnostics.append(Diagnostic.of(code, message, relative, line))


def _holds(outer: str, path: str) -> bool:
    return path == outer or path.startswith(os.path.join(outer, ""))
