"""Find the files of the source tree."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from translator.analysis.files import is_source_file
from translator.errors import UsageError
from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile

_VERSION_CONTROL = frozenset({".git", ".hg", ".svn"})
_INCLUDE = re.compile(r'#\s*include\s*"([^"\n]+)"')


@dataclass
class SourceTree:
    """All paths are relative to `root`, the deepest folder that holds every source."""

    root: Path
    sources: list[SourceFile] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    """Files that are copied as they are."""
    links: dict[str, str] = field(default_factory=dict)
    """Symbolic links that are not followed, and their targets."""
    diagnostics: list[Diagnostic] = field(default_factory=list)
    named: list[Path] = field(default_factory=list)
    """The files and folders that the user named."""

    def relative(self, path: Path) -> str:
        return Path(os.path.relpath(absolute(path), self.root)).as_posix()

    def read_outside(self, path: str) -> SourceFile | None:
        """A file that is included but not translated; None if it is not there or not text."""
        try:
            file = self.root / path
            return SourceFile.from_bytes(path, file.read_bytes()) if file.is_file() else None
        except (OSError, ValueError, UsageError):
            return None

    def refuse(self, path: str, reason: str) -> None:
        message = f"cannot read this file: {reason}. Mend it, or leave it out with --exclude."
        self.diagnostics.append(Diagnostic.of(Code.UNREADABLE, message, path))

    def add_source(self, path: str) -> None:
        try:
            self.sources.append(SourceFile.from_bytes(path, (self.root / path).read_bytes()))
        except OSError as error:
            self.refuse(path, error.strerror or str(error))
        except UsageError as error:
            self.refuse(path, str(error))
            self.others.append(path)


def absolute(path: Path) -> Path:
    """With links in the folders resolved, so that paths compare; a linked file keeps its own name."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def read_tree(paths: Sequence[Path], exclude: Sequence[str] = (), skip: Path | None = None) -> SourceTree:
    """`skip` is the output folder, which may lie within the sources."""
    if not paths:
        raise UsageError("name at least one source file or folder")
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises where it may not look
            raise UsageError(f"{path}: no such file or folder")
    starts = [absolute(path) for path in paths]
    tree = SourceTree(
        Path(os.path.commonpath([start if start.is_dir() else start.parent for start in starts]))
    )
    tree.named = starts
    lone_files = {tree.relative(start) for start in starts if not start.is_dir()}
    walker = _Walker(tree, exclude, skip and skip.resolve())
    found = {path for start in starts if start.is_dir() for path in walker.walk(start)}
    for name in sorted(found | {name for name in lone_files if not walker.excludes(name)}):
        # A lone file is a source whatever its name.
        if is_source_file(name) or (name in lone_files and len(starts) == 1):
            tree.add_source(name)
        else:
            tree.others.append(name)
    _read_included_oddities(tree)
    return tree


def _read_included_oddities(tree: SourceTree) -> None:
    """A file with any suffix is source if some source includes it."""
    pending = tree.sources
    while pending and tree.others:
        included = {
            name.replace("\\", "/").rpartition("/")[2] for s in pending for name in _INCLUDE.findall(s.text)
        }
        chosen = [
            path for path in tree.others if not is_source_file(path) and path.rpartition("/")[2] in included
        ]
        tree.others = [path for path in tree.others if path not in chosen]
        known = len(tree.sources)
        for path in chosen:
            tree.add_source(path)
        pending = tree.sources[known:]


@dataclass(frozen=True)
class _Walker:
    tree: SourceTree
    exclude: Sequence[str]
    skip: Path | None

    def excludes(self, path: str) -> bool:
        """A pattern matches the path from the root, or any end of it that starts at a folder."""
        patterns = (pattern.removeprefix("./").rstrip("/") for pattern in self.exclude)
        return any(fnmatchcase(path, pattern) or fnmatchcase(path, f"*/{pattern}") for pattern in patterns)

    def walk(self, start: Path) -> Iterator[str]:
        waiting = [(start, frozenset({start}))]
        while waiting:
            folder, around = waiting.pop()
            prefix = "".join(f"{part}/" for part in folder.relative_to(self.tree.root).parts)
            try:
                entries = list(os.scandir(folder))
            except OSError as error:
                self.tree.refuse(prefix.rstrip("/") or ".", error.strerror or str(error))
                continue
            for entry in entries:
                path = prefix + entry.name
                if entry.name in _VERSION_CONTROL or self.excludes(path):
                    continue
                real = (
                    Path(os.path.realpath(entry))
                    if entry.is_symlink() or entry.is_dir(follow_symlinks=False)
                    else None
                )
                if real is not None and real == self.skip:
                    continue
                if real is not None and entry.is_symlink() and self._stays_a_link(real, start, around):
                    self.tree.links[path] = str(Path(entry).readlink())
                elif real is not None and entry.is_dir():
                    waiting.append((Path(entry), around | {real}))
                elif entry.is_file():
                    yield path

    @staticmethod
    def _stays_a_link(real: Path, start: Path, around: frozenset[Path]) -> bool:
        """Links to files, and to folders elsewhere, are followed; a dangling or looping one cannot be."""
        if not os.path.exists(real):  # noqa: PTH110 - Path.exists raises on a loop
            return True
        return real.is_dir() and (
            real.is_relative_to(start) or any(seen.is_relative_to(real) for seen in around)
        )
