"""The one call graph. Its nodes are names, so overloads share a node and each answer errs towards reaching more."""

from collections.abc import Callable, Iterable
from enum import IntEnum, auto

from translator.analysis.closure import Reaching, closure
from translator.analysis.facts import FunctionFact
from translator.analysis.view import View
from translator.syntax.outline import Kind


class Edge(IntEnum):
    CALL = auto()
    """To what a function calls or launches, the macros it uses and the classes it may construct."""
    MENTION = auto()
    """To every token of a function or a typedef. It needs the facts that `Target.needs_device_facts` asks for."""


class CallGraph:
    """The functions and macros that one file sees. A macro has an edge of both kinds to each token of its body."""

    def __init__(self, view: View) -> None:
        self.view = view

    def definitions(self, name: str) -> list[FunctionFact]:
        return [function for function in self.view.functions(name) if function.is_defined]

    def is_overloaded(self, name: str) -> bool:
        """Return whether a name has several definitions, or declarations that differ."""
        same = self.view.functions(name)
        declarations = [function for function in same if not function.is_defined]
        differ = len(declarations) > 1 and len({function.parameter_types for function in declarations}) > 1
        return differ or len(same) - len(declarations) > 1

    def successors(self, name: str, edge: Edge = Edge.CALL) -> frozenset[str]:
        view, functions = self.view, self.definitions(name)
        if edge is Edge.MENTION:
            groups = [function.words for function in functions]
        else:
            groups = [f.calls | f.words & view.macro_names | f.words & view.constructors for f in functions]
        for declared in view.declarations(name):
            if declared.kind is Kind.MACRO or (edge is Edge.MENTION and "typedef" in declared.words):
                groups.append(declared.words)
        return frozenset[str]().union(*groups)

    def certain_callees(self, name: str) -> frozenset[str]:
        """Return the calls written in a function. An overloaded one has none, as it may be calling its namesake."""
        functions = [] if self.is_overloaded(name) else self.view.functions(name)
        return frozenset[str]().union(*(function.calls for function in functions))

    def reachable(self, names: Iterable[str], edge: Edge = Edge.CALL) -> frozenset[str]:
        """Return these names and all that they lead to."""
        return closure(names, lambda name: self.successors(name, edge))

    def reaching(self, is_goal: Callable[[str], bool], edge: Edge = Edge.CALL) -> Reaching[str]:
        """Return the names that are a goal or lead to one. Do not store it in the graph: that would be a cycle."""
        return Reaching(lambda name: self.successors(name, edge), is_goal)


def defined_kernels(view: View) -> list[FunctionFact]:
    """Return the kernels that a file defines, itself or in what it includes."""
    files = (view.project.files[path] for path in sorted(view.project.graph.below([view.path])))
    defined = (function for facts in files for function in facts.functions if function.is_defined)
    return [function for function in defined if "__global__" in view.spaces(function.specifiers)]
