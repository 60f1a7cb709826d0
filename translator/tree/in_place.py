"""Change sources where they are. All changes are staged first, so the next run can finish a killed one.

Translating a half-translated tree afresh would not do: what a file becomes depends on the CUDA in the others.
"""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from translator.errors import UsageError
from translator.pipeline.result import Result
from translator.source.generated import STATE_FOLDER
from translator.tree import disk
from translator.tree.c_interface import refuse_narrowing
from translator.tree.discovery import SourceTree, common_root
from translator.tree.outputs import translated_outputs

BACKUP_SUFFIX = ".orig"
_FORMAT = 1
_STAGE = f"{STATE_FOLDER}/in-place"
_PLAN = f"{_STAGE}/plan.json"


class _Step(NamedTuple):
    output: str
    source: str
    source_digest: str | None
    """None for a file that is not there yet."""


@contextmanager
def locked_in_place(paths: Sequence[Path]) -> Iterator[None]:
    """Lock the sources, and finish a run that was killed. Read the tree while this is held."""
    if not paths or not (root := common_root(paths)).is_dir():
        yield  # Reading the tree will say what is wrong.
        return
    with disk.locked(str(root)):
        _finish(str(root))
        yield


def write_in_place(tree: SourceTree, result: Result) -> None:
    """Write a translation over its sources. Each changed file gets a backup, and no backup is overwritten."""
    refuse_narrowing(result, tree.root)
    root = str(tree.root)
    if os.path.lexists(f"{root}/{_PLAN}"):
        _finish(root)
        raise UsageError(f"an earlier run in {root} had not finished, and now has: translate again")
    read = {source.path: source.encoding.encode(source.text) for source in tree.sources}
    steps, texts = [], []
    for name, output in translated_outputs(tree, result).items():
        source = output.origin or name
        current = _digest(f"{root}/{source}")
        if source in read and current != disk.digest([read[source]]):
            raise UsageError(f"{root}/{source} changed while it was being translated: translate again")
        if source != name or current != disk.digest(output.blocks(tree)):
            _refuse_link_out(tree, source)
            steps.append(_Step(name, source, current))
            texts.append(output.blocks(tree))
    if steps and not _is_own_stage(root):
        raise UsageError(f"{root}/{_STAGE} leads through a link: remove that link")
    try:
        for number, blocks in enumerate(texts):
            disk.replace_file(f"{root}/{_STAGE}/{number}", blocks)
        if steps:
            plan = {"format": _FORMAT, "stage": os.stat(f"{root}/{_STAGE}").st_ino, "steps": steps}
            disk.replace_file(f"{root}/{_PLAN}", [json.dumps(plan).encode()])
    except BaseException:
        _clear_stage(root)
        raise
    _finish(root)


def _refuse_link_out(tree: SourceTree, name: str) -> None:
    """Raise if a file is reached through a link to a folder that the user did not name."""
    folders = [tree.root / folder for folder in Path(name).parents]
    real = Path(os.path.realpath(folders[0]))
    if real != folders[0] and not any(map(real.is_relative_to, tree.named)):
        link = next(filter(os.path.islink, folders))
        raise UsageError(
            f"{link} is a link to {os.path.realpath(link)}, and --in-place would change files there: "
            "name that folder as a source too, or leave the link out with --exclude"
        )


def _finish(root: str) -> None:
    """Apply the staged changes. Each is idempotent, and one whose source has changed since is dropped."""
    for number, step in enumerate(_read_plan(root)):
        source, output = f"{root}/{step.source}", f"{root}/{step.output}"
        if _digest(source) != step.source_digest:
            continue
        with disk.reporting(output):
            data, status = disk.read_bytes(f"{root}/{_STAGE}/{number}"), disk.status_of(source)
            if status:
                disk.back_up(source, source + BACKUP_SUFFIX)
            if output != source and _digest(output) not in (None, disk.digest([data])):
                disk.back_up(output, output + BACKUP_SUFFIX)
            disk.replace_file(output, [data], status.st_mode if status else None)
            if output != source:
                os.unlink(source)
    _clear_stage(root)


def _read_plan(root: str) -> list[_Step]:
    try:
        plan = json.loads(disk.read_bytes(f"{root}/{_PLAN}"))
        steps = [_Step(*fields) for fields in plan["steps"]]
        was_made_here = (plan["format"], plan["stage"]) == (_FORMAT, os.stat(f"{root}/{_STAGE}").st_ino)
        if was_made_here and all(disk.stays_within(name) for step in steps for name in step[:2]):
            return steps
    except FileNotFoundError:
        return []
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        pass
    raise UsageError(
        f"{root}/{_PLAN} is the plan of a run that did not finish, and is damaged or was made elsewhere: "
        f"restore the {BACKUP_SUFFIX} files, remove that plan, and translate again"
    )


def _is_own_stage(root: str) -> bool:
    """Whether the staging folder is a real folder. A link would lead to files that are not ours."""
    stage = os.path.join(root, _STAGE)
    return os.path.realpath(stage) == os.path.normpath(stage)


def _clear_stage(root: str) -> None:
    stage = os.path.join(root, _STAGE)
    if not _is_own_stage(root):
        return
    with suppress(OSError):
        for name in sorted(os.listdir(stage), reverse=True):  # The plan goes first.
            os.unlink(f"{stage}/{name}")
        os.rmdir(stage)
        os.rmdir(os.path.dirname(stage))


def _digest(path: str) -> str | None:
    with disk.reporting(path):
        return disk.digest(disk.read_blocks(path)) if os.path.isfile(path) else None
