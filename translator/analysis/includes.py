"""Which file each `#include` means, and so which files see each other."""

import posixpath
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import cache
from types import MappingProxyType
from typing import NamedTuple, Protocol, TypeVar

from translator.analysis.closure import closure
from translator.analysis.packed import Header
from translator.analysis.watched import Reads, WatchedMap, WatchedSet, values_at
from translator.syntax.taken import Taken

BUNDLED_FOLDER = "<uncuda>/"
"""Where uncuda's own CUDA headers lie in a project. No file of the user's is likely to."""


def is_bundled(path: str) -> bool:
    return path.startswith(BUNDLED_FOLDER)


class _Includer(Protocol):
    @property
    def headers(self) -> tuple[Header, ...]: ...


_File = TypeVar("_File", bound=_Includer)


class IncludeGraph(NamedTuple):
    targets: Mapping[tuple[str, str], str]
    """(including file, name as written) -> included file."""
    included: Mapping[str, set[str]]
    includers: Mapping[str, set[str]]
    nested: Set[str]
    """Files that are included within braces."""
    unresolved: Mapping[str, frozenset[str]]
    """For each file, the names that it may include and that lead to no file of the project."""

    @property
    def system_headers(self) -> frozenset[str]:
        return frozenset[str]().union(*self.unresolved.values())

    def below(self, paths: Iterable[str]) -> frozenset[str]:
        """Return these files and all that they include."""
        return _reached(paths, self.included)

    def above(self, *paths: str) -> frozenset[str]:
        """Return these files and all that include them."""
        return _reached(paths, self.includers)

    def watched(self, reads: Reads) -> "IncludeGraph":
        return IncludeGraph(
            WatchedMap("targets", self.targets, reads),
            WatchedMap("included", self.included, reads),
            WatchedMap("includers", self.includers, reads),
            WatchedSet("nested", self.nested, reads),
            WatchedMap("unresolved", self.unresolved, reads),
        )


def _reached(paths: Iterable[str], edges: Mapping[str, set[str]]) -> frozenset[str]:
    """Return a `closure`, by whole sets: each file of a library may see hundreds of others."""
    seen = set(fresh := set(paths))
    while fresh := set[str]().union(*values_at(edges, fresh)) - seen:
        seen |= fresh
    return frozenset(seen)


def link_includes(
    files: dict[str, _File],
    include_dirs: Sequence[str],
    find_outside: Callable[[str], _File | str | None],
    is_system: Callable[[str], bool],
    may_be_copied: Callable[[str], bool] = lambda name: False,
    bundled: Callable[[str, bool], str | None] = lambda name, quoted: None,
    own_dirs: Mapping[str, tuple[str, ...]] = MappingProxyType({}),
    forced: Mapping[str, Sequence[str]] = MappingProxyType({}),
) -> IncludeGraph:
    """Resolve every include, adding to `files` the headers that lie outside the tree.

    `find_outside` reads such a file, given its path from the source root, or gives the path of the file of
    the tree that a link there leads to. A system header is never looked for
    along `-I`, which often names the CUDA SDK. For some, a copy within the tree counts as the user's. `bundled` gives the path
    of uncuda's stand-in for a system header, which still counts among the `unresolved`. A compiled file may have
    `own_dirs`, which are searched first, and `forced` headers, which it includes unasked.
    """
    targets, nested, unresolved = dict[tuple[str, str], str](), set[str](), {}
    included, includers = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    waiting = sorted(files)
    guesser = Guesser(path for path in waiting if not is_bundled(path))
    is_system = cache(is_system)

    @cache
    def within(folder: str, name: str) -> str | None:
        path = posixpath.normpath(posixpath.join(folder, name))
        if path not in files and (outside := find_outside(path)):
            if isinstance(outside, str):
                return outside
            files[path] = outside
            waiting.append(path)
        return path if path in files else None

    @cache
    def resolve(folder: str, name: str, quoted: bool, first: tuple[str, ...]) -> str | None:
        folders = [folder] * quoted + [*(() if is_system(name) else (*first, *include_dirs))]
        found = next(filter(None, (within(place, name) for place in folders)), None)
        if not found and (own := bundled(name, quoted)) in files:
            return own
        return found or (
            guesser.nearest(folder, name) if not is_system(name) or may_be_copied(name) else None
        )

    while waiting:
        includer = waiting.pop()
        folder, headers = posixpath.dirname(includer), files[includer].headers
        for path in filter(None, (within("", name) for name in forced.get(includer, ()))):
            included[includer].add(path)
            includers[path].add(includer)
        for header in headers:
            if (found := resolve(folder, header.name, header.quoted, own_dirs.get(includer, ()))) is None:
                continue
            if found == includer and is_system(header.name):  # A wrapper that has the name of what it wraps.
                continue
            targets[includer, header.name] = found
            if header.taken is not Taken.NEVER and found != includer:
                included[includer].add(found)
                includers[found].add(includer)
                if header.nested:
                    nested.add(found)
        live = (header.name for header in headers if header.taken is not Taken.NEVER)
        unresolved[includer] = frozenset(
            name for name in live if is_bundled(targets.get((includer, name), BUNDLED_FOLDER))
        )
    within_braces = closure(nested, lambda path: included.get(path, ()))
    return IncludeGraph(targets, included, includers, within_braces, unresolved)


class Guesser:
    """With no `-I` to go by: the file nearest to the includer whose path ends in the name."""

    def __init__(self, sorted_paths: Iterable[str]) -> None:
        self._by_base_name = defaultdict(list)
        self._by_tail: dict[str, list[str]] = {}
        for path in sorted_paths:
            self._by_base_name[path.rpartition("/")[2]].append(path)

    def namesakes(self, name: str) -> Sequence[str]:
        return self._by_base_name.get(name.rpartition("/")[2], ())

    def nearest(self, folder: str, name: str) -> str | None:
        if name not in self._by_tail:
            tail = f"/{posixpath.normpath(name)}"
            self._by_tail[name] = [path for path in self.namesakes(name) if f"/{path}".endswith(tail)]
        matches, folder = self._by_tail[name], folder.lstrip("/")
        while matches and folder:
            if (direct := f"{folder}/{posixpath.normpath(name)}") in matches:
                return direct
            at = bisect_left(matches, f"{folder}/")
            if at < len(matches) and matches[at].startswith(f"{folder}/"):
                return matches[at]
            folder = folder.rpartition("/")[0]
        return matches[0] if matches else None
