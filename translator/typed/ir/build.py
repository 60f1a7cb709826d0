"""Constructors for common nodes."""

from collections.abc import Callable

from translator.typed.ir import nodes as n
from translator.typed.ir import walk
from translator.typed.ir.types import (
    BOOL,
    DOUBLE,
    FLOAT,
    INT,
    Array,
    Field,
    Pointer,
    Record,
    Scalar,
    Type,
)


def number(value: int | float, type_: Type = INT) -> n.Literal:
    """Make a literal. An integer wraps around to its type's range."""
    if type_ == BOOL:
        return n.Literal(BOOL, [], int(bool(value)))
    if type_ in (FLOAT, DOUBLE):
        return n.Literal(type_, [], value)
    whole = int(value)
    if isinstance(type_, Scalar):
        bits = 8 * type_.size
        whole %= 1 << bits
        whole -= (1 << bits) * (not type_.is_unsigned and whole >> bits - 1)
    return n.Literal(type_, [], whole)


def explicit(value: n.Expr) -> n.Expr:
    """Make an implicit conversion explicit, so that the value keeps its type in any context."""
    if not isinstance(value, n.Cast) or not value.is_implicit or not isinstance(value.type, Scalar):
        return value
    inner = value.operands[0]
    whole = inner.value if isinstance(inner, n.Literal) and not inner.name else None
    is_number = isinstance(whole, int) and value.type.size >= INT.size
    made = number(whole or 0, value.type) if is_number else n.Cast(value.type, [explicit(inner)])
    made.span = value.span
    return made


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
    return n.Address(Pointer(target.type, ("volatile",) * walk.is_volatile(target)), [target])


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
