"""The facts of all files, joined: who sees whom, what is compiled, and what the user's names mean."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TypeVar

from translator.analysis.closure import closure
from translator.analysis.facts import FileFacts, FunctionFact, Name, Variable
from translator.analysis.files import STANDARD_HEADERS, is_cuda_file, is_unit_file
from translator.analysis.includes import IncludeGraph
from translator.syntax.arms import Taken
from translator.syntax.assembly import ASM_KEYWORDS
from translator.syntax.keywords import EXECUTION_SPACES
from translator.syntax.outline import Kind
from translator.syntax.vectors import VECTOR_TYPES

_Named = TypeVar("_Named", Name, FunctionFact, Variable)


def _by_name(groups: Iterable[Iterable[_Named]]) -> dict[str, list[_Named]]:
    index = defaultdict(list)
    for item in chain.from_iterable(groups):
        index[item.name].append(item)
    return dict(index)


@dataclass(frozen=True)
class Project:
    files: Mapping[str, FileFacts]
    outside: frozenset[str]
    """Files that were read for their names but are not being translated."""
    graph: IncludeGraph
    listed_units: frozenset[str] = frozenset()
    """Files that a compilation database says are compiled."""

    @cached_property
    def units(self) -> frozenset[str]:
        """The files that are compiled rather than included."""
        found = {path for path in self.files if is_unit_file(path) and not self.graph.includers.get(path)}
        return frozenset(found | (self.listed_units & self.files.keys())) - self.outside

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word of the project, each member that it reads as `.name`, and each `<header>` from beyond it."""
        members = frozenset[str]().union(*(facts.members for facts in self.files.values()))
        marked = {f".{name}" for name in members} | {f"<{name}>" for name in self.system_headers}
        return frozenset(marked).union(*(facts.words for facts in self.files.values()))

    @cached_property
    def names(self) -> Mapping[str, list[Name]]:
        return _by_name(facts.names for facts in self.files.values())

    @cached_property
    def functions(self) -> Mapping[str, list[FunctionFact]]:
        return _by_name(facts.functions for facts in self.files.values())

    @cached_property
    def variables(self) -> Mapping[str, list[Variable]]:
        return _by_name(facts.variables for facts in self.files.values())

    @cached_property
    def macros(self) -> list[Name]:
        return [name for same in self.names.values() for name in same if name.kind is Kind.MACRO]

    @cached_property
    def function_macros(self) -> frozenset[str]:
        """Those that may paste or call something, as opposed to constants."""
        return frozenset(name.name for name in self.macros if not name.words.isdisjoint(("##", "(")))

    @cached_property
    def assembly_macros(self) -> list[Name]:
        return [name for name in self.macros if not name.words.isdisjoint(ASM_KEYWORDS)]

    @cached_property
    def vector_aliases(self) -> frozenset[str]:
        """The user's typedefs and macros that mention a built-in vector type."""
        every = (
            name for same in self.names.values() for name in same if name.kind in (Kind.MACRO, Kind.TYPE)
        )
        return frozenset(name.name for name in every if name.words & VECTOR_TYPES)

    @cached_property
    def system_headers(self) -> frozenset[str]:
        return self.headers_of(self.files)

    def headers_of(self, paths: Iterable[str]) -> frozenset[str]:
        """The headers from beyond the project that these files may include."""
        return frozenset(
            header.name
            for path in paths
            for header in self.files[path].headers
            if header.taken is not Taken.NEVER and (path, header.name) not in self.graph.targets
        )

    def view(self, path: str) -> "View":
        return View(self, path)


