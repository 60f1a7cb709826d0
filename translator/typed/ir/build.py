"""Making and walking nodes."""

import math
import struct
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from translator.typed.ir import nodes as n
from translator.typed.ir.types import (
    BOOL,
    DOUBLE,
    FLOAT,
    INT,
    LONG,
    UINT,
    ULONG,
    Array,
    Field,
    Pointer,
    Record,
    Scalar,
    Type,
)

SUFFIXES: dict[Type, str] = {UINT: "u", LONG: "L", ULONG: "UL", FLOAT: "f"}
_FLOAT_DIGITS = range(1, 10)


def number(value: int | float, type_: Type = INT) -> n.Literal:
    if type_ == BOOL:
        return n.Literal(BOOL, [], "true" if value else "false", int(bool(value)))
    if type_ in (FLOAT, DOUBLE):
        return n.Literal(type_, [], _float_text(float(value), type_), value)
    whole, suffix = int(value), SUFFIXES.get(type_, "")
    if isinstance(type_, Scalar):
        bits = 8 * type_.size
        whole %= 1 << bits
        whole -= (1 << bits) * (not type_.is_unsigned and whole >> bits - 1)
        if bits >= 32 and whole == -(1 << bits - 1):  # Its negation has no literal of this type.
            return n.Literal(type_, [], f"({whole + 1}{suffix} - 1)", whole)
    return n.Literal(type_, [], f"{whole}{suffix}", whole)


def _float_text(value: float, type_: Type) -> str:
    if not math.isfinite(value):
        name = "NAN" if math.isnan(value) else "INFINITY" if value > 0 else "-INFINITY"
        return name if type_ == FLOAT else f"((double){name})"
    if type_ == DOUBLE:
        return repr(value)
    shorter = (float(f"{value:.{digits}g}") for digits in _FLOAT_DIGITS)
    exact = (short for short in shorter if abs(short) <= 3.4028235e38 and _single(short) == _single(value))
    return f"{next(exact, value)!r}f"


def _single(value: float) -> bytes:
    return struct.pack("f", value)


def zero(type_: Type) -> n.Expr:
    return n.Aggregate(type_, []) if isinstance(type_, Array | Record) else number(0, type_)


def ref(variable: n.Variable) -> n.Ref:
    return n.Ref(variable.type, [], variable)


def assign(target: n.Expr, value: n.Expr) -> n.Assign:
    return n.Assign(target.type, [target, value], "=")


def member(owner: n.Expr, field: Field) -> n.Expr:
    return n.Member(field.type, [owner], field)


def element(array: n.Expr, index: n.Expr) -> n.Expr:
    assert isinstance(array.type, Array | Pointer)
    return n.Element(array.type.of if isinstance(array.type, Array) else array.type.to, [array, index])


def dereference(pointer: n.Expr) -> n.Expr:
    assert isinstance(pointer.type, Pointer)
    return pointer.operands[0] if isinstance(pointer, n.Address) else n.Element(pointer.type.to, [pointer])


def address(target: n.Expr) -> n.Expr:
    if isinstance(target, n.Element) and len(target.operands) == 1:
        return target.operands[0]
    return n.Address(Pointer(target.type, ("volatile",) * is_volatile(target)), [target])


def sequence(*parts: n.Expr | None) -> n.Expr:
    present = [part for part in parts if part is not None]
    flat = [
        inner for part in present for inner in (part.operands if isinstance(part, n.Sequence) else [part])
    ]
    return flat[0] if len(flat) == 1 else n.Sequence(flat[-1].type, flat)


def negate(condition: n.Expr) -> n.Expr:
    return n.Operation(BOOL, [condition], "!")


def both(first: n.Expr | None, second: n.Expr) -> n.Expr:
    return second if first is None else n.Operation(BOOL, [first, second], "&&")


def root_of(target: n.Expr) -> n.Expr:
    """The variable or the dereference that an lvalue is part of."""
    while isinstance(target, n.Member) or (
        isinstance(target, n.Element) and isinstance(target.operands[0].type, Array)
    ):
        target = target.operands[0]
    return target


def is_lvalue(expression: n.Expr) -> bool:
    return isinstance(root_of(expression), n.Ref | n.Element)


