"""Write a translation, so that every file is either old or new, and no source or hand edit is lost."""

import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from translator.errors import UsageError
from translator.pipeline.pool import WorkerPool
from translator.pipeline.result import Result
from translator.source.codes import Severity
from translator.source.diagnostics import Diagnostic
from translator.tree import disk
from translator.tree.discovery import SourceTree
from translator.tree.folders import Writer
from translator.tree.in_place import BACKUP_SUFFIX, locked_in_place, write_in_place
from translator.tree.manifest import BASES, REPLACED, Manifest
from translator.tree.outputs import Output, all_outputs
from translator.tree.reruns import Change, Plan, Planner
from translator.tree.stamps import Stamps

__all__ = [
    "BACKUP_SUFFIX",
    "Change",
    "Written",
    "locked_in_place",
    "refuse_overwriting",
    "write_file",
    "write_in_place",
    "write_tree",
]


class Written(NamedTuple):
    changes: Mapping[str, Change]
    """By path in OUT. After a dry run, what a real one would do."""
    diagnostics: tuple[Diagnostic, ...]
    """Their paths, like any other diagnostic's, start at the source root."""

    @property
    def is_current(self) -> bool:
        """Whether OUT held this translation already, with or without hand edits."""
        return not self.changes and all(found.severity is not Severity.ERROR for found in self.diagnostics)

    def added_to(self, result: Result) -> Result:
        return replace(result, diagnostics=(*result.diagnostics, *self.diagnostics))


def write_tree(
    tree: SourceTree, result: Result, out: Path, *, force: bool = False, dry_run: bool = False, jobs: int = 1
) -> Written:
    """Mirror the tree into `out`. `force` overrides hand edits; a dry run touches nothing."""
    folder, outputs, inputs = os.path.normpath(out.resolve()), all_outputs(tree, result), _inputs(tree)
    _refuse_inputs(inputs.values(), [str(out)])
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise UsageError(f"{out} is a file, and this output needs a folder")
    _refuse_inputs(inputs.values(), (f"{out}/{name}" for name in outputs if name not in tree.links))
    if not dry_run:
        with disk.reporting(str(out)):
            os.makedirs(folder, exist_ok=True)
    with disk.locked(folder) if os.path.isdir(folder) else nullcontext():
        manifest = Manifest.read(folder, force)
        stamps: Stamps[str] = Stamps(None if force else tree.cache, folder)
        plan = Planner(tree, manifest, outputs, force, stamps).decide()
        _refuse_escapes(manifest, plan)
        removed = (name for name, change in plan.changes.items() if change is Change.REMOVED)
        _refuse_inputs(inputs.values(), (f"{out}/{name}" for name in removed), follow_links=False)
        if not dry_run:
            _prepare(manifest, plan, outputs)
            writer = Writer(tree, manifest, plan, outputs, {name: s.st_mode for name, s in inputs.items()})
            with WorkerPool(writer, jobs, acyclic=[Writer.fill]) as pool:
                for _, fresh in pool.map(Writer.fill, writer.weights):
                    for name, stamp in fresh.items():
                        stamps.note(name, stamp, outputs[name].digest)
            manifest.conclude(plan.entries)
        stamps.save()
    return Written(dict(sorted(plan.changes.items())), tuple(sorted(plan.diagnostics)))


def _prepare(manifest: Manifest, plan: Plan, outputs: Mapping[str, Output]) -> None:
    """Journal the coming writes, back up edited files, and remove what is in the way."""
    out = manifest.out
    written = {name: outputs[name].digest for name in plan.changes if name in outputs}
    written |= {name: disk.digest([data]) for name, data in plan.merged.items()}
    if written:
        manifest.announce({name: (digest, plan.entries[name]) for name, digest in written.items()})
    for folder in {os.path.dirname(f"{out}/{name}") for name in manifest.unfinished}:
        with suppress(OSError):
            os.unlink(f"{folder}/{disk.DRAFT_NAME}")
    for name in plan.saved:
        with disk.reporting(f"{out}/{REPLACED}/{name}"):
            disk.back_up(f"{out}/{name}", f"{out}/{REPLACED}/{name}{BACKUP_SUFFIX}")
    for name in plan.changes.keys() - written.keys():
        _remove(out, name)


def _remove(out: str, name: str) -> None:
    """Remove a file, and the folders that this leaves empty."""
    with disk.reporting(f"{out}/{name}"):
        os.unlink(f"{out}/{name}")
    with suppress(OSError):
        while name := os.path.dirname(name):
            os.rmdir(f"{out}/{name}")


def _refuse_escapes(manifest: Manifest, plan: Plan) -> None:
    """Raise if a link in OUT would lead a write or a removal out of it."""
    removed = tuple(f"{name}/" for name, change in plan.changes.items() if change is Change.REMOVED)
    names = [*plan.changes, *manifest.unfinished, *(f"{REPLACED}/{name}" for name in plan.saved), f"{BASES}/"]
    for folder in sorted({os.path.dirname(name) for name in names if not name.startswith(removed)}):
        real = os.path.realpath(os.path.join(manifest.out, folder))
        if os.path.commonpath([real, manifest.out]) != manifest.out:
            raise UsageError(f"{manifest.out}/{folder} leads out of the output folder: remove that link")


def refuse_overwriting(tree: SourceTree, outputs: list[Path]) -> None:
    """Raise if any output is an input, by whatever link or spelling."""
    _refuse_inputs(_inputs(tree).values(), map(str, outputs))


def _inputs(tree: SourceTree) -> dict[str, os.stat_result]:
    root, names = str(tree.root), (*(source.path for source in tree.sources), *tree.others)
    paths = {name: f"{root}/{name}" for name in names} | {str(path): str(path) for path in tree.named}
    known = tree.reader.statuses
    return {
        name: status for name, path in paths.items() if (status := known.get(name) or disk.status_of(path))
    }


def _refuse_inputs(
    inputs: Iterable[os.stat_result], outputs: Iterable[str], follow_links: bool = True
) -> None:
    identities = {(status.st_dev, status.st_ino) for status in inputs}
    for output in outputs:
        if (status := disk.status_of(output, follow_links)) and (status.st_dev, status.st_ino) in identities:
            raise UsageError(f"{output} is one of the sources: choose another output, or use --in-place")


def write_file(path: Path, data: bytes, like: Path | None = None) -> None:
    """Write a file, unless it would not change. It gets the executable bits of `like`."""
    name = str(path)
    with disk.reporting(name):
        if os.path.exists(name) and not os.path.isfile(name):
            path.write_bytes(data)  # A device or pipe, such as /dev/null, must not be replaced.
            return
        if not os.path.isfile(name) or disk.read_bytes(name) != data:
            disk.replace_file(
                name, [data], disk.mode_of(name), draft_name=f".uncuda-{os.urandom(8).hex()}.tmp"
            )
        if like:
            disk.add_executable_bits(name, like.stat().st_mode)
