"""Find the project that some files belong to, since a file cannot be judged without the others."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from translator.analysis.closure import closure
from translator.analysis.files import is_source_file
from translator.buildfiles.kinds import Kind, kind_of
from translator.configuration.config import BASELINE_NAME, FILE_NAME, Config
from translator.errors import UsageError
from translator.source.includes import included_headers
from translator.source.texts import Texts
from translator.tree import git
from translator.tree.discovery import SourceTree, Take, absolute, common_root, read_tree
from translator.tree.exclusions import rebased


@dataclass(frozen=True, eq=False, repr=False)
class Scope:
    tree: SourceTree
    chosen: frozenset[str] | None = None
    """The files of the tree that were asked about; None for all."""
    skipped: int = 0
    """How many named files are no part of the project."""

    def files(self) -> set[Path]:
        return {self.tree.root / name for name in (_names(self.tree) if self.chosen is None else self.chosen)}

    def count(self) -> int:
        """Return the number of chosen sources and build files."""
        names = [*(source.path for source in self.tree.sources), *filter(_is_build_file, self.tree.others)]
        return len(names if self.chosen is None else self.chosen.intersection(names))


def read_named(
    paths: Sequence[Path],
    config: Config,
    exclude: Sequence[str] = (),
    skip: Collection[Path] = (),
    lazily: bool = False,
    take: Take = Take.ALL,
) -> SourceTree:
    """Read just these files and folders, less what the configuration excludes or generates."""
    patterns, skipped = [*configured_exclusions(config), *exclude], [*skip, *config.outputs]
    return read_tree(paths, patterns, skipped, lazily=lazily, take=take, own_files=(FILE_NAME, BASELINE_NAME))


def configured_exclusions(config: Config) -> list[str]:
    folder = Path(os.path.realpath(config.path.parent if config.path else "."))
    return [one for pattern in config.exclude for one in rebased(pattern, folder)]


def read_project(
    paths: Sequence[Path], config: Config, exclude: Sequence[str] = (), lazily: bool = False
) -> SourceTree:
    """Read a project without the files that git ignores, so that every clone has the same one."""
    return read_named(paths, config, exclude, lazily=lazily, take=Take.UNIGNORED)


def find_scope(
    paths: Sequence[Path],
    config: Config,
    exclude: Sequence[str] = (),
    are_changed: bool = False,
    lazily: bool = False,
) -> Scope:
    """The project is the configured sources, or else for files their git work tree, or else their neighbours.

    `are_changed` says that a hook named the files, so that those which are no part of the project do not count.
    """
    if not paths:
        return Scope(read_project(config.sources or [Path()], config, exclude, lazily=lazily))
    for path in paths:
        if not os.path.exists(path):
            raise UsageError(f"{path}: no such file or folder")
    has_folder = any(path.is_dir() for path in paths)
    work_tree = None if has_folder else git.work_tree(common_root(paths))
    if project := config.sources or ([work_tree] if work_tree else []):
        tree = read_project(project, config, exclude, lazily=lazily)
        known = {*_names(tree), *(found.path for found in tree.diagnostics)}
        holds = (any(absolute(path).is_relative_to(absolute(part)) for part in project) for path in paths)
        each = [
            _within(known, tree.relative(p)) if held else set() for p, held in zip(paths, holds, strict=True)
        ]
        if all(each) or are_changed:
            return Scope(tree, frozenset().union(*each), each.count(set()))
    if has_folder:
        return Scope(read_named(paths, config, exclude, lazily=lazily))
    built = [path.parent for path in paths if _is_build_file(path.name)]
    tree = read_tree([*built, *_neighbours(paths)], exclude)
    return Scope(tree, frozenset(map(tree.relative, paths)))


def with_included(tree: SourceTree, names: Iterable[str]) -> frozenset[str]:
    """These files, and every file of the tree that their `#include` lines may mean."""
    texts = Texts.of(tree.sources)
    by_base_name = defaultdict(list)
    for path in texts:
        by_base_name[posixpath.basename(path)].append(path)

    def included(path: str) -> Iterator[str]:
        for written, _ in included_headers(texts.get(path, "")):
            name = posixpath.normpath(written)
            beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
            alike = (
                other for other in by_base_name[posixpath.basename(name)] if f"/{other}".endswith(f"/{name}")
            )
            yield from [beside] if beside in texts else alike

    return closure(names, included)


def read_within_root(
    paths: Sequence[Path],
    root: Path,
    config: Config,
    exclude: Sequence[str],
    skip: Collection[Path],
    lazily: bool,
    take: Take,
) -> SourceTree:
    """The named files and what they include below `root`; with none named, all of it."""
    if not root.is_dir():
        raise UsageError(f"--in-root {root}: no such folder")
    tree = read_named([root], config, exclude, skip, lazily, take)
    each = [_within(set(_names(tree)), tree.relative(path)) for path in paths]
    for path, names in zip(paths, each, strict=True):
        if not names:
            raise UsageError(f"{path} is not among the files of --in-root {root}")
    if not paths:
        return tree
    wanted = with_included(tree, set[str]().union(*each))
    return replace(_restricted(tree, wanted), named=[tree.root / name for name in sorted(wanted)])


def _is_build_file(path: str) -> bool:
    return kind_of(path) in (Kind.MAKE, Kind.CMAKE)


def _names(tree: SourceTree) -> Iterator[str]:
    yield from (source.path for source in tree.sources)
    yield from (*tree.others, *tree.links)


def _within(names: set[str], place: str) -> set[str]:
    if place in names:
        return {place}
    return {name for name in names if place == "." or name.startswith(f"{place}/")}


def _restricted(tree: SourceTree, names: Collection[str]) -> SourceTree:
    return replace(
        tree,
        sources=[source for source in tree.sources if source.path in names],
        others=[name for name in tree.others if name in names],
        links={name: target for name, target in tree.links.items() if name in names},
        diagnostics=[found for found in tree.diagnostics if found.path in names],
    )


def _neighbours(paths: Sequence[Path]) -> list[Path]:
    """These files, those beside them that include them, and all that either include by a relative path."""
    named = {str(absolute(path)) for path in paths}
    entries = (path for folder in set(map(os.path.dirname, named)) for path in Path(folder).glob("*"))
    beside = (str(path) for path in entries if is_source_file(path.name))
    includers = {path for path in beside if not named.isdisjoint(_included_beside(path))}
    return sorted(map(Path, closure(named | includers, _included_beside)))


def _included_beside(path: str) -> Iterator[str]:
    folder, name = os.path.split(path)
    source = SourceTree(Path(folder)).read_outside(name)
    for written, _ in included_headers(source.text if source else ""):
        found = os.path.join(folder, written)
        if not os.path.isabs(written) and os.path.isfile(found):
            yield str(absolute(Path(found)))
