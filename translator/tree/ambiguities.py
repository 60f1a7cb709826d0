"""Report what the build may mean in two ways, where the translation had to take one."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from translator.analysis.files import is_unit_file
from translator.analysis.includes import IncludeGraph, is_bundled
from translator.rewrite.settings import Settings
from translator.rewrite.target import Target
from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile
from translator.tree.build_files import port_of
from translator.tree.compile_commands import Database
from translator.tree.discovery import SourceTree

if TYPE_CHECKING:
    from translator.tree.unit_hints import UnitHints


def _joined(folder: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(folder, name))


class Ambiguities:
    """A target whose kernels are fixed when they are translated gets errors. The others read every choice."""

    def __init__(
        self,
        tree: SourceTree,
        graph: IncludeGraph,
        target: Target,
        settings: Settings,
        given_dirs: Sequence[str],
    ) -> None:
        """`given_dirs` are the include folders that the user or the database names."""
        self._tree, self._graph, self._target, self._settings = tree, graph, target, settings
        self._given_dirs = given_dirs
        self._sources: Mapping[str, SourceFile] = {source.path: source for source in tree.sources}

    def of_includes(self) -> Iterator[Diagnostic]:
        by_name = defaultdict[str, list[str]](list)
        for path in self._sources.keys() | self._graph.includers.keys():
            by_name[posixpath.basename(path)] += [path] * (not is_bundled(path))
        for (includer, name), found in self._graph.targets.items():
            namesakes = by_name[posixpath.basename(name)]
            is_read = includer in self._sources and found in self._graph.included.get(includer, ())
            if len(namesakes) < 2 or not is_read or found == _joined(posixpath.dirname(includer), name):
                continue
            rivals = sorted(
                path
                for path in namesakes
                if f"/{path}".endswith(f"/{name}")
                and path not in (found, includer)
                and self._differ(path, found)
            )
            units = filter(is_unit_file, sorted(self._graph.above(includer))) if rivals else ()
            with_cuda = (
                unit
                for unit in units
                if unit.endswith(".cu") or self._mentions(unit, "cuda") or self._has_kernels(unit)
            )
            if doubtful := [unit for unit in with_cuda if not self._surely_finds(unit, name, found, rivals)]:
                yield self._of_include(includer, name, found, rivals[0], doubtful)

    def _of_include(self, includer: str, name: str, found: str, rival: str, units: list[str]) -> Diagnostic:
        source = self._sources[includer]
        offset = min((at for mark in '"<' if (at := source.text.find(mark + name)) >= 0), default=0)
        message = (
            f"{name} was taken to be {found}, but for {units[0]} it may be {rival}. "
            "Name the right folder with -I, exclude the other, or translate each program alone."
        )
        is_fixed = self._target.unit_step is not None and any(map(self._has_kernels, units))
        code = Code.AMBIGUOUS if is_fixed else Code.AMBIGUOUS_INCLUDE
        return Diagnostic.of(code, message, includer, *source.position(offset))

    def _surely_finds(self, unit: str, name: str, found: str, rivals: Sequence[str]) -> bool:
        def along(folders: Sequence[str]) -> list[str]:
            paths = dict.fromkeys(_joined(folder, name) for folder in folders)
            return [path for path in paths if path == found or path in rivals]

        own = self._settings.commands.get(unit)
        if given := along(own.include_dirs if own else self._given_dirs):
            return given[0] == found
        if built := along([folder for hints in self._hints.of(unit) for folder in hints.include_dirs]):
            return built[0] == found if self._hints.has_makefile(unit) else built == [found]
        return along(self._settings.include_dirs) == [found]

    def of_commands(self, database: Database) -> Iterator[Diagnostic]:
        """Yield an error for each file with kernels that is compiled twice, with macros that it reads set apart."""
        for file, (first, *others) in database.commands.items() if self._target.unit_step else ():
            unit = self._tree.relative(file)
            differing = {name for other in others for name, _ in other.macros.items() ^ first.macros.items()}
            read = [name for name in sorted(differing) if self._mentions(unit, name)]
            if read and self._has_kernels(unit):
                message = (
                    f"the build compiles this file with several settings of {read[0]}, and {self._target.title} "
                    "kernels are translated for one. Translate once for each, with its own database."
                )
                yield Diagnostic.of(Code.AMBIGUOUS, message, unit)

    @cached_property
    def _hints(self) -> "UnitHints":
        from translator.tree.unit_hints import UnitHints

        return UnitHints(self._tree, port_of(self._tree, self._target.name))

    def _differ(self, one: str, other: str) -> bool:
        sources = self._sources
        return one not in sources or other not in sources or sources[one].digest != sources[other].digest

    def _has_kernels(self, unit: str) -> bool:
        return self._mentions(unit, "__global__") or self._mentions(unit, "__device__")

    def _mentions(self, unit: str, word: str) -> bool:
        return any(
            word in self._sources[path].text for path in self._graph.below([unit]) if path in self._sources
        )
