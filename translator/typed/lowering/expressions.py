"""Expressions other than calls and initializers."""

import math
import re
from collections.abc import Callable
from dataclasses import replace

from translator.source.codes import Code
from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import BINARY_OPERATORS, UNARY_OPERATORS, K, T
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.lowering import (
    bit_fields,
    calls,
    function_values,
    initializers,
    lambdas,
    statements,
    variables,
)
from translator.typed.lowering.conversions import (
    address_of,
    as_lvalue,
    convert,
    evaluate_once,
    reinterpret,
    to_base,
)
from translator.typed.lowering.state import THIS, Frame
from translator.typed.lowering.types import qualifiers_of
from translator.typed.refusal import Construct, Refusal

_REFUSED: dict[int, Construct] = {
    K.NEW: Construct.NEW,
    K.DELETE: Construct.DELETE,
    K.DYNAMIC_CAST: Construct.DYNAMIC_CAST,
}
_NO_VALUE = frozenset({T.VOID, T.DEPENDENT})
_PLAIN_NUMBER = re.compile(r"(0[xX][0-9a-fA-F]+|[\d.]+(?:[eE][-+]?\d+)?)[uUlLfF]*")


def value(frame: Frame, cursor: Cursor) -> n.Expr:
    try:
        made = _HANDLERS.get(cursor.kind, _other)(frame, cursor)
    except Refusal as refusal:
        if refusal.span is None and not cursor.is_system and cursor.place.file:
            refusal.span = frame.unit.start_of(cursor)
        raise
    if frame.unit.has_spans and made.span is None and (span := frame.unit.span_of(cursor)).file:
        walk.set_span(made, span)
    return made


def value_as(frame: Frame, cursor: Cursor, wanted: t.Type, is_reference: bool = False) -> n.Expr:
    """Lower the initializer of a parameter, variable, member or result. For a reference, `wanted` is a pointer."""
    if not is_reference:
        return convert(frame, value(frame, cursor), wanted)
    assert isinstance(wanted, t.Pointer)
    return address_of(frame, convert(frame, value(frame, cursor), wanted.to))


def condition(frame: Frame, cursor: Cursor) -> n.Expr:
    return convert(frame, value(frame, cursor), t.BOOL)


def folded(frame: Frame, cursor: Cursor) -> n.Literal | None:
    is_number = isinstance(type_ := frame.type_of(cursor), t.Scalar)
    found = cursor.evaluate() if is_number else None
    return None if found is None else b.number(found, type_)


def _other(frame: Frame, cursor: Cursor) -> n.Expr:
    if cursor.kind not in _REFUSED and (constant := folded(frame, cursor)):
        return constant
    raise Refusal.of(_REFUSED.get(cursor.kind, Construct.OTHER_SYNTAX), "expression")


def _number(frame: Frame, cursor: Cursor) -> n.Expr:
    literal = folded(frame, cursor)
    assert literal is not None
    word = frame.unit.spelling.word_at(cursor.written_at)
    is_macro = frame.unit.spelling.is_number_macro(word)
    if written := _PLAIN_NUMBER.fullmatch(frame.unit.spelling.body_of(word) if is_macro else word):
        digits = written[1]
        is_hex = digits[1:2] in ("x", "X") and cursor.kind == K.INTEGER and int(digits, 16) == literal.value
        is_decimal = cursor.kind == K.FLOATING and not digits.isdigit() and digits[1:2] not in ("x", "X")
        if is_hex or (is_decimal and math.isclose(float(digits), literal.value or 0, rel_tol=1e-6)):
            literal.digits = digits
    if is_macro:
        literal.name, literal.is_macro = word, True
    return literal


def _character(frame: Frame, cursor: Cursor) -> n.Expr:
    literal = folded(frame, cursor)
    assert literal is not None and isinstance(literal.value, int)
    if 32 <= literal.value < 127 and chr(literal.value) not in "\\'\"":
        literal.digits = f"'{chr(literal.value)}'"
    return literal


def _string(frame: Frame, cursor: Cursor) -> n.Expr:
    if not cursor.name.startswith('"'):
        raise Refusal.of(Construct.WIDE_STRING)
    return n.String(frame.type_of(cursor), [], None, text=cursor.name)


def _null(frame: Frame, cursor: Cursor) -> n.Expr:
    return b.number(0, frame.type_of(cursor))


def _parentheses(frame: Frame, cursor: Cursor) -> n.Expr:
    word = frame.unit.spelling.word_at(cursor.written_at)
    if word and frame.unit.spelling.is_arithmetic_macro(word) and (literal := folded(frame, cursor)):
        literal.name, literal.is_macro = word, True
        return literal
    return value(frame, cursor.children[0])


