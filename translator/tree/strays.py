"""Decide on the recorded files that a run does not make: renamed, deleted, or made by runs on other sources."""

import os
import posixpath
from collections.abc import Mapping
from contextlib import suppress

from translator.errors import UsageError
from translator.source.codes import Code
from translator.tree import git
from translator.tree.digests import digest_on_disk
from translator.tree.merge import has_own_conflict, lines_of, merge
from translator.tree.plan import Change, Planning, holds
from translator.tree.records import Record
from translator.tree.renames import find_renames


class StrayPlanner(Planning):
    def decide(self) -> None:
        strays = {name: record for name, record in self.records.by_name.items() if name not in self.outputs}
        self._refuse_sparse_checkout(strays)
        found = {name: digest_on_disk(f"{self.records.out}/{name}") for name in strays}
        foreign = {name for name, record in strays.items() if found[name] and not self.is_gone(record.source)}
        orphans = {
            name: record
            for name, record in strays.items()
            if not (name in foreign or (found[name] and record.is_shared and foreign))
        }
        edited = {
            name for name in orphans if (now := found[name]) and not self.is_unedited(orphans[name], now)
        }
        fresh = [name for name in self.outputs if name not in self.records.by_name]
        if orphans and fresh and not self.force:
            self._follow_renames(orphans, edited | {name for name in orphans if not found[name]}, fresh)
        moved = set(self.plan.moves.values())
        new_kinds = {posixpath.splitext(name)[1] for name in fresh if name not in self.plan.moves}
        for name, record in orphans.items():
            if found[name] and (name not in edited or name in moved):
                self.plan.changes[name] = Change.REMOVED
            elif found[name] and self.force:
                self.replace_saving(name, Change.REMOVED)
            elif found[name] and self._keep_orphan(record, new_kinds):
                continue
            self.plan.forgotten.append(name)

    def _refuse_sparse_checkout(self, strays: Mapping[str, Record]) -> None:
        lacking = {self.location(one.source) for one in strays.values() if not self.exists(one.source)}
        with suppress(git.GitError):
            if lacking and (top := git.work_tree(self.tree.root)) and (unseen := lacking & git.sparse(top)):
                raise UsageError(
                    f"a sparse checkout leaves out {min(unseen)}, whose translation would be removed: check it out"
                )

    def _follow_renames(self, orphans: Mapping[str, Record], wanted: set[str], fresh: list[str]) -> None:
        """Find the new names of edited files. The user may have moved the file along with its source."""
        out, moves = self.records.out, {}
        on_disk = {name: digest_on_disk(f"{out}/{name}") for name in fresh}
        is_moved_by_hand = any(on_disk[name] not in (None, self.outputs[name].digest) for name in fresh)
        wanted = {name for name in wanted if is_moved_by_hand or os.path.lexists(f"{out}/{name}")}
        by_source = {
            (self.source_of(name), posixpath.splitext(name)[1]): name
            for name in fresh
            if self.outputs[name].origin
        }
        for name in wanted:
            if now := by_source.get((posixpath.normpath(orphans[name].source), posixpath.splitext(name)[1])):
                moves[now] = name
        deleted = [
            name for name in orphans if not (orphans[name].is_shared or self.exists(orphans[name].source))
        ]
        if wanted.intersection(deleted):
            olds = {
                name: self.records.kept_base(name) or orphans[name].digests[0].encode() for name in deleted
            }
            news = {
                name: output.digest.encode() if output.is_copy else output.text or b""
                for name in fresh
                if (output := self.outputs[name]).origin and name not in moves
            }
            moves |= find_renames(olds, news, wanted.intersection(deleted))
        for now, was in moves.items():
            is_there = os.path.lexists(f"{out}/{was}")
            if on_disk[now] in (None, self.outputs[now].digest) if is_there else on_disk[now]:
                self.plan.moves[now] = was

    def _keep_orphan(self, record: Record, new_kinds: set[str]) -> bool:
        """Decide on an edited file that no source makes any more, and return whether its record stays."""
        name, source = record.name, self.location(record.source)
        is_ignored = any(holds(os.path.normpath(self.tree.root / path), source) for path in self.tree.ignored)
        if is_ignored or (self.exists(record.source) and not self.records.has_base(name)):
            return False  # The file is now the user's own.
        edited = b"" if os.path.islink(f"{self.records.out}/{name}") else self.read(name)
        may_be_renamed = posixpath.splitext(name)[1] in new_kinds and not self.exists(record.source)
        if may_be_renamed and self.records.has_base(name) and not has_own_conflict(lines_of(edited)):
            edited = merge(None, edited, b"") or edited
            self.plan.changes[name], self.plan.edited[name] = Change.MERGED, edited
        if has_own_conflict(lines_of(edited)):
            advice = "If that has a new name, carry the edits over. Then delete this file, or its markers."
            self.refuse(name, f"this file was edited by hand, and its source is gone. {advice}")
        else:
            self.report(
                Code.EDIT_KEPT,
                name,
                "no source makes this file any more, but it was edited by hand, and is kept.",
            )
        return True
