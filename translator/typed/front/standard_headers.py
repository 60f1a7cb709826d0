"""The common headers of the C++ library, and the units that may read them all precompiled with no change of meaning.

A unit notices a header that it has not included yet only by a name that this header adds.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from translator.analysis.closure import closure
from translator.analysis.includes import is_bundled
from translator.rewrite.context import Context
from translator.syntax.directives import Include
from translator.syntax.outline import Kind
from translator.syntax.taken import Taken
from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import RECORDS, K

STANDARD_HEADERS = tuple(
    """algorithm array chrono fstream functional iomanip iostream iterator map memory numeric queue random set sstream
    stdexcept string tuple unordered_map unordered_set vector""".split()
)
_CLASSES = RECORDS | {K.CLASS_TEMPLATE, K.PARTIAL_SPECIALIZATION}
_OPEN_SCOPES = (K.LINKAGE, K.UNEXPOSED_DECL, K.ENUM)
_MAY_HIDE_STD = (Kind.TYPE, Kind.MACRO)
_Providers = Mapping[str, frozenset[str]]


@dataclass(frozen=True)
class AddedNames:
    """What the standard headers add to CUDA's declarations, each name with the files that declare it."""

    everywhere: _Providers = field(default_factory=dict)
    """Macros, and names in the global namespace."""
    in_std: _Providers = field(default_factory=dict)
    files_of: _Providers = field(default_factory=dict)
    """For each header as an `#include` names it, all the files that it reads."""

    def can_affect(self, unit: Mapping[str, Context]) -> bool:
        """Return whether a unit might mean something else after all the standard headers.

        It has its files by path, and first those that the compiler starts with.
        """
        own = [context for path, context in unit.items() if not is_bundled(path)]
        settings = next(iter(unit.values())).job.settings
        facts = [context.job.project.files[context.source.path] for context in own]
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
        wanted = self.everywhere, {name: self.in_std[name] for name in self.in_std.keys() & sought}
        walks = (_EarlyUses(unit, providers, self.files_of) for providers in wanted)
        return any(walk.are_in(path, set()) for walk in walks for path in unit)


@dataclass
class _EarlyUses:
    """Follows a unit's includes, to find a name that is used before its header has surely been read."""

    unit: Mapping[str, Context]
    providers: _Providers
    files_of: _Providers
    seen: set[str] = field(default_factory=set)

    def are_in(self, path: str, read: set[str]) -> bool:
        """`read` has the system's files that have been read, and gains those that this file surely reads."""
        if path in self.seen or path not in self.unit:
            return False
        self.seen.add(path)
        context = self.unit[path]
        syntax, tokens, targets = context.syntax, context.tokens, context.job.project.graph.targets
        names = () if is_bundled(path) else self.providers.keys() & tokens.words
        steps: list[tuple[int, str | Include]] = [(one.start, one) for one in syntax.includes]
        steps += ((min(tokens.starts[at] for at in tokens.find(name)), name) for name in names)
        for _, step in sorted(steps, key=itemgetter(0)):
            if isinstance(step, str):
                if read.isdisjoint(self.providers[step]):
                    return True
                continue
            is_sure = min(syntax.arms.at(step.start).taken_by_pass) is Taken.ALWAYS
            if included := targets.get((path, step.name)):
                if self.are_in(included, read if is_sure else set(read)):
                    return True
            elif is_sure:
                read.update(self.files_of.get(step.name, ()))
        return False


def _packs(context: Context) -> bool:
    lines = (one.operand[:1] for one in context.syntax.directives if one.kind == "pragma")
    operators = (range(at + 2, at + 3) for at in context.tokens.find("_Pragma"))
    return any("pack" in text for run in (*lines, *operators) for text in context.texts[run.start : run.stop])


def _stands_alone(name: str, context: Context) -> bool:
    return any(context.texts[at - 1] not in (".", "->") for at in context.tokens.find(name))


def _sought_in_std(context: Context) -> Iterator[str]:
    """Yield the names after `std::`, and the user's functions that an argument of a type of `std` may go to."""
    for at in context.tokens.find("std"):
        yield from context.texts[at + 2 : at + 3]
    view = context.view
    for function in context.syntax.outline.functions:
        declared, head = function.declared, context.texts[function.start : function.body or function.end]
        if declared.is_member or "__global__" in declared.specifiers:
            continue
        named = (one for word in head for one in view.declarations(word))
        if (
            "template" in declared.specifiers
            or "std" in head
            or any(one.kind in _MAY_HIDE_STD for one in named)
        ):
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
