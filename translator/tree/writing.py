"""Write a translation, so that every file is either old or new, and no source or hand edit is lost."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from translator.errors import UsageError
from translator.pipeline.result import Result
from translator.source.codes import Code
from translator.source.generated import RECORDS
from translator.tree import disk, git
from translator.tree.applying import Writer
from translator.tree.c_interface import refuse_narrowing
from translator.tree.discovery import SourceTree
from translator.tree.finishing import Finishing
from translator.tree.in_place import BACKUP_SUFFIX, locked_in_place, write_in_place
from translator.tree.migration import Migration
from translator.tree.outputs import Output, all_outputs
from translator.tree.plan import Change, Plan
from translator.tree.records import BASE_SUFFIX, MANIFEST, Records
from translator.tree.reruns import Planner
from translator.tree.stamps import Stamps
from translator.tree.strays import StrayPlanner

__all__ = [
    "BACKUP_SUFFIX",
    "Change",
    "Written",
    "keep_project_name",
    "locked_in_place",
    "refuse_overwriting",
    "write_alone",
    "write_file",
    "write_in_place",
    "write_tree",
]

_GENERATED_PROJECT = re.compile(rb"\|?# Written by uncuda.*?\n\|?project\(([\w+-]+) ", re.DOTALL)


class Written(NamedTuple):
    result: Result
    """With the diagnostics about OUT, and with notes in place of the errors that are ported by hand there."""
    folder: Path
    changes: Mapping[str, Change] = {}
    """By path in that folder. After a dry run, what a real one would do."""
    changes_records: bool = False
    parts: Mapping[str, str | None] = {}
    """The paths in the folder that make up the port, its records too. A file's record has that file's source."""
    build_products: Sequence[str] = ()
    """The files of the tree that are left out as such."""


def keep_project_name(tree: SourceTree, out: Path) -> None:
    """Have a generated CMakeLists.txt keep its name for the project, since each clone has its own folder's name."""
    if os.path.lexists(tree.root / ".git") and "CMakeLists.txt" not in tree.others:
        for name in (
            "CMakeLists.txt",
            f"{RECORDS}/CMakeLists.txt{BASE_SUFFIX}",
        ):  # The base has no hand edits.
            with suppress(OSError):
                if found := _GENERATED_PROJECT.match(disk.read_bytes(f"{out}/{name}")):
                    tree.project_name = found[1].decode()


def write_tree(
    tree: SourceTree, result: Result, out: Path, *, force: bool = False, dry_run: bool = False, jobs: int = 1
) -> Written:
    """Mirror the tree into `out`. `force` overrides hand edits; a dry run touches nothing."""
    refuse_overwriting(tree, [out])
    if os.path.lexists(out.resolve()) and not os.path.isdir(out):
        raise UsageError(f"{out} is a file, and this output needs a folder")
    refuse_narrowing(result, out)
    finishing = Finishing(tree, result)
    outputs, build_products = all_outputs(tree, finishing.result)
    plan, written = _write(tree, outputs, out, result, False, force, dry_run, jobs)
    versions = {
        name: (outputs[name].text or b"", plan.edited[name]) for name in plan.held & plan.edited.keys()
    }
    result = replace(result, diagnostics=(*finishing.judge(versions), *sorted(plan.diagnostics)))
    return written._replace(result=result, build_products=build_products)


def write_alone(
    tree: SourceTree,
    result: Result,
    render: Callable[[Result], bytes],
    file: Path,
    *,
    force: bool,
    dry_run: bool,
) -> Written:
    """Write the translation of a tree of one source to one file, with the same care as a folder gets."""
    if os.path.exists(file) and not os.path.isfile(file):
        if not dry_run:
            write_file(file, render(result))
        return Written(result, file.parent)
    source, finishing = tree.sources[0].path, Finishing(tree, result)
    data = render(finishing.result)
    plan, written = _write(
        tree, {file.name: Output(source, data)}, file.parent, result, True, force, dry_run, 1
    )
    versions = {result.paths.get(source, source): (data, edited) for edited in plan.edited.values()}
    result = replace(result, diagnostics=(*finishing.judge(versions), *sorted(plan.diagnostics)))
    return written._replace(result=result)


def _write(
    tree: SourceTree,
    outputs: Mapping[str, Output],
    out: Path,
    result: Result,
    is_lone: bool,
    force: bool,
    dry_run: bool,
    jobs: int,
) -> tuple[Plan, Written]:
    folder, inputs, plan = os.path.normpath(out.resolve()), _inputs(tree), Plan()
    _refuse_inputs(inputs.values(), (os.path.join(out, name) for name in outputs if name not in tree.links))
    _mark_private(tree, outputs, folder)
    if not dry_run:
        with disk.reporting(str(out)):
            os.makedirs(folder, exist_ok=True)
    with disk.locked(folder) if os.path.isdir(folder) else nullcontext():
        records = Records(folder, is_lone)
        planner = Planner(
            tree, records, outputs, force, plan, is_lone, Stamps(None if force else tree.cache, folder)
        )
        migration = None if is_lone else Migration(records, outputs, force)
        if migration:
            _report_migration(planner, migration)
            StrayPlanner(tree, records, outputs, force, plan).decide()
        planner.decide()
        writer = Writer(tree, records, plan, outputs, {name: s.st_mode for name, s in inputs.items()})
        writer.refuse_escapes()
        removed = (name for name, change in plan.changes.items() if change is Change.REMOVED)
        _refuse_inputs(inputs.values(), (f"{out}/{name}" for name in removed), follow_links=False)
        if not dry_run:
            with closing(records):
                records.open()
                migration.save() if migration else records.write_fixed()
                for name, stamp in writer.apply(jobs).items():
                    planner.stamps.note(name, stamp, (outputs[name].exact_digest, outputs[name].digest))
        planner.stamps.save()
    changes = dict.fromkeys(plan.moves, Change.MERGED) | plan.changes
    parts: dict[str, str | None] = dict.fromkeys([*records.fixed_paths(), *plan.held])
    for name in plan.held:
        (record, base), origin = records.paths(name), outputs[name].origin
        parts |= {record: origin and f"{tree.root}/{origin}", base: None}
    renews = any(record != records.by_name.get(name) for name, record in plan.records.items())
    changes_records = bool(renews or plan.forgotten or (migration and migration.names))
    return plan, Written(result, out, dict(sorted(changes.items())), changes_records, parts)


def _mark_private(tree: SourceTree, outputs: Mapping[str, Output], folder: str) -> None:
    """Only a file that the user named can be one that git ignores."""
    named = {str(path) for path in tree.named if not os.path.isdir(path)}
    if not (named and (top := git.work_tree(Path(folder)))):
        return
    made = {os.path.join(folder, name): output for name, output in outputs.items() if output.origin}
    with suppress(git.GitError):
        if not git.ignored_among(top, [folder]):
            ignored = git.ignored_among(top, [*named, *made])
            for path, output in made.items():
                output.is_private = ignored.issuperset([path, os.path.join(tree.root, output.origin or "")])


def _report_migration(planner: Planner, migration: Migration) -> None:
    for name, base in migration.leaked.items():
        message = (
            f"an earlier uncuda kept this copy of {name}, which git ignores. Translating removes it. "
            "If it was committed, it is still in the history: change any secret that it holds."
        )
        planner.report(Code.IGNORED_FILE, base, message)
    if migration.names:
        message = "translating brings these records from format 1 to 2, with all hand edits. Commit the whole folder."
        planner.report(Code.EDIT_KEPT, MANIFEST, message)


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
