"""Write a translation, so that every file is either old or new and no source is lost."""

import filecmp
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from pathlib import Path

from translator.errors import UsageError
from translator.pipeline.result import Result
from translator.source.file import Encoding
from translator.tree.discovery import SourceTree

BACKUP_SUFFIX = ".orig"


def write_tree(tree: SourceTree, result: Result, out: Path) -> None:
    """Mirror the tree into `out`."""
    refuse_overwriting(tree, [out])
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is a file, and this output needs a folder")
    refuse_overwriting(tree, [out / name for name in (*result.files, *tree.others)])
    origins = {result.paths[source.path]: source for source in tree.sources}
    for name, text in result.files.items():
        source = origins.get(name)
        encoding = source.encoding if source else Encoding()
        write_file(out / name, encoding.encode(text), like=tree.root / source.path if source else None)
    for name in tree.others:
        _copy(tree.root / name, out / name)
    for name, target in tree.links.items():
        if not (out / name).is_symlink():
            _replace(out / name, partial(os.symlink, target))


def write_in_place(tree: SourceTree, result: Result) -> None:
    """Change the sources where they are. Each changed file first gets a backup, and no backup is overwritten."""
    for name in result.files.keys() - result.paths.values():
        write_file(tree.root / name, Encoding().encode(result.files[name]))
    for source in tree.sources:
        name = result.paths[source.path]
        if name == source.path and result.files[name] == source.text:
            continue
        old = tree.root / source.path
        backups = (old.with_name(f"{old.name}{BACKUP_SUFFIX}{number or ''}") for number in count())
        _copy(old, next(backup for backup in backups if not os.path.lexists(backup)))
        write_file(tree.root / name, source.encoding.encode(result.files[name]), like=old)
        if name != source.path:
            with _reporting(old):
                old.unlink()


def refuse_overwriting(tree: SourceTree, outputs: list[Path]) -> None:
    """Raise if any output is an input, by whatever link or spelling."""
    names = (*(source.path for source in tree.sources), *tree.others)
    inputs = set(map(_identity, [*tree.named, *(tree.root / name for name in names)]))
    for output in outputs:
        if (identity := _identity(output)) and identity in inputs:
            raise UsageError(f"{output} is one of the sources: choose another output, or use --in-place")


def write_file(path: Path, data: bytes, like: Path | None = None) -> None:
    """`like` is the file whose executable bits carry over. A file that would not change keeps its time stamp."""

    def fill(temporary: Path) -> None:
        temporary.write_bytes(data)
        if like and (executable := like.stat().st_mode & (stat.S_IXUSR | stat.S_IXGRP | stat.S_IXOTH)):
            temporary.chmod(temporary.stat().st_mode | executable)

    with _reporting(path):
        if not path.is_file() or path.read_bytes() != data:
            _replace(path, fill)


def _copy(source: Path, path: Path) -> None:
    with _reporting(path):
        if not path.is_file() or not filecmp.cmp(source, path, shallow=False):
            _replace(path, lambda temporary: shutil.copy(source, temporary))


def _replace(path: Path, fill: Callable[[Path], object]) -> None:
    temporary = path.with_name(f".uncuda-{os.urandom(8).hex()}.tmp")
    with _reporting(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            fill(temporary)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror or error}") from error
