"""Remove each exit from a scope, since Triton has no `break`, and no `return` in a loop.

if (i >= n) return; work();        ->   if (i < n) work();
while (c) { if (d) break; more(); }   ->   running = true; while (running && c) { if (d) running = false; else more(); }
"""

from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import nodes as f
from translator.typed.ir import types as t


def remove_exits(body: f.Body) -> f.Body:
    made: f.Body = []
    for statement in body:
        statement.bodies = [remove_exits(inner) for inner in statement.bodies]
        made += _dissolved(statement) if isinstance(statement, f.Scope) else [statement]
    return made


def _dissolved(scope: f.Scope) -> f.Body:
    body = _nested(scope.bodies[0], scope, is_last=True)
    if not _leaves(body, scope):
        return body
    running = f.Var("running", t.BOOL)
    return [f.Declare(variables=[running]), f.Assign(f.TRUE, target=running), *_flagged(body, scope, running)]


def _leaves(body: f.Body, scope: f.Scope) -> bool:
    return any(isinstance(inner, f.Exit) and inner.scope is scope for inner in f.statements(body))


def _never_ends(body: f.Body) -> bool:
    return any(
        isinstance(statement, f.Exit)
        or (isinstance(statement, f.If) and all(map(_never_ends, statement.bodies)))
        for statement in body
    )


def _nested(body: f.Body, scope: f.Scope, is_last: bool) -> f.Body:
    """Move what follows an `if` that exits into its other arm, and drop the exits after which the scope ends anyway."""
    for position, statement in enumerate(body):
        if isinstance(statement, f.Exit):
            return body[: position + (not is_last or statement.scope is not scope)]
        if not _leaves([statement], scope):
            continue
        rest, goes_on = body[position + 1 :], [arm for arm in statement.bodies if not _never_ends(arm)]
        is_if = isinstance(statement, f.If)
        if takes_rest := is_if and len(goes_on) < 2:
            for arm in goes_on:
                arm += rest
        ends = is_last and is_if and (takes_rest or not f.code(rest))
        statement.bodies = [_nested(inner, scope, ends) for inner in statement.bodies]
        if takes_rest:
            return body[: position + 1]
    return body


def _flagged(body: f.Body, scope: f.Scope, running: f.Var) -> f.Body:
    for position, statement in enumerate(body):
        if not _leaves([statement], scope):
            continue
        if isinstance(statement, f.Exit):
            return [*body[:position], f.Assign(f.FALSE, target=running)]
        statement.bodies = [_flagged(inner, scope, running) for inner in statement.bodies]
        if isinstance(statement, f.Loop):
            statement.value = a.binary("&", running, statement.value)
        if f.code(rest := body[position + 1 :]):
            return [*body[: position + 1], f.If(running, [_flagged(rest, scope, running), []])]
    return body
