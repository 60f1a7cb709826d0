"""A lambda is a struct of its captures, and its body a method of that struct."""

from collections import defaultdict
from collections.abc import Iterator

from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import K
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.lowering import expressions
from translator.typed.lowering.conversions import address_of
from translator.typed.lowering.state import THIS, Capture, Frame, Unit
from translator.typed.refusal import Refusal


def captured(lambda_: Cursor) -> Iterator[tuple[Cursor, Cursor | None]]:
    """Yield each field of a closure with the variable that it captures, or None for `this`, matched by their token."""
    at_token: dict[int, dict[int, Cursor]] = defaultdict(dict)
    for use in lambda_.descendants({K.NAME, K.VARIABLE_REF}):
        if use.referenced and use.referenced.kind in (K.VARIABLE, K.PARAMETER):
            at_token[use.token][use.referenced.key] = use.referenced
    for field in lambda_.type.fields:
        waiting = at_token[field.token]
        yield field, waiting.pop(next(iter(waiting))) if waiting else None


def register(unit: Unit, lambda_: Cursor) -> list[tuple[Capture, Cursor | None]]:
    record, found = unit.types.record(lambda_.type), []
    for cursor, variable in captured(lambda_):
        field = unit.types.field(cursor)[1]
        field.name = variable.name if variable else "self"
        found.append((Capture(field, cursor.type.is_reference), variable))
    unit.captures[record] = {variable.key if variable else THIS: capture for capture, variable in found}
    return found


def closure(frame: Frame, lambda_: Cursor) -> n.Expr:
    values = []
    for capture, variable in register(frame.unit, lambda_):
        if variable is None:
            is_copy = isinstance(capture.field.type, t.Record)
            found = b.dereference(expressions.this(frame)) if is_copy else expressions.this(frame)
        elif variable.key in frame.names:
            found = frame.names[variable.key]()
        elif variable.initializer is not None:
            found = expressions.value(frame, variable.initializer)
        else:
            raise Refusal(f"uncuda cannot capture {variable.name} here. Pass it as an argument.")
        if isinstance(capture.field.type, t.Array) and isinstance(found.type, t.Pointer):
            raise Refusal("a parameter that is written as an array is captured here. Write it as a pointer.")
        values.append(address_of(frame, found) if capture.is_reference else _copy(found))
    return n.Aggregate(frame.type_of(lambda_), values)


def _copy(value: n.Expr) -> n.Expr:
    if not isinstance(value.type, t.Array):
        return value
    return n.Aggregate(value.type, [_copy(b.element(value, b.number(at))) for at in range(value.type.length)])


def open_captures(frame: Frame, self_: n.Expr, captures: dict[int, Capture]) -> None:
    """Make the captured names mean the closure's members."""
    frame.names.pop(THIS, None)
    for key, capture in captures.items():

        def access(key: int = key, capture: Capture = capture) -> n.Expr:
            field = b.member(b.dereference(self_), capture.field)
            if key == THIS and isinstance(field.type, t.Record):
                return b.address(field)
            return b.dereference(field) if capture.is_reference else field

        frame.names[key] = access