def _unexposed(frame: Frame, cursor: Cursor) -> n.Expr:
    """Lower a node that libclang has no kind for, which is mostly an implicit conversion."""
    children, type_ = cursor.children, cursor.type
    if len(children) == 1 and children[0].is_expression and type_.kind not in _NO_VALUE:
        inner, wanted = value(frame, children[0]), frame.unit.types.lower(type_)
        if inner.type is wanted:
            return inner
        if isinstance(inner.type, t.Array) and type_.kind == T.RECORD:
            return initializers.initializer_list(frame, inner, frame.unit.types.record(type_))
        return convert(
            frame, inner, wanted, is_implicit=children[0].type.kind != T.ENUM or inner.type == wanted
        )
    if type_.kind == T.DEPENDENT:
        raise Refusal(
            "libclang could not make sense of this. Fix the errors above.", code=Code.DOES_NOT_PARSE
        )
    if len(children) == 1 and children[0].is_expression:
        return value(frame, children[0])
    if not cursor.operands:
        if constant := folded(frame, cursor):
            return constant
        if type_.kind == T.VOID:  # An empty fold over commas.
            return convert(frame, b.number(0), t.VOID, is_implicit=False)
        if type_.kind == T.POINTER:
            return b.number(0, frame.type_of(cursor))
    return _other(frame, cursor)


def _cast(frame: Frame, cursor: Cursor) -> n.Expr:
    operand = cursor.operands[-1]
    inner, wanted = value(frame, operand), frame.type_of(cursor)
    if not isinstance(inner, n.Literal) and not function_values.holds_function(operand.type):
        function_values.refuse_from_host(cursor.type)
    if "volatile" in qualifiers_of(cursor.type) and walk.is_lvalue(inner):  # Only a reference keeps it.
        return b.dereference(n.Cast(t.Pointer(wanted, ("volatile",)), [b.address(inner)]))
    if inner.type == wanted or wanted == t.VOID:
        return convert(frame, inner, wanted, is_implicit=False)
    if isinstance(inner.type, t.Record) and isinstance(wanted, t.Record):
        if cursor.kind != K.REINTERPRET_CAST and frame.unit.types.path(inner.type, wanted):
            return to_base(frame, inner, wanted)
        return b.dereference(convert(frame, address_of(frame, inner), t.Pointer(wanted), is_implicit=False))
    # A cast of a value reads its operand first, which shows as a node. A cast to a reference does not.
    while operand.kind == K.PARENTHESES:
        operand = operand.children[0]
    is_address = (
        operand.kind == K.UNARY and UNARY_OPERATORS.get(operand.ask("getCursorUnaryOperatorKind")) == "&"
    )
    is_unread = operand.kind not in (K.UNEXPOSED, K.THIS) and not is_address and walk.is_lvalue(inner)
    if is_unread or cursor.kind == K.BIT_CAST or isinstance(wanted, t.Array | t.Record):
        return reinterpret(frame, inner, wanted)
    return convert(frame, b.explicit(inner), wanted, is_implicit=False)


def _unary(frame: Frame, cursor: Cursor) -> n.Expr:
    operator = UNARY_OPERATORS.get(cursor.ask("getCursorUnaryOperatorKind"), "")
    if operator[-2:] in ("++", "--"):
        return _store(frame, cursor.children[0], operator, [])
    operand = value(frame, cursor.children[0])
    if operator in ("&", "*") and T.FUNCTION in (cursor.type.kind, cursor.children[0].type.kind):
        return operand
    if operator == "&":
        return address_of(frame, operand)
    if operator == "*":
        return b.dereference(operand)
    if operator == "__extension__":
        return operand
    is_signed = operator == "-" and operand.type in (t.INT, t.FLOAT, t.DOUBLE)
    if is_signed and isinstance(operand, n.Literal) and not operand.name:
        number, digits = operand.value or 0, operand.digits
        if 0 < number < math.inf and (not digits or digits[0].isdigit()):
            return n.Literal(operand.type, [], -number, digits and f"-{digits}")
    return (
        n.Operation(frame.type_of(cursor), [operand], operator)
        if len(operator) == 1
        else _other(frame, cursor)
    )


def _binary(frame: Frame, cursor: Cursor) -> n.Expr:
    operator = BINARY_OPERATORS.get(cursor.ask("getCursorBinaryOperatorKind"), "")
    left, right = cursor.children
    if operator == "=" or cursor.kind == K.COMPOUND_ASSIGNMENT:
        return _store(frame, left, operator, [value(frame, right)])
    if operator in ("", ".*", "->*", "<=>"):
        raise Refusal(f"the operator {operator} is not translated. Write it out.")
    operands = [value(frame, left), value(frame, right)]
    return (
        b.sequence(*operands)
        if operator == ","
        else n.Operation(_result_type(frame, cursor, operands), operands, operator)
    )


def _store(frame: Frame, cursor: Cursor, operator: str, operands: list[n.Expr]) -> n.Expr:
    while cursor.kind == K.PARENTHESES:
        cursor = cursor.children[0]
    if cursor.kind == K.MEMBER and cursor.referenced and cursor.referenced.ask("Cursor_isBitField"):
        return bit_fields.write(frame, *_field(frame, cursor, cursor.referenced), operator, operands)
    target = as_lvalue(frame, value(frame, cursor))
    if target.type == t.BOOL and operator != "=" and operands:  # Stored as a byte, which must stay 0 or 1.
        effect, target = evaluate_once(frame, target)
        result = n.Operation(operands[0].type, [target, *operands], operator[:-1])
        return b.sequence(effect, b.assign(target, n.Cast(t.BOOL, [result])))
    return n.Assign(target.type, [target, *operands], operator)


