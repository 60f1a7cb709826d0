"""The call graph, by name: overloads of one name are one node."""

from collections.abc import Iterable
from itertools import chain

from translator.analysis.closure import closure
from translator.analysis.facts import FunctionFact
from translator.analysis.project import View
from translator.syntax.outline import Kind


def kernels(view: View) -> list[FunctionFact]:
    """The kernels that a file defines, itself or in what it includes."""
    files = (view.project.files[path] for path in sorted(view.project.graph.below([view.path])))
    defined = (function for facts in files for function in facts.functions if function.is_defined)
    return [function for function in defined if "__global__" in view.spaces(function.specifiers)]


def reachable(view: View, names: Iterable[str]) -> frozenset[str]:
    """These names and all that they call, through the functions and macros that one file sees."""

    def callees(name: str) -> Iterable[str]:
        functions = (function.calls for function in view.functions(name))
        macros = (found.words for found in view.declarations(name) if found.kind is Kind.MACRO)
        return chain(*functions, *macros)

    return closure(names, callees)


def device_symbols_from_other_units(view: View) -> frozenset[str]:
    """What the kernels of a compiled file use, but another compiled file defines."""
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
    foreign = elsewhere and elsewhere & reachable(view, (kernel.name for kernel in kernels(view)))
    for path in own:
        for variable in project.interface(path).variables:
            if variable.is_extern and variable.space != "shared":
                defined_in = {v.path for v in project.variables[variable.name] if not v.is_extern}
                if defined_in and defined_in.isdisjoint(own):
                    foreign.add(variable.name)
    return frozenset(foreign)
