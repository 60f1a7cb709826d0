"""Find the code that the build never compiles: files that it leaves out, and arms under macros that it leaves off."""

import posixpath
import re
import sys
from collections.abc import Iterator
from functools import cached_property

from translator.analysis.files import is_standard_header, is_unit_file
from translator.analysis.includes import IncludeGraph, is_bundled
from translator.buildfiles.builds import Builds
from translator.buildfiles.port import Port, joined
from translator.rewrite.job import compiler_passes
from translator.rewrite.settings import Settings
from translator.rewrite.target import Target
from translator.source.file import SourceFile
from translator.source.tokens import is_word
from translator.syntax.arms import Arm, condition_value
from translator.syntax.conditions import UNDEFINED
from translator.syntax.directives import Directive
from translator.syntax.file import FileSyntax
from translator.syntax.taken import Taken
from translator.tree.compile_commands import Database
from translator.tree.discovery import SourceTree

_READS_AS_A_SWITCH = re.compile(r"(?!_)(?:\w*_)?(?:USE|ENABLE|WITH|DEBUG)(?:_\w+)?")
"""Any other macro that nothing is seen to define may well come from a system header."""
_OF_WINDOWS = frozenset("_WIN32 _WIN64 WIN32 WIN64 _MSC_VER".split() * (sys.platform != "win32"))
_COMPUTED_INCLUDE = re.compile(r"#[ \t]*include[ \t]+\w")
_NOT_INCLUDED = "in headers that no compiled file includes"
_NEVER_TAKEN = "under an #if that never holds"


