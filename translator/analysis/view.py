"""What the user's names mean to one file of a project."""

from collections.abc import Callable, Container, Iterable, Mapping, Set
from itertools import chain, count
from operator import attrgetter
from posixpath import dirname
from typing import TYPE_CHECKING, TypeVar

from translator.analysis.closure import closure
from translator.analysis.facts import FileFacts, FunctionFact, Name, Named, Variable
from translator.analysis.files import STANDARD_HEADERS, is_cuda_file
from translator.analysis.includes import is_bundled
from translator.lazy import cached_property
from translator.source.limits import MACRO_DEPTH
from translator.syntax.keywords import EXECUTION_SPACES
from translator.syntax.macros import Definition
from translator.syntax.outline import Kind
from translator.syntax.taken import Taken

if TYPE_CHECKING:
    from translator.analysis.project import Project

_Value = TypeVar("_Value")

NAMES, FUNCTIONS, VARIABLES = (attrgetter(f"{kind}_by_name") for kind in ("names", "functions", "variables"))
MANY_FILES = 32
"""A view of more files than this is worth an index, and what is worked out from it is worth sharing."""
_MOST_SIGHTS = 16
_NO_WORDS = frozenset[str]()
_ALIASES = (Kind.MACRO, Kind.TYPE)


class View:
    """The project as one file sees it: what it includes, and what its includers include."""

    def __init__(self, project: "Project", path: str) -> None:
        self.project = project
        self.path = path
        self._declarations: dict[str, list[Name]] = {}
        self._functions: dict[str, list[FunctionFact]] = {}
        self._spaces: dict[frozenset[str], frozenset[str]] = {}
        self._definitions: dict[str, list[Definition]] = {}
        self._meanings: dict[str, frozenset[str]] = {}

    @cached_property
    def _includers(self) -> frozenset[str]:
        return self.project.graph.above(self.path)

    @cached_property
    def units(self) -> frozenset[str]:
        """The compiled files that this file is part of."""
        return frozenset(path for path in self._includers if path in self.project.units)

    @cached_property
    def visible(self) -> frozenset[str]:
        return self.project.graph.below(self._includers)

    def shared(self, kind: str, make: Callable[["View"], _Value]) -> _Value:
        """Return a result that depends only on the `visible` files and on this file's folder.

        The headers under an umbrella header all see the same files, and would each work it out.
        """
        if len(self.visible) <= MANY_FILES:
            return make(self)
        key = self.visible, dirname(self.path)
        return self.project.shared(kind, _MOST_SIGHTS, key, lambda project: make(project.view(self.path)))

    def surely_includes(self, path: str) -> bool:
        """Return whether a file is read whenever this one is, rather than only under some `#if`."""
        return path == self.path or path in self._surely_included

    @cached_property
    def _surely_included(self) -> frozenset[str]:
        def always(path: str) -> Iterable[str]:
            headers = (one for one in self.project.interface(path).headers if one.taken is Taken.ALWAYS)
            return filter(None, (self.project.graph.targets.get((path, one.name)) for one in headers))

        return closure(self._includers, always)

    def is_declared_by_user(self, name: str) -> bool:
        """Return whether any file of the project declares a name, other than to stand for another vendor's."""
        return any(
            not one.is_vendor_alias or (one.taken is Taken.ALWAYS and self.surely_includes(one.path))
            for one in self.project.names.get(name, ())
        )

    def definitions(self, name: str) -> list[Definition]:
        """Return each `#define` and `#undef` of a name, also in dead arms."""
        if name not in self._definitions:
            self._definitions[name] = [one for table in self._defined if name in table for one in table[name]]
        return self._definitions[name]

    @cached_property
    def _defined(self) -> list[Mapping[str, list[Definition]]]:
        return [facts.definitions_by_name for facts in self._interfaces if facts.definitions]

    def defines_under(self, words: Set[str]) -> bool:
        """Return whether some macro is defined under a test of, or in terms of, any of these words."""
        return not all(
            words.isdisjoint(facts.tested_by_definitions) and words.isdisjoint(facts.macro_words)
            for facts in self._interfaces
        )

    @cached_property
    def facts(self) -> list[FileFacts]:
        return [self.project.files[path] for path in sorted(self.visible)]

    @cached_property
    def _interfaces(self) -> list[FileFacts]:
        self.project.reads["interfaces"] |= self.visible
        return list(map(self.project.catalog.__getitem__, sorted(self.visible)))

    @cached_property
    def system_headers(self) -> frozenset[str]:
        return self.project.headers_of(self.visible)

    @cached_property
    def used_namespaces(self) -> frozenset[str]:
        """The namespaces that the user opens, which do not reach into a bundled header's own."""
        users = (facts for facts in self._interfaces if not is_bundled(facts.path))
        return _NO_WORDS if is_bundled(self.path) else _NO_WORDS.union(*(f.used_namespaces for f in users))

    @cached_property
    def namespace_aliases(self) -> Mapping[str, str]:
        aliases = {name: full for facts in self._interfaces for name, full in facts.namespace_aliases.items()}
        return aliases | dict(self.project.interface(self.path).namespace_aliases)

    @cached_property
    def has_unfound_header(self) -> bool:
        """Whether some header of the user's was not found, so that names may be declared out of sight."""
        from_quotes = (header.name for facts in self._interfaces for header in facts.headers if header.quoted)
        return not self.system_headers.isdisjoint(from_quotes)

    @cached_property
    def has_uneven_macro(self) -> bool:
        """Whether some macro opens or closes a bracket, so that the code's own need not pair up."""
        return any(facts.has_uneven_macro for facts in self._interfaces)

    @cached_property
    def is_nvcc_code(self) -> bool:
        """Whether nvcc compiles this file as CUDA, with all that it declares unasked."""
        return (
            any(map(is_cuda_file, self.units | {self.path}))
            or not EXECUTION_SPACES.isdisjoint(self.project.files[self.path].words)
            or any(self.project.interface(path).has_launch for path in self.units | {self.path})
        )

    @cached_property
    def macros(self) -> list[Name]:
        return list(chain.from_iterable(facts.macros for facts in self._interfaces))

    def has_macro_with(self, words: frozenset[str]) -> bool:
        return not all(words.isdisjoint(facts.macro_words) for facts in self._interfaces)

    def macros_with(self, words: frozenset[str]) -> list[Name]:
        """Return the macros whose body holds any of these tokens."""
        files = (facts for facts in self._interfaces if not words.isdisjoint(facts.macro_words))
        return [name for facts in files for name in facts.macros if not words.isdisjoint(name.words)]

    @cached_property
    def function_macros(self) -> frozenset[str]:
        """Those that may paste or call something, as opposed to constants."""
        return _NO_WORDS.union(*(facts.function_macros for facts in self._interfaces))

    @cached_property
    def vector_aliases(self) -> frozenset[str]:
        """The user's typedefs and macros that mention a built-in vector type."""
        return _NO_WORDS.union(*(facts.vector_aliases for facts in self._interfaces))

    @cached_property
    def constructed(self) -> frozenset[str]:
        """The classes whose default construction does something."""
        return _NO_WORDS.union(*(facts.constructed for facts in self._interfaces))

    @cached_property
    def constructors(self) -> frozenset[str]:
        """The classes that declare a constructor or a destructor."""
        return _NO_WORDS.union(*(facts.constructors for facts in self._interfaces))

    def includes_standard_header(self, name: str) -> bool:
        """Return whether a C header is included, in either spelling. <cmath> does not count for <math.h>."""
        spellings = [name] if name == "math.h" else [name, f"c{name.removesuffix('.h')}"]
        return name in STANDARD_HEADERS and not self.system_headers.isdisjoint(spellings)

    def mentions(self, words: frozenset[str]) -> bool:
        """Return whether any visible file holds one of these words."""
        return not all(words.isdisjoint(facts.words) for facts in self.facts)

    def is_passed_to_macro(self, word: str) -> bool:
        """Return whether the word is a whole argument of some call, so that a macro could paste it."""
        return any(word in facts.lone_arguments for facts in self.facts)

    def declarations(self, name: str) -> list[Name]:
        if name not in self._declared:
            return []
        if name not in self._declarations:
            self._declarations[name] = self._named(name, NAMES)
        return self._declarations[name]

    @cached_property
    def _declared(self) -> Container[str]:
        """At least every name that a visible file declares."""
        if len(self._interfaces) > MANY_FILES:
            return self.project.catalog.declaring.index
        return _NO_WORDS.union(*map(NAMES, self._interfaces))

    def functions(self, name: str) -> list[FunctionFact]:
        if name not in self._declared:
            return []
        if name not in self._functions:
            self._functions[name] = found = self._named(name, FUNCTIONS)
            self.project.reads["files"].update([function.path for function in found if function.is_defined])
        return self._functions[name]

    def variables(self, name: str) -> list[Variable]:
        return self._named(name, VARIABLES)

    def _named(self, name: str, of_file: Callable[[FileFacts], Mapping[str, list[Named]]]) -> list[Named]:
        files, catalog = self._interfaces, self.project.catalog
        if len(files) > MANY_FILES and len(holders := catalog.declaring[name]) < len(files):
            files = [catalog[path] for path in holders if path in self.visible]
        return [item for table in map(of_file, files) if name in table for item in table[name]]

    def expand(self, words: Iterable[str]) -> frozenset[str]:
        """Return these words, and all that they stand for through the user's macros, typedefs and base classes."""
        found = fresh = frozenset(words)
        for depth in count():
            declared = filter(self._declared.__contains__, fresh)
            if not (fresh := _NO_WORDS.union(*map(self._meaning, declared)) - found):
                break
            MACRO_DEPTH.check(depth)
            found |= fresh
        return found

    def _meaning(self, word: str) -> frozenset[str]:
        if word not in self._meanings:
            aliases = (name.words for name in self.declarations(word) if name.kind in _ALIASES)
            self._meanings[word] = _NO_WORDS.union(*aliases)
        return self._meanings[word]

    def spaces(self, specifiers: frozenset[str]) -> frozenset[str]:
        """Return the execution spaces that a function's specifiers name, directly or through macros."""
        if specifiers not in self._spaces:
            macros = self.macro_names & specifiers
            self._spaces[specifiers] = (
                specifiers | self.expand(macros) if macros else specifiers
            ) & EXECUTION_SPACES
        return self._spaces[specifiers]

    def is_class(self, word: str) -> bool:
        """Return whether a word names a struct, class or enum of the user's, rather than a typedef."""
        return any(name.kind is Kind.TYPE and "typedef" not in name.words for name in self.declarations(word))

    def is_macro(self, word: str) -> bool:
        return word in self.macro_names

    @cached_property
    def macro_names(self) -> frozenset[str]:
        return _NO_WORDS.union(*(facts.macro_names for facts in self._interfaces))
