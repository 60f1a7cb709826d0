"""All of a tree's builds together: what none of them compiles or defines, and which switch would."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, partial

from translator.buildfiles.cmake.reach import cmake_build
from translator.buildfiles.cmake.syntax import parse
from translator.buildfiles.kinds import Kind, is_makefile_name
from translator.buildfiles.make.reach import make_build
from translator.buildfiles.make.syntax import Statement
from translator.buildfiles.port import Port
from translator.buildfiles.reach import Build, stem
from translator.source.file import SourceFile


class Builds:
    def __init__(self, port: Port, kinds: Mapping[str, Kind]) -> None:
        self._port = port
        self._sources = {kind: list[SourceFile]() for kind in Kind}
        for source in filter(None, map(port.read, kinds)):
            self._sources[kinds[source.path]].append(source)

    @cached_property
    def _builds(self) -> list[Build]:
        return list(self._read())

    def _read(self) -> Iterator[Build]:
        parsed: dict[SourceFile, list[Statement]] = {}
        for source in self._sources[Kind.MAKE]:
            if source.path.rpartition("/")[2].lower().startswith("makefile") or is_makefile_name(source.path):
                yield make_build(self._port, source, parsed)
        if listings := [parse(source) for source in self._sources[Kind.CMAKE]]:
            yield cmake_build(self._port, listings)

    @cached_property
    def _other_words(self) -> frozenset[str]:
        """The words of the scripts and build systems that are not read."""
        text = " ".join(source.text for kind in (Kind.OTHER, Kind.SCRIPT) for source in self._sources[kind])
        return frozenset(re.findall(r"[\w-]+", re.sub(r"(?<!\w)[-/]D", " ", text)))

    @cached_property
    def are_known(self) -> bool:
        """Whether some build is seen to compile the tree's CUDA."""
        return any(build.folders and build.is_understood for build in self._builds)

    def may_compile(self, path: str) -> bool:
        """A program or a CUDA file with no build above it is taken to be built by hand."""
        holding = [build for build in self._builds if build.holds(path)]
        has_other_build = any(
            path.startswith(source.path[: source.path.rfind("/") + 1]) for source in self._sources[Kind.OTHER]
        )
        return (
            not self.are_known
            or has_other_build
            or (not holding and (path.endswith(".cu") or self._port.has_main(path)))
            or not all(build.is_understood for build in holding)
            or stem(path) in self._other_words
            or any(build.compiles(path) for build in self._builds)
        )

    def may_define(self, macro: str) -> bool:
        return (
            not self.are_known
            or macro in self._other_words
            or any(build.defines(macro) for build in self._builds)
            or any(macro in build.text and not build.is_understood for build in self._builds)
        )

    def switch_that_compiles(self, path: str) -> str:
        builds = (build for build in self._builds if stem(path) in build.text or build.holds(path))
        return next(filter(None, (b.switch_for(partial(b.compiles, path)) for b in builds)), "")

    def switch_that_defines(self, macro: str) -> str:
        builds = (build for build in self._builds if macro in build.text)
        return next(filter(None, (b.switch_for(partial(b.defines, macro)) for b in builds)), "")

    def forces(self, name: str) -> bool:
        """Whether a build may have the compiler read a header of this name unasked."""
        pattern = re.compile(rf"(?:-include|precompile_headers)\b[^\n]*{re.escape(name)}", re.IGNORECASE)
        return any(pattern.search(text) for text in self.texts if name in text)

    @cached_property
    def texts(self) -> list[str]:
        return [source.text for sources in self._sources.values() for source in sources]
