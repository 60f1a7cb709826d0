"""What one file tells the rest of the project: small, frozen, and cheap to send between processes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple, TypeVar

from translator.analysis.device_facts import DeviceFacts
from translator.analysis.packed import Header
from translator.lazy import cached_property
from translator.source.file import SourceFile
from translator.syntax.declarations import parameter_types
from translator.syntax.file import FileSyntax
from translator.syntax.macros import Definition
from translator.syntax.outline import Kind, Scope
from translator.syntax.taken import Taken
from translator.syntax.vectors import VECTOR_TYPES

is_other_vendors = re.compile(r"(?i:hip|roc|musa|mublas|mufft|murand|musparse)|(?:mu|mc)[A-Z]|MU[_a-z]").match


class Name(NamedTuple):
    """A name that the user declares outside any function."""

    name: str
    kind: Kind
    path: str
    scope: Scope
    taken: Taken
    words: frozenset[str]
    """A macro's body, a declaration's specifiers, or a class's bases."""
    is_member: bool = False
    rank: int = 0
    """How many extents it has, if it is an array."""

    @property
    def is_vendor_alias(self) -> bool:
        """Whether it is a macro that stands for another vendor's name, as in `#define cudaFree hipFree`."""
        return self.kind is Kind.MACRO and any(map(is_other_vendors, self.words))


class FunctionFact(NamedTuple):
    name: str
    path: str
    scope: Scope
    specifiers: frozenset[str]
    parameter_list: str
    """Its tokens, with blanks between."""
    is_defined: bool
    calls: frozenset[str]
    """The names that a definition calls or launches, also in default arguments and member initializers."""
    words: frozenset[str] = frozenset()
    """All the tokens of its parameters and body."""
    has_defaults: bool = False
    is_destructor: bool = False

    @property
    def parameter_types(self) -> tuple[str, ...]:
        return _types_in(self.parameter_list)

    @property
    def signature(self) -> tuple[Scope, tuple[str, ...]]:
        """The innermost scope and the parameters' types as written, which tell namesakes apart."""
        types = self.parameter_types
        return self.scope[-1:], () if types == ("void",) else types


@lru_cache(maxsize=4096)
def _types_in(parameter_list: str) -> tuple[str, ...]:
    """Read a function's parameters only now, since few are ever compared."""
    syntax = FileSyntax(SourceFile("", parameter_list))
    return parameter_types(syntax.brackets, syntax.tokens.code.start)


class Variable(NamedTuple):
    """A variable in one of the GPU's named memory spaces."""

    name: str
    path: str
    space: str
    is_extern: bool
    function: str | None


Named = TypeVar("Named", Name, FunctionFact, Variable, Definition)


def _by_name(items: Iterable[Named]) -> dict[str, list[Named]]:
    index = defaultdict(list)
    for item in items:
        index[item.name].append(item)
    return dict(index)


@dataclass(frozen=True)
class FileFacts:
    path: str
    words: frozenset[str]
    members: frozenset[str]
    """The words that follow `.` or `->`."""
    lone_arguments: frozenset[str]
    """The tokens that are a whole argument of some call."""
    headers: tuple[Header, ...]
    names: tuple[Name, ...]
    functions: tuple[FunctionFact, ...]
    variables: tuple[Variable, ...]
    definitions: tuple[Definition, ...]
    """Those in dead arms too."""
    constructed: frozenset[str]
    """The classes whose default construction does something."""
    used_namespaces: frozenset[str]
    namespace_aliases: Mapping[str, str]
    has_launch: bool
    has_uneven_macro: bool
    device: DeviceFacts

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the named tuples as columns, which is much quicker."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return _from_columns, (values | {name: [*zip(*values[name], strict=True)] for name in _ROW_TYPES},)

    def interface(self) -> "FileFacts":
        """Return the facts without those that an edit within a function's body may change."""
        none = frozenset[str]()
        functions = (f._replace(calls=none, words=none) if f.is_defined else f for f in self.functions)
        return replace(self, words=none, members=none, lone_arguments=none, functions=tuple(functions))

    @cached_property
    def names_by_name(self) -> Mapping[str, list[Name]]:
        return _by_name(self.names)

    @cached_property
    def functions_by_name(self) -> Mapping[str, list[FunctionFact]]:
        return _by_name(self.functions)

    @cached_property
    def functions_by_specifier(self) -> Mapping[str, set[str]]:
        index = defaultdict(set)
        for function in self.functions:
            for word in function.specifiers:
                index[word].add(function.name)
        return dict(index)

    @cached_property
    def variables_by_name(self) -> Mapping[str, list[Variable]]:
        return _by_name(self.variables)

    @cached_property
    def definitions_by_name(self) -> Mapping[str, list[Definition]]:
        return _by_name(self.definitions)

    @cached_property
    def tested_by_definitions(self) -> frozenset[str]:
        """The words of the conditions that any `#define` stands under."""
        return frozenset(re.findall(r"\w+", " ".join({one.test for one in self.definitions})))

    @cached_property
    def macros(self) -> list[Name]:
        return [name for name in self.names if name.kind is Kind.MACRO]

    @cached_property
    def macro_words(self) -> frozenset[str]:
        return frozenset[str]().union(*(name.words for name in self.macros))

    @cached_property
    def macro_names(self) -> frozenset[str]:
        return frozenset(name.name for name in self.macros)

    @cached_property
    def constructors(self) -> frozenset[str]:
        return frozenset(
            function.name for function in self.functions if function.scope[-1:] == (function.name,)
        )

    @cached_property
    def function_macros(self) -> frozenset[str]:
        return frozenset(name.name for name in self.macros if "(" in name.words or "##" in name.words)

    @cached_property
    def extents(self) -> list[Name]:
        """The names that are declared with `dim3` or `uint3`."""
        return [name for name in self.names if "dim3" in name.words or "uint3" in name.words]

    @cached_property
    def vector_aliases(self) -> frozenset[str]:
        mentioning = (name for name in self.names if not name.words.isdisjoint(VECTOR_TYPES))
        return frozenset(name.name for name in mentioning if name.kind in (Kind.MACRO, Kind.TYPE))


_ROW_TYPES = {
    "headers": Header,
    "names": Name,
    "functions": FunctionFact,
    "variables": Variable,
    "definitions": Definition,
}


def _from_columns(values: dict[str, Any]) -> FileFacts:
    for name, row_type in _ROW_TYPES.items():
        values[name] = tuple(map(tuple.__new__, repeat(row_type), zip(*values[name], strict=True)))
    return FileFacts(**values)
