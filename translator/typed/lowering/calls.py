"""Calls of functions, methods and operators."""

import re

from translator.source.codes import Code
from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import FUNCTIONS, METHODS, K, T
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.lowering import (
    expressions,
    function_values,
    functions,
    initializers,
    intrinsics,
    lifetimes,
)
from translator.typed.lowering.conversions import address_of, as_lvalue, convert, to_base
from translator.typed.lowering.state import Frame
from translator.typed.lowering.types import identifier
from translator.typed.refusal import Construct, Refusal

_MAKES_VECTOR = re.compile(r"make_(u?(char|short|int|long|longlong)|float|double)[1-4]")
_PASS_THROUGH = frozenset({"move", "forward", "as_const"})


def _callee(cursor: Cursor) -> Cursor | None:
    """Find the function that a call names, also behind parentheses or a template argument, where libclang does not."""
    found = cursor.referenced
    if found and found.kind in FUNCTIONS and _calls_result_of(cursor, found):
        return None
    while (found is None or found.kind not in FUNCTIONS) and cursor.operands:
        cursor = cursor.operands[0]
        if cursor.kind not in (K.UNEXPOSED, K.PARENTHESES, K.NAME, K.UNARY):
            return None
        found = cursor.referenced
    return found if found and found.kind in FUNCTIONS else None


def _calls_result_of(cursor: Cursor, function: Cursor) -> bool:
    """Return whether a call is `choose(n)(x)`, whose callee libclang takes to be `choose`."""
    if function.result_type.pointee.kind not in (T.FUNCTION, T.POINTER) or not cursor.operands:
        return False
    inner = cursor.operands[0]
    while inner.kind in (K.UNEXPOSED, K.PARENTHESES) and inner.operands:
        inner = inner.operands[0]
    return inner.kind == K.CALL and inner.referenced is not None and inner.referenced.key == function.key


def call(frame: Frame, cursor: Cursor) -> n.Expr:
    if frame.is_constant and (constant := expressions.folded(frame, cursor)):
        return constant
    callee = _callee(cursor)
    if callee is None:
        return function_values.call_through(frame, cursor)
    if callee.kind == K.CONSTRUCTOR:
        return initializers.construct(frame, cursor, callee)
    if "global" in callee.annotations:
        raise Refusal.of(Construct.DEVICE_LAUNCH, code=Code.DEVICE_SIDE_LAUNCH)
    arguments = cursor.arguments
    if (callee.is_system or callee.name.startswith("__builtin_")) and (
        known := _system_call(frame, cursor, callee)
    ):
        return known
    if not functions.takes_object(callee):
        return invoke(frame, callee, None, arguments[len(arguments) > len(callee.arguments) :])
    assert callee.parent is not None
    record = frame.unit.types.record(callee.parent.type)
    if len(arguments) > len(callee.arguments):  # An operator, whose first operand is the object.
        owner = to_base(frame, expressions.value(frame, arguments[0]), record)
        arguments = arguments[1:]
    else:
        access = cursor.operands[0]
        while access.kind == K.PARENTHESES:
            access = access.children[0]
        owner = expressions.owner_of(frame, access, record)
    if callee.name == "operator=" and callee.ask("CXXMethod_isDefaulted"):
        source = expressions.value_as(frame, arguments[0], record)
        if lifetimes.is_bytewise(frame.unit, record, kind := lifetimes.kind_of_copy(callee)):
            return b.assign(as_lvalue(frame, owner), source)
        return lifetimes.copy(frame, owner, source, kind)
    return invoke(frame, callee, address_of(frame, owner), arguments)


def _system_call(frame: Frame, cursor: Cursor, callee: Cursor) -> n.Expr | None:
    arguments = cursor.arguments
    if callee.kind not in METHODS:
        if callee.name in _PASS_THROUGH and len(arguments) == 1:
            return expressions.value(frame, arguments[0])
        if _MAKES_VECTOR.fullmatch(callee.name):
            return n.Aggregate(frame.type_of(cursor), bound_arguments(frame, callee, arguments))
    if not functions.takes_object(callee) and (intrinsic := intrinsics.call(frame, cursor, callee)):
        return intrinsic
    if not arguments and not functions.takes_object(callee):  # Such as those of numeric_limits.
        return expressions.folded(frame, cursor) if cursor.type.spelling != "void" else None
    return None


def bound_arguments(frame: Frame, callee: Cursor, arguments: list[Cursor]) -> list[n.Expr]:
    values = []
    for position, parameter in enumerate(callee.arguments):
        given = arguments[position] if position < len(arguments) else None
        if given is None or (given.kind == K.UNEXPOSED and not given.children and not given.start.file):
            given = _default_argument(callee, position)
        wanted = parameter_type(frame, parameter)
        values.append(expressions.value_as(frame, given, wanted, parameter.type.is_reference))
        if parameter.type.is_reference and parameter.name:
            _name_temporary(values[-1], f"{identifier(parameter.name).strip('_')}_argument")
    return values


def _name_temporary(pointer: n.Expr, name: str) -> None:
    address = pointer.operands[-1] if isinstance(pointer, n.Sequence) else None
    held = address.operands[0] if isinstance(address, n.Address) else None
    if isinstance(held, n.Ref) and held.variable.is_temporary and held.variable.name == "temporary":
        held.variable.name = name


def parameter_type(frame: Frame, parameter: Cursor) -> t.Type:
    type_ = frame.type_of(parameter)
    return t.Pointer(type_.of, ("const",) * parameter.type.is_const) if isinstance(type_, t.Array) else type_


def _default_argument(callee: Cursor, position: int) -> Cursor:
    for declaration in (callee, callee.first_declaration, callee.definition or callee):
        if (default := declaration.arguments[position].initializer) is not None:
            return default
    raise Refusal(f"uncuda cannot see a default argument of {callee.name}. Pass it.")


def invoke(frame: Frame, callee: Cursor, self_: n.Expr | None, arguments: list[Cursor]) -> n.Expr:
    values = [*([self_] if self_ else []), *bound_arguments(frame, callee, arguments)]
    result: n.Expr
    if functions.is_external(frame.unit, callee):
        result = n.ExternalCall(frame.unit.types.lower(callee.result_type), values, callee.qualified_name)
    else:
        function = functions.lower(frame.unit, callee)
        result = n.Call(function.result, values, function)
    return b.dereference(result) if callee.result_type.is_reference else result


def convert_by_method(frame: Frame, value: n.Expr, wanted: t.Type) -> n.Expr:
    """Convert a value, by its class's only fitting conversion operator if need be.

    libclang hides that within braces.
    """
    if isinstance(value.type, t.Record):
        members = frame.unit.types.origins[value.type].declaration.children
        methods = [member for member in members if member.kind == K.CONVERSION]
        exact = [method for method in methods if frame.unit.types.lower(method.result_type) == wanted]
        if len(exact or methods) == 1:
            value = invoke(frame, (exact or methods)[0], address_of(frame, value), [])
    return convert(frame, value, wanted)
