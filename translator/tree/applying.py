"""Carry out a plan, so that after any fault each file is old or new, and its record says which."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from translator.errors import UsageError
from translator.pipeline.pool import WorkerPool
from translator.tree import disk
from translator.tree.discovery import SourceTree
from translator.tree.in_place import BACKUP_SUFFIX
from translator.tree.outputs import Output
from translator.tree.plan import Change, Plan
from translator.tree.records import REPLACED, Records
from translator.tree.stamps import Stamp, stamp_of

_WEIGHT_OF_A_FILE = 700


@dataclass(eq=False, repr=False)
class Writer:
    tree: SourceTree
    records: Records
    plan: Plan
    outputs: Mapping[str, Output]
    modes: Mapping[str, int]
    """Those of the sources."""

    def refuse_escapes(self) -> None:
        """Raise if a link in OUT would lead a write or a removal out of it, or into a repository's own files."""
        out, plan = self.records.out, self.plan
        removed = tuple(f"{name}/" for name, change in plan.changes.items() if change is Change.REMOVED)
        saved = (f"{REPLACED}/{name}" for name in plan.saved)
        names = [*plan.changes, *plan.retouched, *saved, f"{self.records.stage}/"]
        for folder in sorted({os.path.dirname(name) for name in names if not name.startswith(removed)}):
            real = os.path.realpath(os.path.join(out, folder))
            if os.path.commonpath([real, out]) != out or ".git" in real[len(out) :].split(os.sep):
                raise UsageError(f"{out}/{folder} leads out of the output folder: remove that link")

    def apply(self, jobs: int) -> dict[str, Stamp]:
        """Return the stamps of the files that were written, and hold exactly their translation."""
        self._make_way()
        with WorkerPool(self, jobs, acyclic=[Writer.put]) as pool:
            stamps = dict(pool.map(Writer.put, dict.fromkeys(self.plan.records, _WEIGHT_OF_A_FILE)))
        for name, output in self.outputs.items():
            mode, path = self.modes.get(output.origin or "", 0), f"{self.records.out}/{name}"
            if (
                mode & disk.EXECUTABLE
                and name in self.plan.held
                and os.path.realpath(path) == os.path.normpath(path)
            ):
                with disk.reporting(path):
                    disk.add_executable_bits(path, mode)
        return {name: stamp for name, stamp in stamps.items() if stamp}

    def _make_way(self) -> None:
        """Save what `force` overrides, and remove, mark or move the files that no source makes any more."""
        out, plan, records = self.records.out, self.plan, self.records
        for name in plan.saved:
            with disk.reporting(f"{out}/{REPLACED}/{name}"):
                disk.back_up(f"{out}/{name}", f"{out}/{REPLACED}/{name}{BACKUP_SUFFIX}")
        moved = set(plan.moves.values())
        for name in plan.changes.keys() - self.outputs.keys() - moved:
            with disk.reporting(path := f"{out}/{name}"):
                if name in plan.edited:
                    disk.replace_file(path, [plan.edited[name]], disk.mode_of(path))
                else:
                    os.unlink(path)
                    _remove_empty_folders(out, name)
        for name, was in plan.moves.items():
            if was in plan.changes:
                with disk.reporting(f"{out}/{name}"):
                    disk.move(f"{out}/{was}", f"{out}/{name}")
                _remove_empty_folders(out, was)
            records.put(records.by_name[was]._replace(name=name), records.kept_base(was))
        for name in plan.forgotten:
            records.forget(name)

    def put(self, name: str) -> Stamp | None:
        output, is_written = self.outputs[name], name in self.plan.changes or name in self.plan.retouched
        base = output.text if output.needs_base else None
        self.records.put(self.plan.records[name], base, partial(self._draft, name) if is_written else None)
        if not is_written or name in self.plan.edited:
            return None
        status = disk.status_of(f"{self.records.out}/{name}", follow_links=False)
        return stamp_of(status) if status else None

    def _draft(self, name: str, draft: str) -> None:
        output, path = self.outputs[name], f"{self.records.out}/{name}"
        if output.link is not None:
            disk.create_link(draft, output.link)
            return
        mode = self.modes.get(output.origin or "") if output.is_copy else None
        is_there = os.path.isfile(path) and not os.path.islink(path)
        blocks = [self.plan.edited[name]] if name in self.plan.edited else output.blocks(self.tree)
        disk.create_file(draft, blocks, disk.mode_of(path) if is_there else mode)
        if output.is_copy and (output.content is None or not is_there):
            _keep_age(draft, f"{self.tree.root}/{output.origin}")


def _remove_empty_folders(out: str, name: str) -> None:
    with suppress(OSError):
        while name := os.path.dirname(name):
            os.rmdir(f"{out}/{name}")


def _keep_age(copy: str, source: str) -> None:
    """Give a copy its source's time stamp, or make could take a library that nvcc built for up to date."""
    with suppress(OSError):
        status = os.stat(source)
        os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
