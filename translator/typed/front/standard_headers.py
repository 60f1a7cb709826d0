"""The common headers of the C++ library, and the units that may read them all precompiled with no change of meaning.

A unit notices a header that it does not include only by a name that this header adds.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field

from translator.analysis.closure import closure
from translator.analysis.includes import is_bundled
from translator.rewrite.context import Context
from translator.syntax.outline import Kind
from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import RECORDS, K

STANDARD_HEADERS = tuple(
    """algorithm array chrono fstream functional iomanip iostream iterator map memory numeric queue random set sstream
    stdexcept string tuple unordered_map unordered_set vector""".split()
)
_CLASSES = RECORDS | {K.CLASS_TEMPLATE, K.PARTIAL_SPECIALIZATION}
_OPEN_SCOPES = (K.LINKAGE, K.UNEXPOSED_DECL, K.ENUM)
_Providers = Mapping[str, frozenset[str]]


@dataclass(frozen=True)
class AddedNames:
    """What the standard headers add to CUDA's declarations, each name with the files that declare it."""

    everywhere: _Providers = field(default_factory=dict)
    """Macros, and names in the global namespace."""
    in_std: _Providers = field(default_factory=dict)
    files_of: _Providers = field(default_factory=dict)
    """For each header as an `#include` names it, all the files that it reads."""

    def can_affect(self, unit: Sequence[Context], headers: Set[str]) -> bool:
        """Return whether a unit that includes `headers` might mean something else after all the standard headers."""
        own = [context for context in unit if not is_bundled(context.source.path)]
        settings, facts = unit[0].job.settings, [c.job.project.files[c.source.path] for c in own]
        words = frozenset[str]().union(*(file.words for file in facts))
        macros = (name.name for file in facts for name in file.names if name.kind is Kind.MACRO)
        if any(map(_packs, own)) or not self.everywhere.keys().isdisjoint([*macros, *settings.macros]):
            return True
        sees_std = any("std" in file.used_namespaces for file in facts)
        sought = {name for context in own for name in _sought_in_std(context)}
        if sees_std:
            sought.update(
                name for name in self.in_std.keys() & words if any(_stands_alone(name, one) for one in own)
            )
        read = frozenset[str]().union(*(self.files_of.get(header, ()) for header in headers))
        return any(
            read.isdisjoint(added[name])
            for added, names in ((self.everywhere, words), (self.in_std, sought))
            for name in added.keys() & names
        )


def _packs(context: Context) -> bool:
    pragmas = (one.operand for one in context.syntax.directives if one.kind == "pragma")
    return any(operand and context.texts[operand.start] == "pack" for operand in pragmas)


def _stands_alone(name: str, context: Context) -> bool:
    return any(context.texts[at - 1] not in (".", "->") for at in context.tokens.find(name))


def _sought_in_std(context: Context) -> Iterator[str]:
    """Yield the names after `std::`, and the user's functions that an argument of a type of `std` may go to."""
    for at in context.tokens.find("std"):
        yield from context.texts[at + 2 : at + 3]
    for function in context.syntax.outline.functions:
        declared, head = function.declared, context.texts[function.start : function.body or function.end]
        if not declared.is_member and ("template" in declared.specifiers or "std" in head):
            yield declared.name


def added_names(top_level: Sequence[Cursor]) -> AddedNames:
    """`top_level` has the macros and includes too."""
    includes, named = defaultdict[str, set[str]](set), dict[str, str]()
    for one in (one for one in top_level if one.kind == K.INCLUDE):
        named[one.name] = one.included_file
        includes[one.place.file].add(one.included_file)
    cudas = closure([""], includes.__getitem__)  # The command line has no file.
    outer = list(_members(one for one in top_level if one.kind != K.INCLUDE))
    std = (
        member for one in outer if one.kind == K.NAMESPACE and one.name == "std" for member in one.children
    )
    in_std = _providers(one for one in _members(std, is_in_std=True) if not one.name.startswith("_"))
    # <iosfwd> declares `ifstream`, which is of no use without the header that defines its template.
    in_std |= {name: in_std[f"basic_{name}"] for name in in_std if f"basic_{name}" in in_std}
    everywhere, only_in_std = (
        {name: frozenset(files) for name, files in found.items() if cudas.isdisjoint(files)}
        for found in (_providers(outer), in_std)
    )
    return AddedNames(
        everywhere, only_in_std, {name: closure([file], includes.__getitem__) for name, file in named.items()}
    )


def _members(declared: Iterable[Cursor], is_in_std: bool = False) -> Iterator[Cursor]:
    """Yield what a scope declares. The inline namespaces of `std` have reserved names."""
    for one in declared:
        yield one
        if one.kind in _OPEN_SCOPES or (is_in_std and one.kind == K.NAMESPACE and one.name.startswith("_")):
            yield from _members(one.children, is_in_std)


def _providers(declared: Iterable[Cursor]) -> dict[str, set[str]]:
    files = defaultdict(set)
    for one in declared:
        is_member = one.parent is not None and one.parent.kind in _CLASSES  # Defined outside its class.
        if not is_member and (one.kind not in _CLASSES or one.ask("isCursorDefinition")):
            files[one.name].add(one.place.file)
    return files
