"""Drop what nothing needs, and write temporaries into the places that use them."""

from collections import Counter
from collections.abc import Iterator

from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import nodes as f

_FARTHEST_USE = 64
_LARGEST_EXPRESSION = 24


def clean(body: f.Body) -> f.Body:
    _propagate_copies(body)
    body = without_dead_code(body)
    every = list(f.statements(body))
    uses = Counter(part for s in every for part in f.parts(s.value) if isinstance(part, f.Var))
    writes = Counter(s.target for s in every if isinstance(s, f.Assign))
    single = {v for v in writes if v.is_temporary and uses[v] == writes[v] == 1}
    for inner in list(bodies_of(body)):
        inner[:] = [s for position, s in enumerate(inner) if not _moved_to_use(inner, position, single)]
    for statement in f.statements(body):
        if isinstance(statement, f.Assign) and statement.target.is_fixed:
            statement.target.definition = statement.value
    return body


def bodies_of(body: f.Body) -> Iterator[f.Body]:
    yield body
    yield from (inner for statement in f.statements(body) for inner in statement.bodies)


def _propagate_copies(body: f.Body) -> None:
    copies: dict[f.Var, f.Expr] = {}
    for statement in f.statements(body):
        value = statement.value = a.substitute(statement.value, copies.get)
        is_invariant = isinstance(value, f.Const) or (isinstance(value, f.Var) and value.is_fixed)
        if (
            isinstance(statement, f.Assign)
            and is_invariant
            and statement.target.is_fixed
            and statement.target.is_temporary
        ):
            copies[statement.target] = value


def without_dead_code(body: f.Body) -> f.Body:
    needed: set[f.Var] = set()

    def mark(statement: f.Stmt) -> bool:
        is_needed = f.does(statement.value, f.Does.WRITE) or isinstance(statement, f.Effect)
        is_needed |= isinstance(statement, f.Assign) and statement.target in needed
        for inner in statement.bodies:
            is_needed |= sum(map(mark, reversed(inner))) > 0
        if is_needed:
            needed.update(f.variables(statement.value))
        return is_needed

    size = -1
    while size != (size := len(needed)):
        mark(f.Scope(bodies=[body]))
    return _swept(body, needed)


def _swept(body: f.Body, needed: set[f.Var]) -> f.Body:
    kept: f.Body = []
    for statement in body:
        statement.bodies = [_swept(inner, needed) for inner in statement.bodies]
        if isinstance(statement, f.Assign) and (
            statement.target not in needed or statement.value is statement.target
        ):
            kept += [f.Effect(statement.value, span=statement.span)] * f.does(statement.value, f.Does.WRITE)
        elif isinstance(statement, f.If) and isinstance(statement.value, f.Const):
            kept += statement.bodies[not statement.value.value]
        elif isinstance(statement, f.If) and f.code(statement.bodies[1]) and not f.code(statement.bodies[0]):
            then, otherwise = statement.bodies
            kept += [*then, f.If(a.negate(statement.value), [otherwise, []], span=statement.span)]
        elif f.is_op(statement.value, a.BARRIER.name) and _ends_in_barrier(kept):
            continue
        elif not statement.bodies or any(map(f.code, statement.bodies)):
            kept.append(statement)
    return kept


def _ends_in_barrier(body: f.Body) -> bool:
    last = next((x for x in reversed(body) if f.code([x])), None)
    return last is not None and last.value == a.BLOCK_BARRIER


def _moved_to_use(body: f.Body, position: int, single: set[f.Var]) -> bool:
    """Write a temporary's value into the later statement that uses it, if nothing between changes that value."""
    definition = body[position]
    if not isinstance(definition, f.Assign) or definition.target not in single:
        return False
    target, value = definition.target, definition.value
    operands, reads = f.variables(value), f.does(value, f.Does.READ)
    for statement in f.code(body[position + 1 : position + _FARTHEST_USE]):
        if isinstance(statement, f.Assign) and statement.value is target:
            statement.value = value
            return True
        if f.does(value, f.Does.WRITE):
            return False
        if target in f.variables(statement.value):
            is_short = len(f.parts(value)) + len(f.parts(statement.value)) <= _LARGEST_EXPRESSION
            if isinstance(statement, f.Loop) or not (is_short or isinstance(value, f.Var | f.Const)):
                return False
            statement.value = a.substitute(statement.value, {target: value}.get)
            return True
        if operands & f.assigned([statement]) or (
            reads and any(f.Does.WRITE in x.does for x in f.operations_in([statement]))
        ):
            return False
    return False