def _conditional(frame: Frame, cursor: Cursor) -> n.Expr:
    test, *arms = cursor.children
    chosen = condition(frame, test)
    if isinstance(chosen, n.Literal) and not chosen.name:
        return b.explicit(value(frame, arms[not chosen.value]))
    values = [value(frame, arm) for arm in arms]
    return n.Select(_result_type(frame, cursor, values), [chosen, *values])


def _result_type(frame: Frame, cursor: Cursor, operands: list[n.Expr]) -> t.Type:
    """Return an operator's type. libclang says array where an operand is a parameter that was written as one."""
    type_ = frame.type_of(cursor)
    pointers = (operand.type for operand in operands if isinstance(operand.type, t.Pointer))
    return next(pointers, type_) if isinstance(type_, t.Array) else type_


def _subscript(frame: Frame, cursor: Cursor) -> n.Expr:
    base, index = (value(frame, child) for child in cursor.children)
    if isinstance(index.type, t.Pointer):
        base, index = index, base
    if isinstance(base, n.Cast) and isinstance(base.operands[0].type, t.Array):
        base = base.operands[0]
    return b.element(base, index)


def this(frame: Frame) -> n.Expr:
    if THIS not in frame.names:
        raise Refusal("this initializer reads other members, which is not translated. Use a constructor.")
    return frame.names[THIS]()


def owner_of(frame: Frame, access: Cursor, record: t.Record) -> n.Expr:
    """The object before the `.` or `->`, as the class that declares the member."""
    written = next(
        (
            child
            for child in access.operands
            if child.type.kind in (T.RECORD, T.POINTER, T.ARRAY, T.OPEN_ARRAY)
        ),
        None,
    )
    owner = value(frame, written) if written else this(frame)
    return to_base(frame, b.dereference(owner) if isinstance(owner.type, t.Pointer) else owner, record)


def _field(frame: Frame, access: Cursor, declaration: Cursor) -> tuple[n.Expr, t.Field]:
    record, field = frame.unit.types.field(declaration)
    return owner_of(frame, access, record), field


def _member(frame: Frame, cursor: Cursor) -> n.Expr:
    declaration = cursor.referenced
    if declaration is None or declaration.kind != K.FIELD:
        return variables.name(frame, cursor)
    owner, field = _field(frame, cursor, declaration)
    assert isinstance(owner.type, t.Record)
    if field.bits:
        return bit_fields.read(owner, field)
    if field not in owner.type.fields:  # An array of no length at the end.
        start = n.Cast(t.Pointer(t.CHAR), [address_of(frame, owner)])
        moved = n.Operation(start.type, [start, b.number(field.offset)], "+")
        return b.dereference(n.Cast(t.Pointer(field.type), [moved]))
    position, is_listed = owner.type.fields.index(field), isinstance(owner, n.Aggregate) and not owner.chosen
    if (
        is_listed
        and position < len(owner.operands)
        and not walk.has_effects(owner)
        and not declaration.type.is_reference
    ):
        return replace(b.explicit(owner.operands[position]), span=frame.unit.span_of(cursor))
    access = b.member(owner, field)
    return b.dereference(access) if declaration.type.is_reference else access


_HANDLERS: dict[int, Callable[[Frame, Cursor], n.Expr]] = {
    K.UNEXPOSED: _unexposed,
    K.NAME: lambda frame, cursor: variables.name(frame, cursor),
    K.MEMBER: _member,
    K.CALL: lambda frame, cursor: calls.call(frame, cursor),
    K.CHARACTER: _character,
    K.STRING: _string,
    K.PARENTHESES: _parentheses,
    K.UNARY: _unary,
    K.SUBSCRIPT: _subscript,
    K.CONDITIONAL: _conditional,
    K.BRACES: lambda frame, cursor: initializers.braces(frame, cursor, frame.type_of(cursor)),
    K.COMPOUND_LITERAL: lambda frame, cursor: value(frame, cursor.operands[-1]),
    K.STATEMENT_EXPRESSION: lambda frame, cursor: statements.as_expression(frame, cursor.children[0]),
    K.THIS: lambda frame, _: this(frame),
    K.LAMBDA: lambda frame, cursor: lambdas.closure(frame, cursor),
    **dict.fromkeys((K.INTEGER, K.FLOATING), _number),
    **dict.fromkeys((K.NULLPTR, K.GNU_NULL), _null),
    **dict.fromkeys((K.BINARY, K.COMPOUND_ASSIGNMENT), _binary),
    **dict.fromkeys(
        (K.C_CAST, K.STATIC_CAST, K.REINTERPRET_CAST, K.CONST_CAST, K.FUNCTIONAL_CAST, K.BIT_CAST), _cast
    ),
}
