"""Find the files of the source tree."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from translator.analysis.files import is_source_file
from translator.cache import cache_root
from translator.errors import UsageError
from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile
from translator.source.generated import STATE_FOLDER, is_generated
from translator.source.limits import LimitError
from translator.tree import disk, git
from translator.tree.cache import DiskCache, cache_for
from translator.tree.exclusions import Exclusions
from translator.tree.reading import SourceReader, read_source

_LEFT_OUT = frozenset({".git", ".hg", ".svn", "CMakeFiles", STATE_FOLDER, disk.DRAFT_NAME})


class Take(Enum):
    """Which files of a git work tree are read. What the user names is always read."""

    ALL = auto()
    UNIGNORED = auto()
    TRACKED = auto()


@dataclass(eq=False, repr=False)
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
    ignored: list[str] = field(default_factory=list)
    """The files and folders that are left out because git ignores them."""
    untracked: list[str] = field(default_factory=list)
    """Those that are left out because git does not track them."""
    git_failure: str = ""
    unused_exclusions: Collection[str] = ()
    project_name: str = ""
    """For a new build file, if not the root's name."""
    cache: DiskCache | None = None
    reader: SourceReader = field(default_factory=lambda: SourceReader(None))

    def relative(self, path: Path) -> str:
        return Path(os.path.relpath(absolute(path), self.root)).as_posix()

    def read_outside(self, path: str) -> SourceFile | None:
        """Read a file that is included but not translated. Return None if it is missing or is not text.

        If the path leads through a link that the output keeps as a link, the file gets its real path.
        """
        try:
            if not os.path.isfile(os.path.join(self.root, path)):
                return None
            path = self._unlinked(path)
            return read_source(self._location(path), path)
        except (OSError, UsageError, LimitError):
            return None

    def _unlinked(self, path: str) -> str:
        is_linked = self.links and any(path[:at] in self.links for at, mark in enumerate(path) if mark == "/")
        return self.relative(self.root / path) if is_linked else path

    def refuse(self, path: str, reason: str) -> None:
        message = f"cannot read this file: {reason}. Fix it, or leave it out with --exclude."
        self.diagnostics.append(Diagnostic.of(Code.UNREADABLE, message, path))

    def add_source(self, path: str) -> None:
        try:
            self.sources.append(self.reader.read(self._location(path), path))
        except OSError as error:
            self.refuse(path, error.strerror or str(error))
        except UsageError as error:
            self.refuse(path, str(error))
            self.others.append(path)
        except LimitError as error:
            self.diagnostics.append(Diagnostic.of(Code.LIMIT, str(error), path))
            self.others.append(path)

    def _location(self, path: str) -> str:
        return path if os.path.isabs(path) else f"{self.root}/{path}"


def absolute(path: Path) -> Path:
    """Return the absolute path with links to folders resolved, so that paths compare.

    A linked file keeps its name.
    """
    real = os.path.realpath
    return Path(real(path)) if os.path.isdir(path) else Path(real(path.parent), path.name)


def common_root(paths: Sequence[Path]) -> Path:
    starts = map(absolute, paths)
    return Path(os.path.commonpath([start if os.path.isdir(start) else start.parent for start in starts]))


def read_tree(
    paths: Sequence[Path],
    exclude: Sequence[str] = (),
    skip: Path | Collection[Path] | None = None,
    root: Path | None = None,
    lazily: bool = False,
    take: Take = Take.ALL,
    own_files: Collection[str] = (),
) -> SourceTree:
    """`skip` are folders that may lie within the sources, such as the output. `root` must hold every source.

    `lazily` uses the cache, and is for a caller that leaves the sources as they are. `own_files` are names
    that are left out wherever they are.
    """
    if not paths:
        raise UsageError("name at least one source file or folder")
    for path in paths:
        if not os.path.exists(path):
            raise UsageError(f"{path}: no such file or folder")
    tree = SourceTree(common_root(paths), named=[absolute(path) for path in paths])
    if root is not None:
        if not tree.root.is_relative_to(absolute(root)):
            raise UsageError(f"some sources lie outside {root}")
        tree.root = absolute(root)
    if lazily:
        tree.cache = cache_for(tree.root, tree.named)
        tree.reader = SourceReader(tree.cache)
    skipped = [cache_root(), *([skip] if isinstance(skip, Path) else skip or ())]
    exclusions = Exclusions(exclude, tree.root)
    walker = _Walker(tree, exclusions, set(map(os.path.realpath, skipped)), _LEFT_OUT.union(own_files), take)
    lone_files = {tree.relative(start) for start in tree.named if not start.is_dir()}
    found = {path for start in tree.named if start.is_dir() for path in walker.walk(start)}
    found |= {name for name in lone_files if not (exclusions.excludes(name) or Path(name).name in own_files)}
    tree.unused_exclusions = exclusions.unused
    tree.ignored, tree.untracked = (sorted(set(names) - found) for names in (tree.ignored, tree.untracked))
    for name in sorted(found):
        # A lone file is a source whatever its name.
        if is_source_file(name) or (name in lone_files and len(paths) == 1):
            tree.add_source(name)
        else:
            tree.others.append(name)
    _read_included_oddities(tree)
    tree.reader.save()
    return tree


