"""What the nearest build files say of how one source is compiled."""

import posixpath
from collections.abc import Iterator

from translator.buildfiles.hints import hints_by_unit
from translator.buildfiles.kinds import Hints, is_makefile_name
from translator.buildfiles.port import Port, folders_above, joined
from translator.tree.discovery import SourceTree


class UnitHints:
    def __init__(self, tree: SourceTree, port: Port) -> None:
        self._tree, self._port = tree, port
        self._makefiles = {posixpath.dirname(path): path for path in tree.others if is_makefile_name(path)}
        self._hints: dict[str, dict[str, Hints]] = {}

    def has_makefile(self, unit: str) -> bool:
        return not self._makefiles.keys().isdisjoint(folders_above(unit))

    def of(self, unit: str) -> Iterator[Hints]:
        """Yield those of the unit's nearest Makefile, or else of each CMake file above it."""
        above = folders_above(unit)
        makefiles = [self._makefiles[folder] for folder in above if folder in self._makefiles]
        listings = [joined(folder, "CMakeLists.txt") for folder in reversed(above)]
        for path in makefiles[:1] or filter(self._port.files.__contains__, listings):
            if path not in self._hints:
                source = self._tree.read_outside(path)
                self._hints[path] = hints_by_unit(self._port, source) if source else {}
            if hints := self._hints[path].get(unit):
                yield hints
            elif hints := self._hints[path].get(""):
                yield hints._replace(is_cuda=False)
