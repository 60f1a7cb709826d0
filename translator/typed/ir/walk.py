"""Walks over nodes, and simple questions about them."""

from collections.abc import Callable, Container, Iterable, Iterator
from itertools import chain
from typing import cast

from translator.cuda.intrinsics import Op, Trait
from translator.typed.ir import nodes as n
from translator.typed.ir.span import Span
from translator.typed.ir.types import Array, Pointer

CALLS = frozenset({n.Call, n.IntrinsicCall, n.ExternalCall})
PLACES = frozenset({n.Ref, n.Member, n.Element})
"""Testing a node's class against these is several times as quick as `isinstance` with a union."""
_EVERY_CLASS = frozenset({*n.Expr.__subclasses__(), n.String})
_JUMPS = (n.Return, n.Break, n.Continue, n.Goto)
_NO_TRAITS = Trait.NONE


def parts(expression: n.Expr | None) -> list[n.Expr]:
    """An expression and all within it."""
    found = [expression] if expression else []
    for part in found:
        found += part.operands
    return found


def statements(body: Iterable[n.Stmt]) -> Iterator[n.Stmt]:
    """These statements and all that are nested in them, in order."""
    around = [iter(body)]
    while around:
        for statement in around[-1]:
            yield statement
            if statement.bodies:
                around.append(chain.from_iterable(statement.bodies))
                break
        else:
            around.pop()


def expressions(body: Iterable[n.Stmt]) -> list[n.Expr]:
    found: list[n.Expr] = []
    for statement in statements(body):
        if statement.expression:
            found += parts(statement.expression)
    return found


def exits_of(statement: n.Stmt) -> list[n.Stmt]:
    """The jumps that lead out of a statement."""
    if not statement.bodies:
        return [statement] if isinstance(statement, _JUMPS) else []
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


def traits_of(expressions_: Iterable[n.Expr]) -> Trait:
    """The traits of the calls among these nodes. Their operands are not looked at."""
    traits = _NO_TRAITS
    for part in expressions_:
        if type(part) in CALLS and (own := _traits_of_call(part)) is not traits:
            traits = own if traits is _NO_TRAITS else traits | own
    return traits


def _traits_of_call(call: n.Expr) -> Trait:
    if isinstance(call, n.Call):
        return call.function.traits
    return call.intrinsic.traits if isinstance(call, n.IntrinsicCall) else cast("n.ExternalCall", call).traits


def ops_of(expressions_: Iterable[n.Expr]) -> set[Op]:
    """The operations that the calls among these nodes perform or reach."""
    ops: set[Op] = set()
    for part in expressions_:
        if isinstance(part, n.Call):
            ops |= part.function.ops
        elif isinstance(part, n.IntrinsicCall):
            ops.add(part.intrinsic.op)
    return ops


def replace_expressions(
    body: list[n.Stmt], change: Callable[[n.Expr], n.Expr], only: Container[type] = _EVERY_CLASS
) -> None:
    """Replace each expression by what `change` makes of it, operands first. A new node keeps the old one's span.

    `only` has the classes that it may change.
    """
    for statement in statements(body):
        if statement.expression is not None:
            statement.expression = _replaced(statement.expression, change, only)


def _replaced(expression: n.Expr, change: Callable[[n.Expr], n.Expr], only: Container[type]) -> n.Expr:
    # A nested function that called itself would be a cycle, and keep all of a unit alive until a collection.
    for at, operand in enumerate(expression.operands):
        if (operand.operands or type(operand) in only) and (
            new := _replaced(operand, change, only)
        ) is not operand:
            expression.operands = [*expression.operands]  # A copy of this node may share the list.
            expression.operands[at] = new
    if type(expression) not in only:
        return expression
    changed = change(expression)
    changed.span = changed.span or expression.span
    return changed


def inherit_spans(function: n.Function) -> None:
    """Give a span to each node that has none.

    A statement takes that of the code in it, or else of the code before it.
    """
    if function.has_spans:
        _inherit_spans(function.body, function.span)


def _inherit_spans(body: list[n.Stmt], around: Span) -> None:
    for statement in body:
        if statement.span is None:
            within = chain(
                (part.span for part in parts(statement.expression)),
                (inner.span for inner in statements([statement])),
            )
            statement.span = next(filter(None, within), around)
        around = statement.span
        for part in parts(statement.expression):
            part.span = part.span or around
            for operand in part.operands:
                operand.span = operand.span or part.span
        for inner in statement.bodies:
            _inherit_spans(inner, around)


def set_span(node: n.Expr | n.Stmt, span: Span) -> None:
    """Give a span to a new node, and to the new nodes in it."""
    if node.span is None:
        node.span = span
        if isinstance(node, n.Expr):
            for operand in node.operands:
                set_span(operand, span)
        else:
            if node.expression:
                set_span(node.expression, span)
            for inner in chain(*node.bodies):
                set_span(inner, span)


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
    within = parts(expression)
    return any(type(part) in (n.Assign, n.Call) for part in within) or Trait.EFFECT in traits_of(within)