def _read_included_oddities(tree: SourceTree) -> None:
    """Read as source each file that a source includes, whatever its suffix."""
    pending = tree.sources
    untried = [path for path in tree.others if not is_source_file(path)]
    while pending and untried:
        written = {name for source in pending for name in source.quoted_includes}
        included = {name.rpartition("/")[2] for name in written}
        chosen = dict.fromkeys(path for path in untried if path.rpartition("/")[2] in included)
        untried = [path for path in untried if path not in chosen]
        tree.others = [path for path in tree.others if path not in chosen]
        known = len(tree.sources)
        for path in chosen:
            tree.add_source(path)
        pending = tree.sources[known:]


@dataclass(eq=False, repr=False)
class _Walker:
    tree: SourceTree
    exclusions: Exclusions
    skipped: set[str]
    left_out: frozenset[str]
    take: Take
    _repositories: set[Path] = field(default_factory=set)
    _ignored: set[str] = field(default_factory=set)
    _untracked: set[str] = field(default_factory=set)

    def walk(self, start: Path) -> Iterator[str]:
        """Walk a folder. Each one is queued with its real path and those of its ancestors, to detect loops."""
        top = "".join(f"{part}/" for part in start.relative_to(self.tree.root).parts)
        waiting: list[tuple[str, tuple[str, ...]]] = [(top, (str(start),))]
        while waiting:
            prefix, around = waiting.pop()
            try:
                entries = {entry.name: entry for entry in os.scandir(around[-1])}
            except OSError as error:
                self.tree.refuse(prefix.rstrip("/") or ".", error.strerror or str(error))
                continue
            if prefix != top and is_generated(around[-1], entries.keys()):
                continue
            if prefix == top or ".git" in entries or os.path.dirname(around[-1]) != around[-2]:
                self._ask_git(Path(around[-1]))
            for name, entry in entries.items():
                path = prefix + name
                real = os.path.realpath(entry) if entry.is_symlink() else entry.path
                is_folder = os.path.isdir(real) if entry.is_symlink() else entry.is_dir()
                if self.exclusions.excludes(path, is_folder) or name in self.left_out or real in self.skipped:
                    continue
                if real in self._ignored or entry.path in self._ignored:
                    self.tree.ignored.append(path)
                elif entry.path in self._untracked:
                    self.tree.untracked.append(path)
                elif entry.is_symlink() and self._stays_a_link(Path(real), start, around):
                    self.tree.links[path] = self._link_target(entry, Path(real), start)
                elif is_folder:
                    waiting.append((f"{path}/", (*around, real)))
                elif entry.is_file():
                    yield path

    def _ask_git(self, folder: Path) -> None:
        """Learn what to leave out of the repository that holds a folder, which may be a submodule."""
        if self.take is Take.ALL or (top := git.work_tree(folder)) is None or top in self._repositories:
            return
        self._repositories.add(top)
        try:
            self._ignored |= git.ignored(top)
            if self.take is Take.TRACKED:
                self._untracked |= git.untracked(top)
        except git.GitError as error:
            self.tree.git_failure = str(error)

    @staticmethod
    def _stays_a_link(real: Path, start: Path, around: tuple[str, ...]) -> bool:
        """Whether a link is copied as a link.

        Those to files and to outside folders are followed, unless they dangle or loop.
        """
        if not os.path.exists(real):
            return True
        return real.is_dir() and (
            real.is_relative_to(start) or any(Path(seen).is_relative_to(real) for seen in around)
        )

    @staticmethod
    def _link_target(link: os.DirEntry[str], real: Path, start: Path) -> str:
        """Return the link's target for the output, where an absolute link into the tree would lead back to the
        CUDA.
        """
        target = os.readlink(link)
        is_inward = os.path.isabs(target) and real.is_relative_to(start) and Path(link).is_relative_to(start)
        return os.path.relpath(real, os.path.dirname(link)) if is_inward else target
