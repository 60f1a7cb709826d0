"""What device functions reach, across the files that are linked with one: warps, rows, barriers and each other."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from functools import lru_cache
from posixpath import commonprefix, dirname

from translator.analysis.closure import Leading, closure
from translator.analysis.facts import FunctionFact
from translator.analysis.project import View
from translator.lazy import cached_property
from translator.syntax.outline import Kind, Scope

_WARP_WORD = re.compile(
    r"__(?:shfl|ballot|match_a|reduce_|syncwarp|activemask)\w*|__(?:any|all|uni)(?:_sync)?"
    r"|tiled_partition|coalesced_threads|coalesced_group|thread_block_tile|(?:labeled|binary)_partition"
    r'|".*(?:%lane|shfl\.|vote\.|activemask|bar\.warp).*"'
)
_ON_DEVICE = frozenset({"__device__", "__global__"})


@lru_cache(maxsize=4096)
def is_warp_word(token: str) -> bool:
    return bool(_WARP_WORD.fullmatch(token))


class DeviceCode:
    """Functions are known by name, so each answer errs towards reaching more."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._definitions: dict[str, list[FunctionFact]] = {}
        self._beyond: dict[str, frozenset[str]] = {}

    @cached_property
    def functions(self) -> list[FunctionFact]:
        """The device functions and kernels that the file sees, declarations too."""
        view = self._view
        words = _ON_DEVICE.union(
            name
            for name in self._specifiers & view.macro_names
            if view.spaces(frozenset([name])) & _ON_DEVICE
        )
        return [f for facts in view.facts for f in facts.functions if not words.isdisjoint(f.specifiers)]

    @cached_property
    def _specifiers(self) -> frozenset[str]:
        return frozenset[str]().union(*(f.specifiers for facts in self._view.facts for f in facts.functions))

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(function.name for function in self.functions)

    @cached_property
    def kernels(self) -> frozenset[str]:
        return frozenset(f.name for f in self.functions if "__global__" in self._view.spaces(f.specifiers))

    @cached_property
    def external(self) -> frozenset[str]:
        """The device functions that one compiled file declares and another defines."""
        declared, scopes = set(), defaultdict[str, set[Scope]](set)
        for function in self.functions:
            if not function.is_defined:
                declared.add(function.name)
            elif "static" not in function.specifiers:
                scopes[function.name].add(function.scope)
        defined = (name for name in scopes if self._is_declared_elsewhere(name, scopes[name]))
        return frozenset(filter(self._is_external, declared)).union(defined)

    def definitions(self, name: str) -> list[FunctionFact]:
        """Those in sight; for a function that is only declared, those of the nearest other file."""
        if name not in self._definitions:
            found = [f for f in self._view.functions(name) if f.is_defined] if name in self.names else []
            found = [f for f in found if f.scope or self._view.spaces(f.specifiers) & _ON_DEVICE]
            if not found and name in self.names:
                found = self._nearest(f for f in self._view.project.functions[name] if f.is_defined)
            self._definitions[name] = found
        return self._definitions[name]

    def reached(self, names: Iterable[str]) -> frozenset[str]:
        """Every token of these functions or macros, and of all that they name."""
        words = closure(names, self._words)
        return words.union(*map(self._reached_out_of_sight, words & self.names))

    def reaching(self, is_wanted: Callable[[str], bool]) -> Leading[str]:
        """The names for which `reached` holds such a token."""

        def is_goal(word: str) -> bool:
            return is_wanted(word) or (
                word in self.names and any(map(is_wanted, self._reached_out_of_sight(word)))
            )

        return Leading(self._words, is_goal)

    def _reached_out_of_sight(self, name: str) -> frozenset[str]:
        if name not in self._beyond:
            words = frozenset[str]()
            for path in {function.path for function in self.definitions(name)} - self._view.visible:
                other = DeviceCode(self._view.project.view(path))
                words |= closure([name], other._words)
                words |= {"threadIdx.y"} if words & other.row_readers else set()
            self._beyond[name] = words
        return self._beyond[name]

    @cached_property
    def reached_unnamed(self) -> frozenset[str]:
        """What operators and device lambdas reach: any kernel may call them without naming them."""
        every = (f for facts in self._view.facts for f in facts.functions)
        words = (
            f.words
            for f in every
            if "__device__" in f.words or (f.name.startswith("operator") and f.name in self.names)
        )
        return closure(frozenset[str]().union(*words) - self.kernels, self._words)

    @cached_property
    def reached_by_any(self) -> frozenset[str]:
        return closure(self.names, self._words) | self.reached_unnamed

    @cached_property
    def row_readers(self) -> frozenset[str]:
        return frozenset({"threadIdx.y"}).union(*(facts.device.row_readers for facts in self._view.facts))

    @cached_property
    def kernels_with_warps(self) -> frozenset[str]:
        """Volatile memory counts, since lanes in lock step may talk through it."""
        return self._kernels_reaching(lambda word: word == "volatile" or is_warp_word(word))

    @cached_property
    def kernels_reading_rows(self) -> frozenset[str]:
        if any(name.startswith("operator") for name in self.row_readers):
            return self.kernels
        return self._kernels_reaching((self.row_readers | {"thread_index", "thread_rank"}).__contains__)

    def _kernels_reaching(self, is_wanted: Callable[[str], bool]) -> frozenset[str]:
        """A set, since a `Leading` that is kept here would make a cycle, and workers collect none."""
        if any(map(is_wanted, self.reached_unnamed)):
            return self.kernels
        reaching = self.reaching(is_wanted)
        return frozenset(kernel for kernel in self.kernels if kernel in reaching)

    def _words(self, name: str) -> Iterator[str]:
        for function in self.definitions(name):
            yield from function.words
        for declared in self._view.declarations(name):
            if declared.kind is Kind.MACRO or "typedef" in declared.words:
                yield from declared.words

    def _is_external(self, name: str) -> bool:
        project, seen = self._view.project, self._view.functions(name)
        defined_in = {function.path for function in project.functions[name] if function.is_defined}
        declared_in = (f.path for f in seen if not f.is_defined and "static" not in f.specifiers)
        return any(
            defined_in.isdisjoint(project.graph.below([unit]))
            for path in dict.fromkeys(declared_in)
            for unit in project.view(path).units or [path]
        )

    def _is_declared_elsewhere(self, name: str, scopes: Set[Scope]) -> bool:
        """A prototype may be written out in the file that uses it, with no header."""
        same = self._view.project.functions[name]
        defined_in = {other.path for other in same if other.is_defined}
        return any(
            other.path not in defined_in
            and other.path not in self._view.visible
            and other.scope in scopes
            and other.specifiers & _ON_DEVICE
            and defined_in.isdisjoint(self._view.project.view(other.path).visible)
            for other in same
        )

    def _nearest(self, functions: Iterable[FunctionFact]) -> list[FunctionFact]:
        here = dirname(self._view.path) + "/"
        ranked = [(len(commonprefix([here, dirname(f.path) + "/"])), f) for f in functions]
        best = max((shared for shared, _ in ranked), default=0)
        return [function for shared, function in ranked if shared == best]
