"""Device functions and variables that one compiled file uses and another defines."""

from collections import defaultdict
from collections.abc import Iterable, Set

from translator.analysis.calls import CallGraph, defined_kernels
from translator.analysis.facts import FunctionFact
from translator.analysis.project import View
from translator.syntax.keywords import DEVICE_SPACES
from translator.syntax.outline import Scope


def device_symbols_from_other_units(view: View) -> frozenset[str]:
    """Return what the kernels of a compiled file use, but another compiled file defines."""
    project = view.project
    own = project.graph.below([view.path])
    declared = (f for path in own for f in project.interface(path).functions if not f.is_defined)
    on_device = {function.name for function in declared if "__device__" in view.spaces(function.specifiers)}
    elsewhere = {
        name
        for name in on_device
        if not any(function.is_defined and function.path in own for function in view.functions(name))
        and any(function.is_defined for function in project.functions[name])
    }
    foreign = elsewhere and elsewhere & CallGraph(view).reachable(
        kernel.name for kernel in defined_kernels(view)
    )
    for path in own:
        for variable in project.interface(path).variables:
            if variable.is_extern and variable.space != "shared":
                defined_in = {v.path for v in project.variables[variable.name] if not v.is_extern}
                if defined_in and defined_in.isdisjoint(own):
                    foreign.add(variable.name)
    return frozenset(foreign)


def external_functions(view: View, functions: Iterable[FunctionFact]) -> frozenset[str]:
    """Return those of a file's device functions that one compiled file declares and another defines."""
    declared, scopes = set(), defaultdict[str, set[Scope]](set)
    for function in functions:
        if not function.is_defined:
            declared.add(function.name)
        elif "static" not in function.specifiers:
            scopes[function.name].add(function.scope)
    defined = (name for name in scopes if _is_declared_elsewhere(view, name, scopes[name]))
    return frozenset(name for name in declared if _is_defined_elsewhere(view, name)).union(defined)


def _is_defined_elsewhere(view: View, name: str) -> bool:
    project = view.project
    defined_in = {function.path for function in project.functions[name] if function.is_defined}
    declared_in = (f.path for f in view.functions(name) if not f.is_defined and "static" not in f.specifiers)
    return any(
        defined_in.isdisjoint(project.graph.below([unit]))
        for path in dict.fromkeys(declared_in)
        for unit in project.view(path).units or [path]
    )


def _is_declared_elsewhere(view: View, name: str, scopes: Set[Scope]) -> bool:
    """Return whether another file has a prototype of this function, with no header between the two."""
    same = view.project.functions[name]
    defined_in = {other.path for other in same if other.is_defined}
    return any(
        other.path not in defined_in
        and other.path not in view.visible
        and other.scope in scopes
        and other.specifiers & DEVICE_SPACES
        and defined_in.isdisjoint(view.project.view(other.path).visible)
        for other in same
    )
