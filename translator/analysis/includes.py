"""Which file each `#include` means, and so which files see each other."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from translator.analysis.closure import closure
from translator.analysis.facts import FileFacts, Header
from translator.syntax.arms import Taken

FindOutside = Callable[[str], FileFacts | None]
"""Reads a file that is not being translated, given its path from the source root."""


@dataclass
class IncludeGraph:
    targets: dict[tuple[str, str], str] = field(default_factory=dict)
    """(including file, name as written) -> included file."""
    included: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    includers: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    nested: set[str] = field(default_factory=set)
    """Files that are included within braces."""

    def below(self, paths: Iterable[str]) -> frozenset[str]:
        """These files and all that they include."""
        return closure(paths, lambda path: self.included.get(path, ()))

    def above(self, path: str) -> frozenset[str]:
        """This file and all that include it."""
        return closure([path], lambda path: self.includers.get(path, ()))


def link_includes(
    files: dict[str, FileFacts],
    include_dirs: Sequence[str],
    find_outside: FindOutside,
    is_system: Callable[[str], bool],
    may_be_copied: Callable[[str], bool] = lambda name: False,
) -> IncludeGraph:
    """Resolve every include, adding to `files` the headers that lie outside the tree.

    A system header is never looked for along `-I`, which often names the CUDA SDK. For some, a copy within
    the tree counts as the user's.
    """
    graph = IncludeGraph()
    by_base_name = defaultdict(list)
    for path in sorted(files):
        by_base_name[posixpath.basename(path)].append(path)
    waiting = sorted(files)

    def resolve(includer: str, header: Header) -> str | None:
        folders = [posixpath.dirname(includer)] * header.quoted
        folders += [] if is_system(header.name) else include_dirs
        for folder in folders:
            path = posixpath.normpath(posixpath.join(folder, header.name))
            if path not in files and (outside := find_outside(path)):
                files[path] = outside
                waiting.append(path)
            if path in files:
                return path
        if is_system(header.name) and not may_be_copied(header.name):
            return None
        return _guess(includer, header.name, by_base_name.get(posixpath.basename(header.name), []))

    while waiting:
        includer = waiting.pop()
        for header in files[includer].headers:
            if (found := resolve(includer, header)) is None:
                continue
            graph.targets[includer, header.name] = found
            if header.taken is not Taken.NEVER and found != includer:
                graph.included[includer].add(found)
                graph.includers[found].add(includer)
                if header.nested:
                    graph.nested.add(found)
    graph.nested = set(graph.below(graph.nested))
    return graph


def _guess(includer: str, name: str, same_base_name: list[str]) -> str | None:
    """With no `-I` to go by: the file nearest to the includer whose path ends in `name`."""
    tail = posixpath.normpath(name)
    matches = [path for path in same_base_name if f"/{path}".endswith(f"/{tail}")]
    return max(
        matches, key=lambda path: len(posixpath.commonpath([path, includer.lstrip("/")])), default=None
    )
