"""Calls of device functions. All but formulas are inlined, since a Triton function cannot change its arguments."""

from collections.abc import Sequence

from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import nodes as f
from translator.targets.triton.flat.launch import THREAD
from translator.targets.triton.flattening import expressions, layout, memory, statements
from translator.targets.triton.flattening.state import Builder, Frame, Local, Place, Value
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.lowering.types import LIBRARY_PREFIX


def changed_variables(body: Sequence[n.Stmt]) -> set[n.Variable]:
    """Return the variables that a body assigns, or takes the address of."""
    roots = (
        walk.root_of(x.operands[0]) for x in walk.expressions(body) if isinstance(x, n.Assign | n.Address)
    )
    return {root.variable for root in roots if isinstance(root, n.Ref)}


def bind(builder: Builder, variable: n.Variable, value: Value | None, is_temporary: bool) -> None:
    """Start the life of a parameter or a local variable."""
    frame, kind = builder.frame, layout.kind_of(variable.type)
    frame.values.pop(variable, None)
    if (
        kind
        and value is not None
        and variable not in frame.changed
        and not isinstance(variable.type, t.Record)
    ):
        found = memory.extract(builder, value, 0, kind)
        if is_temporary or isinstance(found, Local):
            frame.values[variable] = builder.hold_scalar(found, variable.name)
        else:
            frame.values[variable] = builder.define(found, variable.name, is_temporary=False)
        return
    frame.addresses[variable] = address = memory.allocate(builder, variable, is_temporary)
    if value is not None:
        memory.write(builder, Place(address, variable.type), value)


def call(builder: Builder, function: n.Function, operands: list[n.Expr]) -> Value:
    if function.is_library and function.name == f"{LIBRARY_PREFIX}thread_rank":
        return {0: a.cast(THREAD, t.UINT)}
    given = expressions.values(builder, operands)
    is_known = all(not isinstance(x, Local) and a.constant(x) for value in given for x in value.values())
    if is_known or not (formula := builder.formula_of(function)):
        return _inline(builder, function, given, None)
    args = (memory.extract(builder, given[at], 0, wanted.type) for at, wanted in formula.parameters.items())
    return {0: f.Op(formula.name, formula.type, tuple(map(builder.expression, args)))}


def inline(
    builder: Builder, function: n.Function, operands: list[n.Expr], read_as: t.Type | None = None
) -> Value:
    """With `read_as`, return what the function's result points to."""
    return _inline(builder, function, expressions.values(builder, operands), read_as)


def _inline(builder: Builder, function: n.Function, given: list[Value], read_as: t.Type | None) -> Value:
    builder.frames.append(frame := Frame(function, changed_variables(function.body)))
    span = builder.span
    if read_as:
        frame.result_of = lambda pointer: b.dereference(
            n.Cast(t.Pointer(read_as), [pointer]) if pointer.type != function.result else pointer
        )
    for parameter, value in zip(function.parameters, given, strict=True):
        bind(builder, parameter, value, is_temporary=True)
    result = run(builder, read_as or function.result)
    builder.frames.pop()
    builder.span = span
    return result


def run(builder: Builder, result: t.Type) -> Value:
    """Flatten the body of the innermost frame's function, and return its result."""
    frame = builder.frame
    body = frame.function.body
    returns = [statement for statement in walk.statements(body) if isinstance(statement, n.Return)]
    last = next((statement for statement in reversed(body) if not isinstance(statement, n.Comment)), None)
    if last and returns == [last] and last.expression:
        statements.body(builder, body[: body.index(last)])
        return expressions.value(builder, frame.result_of(last.expression))
    if not returns:
        statements.body(builder, body)
        return {}
    if result != t.VOID:
        name = f"{frame.function.name}_result"
        frame.result = Place(memory.new_object(builder, name, result, None, is_temporary=True), result)
    with statements.scope(builder, frame.returns):
        statements.body(builder, body)
    return memory.read(builder, frame.result) if frame.result else {}
