"""Declare each variable in the innermost body that can hold it. Within that body, assigning it needs no mask."""

from collections import defaultdict

from translator.targets.triton.flat import nodes as f

_Path = tuple[tuple[f.Stmt, int], ...]
"""The statements around a body, each with the number of the body that leads on."""


def sink_declarations(body: f.Body) -> None:
    scopes: dict[f.Var, _Path] = {}
    declared: dict[f.Var, _Path] = {}
    _find(body, (), scopes, declared)
    by_scope = defaultdict(set)
    for variable in f.assigned(body):
        scope = scopes[variable]
        # A variable that is declared outside a loop may carry a value from one turn to the next.
        outer = len(_common(scope, declared.get(variable, scope)))
        loops = (depth for depth in range(outer, len(scope)) if isinstance(scope[depth][0], f.Loop))
        by_scope[scope[: next(loops, len(scope))]].add(variable)
    _declare(body, (), by_scope)


def mentioned(statement: f.Stmt) -> list[f.Var]:
    """The variables that a statement reads or assigns, in its bodies too, in a fixed order."""
    found: list[f.Var] = []
    for inner in f.statements([statement]):
        found += (part for part in f.parts(inner.value) if isinstance(part, f.Var))
        found += [inner.target] if isinstance(inner, f.Assign) else []
    return list(dict.fromkeys(found))


def _common(first: _Path, second: _Path) -> _Path:
    pairs = enumerate(zip(first, second, strict=False))
    return first[: next((depth for depth, (x, y) in pairs if x != y), min(len(first), len(second)))]


def _find(body: f.Body, path: _Path, scopes: dict[f.Var, _Path], declared: dict[f.Var, _Path]) -> None:
    for statement in body:
        if isinstance(statement, f.Declare):
            declared.update(dict.fromkeys(statement.variables, path))
        for variable in (
            *f.variables(statement.value),
            *([statement.target] if isinstance(statement, f.Assign) else []),
        ):
            scopes[variable] = _common(path, scopes.get(variable, path))
        for number, inner in enumerate(statement.bodies):
            _find(inner, (*path, (statement, number)), scopes, declared)


def _declare(body: f.Body, path: _Path, by_scope: dict[_Path, set[f.Var]]) -> None:
    made: f.Body = []
    waiting = by_scope[path]
    for statement in (statement for statement in body if not isinstance(statement, f.Declare)):
        if waiting and (new := [variable for variable in mentioned(statement) if variable in waiting]):
            waiting.difference_update(new)
            made.append(f.Declare(variables=new))
        made.append(statement)
        for number, inner in enumerate(statement.bodies):
            _declare(inner, (*path, (statement, number)), by_scope)
    body[:] = made
