"""The call graph of device code, which goes on into the files that are linked with this one."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from posixpath import commonprefix, dirname

from translator.analysis.calls import CallGraph, Edge
from translator.analysis.closure import Reaching, closure
from translator.analysis.device_facts import BLOCK_GROUPS, GRID_GROUPS
from translator.analysis.facts import FunctionFact
from translator.analysis.linkage import definitions_beyond, is_external
from translator.analysis.pasting import Pasting
from translator.analysis.project import Project
from translator.analysis.view import View
from translator.analysis.watched import MOST_KEYS
from translator.cuda.intrinsics import Op, Scope, Trait, names_of, names_with
from translator.lazy import cached_property
from translator.syntax.keywords import ASM_KEYWORDS, DEVICE_SPACES

READS_ROWS = "threadIdx.y"
"""A node that each function or macro mentions which reads more of `threadIdx` or `blockDim` than x."""

IS_VOLATILE = "volatile name"
"""A node that each variable, member or function mentions which is declared `volatile` outside any function."""

_Node = tuple[str, str]
"""A file, and a name as that file sees it."""

_Goal = Callable[[str], bool]

_MOST_GRAPHS = 256
_MOST_GOALS = 4
_BARRIERS = names_with(Trait.BARRIER, Scope.BLOCK)
_BARRIER_PTX = re.compile(r"(?:\b|\\[nt])bar(?:rier)?(?:\.cta)?\.(?:sync|red)\b")


def is_block_barrier(token: str) -> bool:
    """Return whether a token is an intrinsic, or a string of PTX, that waits for the whole block."""
    return token in _BARRIERS or (token.endswith('"') and bool(_BARRIER_PTX.search(token)))


def _calling(is_goal: _Goal, project: Project) -> frozenset[str]:
    """Return at least the goals, and the names that lead to one by `Edge.CALL` in the graph of any file."""
    files, callers = list(project.files.values()), defaultdict(list)
    macros = frozenset[str]().union(*(facts.macro_names for facts in files))
    implicit, marks = macros.union(*(facts.constructors for facts in files)), macros | DEVICE_SPACES
    on_device = {f.name for facts in files for f in facts.functions if not marks.isdisjoint(f.specifiers)}
    for facts in files:
        for function in (f for f in facts.functions if f.name in on_device):
            assembly = (
                () if function.words.isdisjoint(ASM_KEYWORDS) else filter(is_block_barrier, function.words)
            )
            for word in function.calls.union(function.words & implicit, assembly):
                callers[word].append(function.name)
        for macro in facts.macros:
            for word in macro.words:
                callers[word].append(macro.name)
    for barrier in names_of(Op.BARRIER):
        callers[barrier].append("sync")
    starts = ["##", *filter(is_goal, callers)]  # A pasted name may be any.
    return closure(starts, lambda word: callers.get(word, ()))


class DeviceCallGraph(CallGraph):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self._definitions: dict[str, list[FunctionFact]] = {}
        self._successors: dict[Edge, dict[str, frozenset[str]]] = {edge: {} for edge in Edge}
        self._answers: dict[tuple[_Goal, Edge], dict[str, bool]] = defaultdict(dict)
        self._is_external: dict[str, bool] = {}

    @classmethod
    def of(cls, view: View) -> "DeviceCallGraph":
        """Return a file's graph, which may be that of another file with the same view."""
        return view.shared("graphs", cls)

    @cached_property
    def names(self) -> frozenset[str]:
        """The device functions and kernels that the file sees, declarations too."""
        return self._specified_with(DEVICE_SPACES)

    @cached_property
    def kernels(self) -> frozenset[str]:
        return self._specified_with(frozenset({"__global__"}))

    @cached_property
    def pasting(self) -> Pasting:
        return Pasting(self.view, self.names - self.kernels)

    def functions(self, names: Iterable[str]) -> list[FunctionFact]:
        """Return the device functions and kernels in sight that have these names, declarations too."""
        return [
            f for name in names for f in self.view.functions(name) if self._names_a_device_space(f.specifiers)
        ]

    @cached_property
    def external(self) -> frozenset[str]:
        """The device functions that one compiled file declares and another defines."""
        return frozenset(filter(self.is_external, self.names))

    def is_external(self, name: str) -> bool:
        """Return whether a name is among `external`, without working out the rest of it."""
        if name not in self._is_external:
            self._is_external[name] = is_external(self.view, name, self.functions([name]))
        return self._is_external[name]

    def definitions(self, name: str) -> list[FunctionFact]:
        """Return the definitions in sight, and the nearest other file's for a prototype that has none here."""
        if name not in self.names:
            return []
        if name not in self._definitions:
            in_sight = [
                f for f in super().definitions(name) if f.scope or self._names_a_device_space(f.specifiers)
            ]
            same = self.view.project.functions.get(name, ())
            others = definitions_beyond(same, self.view.visible) if in_sight else same
            self._definitions[name] = in_sight + self._nearest(others)
        return self._definitions[name]

    def successors(self, name: str, edge: Edge = Edge.CALL) -> frozenset[str]:
        """Return what a function calls or mentions. For one that another file defines, return all that it reaches.

        This file's graph cannot follow the names of that file, so they are followed there.
        """
        found = self._successors[edge]
        if name not in found:
            found[name] = self._successors_in_sight(name, edge)
            if name in self.names:
                found[name] |= {word for _, word in self._across_files(self._out_of_sight(name), edge)}
        return found[name]

    def leading_to(self, is_goal: _Goal, edge: Edge = Edge.CALL) -> Reaching[str]:
        """Return `reaching`, with its answers kept for the next caller. `is_goal` must be a lasting function."""
        known = self._answers[is_goal, edge]
        if edge is Edge.MENTION or len(self.view.visible) <= MOST_KEYS:
            return Reaching(lambda name: self.successors(name, edge), is_goal, known)
        # A file that sees so much depends on the whole project anyway, so one search can serve all such files.
        possible = self.view.project.shared("calling", _MOST_GOALS, is_goal, partial(_calling, is_goal))
        return Reaching(
            lambda name: self.successors(name) & possible if name in possible else (), is_goal, known
        )

    def linked_definitions(self, names: Iterable[str]) -> list[FunctionFact]:
        """Return other files' definitions of these functions, and the definitions of all that those call."""
        functions, visible = self.view.project.functions, self.view.visible
        beyond = ([f for f in functions.get(name, ()) if f.path not in visible] for name in names)
        starts = ((function.path, function.name) for same in beyond for function in self._nearest(same))
        nodes = sorted(self._across_files(starts, Edge.CALL))
        return [function for path, name in nodes for function in self._graph_at(path).definitions(name)]

    @cached_property
    def mentioned_implicitly(self) -> frozenset[str]:
        """What operators, functors and device lambdas mention. Any kernel may call them without naming them."""
        view = self.view
        marks = {"__device__"}.union(name.name for name in view.macros_with(frozenset({"__device__"})))
        words = (
            f.words
            for facts in view.facts
            for f in facts.functions
            if not marks.isdisjoint(f.words) or (f.name.startswith("operator") and f.name in self.names)
        )
        return self.reachable(frozenset[str]().union(*words) - self.kernels, Edge.MENTION)

    @cached_property
    def mentioned_on_device(self) -> frozenset[str]:
        """Every token that device code may reach."""
        return self.reachable(self.names, Edge.MENTION) | self.mentioned_implicitly

    @cached_property
    def row_readers(self) -> frozenset[str]:
        return frozenset[str]().union(*(facts.device.row_readers for facts in self.view.facts))

    @cached_property
    def sees_volatile(self) -> bool:
        return self.view.mentions(frozenset({"volatile"}))

    def kernels_mentioning(self, is_wanted: Callable[[str], bool]) -> frozenset[str]:
        """Return the kernels that may reach such a token."""
        if any(map(is_wanted, self.mentioned_implicitly)):
            return self.kernels
        return frozenset(filter(self.reaching(is_wanted, Edge.MENTION).__contains__, self.kernels))

    def _specified_with(self, spaces: frozenset[str]) -> frozenset[str]:
        tables = [facts.functions_by_specifier for facts in self.view.facts if facts.functions]
        words = frozenset[str]().union(*tables) & (self.view.macro_names | spaces)
        marks = [word for word in words if not spaces.isdisjoint(self.view.spaces(frozenset([word])))]
        return frozenset[str]().union(*(table[mark] for mark in marks for table in tables if mark in table))

    def _names_a_device_space(self, specifiers: frozenset[str]) -> bool:
        return not DEVICE_SPACES.isdisjoint(self.view.spaces(specifiers))

    def _successors_in_sight(self, name: str, edge: Edge) -> frozenset[str]:
        if not self.view.declarations(name):
            return frozenset()
        found = super().successors(name, edge)
        if edge is Edge.MENTION and name in self.row_readers:
            found |= {READS_ROWS}
        if edge is Edge.MENTION and self.sees_volatile and self._is_volatile(name):
            found |= {IS_VOLATILE}
        if "sync" in found and any(
            not f.words.isdisjoint(BLOCK_GROUPS | GRID_GROUPS) for f in self.definitions(name)
        ):
            found |= names_of(Op.BARRIER)
        for function in self.definitions(name):
            found |= self.pasting.within(function)
            if edge is Edge.CALL and not function.words.isdisjoint(ASM_KEYWORDS):
                found = found.union(filter(is_block_barrier, function.words))
        return found

    def _is_volatile(self, name: str) -> bool:
        return any("volatile" in self.view.expand(one.words) for one in self.view.declarations(name))

    def _out_of_sight(self, name: str) -> Iterator[_Node]:
        return ((f.path, name) for f in self.definitions(name) if f.path not in self.view.visible)

    def _across_files(self, starts: Iterable[_Node], edge: Edge) -> frozenset[_Node]:
        def successors(node: _Node) -> Iterator[_Node]:
            graph = self._graph_at(node[0])
            yield from graph._out_of_sight(node[1])
            yield from ((node[0], word) for word in graph._successors_in_sight(node[1], edge))

        return closure(starts, successors)

    def _graph_at(self, path: str) -> "DeviceCallGraph":
        return self.view.project.shared(
            "other graphs", _MOST_GRAPHS, path, lambda one: DeviceCallGraph(one.view(path))
        )

    def _nearest(self, same: Sequence[FunctionFact]) -> list[FunctionFact]:
        """Return the device definitions among namesakes whose folder shares the longest prefix with this file's."""
        here = dirname(self.view.path) + "/"
        ranks = {path: len(commonprefix([here, dirname(path) + "/"])) for path in {f.path for f in same}}
        for _, alike in groupby(sorted(same, key=lambda f: -ranks[f.path]), lambda f: ranks[f.path]):
            if found := [f for f in alike if f.is_defined and f.name in self._graph_at(f.path).names]:
                return found
        return []
