"""Decide, without writing, what a run does to each file of OUT. No hand edit is ever lost."""

import os
from dataclasses import dataclass

from translator.source.codes import Code
from translator.tree import disk
from translator.tree.digests import NOT_A_FILE, digest_of, digest_on_disk, with_lf
from translator.tree.merge import (
    conflict_line,
    has_own_conflict,
    lines_of,
    merge,
    settled_for_the_edits,
    without_conflicts_of_translations,
)
from translator.tree.outputs import Output
from translator.tree.plan import Change, Planning
from translator.tree.records import Record
from translator.tree.stamps import Stamps, stamp_of

_SUPPORT_FOLDER = "uncuda/"


@dataclass(eq=False, repr=False)
class Planner(Planning):
    is_lone: bool
    """Whether the output is one named file, so that the rest of its folder is none of this run's business."""
    stamps: Stamps[tuple[bytes | str, str]]
    """For a file that held exactly an output: both digests of that output."""

    def decide(self) -> None:
        gone = tuple(f"{name}/" for name in self.plan.changes)
        for name, output in self.outputs.items():
            old_name = self.plan.moves.get(name, name)
            place = old_name if old_name in self.plan.changes else name
            current = None if place.startswith(gone) else self._digest_on_disk(place, output)
            if current == NOT_A_FILE and self._will_be_emptied(name):
                current = None
            record, wanted = (
                self.records.by_name.get(old_name),
                Record(name, self.source_of(name), not output.origin, ()),
            )
            if self._decide_on(name, place, output, current, record):
                self.plan.held.add(name)
                self._record(wanted, output, record)
        for path in self.records.damaged:
            if all(path not in self.records.paths(name) for name in self.plan.records):
                self.report(
                    Code.MANIFEST_DAMAGED, path, "this record cannot be read. Restore it, or delete it."
                )

    def _digest_on_disk(self, name: str, output: Output) -> str | None:
        """Return the digest of a file in OUT.

        Its stamp is trusted only where the file is then left alone, so a wrong one loses no edit.
        """
        path = f"{self.records.out}/{name}"
        if (status := disk.status_of(path, follow_links=False)) is None:
            return None
        if (known := self.stamps.look_up(name, stamp_of(status))) and known[0] == output.exact_digest:
            output.known_digest = known[1]
            return known[1]
        digest = digest_on_disk(path)
        if digest == output.digest:
            text = output.text if output.has_source_endings else None
            if text is not None and status.st_size != len(text):
                self.plan.retouched.add(name)
            else:
                self.stamps.note(name, stamp_of(status), (output.exact_digest, digest))
        return None if self.is_lone and digest and not status.st_size else digest  # As mktemp leaves one.

    def _decide_on(
        self, name: str, place: str, output: Output, current: str | None, record: Record | None
    ) -> bool:
        """Decide what happens to one file, and return whether it will hold this translation.

        `place` is where the file is now.
        """
        if current == output.digest:
            return True
        if current is None:
            self.plan.changes[name] = Change.CREATED
            return True
        if current == NOT_A_FILE:
            return self.refuse(name, "this is not a file, and a file belongs here. Move it away.")
        is_unedited = record is not None and self.is_unedited(record, current)
        is_foreign = record is not None and self._is_foreign(record, output)
        if is_unedited and (self.is_lone or not is_foreign):
            self.plan.changes[name] = Change.UPDATED
        elif self.force:
            self.replace_saving(name, Change.UPDATED)
        elif output.is_library:
            self.report(Code.EDIT_KEPT, name, "this library is not a copy of the source's, and is kept.")
            return False
        elif record is None:
            return self.refuse(
                name, "uncuda has no record of writing this file. Move it away, or pass --force."
            )
        elif is_foreign and record.is_shared:
            message = f"this was written for {record.source}, and is kept. Add these sources to it."
            self.report(Code.BUILD_FILE_DOUBT, name, message)
            return False
        elif is_foreign:
            advice = "Choose another output, name both in one run, or pass --force."
            return self.refuse(name, f"this is the output of another source, {record.source}. {advice}")
        else:
            return self._merge(name, place, record, output)
        return True

    def _is_foreign(self, record: Record, output: Output) -> bool:
        """Whether a file is the output of sources that this run did not name. Support code is everybody's."""
        if record.is_shared and (output.origin or record.name.startswith(_SUPPORT_FOLDER)):
            return False
        return not self.is_gone(record.source)

    def _merge(self, name: str, place: str, record: Record, output: Output) -> bool:
        is_text = output.text is not None and not os.path.islink(f"{self.records.out}/{place}")
        edited = self.read(place) if is_text else None
        lines = lines_of(edited or b"")
        if has_own_conflict(lines):
            return self._report_conflict(name, lines)
        is_as_before = record.digests == (output.digest,)
        merged = edited and self._merged_again(place, edited, output.text or b"")
        if not merged:
            is_done = is_as_before or edited is None
            merged = edited if is_done else self._merged(record, edited or b"", output.text or b"")
        if merged is None and not is_as_before:
            advice = "Delete it to take the new one, or exclude its source to keep yours."
            return self.refuse(name, f"this file and its source both changed, and cannot be merged. {advice}")
        merged_lines = lines_of(merged or b"")
        if has_own_conflict(merged_lines) and conflict_line(lines):
            return self._report_conflict(name, lines)  # git's must be settled first.
        if merged is not None:
            self.plan.edited[name] = merged
        if merged != edited or (place != name and merged is not None):
            self.plan.changes[name] = Change.MERGED
        if conflict_line(merged_lines) and not conflict_line(lines_of(output.text or b"")):
            self._report_conflict(name, merged_lines)
        elif record.name != name:
            self.report(
                Code.EDIT_KEPT, name, f"the hand edits of {record.name} have followed its source here."
            )
        elif merged is None or digest_of(merged) != output.digest:
            outcome = "is kept" if merged == edited else "the new translation is merged in"
            self.report(Code.EDIT_KEPT, name, f"this file was edited by hand, and {outcome}.")
        return True

    def _merged_again(self, place: str, edited: bytes, new: bytes) -> bytes | None:
        """Return the merge for a file that git put back without its record, so that it lacks a later translation.

        If it lacks only what conflicts with its edits, the user has settled that conflict.
        """
        base = self.records.base_in_git(place, edited)
        if base is None or base == self.records.kept_base(place):
            return None
        merged = merge(base, edited, new)
        return merged if merged and settled_for_the_edits(merged) != edited else None

    def _merged(self, record: Record, edited: bytes, new: bytes) -> bytes | None:
        # Across a rename, git merges the base but not the record.
        is_current = self.records.kept_base(record.name) == with_lf(new)
        base = with_lf(new) if is_current else self.records.base(record)
        if base is not None and record.is_merged:
            edited = without_conflicts_of_translations(edited, base)
        return merge(base, edited, new)

    def _record(self, wanted: Record, output: Output, old: Record | None) -> None:
        """Plan to write a file's record, unless that is as it should be."""
        name, wanted = wanted.name, wanted._replace(digests=(output.digest,))
        if old and old.name == name and (name not in self.plan.changes or old.is_shared):
            is_kept = old.is_shared == wanted.is_shared and not (
                old.source == wanted.source or self.is_gone(old.source)
            )
            wanted = wanted._replace(source=old.source) if is_kept and not self.force else wanted
        if name not in self.plan.edited:
            has_right_base = self.records.has_base(name) == output.needs_base
        else:  # An edited copy from format 1 keeps its base until that is used.
            has_right_base = not output.needs_base or self.records.kept_base(name) == with_lf(
                output.text or b""
            )
        is_written = name in self.plan.changes or name in self.plan.retouched
        if is_written or wanted != old or not has_right_base:
            self.plan.records[name] = wanted

    def _will_be_emptied(self, folder: str) -> bool:
        out = self.records.out
        inside = [
            os.path.join(parent, name) for parent, _, names in os.walk(f"{out}/{folder}") for name in names
        ]
        removed = {os.path.normpath(f"{out}/{name}") for name in self.plan.changes}
        return bool(inside) and removed.issuperset(map(os.path.normpath, inside))

    def _report_conflict(self, name: str, lines: list[str]) -> bool:
        message = "a conflict starts here. Keep what you want of both versions, delete the markers, and translate again."
        return self.refuse(name, message, conflict_line(lines) or 1)
