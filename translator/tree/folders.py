"""Write a plan's files into OUT, one folder to a worker, since a folder's drafts share one name."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress

from translator.tree import disk
from translator.tree.discovery import SourceTree
from translator.tree.manifest import Manifest
from translator.tree.outputs import Output
from translator.tree.reruns import Change, Plan
from translator.tree.stamps import Stamp, stamp_of

_WEIGHT_OF_A_FILE = 500


class Writer:
    def __init__(
        self,
        tree: SourceTree,
        manifest: Manifest,
        plan: Plan,
        outputs: Mapping[str, Output],
        modes: Mapping[str, int],
    ) -> None:
        """`modes` are those of the sources."""
        self._tree, self._manifest, self._plan, self._outputs, self._modes = (
            tree,
            manifest,
            plan,
            outputs,
            modes,
        )
        self._names: dict[str, list[str]] = defaultdict(list)
        self._brings_base: dict[str, str] = {}
        self.weights = Counter[str]()
        based = manifest.bases.intersection(entry.digest for entry in manifest.entries.values())
        for name, output in outputs.items():
            if name in plan.entries and plan.entries[name].digest == output.digest:
                self._names[folder := name.rpartition("/")[0]].append(name)
                self.weights[folder] += _WEIGHT_OF_A_FILE * (name in plan.changes)
                if output.digest not in based and output.content is not None:
                    self._brings_base.setdefault(output.digest, name)

    def fill(self, folder: str) -> dict[str, Stamp]:
        """Write one folder's files. Return the stamps of those that now hold exactly the translation."""
        stamps = {}
        for name in self._names[folder]:
            self._put(name, self._outputs[name])
            is_fresh = name in self._plan.changes and name not in self._plan.merged
            if is_fresh and (status := disk.status_of(f"{self._manifest.out}/{name}", follow_links=False)):
                stamps[name] = stamp_of(status)
        return stamps

    def _put(self, name: str, output: Output) -> None:
        path, mode = f"{self._manifest.out}/{name}", self._modes.get(output.origin or "", 0)
        copied_mode, change = mode if output.is_copy and mode else None, self._plan.changes.get(name)
        if self._brings_base.get(output.digest) == name:
            self._manifest.keep_base(output.digest, output.text or b"", copied_mode)
        if change and output.link is not None:
            disk.replace_link(path, output.link)
        elif change:
            blocks = [self._plan.merged[name]] if name in self._plan.merged else output.blocks(self._tree)
            is_there = change is not Change.CREATED and not os.path.islink(path)
            disk.replace_file(path, blocks, disk.mode_of(path) if is_there else copied_mode)
            if output.is_copy and (output.content is None or change is Change.CREATED):
                _keep_age(path, f"{self._tree.root}/{output.origin}")
        if mode & disk.EXECUTABLE and not os.path.islink(path):
            with disk.reporting(path):
                disk.add_executable_bits(path, mode)


def _keep_age(copy: str, source: str) -> None:
    """Give a copy its source's time stamp, or make could take an object that nvcc built for up to date."""
    with suppress(OSError):
        status = os.stat(source)
        os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