class Liveness:
    """Each answer is why the code is not compiled, as words that follow "not translated"; or empty, if it may be."""

    def __init__(
        self,
        tree: SourceTree,
        graph: IncludeGraph,
        target: Target,
        settings: Settings,
        database: Database,
        port: Port,
        builds: Builds,
    ) -> None:
        self._tree, self._graph, self._target, self._settings = tree, graph, target, settings
        self._database, self._port, self._builds = database, port, builds
        self._named = {tree.relative(path) for path in tree.named}
        self._files: dict[str, str] = {}
        self._macros: dict[str, str] = {}
        self._syntaxes: dict[str, FileSyntax] = {}

    @cached_property
    def sources(self) -> dict[str, SourceFile]:
        """The tree's sources, and the headers that they include from outside."""
        own = {source.path: source for source in self._tree.sources}
        outside = (path for path in self._graph.includers if path not in own and not is_bundled(path))
        return own | {path: source for path in outside if (source := self._tree.read_outside(path))}

    def of_place(self, path: str, offset: int) -> str:
        return self.of_file(path) or self._of_arm(path, self._syntax(path).arms.at(offset))

    def is_unused_header(self, path: str) -> bool:
        return self.of_file(path) == _NOT_INCLUDED

    def of_file(self, path: str) -> str:
        """A file is compiled if a chain of includes, each in an arm that may be taken, leads to it from a unit."""
        if path not in self._files:
            self._files[path] = ""  # What it is to a macro on which its own inclusion depends.
            causes, seen = [], [path]
            for file in seen:
                if file not in self.sources or not (own := self._as_a_start(file)):
                    return ""
                includers = sorted(self._graph.includers.get(file, ()))
                causes += [own] * (not includers)
                for includer in includers:
                    if cause := self._of_includes(includer, file):
                        causes.append(cause)
                    elif includer not in seen:
                        seen.append(includer)
            self._files[path] = max(causes, key=lambda cause: "=" in cause, default=self._as_a_start(path))
        return self._files[path]

    def _as_a_start(self, path: str) -> str:
        """Return why the compiler is not given this file itself."""
        is_included = bool(self._graph.includers.get(path))
        if path in self._named or path in self._settings.units:
            return ""
        if not is_unit_file(path):
            is_unused = self._has_a_build and not self._may_be_included_unseen(path)
            return _NOT_INCLUDED if is_unused else ""
        if self._has_database:
            return "in files that the compilation database does not list"
        if self._builds.may_compile(path) and (self._builds.are_known or not is_included):
            return ""
        switch = self._builds.switch_that_compiles(path)
        return f"in files that are built only with {switch}" if switch else "in files that no build compiles"

    @cached_property
    def _has_database(self) -> bool:
        return not self._settings.units.isdisjoint(self.sources)

    @cached_property
    def _has_a_build(self) -> bool:
        """Whether the tree is more than headers for others to include."""
        units = [path for path in self._port.sources if is_unit_file(path)]
        return (self._has_database or self._builds.are_known or any(map(self._port.has_main, units))) and any(
            path.endswith(".cu") or self._graph.included.get(path) for path in units
        )

    def _may_be_included_unseen(self, path: str) -> bool:
        """Whether a macro, a flag of the build, or an include that was taken for a namesake's may name the file."""
        name = path.rpartition("/")[2]
        if len(self._port.namesakes(name)) > 1 and name in self._included_by_search:
            return True
        is_computed = any(posixpath.splitext(name)[0] in text for text in self._texts_with_header_macros)
        return is_computed or self._builds.forces(name)

    @cached_property
    def _included_by_search(self) -> frozenset[str]:
        """The base names of the includes that were not found beside their includer."""
        targets = self._graph.targets.items()
        searched = (name for (path, name), found in targets if joined(posixpath.dirname(path), name) != found)
        return frozenset(map(posixpath.basename, searched))

    @cached_property
    def _texts_with_header_macros(self) -> list[str]:
        """The `#define` lines, the build files and the `-D`, if any file has an `#include MACRO`."""
        texts = [source.text for source in self.sources.values()]
        if not any(map(_COMPUTED_INCLUDE.search, texts)):
            return []
        lines = (
            line for text in texts for line in re.findall(r"#[ \t]*(?:define\b|include[ \t]+\w).*", text)
        )
        return ["\n".join([*lines, *self._settings.definitions]), *self._builds.texts]

    def _of_includes(self, includer: str, path: str) -> str:
        own = self._settings.commands.get(includer)
        if includer not in self.sources or (own and path in own.forced):
            return ""
        syntax, targets = self._syntax(includer), self._graph.targets
        lines = (one for one in syntax.includes if targets.get((includer, one.name)) == path)
        return _if_all([self._of_arm(includer, syntax.arms.at(one.start)) for one in lines])

    def _syntax(self, path: str) -> FileSyntax:
        if path not in self._syntaxes:
            source = self.sources[path]
            self._syntaxes[path] = FileSyntax(
                source, compiler_passes(self._target, self._settings, source, {})
            )
        return self._syntaxes[path]

    def _of_arm(self, path: str, arm: Arm) -> str:
        if arm.taken is not Taken.MAYBE:
            return _NEVER_TAKEN if arm.taken is Taken.NEVER else ""
        causes = (self._if_decided(path, directive, holds) for directive, holds in reversed([*_tests(arm)]))
        return next(filter(None, causes), "")

    def _if_decided(self, path: str, directive: Directive, holds: bool) -> str:
        """Return which macro makes a condition come out other than `holds`."""
        tokens = self._syntax(path).tokens
        words = filter(is_word, tokens.texts[directive.operand.start : directive.operand.stop])
        off = {word: cause for word in words if word != "defined" and (cause := self._of_macro(word))}
        value = condition_value(tokens, directive, dict.fromkeys(off, UNDEFINED)) if off else None
        return next(iter(off.values())) if value is not None and bool(value) != holds else ""

    def _of_macro(self, name: str) -> str:
        """Return why a macro is never defined."""
        if name not in self._macros:
            self._macros[name] = ""  # What it is within the test round its own definition.
            self._macros[name] = self._why_undefined(name)
        return self._macros[name]

    def _why_undefined(self, name: str) -> str:
        rules, given = self._target.rules, self._settings.macros.get(name, UNDEFINED)
        if given != UNDEFINED or name in self._target.macros or name in rules.macros or name in rules:
            return ""
        if guard := rules.guards.get(name):
            is_absent = not guard.library.is_implicit and _if_all([*self._of_library(name)] or ["none"])
            return f"under {name}, since no compiled file includes {guard.library.name}" if is_absent else ""
        if not (self._has_database or self._builds.are_known):
            return ""
        if name in self._database.any_macros if self._has_database else self._builds.may_define(name):
            return ""
        definitions = [self.of_place(path, offset) for path, offset in self._definitions(name)]
        if not all(definitions):
            return ""
        if switch := self._builds.switch_that_defines(name):
            return f"under {name}, which the build defines only with {switch}"
        is_users = (definitions or _READS_AS_A_SWITCH.fullmatch(name)) and not self._lacks_a_configuration
        is_off = name in _OF_WINDOWS or (is_users and not name.startswith("_"))
        return f"under {name}, which this build does not define" if is_off else ""

    def _definitions(self, name: str) -> Iterator[tuple[str, int]]:
        line = re.compile(rf"#[\s\\]*define[\s\\]+{re.escape(name)}\b")
        for path, source in self.sources.items():
            yield from (
                (path, one.start()) for one in (line.finditer(source.text) if name in source.text else ())
            )

    def _of_library(self, guard: str) -> Iterator[str]:
        """Yield an answer for each include of a header of the guard's library."""
        rules = self._target.rules
        for path, names in self._graph.unresolved.items():
            own = {
                n for n in names if any(r.library == rules.guards[guard].library for r in rules.for_header(n))
            }
            if own and path not in self.sources:
                yield ""
            elif own:
                lines = [one.start for one in self._syntax(path).includes if one.name in own]
                yield _if_all([self.of_place(path, offset) for offset in lines])

    @cached_property
    def _lacks_a_configuration(self) -> bool:
        """Whether a header that the build may write, such as `config.h`, was not found."""
        names = (name for name in self._graph.system_headers if not is_standard_header(name))
        return any(re.search(r"(?i)conf|option|setting|feature|define", name) for name in names)


def _if_all(causes: list[str]) -> str:
    return causes[0] if causes and all(causes) else ""


def _tests(arm: Arm | None) -> Iterator[tuple[Directive, bool]]:
    """Yield each condition on the way to an arm, from the innermost, and whether it must hold."""
    while arm and arm.directive:
        if not arm.is_guard:
            yield arm.directive, True
        earlier = arm.previous
        while earlier and earlier.directive:
            yield earlier.directive, False
            earlier = earlier.previous
        arm = arm.parent