@dataclass(frozen=True)
class View:
    """The project as one file sees it: what it includes, and what its includers include."""

    project: Project
    path: str

    @cached_property
    def units(self) -> frozenset[str]:
        """The compiled files that this file is part of."""
        return self.project.graph.above(self.path) & self.project.units

    @cached_property
    def visible(self) -> frozenset[str]:
        return self.project.graph.below(self.project.graph.above(self.path))

    @cached_property
    def facts(self) -> list[FileFacts]:
        return [self.project.files[path] for path in sorted(self.visible)]

    @cached_property
    def system_headers(self) -> frozenset[str]:
        return self.project.headers_of(self.visible)

    @cached_property
    def used_namespaces(self) -> frozenset[str]:
        return frozenset[str]().union(*(facts.used_namespaces for facts in self.facts))

    @cached_property
    def namespace_aliases(self) -> Mapping[str, str]:
        aliases = {name: full for facts in self.facts for name, full in facts.namespace_aliases.items()}
        return aliases | dict(self.project.files[self.path].namespace_aliases)

    @cached_property
    def has_unfound_header(self) -> bool:
        """Whether some header of the user's was not found, so that names may be declared out of sight."""
        from_quotes = (header.name for facts in self.facts for header in facts.headers if header.quoted)
        return not self.system_headers.isdisjoint(from_quotes)

    @cached_property
    def has_uneven_macro(self) -> bool:
        """Whether some macro opens or closes a bracket, so that the code's own need not pair up."""
        return any(facts.has_uneven_macro for facts in self.facts)

    @cached_property
    def is_nvcc_code(self) -> bool:
        """Whether nvcc compiles this file as CUDA, with all that it declares unasked."""
        own = self.project.files[self.path]
        return (
            any(map(is_cuda_file, self.units | {self.path}))
            or not EXECUTION_SPACES.isdisjoint(own.words)
            or any(self.project.files[path].has_launch for path in self.units | {self.path})
        )

    @cached_property
    def macros(self) -> list[Name]:
        return [name for facts in self.facts for name in facts.names if name.kind is Kind.MACRO]

    @cached_property
    def function_macros(self) -> frozenset[str]:
        """Those that may paste or call something, as opposed to constants."""
        return frozenset(name.name for name in self.macros if not name.words.isdisjoint(("##", "(")))

    @cached_property
    def vector_aliases(self) -> frozenset[str]:
        """The user's typedefs and macros that mention a built-in vector type."""
        every = (name for facts in self.facts for name in facts.names if name.kind in (Kind.MACRO, Kind.TYPE))
        return frozenset(name.name for name in every if name.words & VECTOR_TYPES)

    def functions(self, name: str) -> list[FunctionFact]:
        return [found for found in self.project.functions.get(name, ()) if found.path in self.visible]

    def variables(self, name: str) -> list[Variable]:
        return [found for found in self.project.variables.get(name, ()) if found.path in self.visible]

    def qualifier_macros(self) -> frozenset[str]:
        """Macros such as `HOST_DEVICE`, which stand for nothing but specifiers."""
        return frozenset(
            name.name
            for facts in self.facts
            for name in facts.names
            if name.kind is Kind.MACRO and name.words & EXECUTION_SPACES and "(" not in name.words
        )

    def includes_standard_header(self, name: str) -> bool:
        """In either spelling; but <cmath> lacks some of <math.h>."""
        spellings = [name] if name == "math.h" else [name, f"c{name.removesuffix('.h')}"]
        return name in STANDARD_HEADERS and not self.system_headers.isdisjoint(spellings)

    def is_passed_to_macro(self, word: str) -> bool:
        """Whether the word is a whole argument of some call, so that a macro could paste it."""
        return any(word in facts.lone_arguments for facts in self.facts)

    def declarations(self, name: str) -> list[Name]:
        return [found for found in self.project.names.get(name, ()) if found.path in self.visible]

    def expand(self, words: Iterable[str]) -> frozenset[str]:
        """These words, and all that they stand for through the user's macros, typedefs and base classes."""

        def meanings(word: str) -> Iterable[str]:
            aliases = (name for name in self.declarations(word) if name.kind in (Kind.MACRO, Kind.TYPE))
            return chain.from_iterable(name.words for name in aliases)

        return closure(words, meanings)

    def spaces(self, specifiers: frozenset[str]) -> frozenset[str]:
        """The execution spaces that a function's specifiers name, directly or through macros."""
        direct = specifiers & EXECUTION_SPACES
        through_macros = self.expand(word for word in specifiers if self.is_macro(word))
        return direct | (through_macros & EXECUTION_SPACES)

    def is_class(self, word: str) -> bool:
        """Whether a word names a struct, class or enum of the user's, rather than a typedef."""
        return any(name.kind is Kind.TYPE and "typedef" not in name.words for name in self.declarations(word))

    def is_macro(self, word: str) -> bool:
        return any(name.kind is Kind.MACRO for name in self.declarations(word))
