"""Device functions and variables that one compiled file uses and another defines."""

from collections.abc import Iterable, Sequence, Set
from functools import partial

from translator.analysis.calls import CallGraph, defined_kernels
from translator.analysis.facts import FunctionFact
from translator.analysis.project import Project
from translator.analysis.view import View
from translator.syntax.keywords import DEVICE_SPACES
from translator.syntax.outline import Scope

_MOST_ANSWERS = 1024


def definitions_beyond(namesakes: Sequence[FunctionFact], files: Set[str]) -> list[FunctionFact]:
    """Return the definitions outside these files that a prototype within them may mean.

    An overload, or a namesake in another scope, that the files define themselves does not satisfy the prototype.
    """
    within = [function for function in namesakes if function.path in files]
    beyond = [function for function in namesakes if function.is_defined and function.path not in files]
    if not beyond or not any(function.is_defined for function in within):
        return beyond
    prototypes = [f for f in within if not f.is_defined and "static" not in f.specifiers]
    defined = {function.signature for function in within if prototypes and function.is_defined}
    # A template's definition may give its parameters' types other names than its prototype does.
    templates = {_shape(f) for f in within if prototypes and f.is_defined} - {None}
    scopes = {f.scope[-1:] for f in prototypes if f.signature not in defined and _shape(f) not in templates}
    return [f for f in beyond if f.scope[-1:] in scopes and f.signature not in defined]


def _shape(function: FunctionFact) -> tuple[Scope, int] | None:
    """Return a template's innermost scope and number of parameters, and None for another function."""
    scope, types = function.signature
    return (scope, len(types)) if "template" in function.specifiers else None


def device_symbols_from_other_units(view: View) -> frozenset[str]:
    """Return what the kernels of a compiled file use, but another compiled file defines."""
    project = view.project
    own = project.graph.below([view.path])
    declared = (f for path in own for f in project.interface(path).functions if not f.is_defined)
    on_device = {function.name for function in declared if "__device__" in view.spaces(function.specifiers)}
    elsewhere = {name for name in on_device if definitions_beyond(project.functions[name], own)}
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


def is_external(view: View, name: str, functions: Sequence[FunctionFact]) -> bool:
    """Return whether one compiled file declares and another defines a device function, given a file's of that name."""
    scopes = {f.scope for f in functions if f.is_defined and "static" not in f.specifiers}
    return (bool(scopes) and _is_declared_elsewhere(view, name, scopes)) or (
        any(not function.is_defined for function in functions) and _is_defined_elsewhere(view, name)
    )


def _is_defined_elsewhere(view: View, name: str) -> bool:
    """Return whether some compiled file has one of the prototypes in sight, and lacks its definition."""
    declared_in = (f.path for f in view.functions(name) if not f.is_defined and "static" not in f.specifiers)
    return any(
        view.project.shared(
            "prototypes", _MOST_ANSWERS, (name, path), partial(_is_left_undefined, name, path)
        )
        for path in dict.fromkeys(declared_in)
    )


def _is_left_undefined(name: str, path: str, project: Project) -> bool:
    same = project.functions[name]
    defined_in = {function.path for function in same if function.is_defined}
    parts = _seen_together(project, path, {function.path for function in same})
    return any(defined_in.isdisjoint(files) or definitions_beyond(same, files) for files in parts)


def _seen_together(project: Project, path: str, others: Set[str]) -> Iterable[frozenset[str]]:
    """Return each different choice of `others` that a compiled file includes along with `path`."""
    if not (units := _units_of(project, path)):
        return [project.graph.below([path]) & others]
    groups = {frozenset[str](): units}
    for other in others:
        including = _units_of(project, other)
        split = (
            pair
            for seen, alike in groups.items()
            for pair in ((seen | {other}, alike & including), (seen, alike - including))
        )
        groups = {seen: alike for seen, alike in split if alike}
    return groups


def _units_of(project: Project, path: str) -> frozenset[str]:
    return project.shared("units", _MOST_ANSWERS, path, lambda one: View(one, path).units)


def _is_declared_elsewhere(view: View, name: str, scopes: Set[Scope]) -> bool:
    """Return whether another file has a prototype of this function, with no header between the two."""
    same = view.project.functions[name]
    return any(
        not other.is_defined
        and other.path not in view.visible
        and other.scope in scopes
        and other.specifiers & DEVICE_SPACES
        and any(
            f.path in view.visible for f in definitions_beyond(same, view.project.view(other.path).visible)
        )
        for other in same
    )
