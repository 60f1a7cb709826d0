"""The facts of all files, joined: who sees whom, and what is compiled."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from typing import TypeVar

from translator.analysis.catalog import ByName, Catalog
from translator.analysis.facts import FileFacts, FunctionFact, Name, Variable
from translator.analysis.files import is_cuda_file, is_unit_file
from translator.analysis.includes import IncludeGraph
from translator.analysis.shared import SharedResults
from translator.analysis.view import FUNCTIONS, NAMES, VARIABLES, View
from translator.analysis.watched import Reads, WatchedMap, WatchedSet, values_at
from translator.syntax.taken import Taken

_Value = TypeVar("_Value")


def _may_have_main(facts: FileFacts) -> bool:
    """Return whether a file is a program that others can include, as with `#ifndef TESTING` around its `main`."""
    return is_unit_file(facts.path) and any(
        one.name == "main" and one.taken is Taken.MAYBE for one in facts.names
    )


class Project:
    """`outside` are read for their names, but not translated. A compilation database gives `listed_units`."""

    def __init__(
        self,
        files: Mapping[str, FileFacts],
        outside: frozenset[str],
        graph: IncludeGraph,
        listed_units: frozenset[str] = frozenset(),
    ) -> None:
        self.reads = Reads(set)
        self.catalog = Catalog.of(files)
        """The cache does not see look-ups in this, so a pass asks `files` or its view."""
        self.files: Mapping[str, FileFacts] = self.catalog
        self.outside: Set[str] = outside
        self.graph = graph
        unincluded = (path for path in files if not graph.includers.get(path))
        found = frozenset(filter(is_unit_file, unincluded)).union(filter(files.__contains__, listed_units))
        both = (
            path for path in files if is_cuda_file(path) and path not in found and _may_have_main(files[path])
        )
        self.units: Set[str] = found.union(both) - outside
        """The files that are compiled. Few of them are included too."""
        self.words: Set[str] = self.catalog.words(graph.system_headers)
        """Every word of the project, each member that it reads as `.name`, and each `<header>` from beyond it."""
        self.names: Mapping[str, list[Name]] = ByName(self.catalog, NAMES)
        self.functions: Mapping[str, list[FunctionFact]] = ByName(self.catalog, FUNCTIONS)
        self.variables: Mapping[str, list[Variable]] = ByName(self.catalog, VARIABLES)
        self._views: dict[str, View] = {}
        self.shared_results = SharedResults()

    def watched(self, reads: Reads) -> "Project":
        """Return a copy that records each look-up. `pipeline.staleness` must know every table named here."""
        twin = object.__new__(Project)
        vars(twin).update(vars(self))
        twin.reads, twin._views, twin.graph = reads, {}, self.graph.watched(reads)
        for name in ("files", "names", "functions", "variables"):
            setattr(twin, name, WatchedMap(name, getattr(self, name), reads))
        for name in ("outside", "units", "words"):
            setattr(twin, name, WatchedSet(name, getattr(self, name), reads))
        return twin

    def shared(self, kind: str, most: int, key: Hashable, make: Callable[["Project"], _Value]) -> _Value:
        """Return a result that other files need too. A process keeps at `most` so many of its kind.

        The result must depend only on the key and on the copy of the project that `make` is given, which it may keep.
        """
        return self.shared_results.get(self, kind, most, key, make)

    def interface(self, path: str) -> FileFacts:
        """Return a file's facts to a caller that reads only what `FileFacts.interface` keeps."""
        self.reads["interfaces"].add(path)
        return self.catalog[path]

    def headers_of(self, paths: Iterable[str]) -> frozenset[str]:
        """Return the headers from beyond the project that these files may include."""
        return frozenset[str]().union(*values_at(self.graph.unresolved, frozenset(paths)))

    def forget_views(self) -> None:
        """Drop the cached views. They refer back to the project, so only a garbage collection would free either."""
        self._views.clear()

    def view(self, path: str) -> View:
        if path not in self._views:
            self._views[path] = View(self, path)
        return self._views[path]