def is_volatile(target: n.Expr) -> bool:
    if isinstance(target, n.Ref):
        return "volatile" in target.variable.qualifiers
    if isinstance(target, n.Member):
        return target.field.is_volatile or is_volatile(target.operands[0])
    if not isinstance(target, n.Element):
        return False
    base = target.operands[0]
    return "volatile" in base.type.qualifiers if isinstance(base.type, Pointer) else is_volatile(base)


def has_effects(expression: n.Expr) -> bool:
    return any(
        isinstance(part, n.Assign | n.Call)
        or (isinstance(part, n.Builtin) and n.Traits.EFFECT in part.traits)
        for part in parts(expression)
    )


def repeat(length: int, body: Callable[[n.Expr], list[n.Stmt]]) -> n.Stmt:
    index = n.Variable("i", INT)
    start: list[n.Stmt] = [n.Declare(number(0), variable=index)]
    step: list[n.Stmt] = [n.Evaluate(n.Assign(INT, [ref(index)], "++"))]
    return n.Loop(n.Operation(BOOL, [ref(index), number(length)], "<"), [start, body(ref(index)), step])


def store(target: n.Expr, value: n.Expr) -> list[n.Stmt]:
    """An assignment that also works for arrays."""
    array = target.type
    if not isinstance(array, Array):
        return [n.Evaluate(assign(target, value))]
    if not isinstance(value, n.Aggregate):
        return [repeat(array.length, lambda at: store(element(target, at), element(value, at)))]
    cleared = []
    if len(value.operands) < array.length:
        cleared = [repeat(array.length, lambda at: store(element(target, at), zero(array.of)))]
    items = (store(element(target, number(at)), item) for at, item in enumerate(value.operands))
    return [*cleared, *(statement for item in items for statement in item)]


def parts(expression: n.Expr | None) -> list[n.Expr]:
    """An expression and all within it."""
    found = [expression] if expression else []
    for part in found:
        found += part.operands
    return found


def statements(body: Iterable[n.Stmt]) -> Iterator[n.Stmt]:
    """These and all within them."""
    around = [iter(body)]
    while around:
        for statement in around[-1]:
            yield statement
            if statement.bodies:
                around.append(chain.from_iterable(statement.bodies))
                break
        else:
            around.pop()


def expressions(body: Iterable[n.Stmt]) -> Iterator[n.Expr]:
    for statement in statements(body):
        yield from parts(statement.expression)


def exits_of(statement: n.Stmt) -> list[n.Stmt]:
    """The jumps that lead out of a statement."""
    if isinstance(statement, n.Return | n.Break | n.Continue | n.Goto):
        return [statement]
    inner = [jump for body in statement.bodies for child in body for jump in exits_of(child)]
    if any(isinstance(jump, n.Goto) for jump in inner):
        labels = {found.label for found in statements([statement]) if isinstance(found, n.Label)}
        inner = [jump for jump in inner if not isinstance(jump, n.Goto) or jump.label not in labels]
    caught = (
        (n.Break, n.Continue)
        if isinstance(statement, n.Loop)
        else (n.Break,) * isinstance(statement, n.Switch)
    )
    return [jump for jump in inner if not isinstance(jump, caught)]


def traits_of(expressions_: Iterable[n.Expr]) -> n.Traits:
    traits = n.Traits.NONE
    for part in expressions_:
        if isinstance(part, n.Call):
            traits |= part.function.traits
        elif isinstance(part, n.Builtin):
            traits |= part.traits
    return traits


def summarize(function: n.Function) -> None:
    """Record what a function calls, once its body is made or changed."""
    calls = [part for part in expressions(function.body) if isinstance(part, n.Call | n.Builtin)]
    function.callees = list(dict.fromkeys(call.function for call in calls if isinstance(call, n.Call)))
    function.traits |= traits_of(calls)


def callees_first(roots: Iterable[n.Function]) -> list[n.Function]:
    """These functions and all that they call."""
    order: dict[n.Function, None] = {}

    def visit(function: n.Function) -> None:
        if function not in order:
            for callee in function.callees:
                visit(callee)
            order[function] = None

    for root in roots:
        visit(root)
    return list(order)


def replace_expressions(body: list[n.Stmt], change: Callable[[n.Expr], n.Expr]) -> None:
    """Inside out, in place."""

    def visit(expression: n.Expr) -> n.Expr:
        if expression.operands:
            expression.operands = list(map(visit, expression.operands))
        return change(expression)

    for statement in statements(body):
        if statement.expression is not None:
            statement.expression = visit(statement.expression)
