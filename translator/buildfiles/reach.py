"""Which sources a build may compile, and which macros it may define, with its switches in one position.

Every answer errs towards reaching more.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property

from translator.analysis.files import is_unit_file
from translator.buildfiles.port import Port

Switch = tuple[str, str]
"""A variable of the build, and the value that turns something on."""

_MADE_OF_A_SOURCE = re.compile(
    r"(?:\.(?:cu|c|cc|cpp|cxx|c\+\+|hip|o|obj|ptx|cubin|fatbin|\*))+$", re.IGNORECASE
)


def stem(name: str) -> str:
    """Return what `src/a.cu`, `obj/a.cu.o` and the program `a` have in common."""
    return _MADE_OF_A_SOURCE.sub("", re.split(r"[/\\]", name)[-1])


@dataclass(frozen=True)
class Reach:
    stems: frozenset[str]
    """Those of the files that the build names, each with `*` for what is not known."""
    macros: frozenset[str]

    @classmethod
    def of(cls, names: Iterable[str], macros: Iterable[str]) -> "Reach":
        return cls(frozenset(map(stem, names)), frozenset(macros))

    @cached_property
    def _patterns(self) -> list[str]:
        return [name for name in self.stems if re.search(r"[*?[]", name)]

    def compiles(self, path: str, by_pattern: bool) -> bool:
        own = stem(path)
        return own in self.stems or (by_pattern and any(fnmatchcase(own, one) for one in self._patterns))

    def defines(self, macro: str) -> bool:
        return macro in self.macros or any(fnmatchcase(macro, one) for one in self.macros if "*" in one)


@dataclass
class Build:
    """A Makefile, or the tree's CMake files, in the configuration that the user evidently means."""

    port: Port
    folders: Sequence[str]
    text: str
    switches: Sequence[Switch]
    read: Callable[[Mapping[str, str]], Reach]
    _reaches: dict[tuple[Switch, ...], Reach] = field(default_factory=dict)

    def holds(self, path: str) -> bool:
        return path.startswith(tuple(posixpath.join(folder, "") for folder in self.folders))

    def compiles(self, path: str, *more: Switch) -> bool:
        return self._compiles(self._reach(*self._chosen, *more), path)

    def defines(self, macro: str, *more: Switch) -> bool:
        return self._reach(*self._chosen, *more).defines(macro)

    def switch_for(self, is_reached: Callable[[Switch], bool]) -> str:
        """Return the first switch that reaches something, as `NAME=VALUE`; empty if none does."""
        return next(("=".join(switch) for switch in self.switches if is_reached(switch)), "")

    @cached_property
    def is_understood(self) -> bool:
        """Whether it is seen to compile some of the CUDA in its folder, if there is any."""
        return not self._cuda or self._compiles_cuda(self._reach(*self._chosen))

    @cached_property
    def _cuda(self) -> list[str]:
        """Its `.cu` files. One with a namesake, as `gemm.cu` has in `gemm.c`, counts only if all have one."""
        units = [path for folder in self.folders for path in self.port.below(folder) if is_unit_file(path)]
        hosts = {stem(path) for path in units if not path.endswith(".cu")}
        cuda = [path for path in units if path.endswith(".cu")]
        return [path for path in cuda if stem(path) not in hosts] or cuda

    @cached_property
    def _chosen(self) -> tuple[Switch, ...]:
        """The switches that give the user's `-D`, and those without which no CUDA is built, such as `GPU=1`."""
        plain = self._reach()
        given = (definition.partition("=")[0] for definition in self.port.defines)
        wanted = [macro for macro in given if macro in self.text and not plain.defines(macro)]
        lacks_cuda = bool(self._cuda) and not self._compiles_cuda(plain)
        return tuple(
            switch
            for switch in (self.switches if wanted or lacks_cuda else ())
            if any(map(self._reach(switch).defines, wanted))
            or (lacks_cuda and self._compiles_cuda(self._reach(switch)))
        )

    def _compiles_cuda(self, reach: Reach) -> bool:
        return any(self._compiles(reach, path) for path in self._cuda)

    def _compiles(self, reach: Reach, path: str) -> bool:
        return reach.compiles(path, by_pattern=self.holds(path) or ".." in self.text)

    def _reach(self, *switches: Switch) -> Reach:
        if switches not in self._reaches:
            self._reaches[switches] = self.read(dict(switches))
        return self._reaches[switches]
