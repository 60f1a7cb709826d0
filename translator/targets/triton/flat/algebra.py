"""Constructors for expressions, which fold constants and drop conversions that change nothing.

(int)(blockIdx.x * blockDim.x + threadIdx.x)   ->   program_id * BLOCK_X + thread_x, all in int
"""

import math
import operator
import struct
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from translator.targets.triton.flat.nodes import (
    BFLOAT,
    FALSE,
    TRUE,
    Bounds,
    Const,
    Does,
    Expr,
    Kind,
    Op,
    Var,
    is_op,
)
from translator.typed.ir import types as t

COMPARISONS = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
"""Each with its opposite, for integers."""
_FOLDS: Mapping[str, Callable[[Any, Any], Any]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "&": operator.and_, "|": operator.or_},
    **{"^": operator.xor, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"==": operator.eq, "!=": operator.ne, "tl.minimum": min, "tl.maximum": max},
}
_SAME_WHEN_SIGNED = frozenset("+-*&|^")
_GRID_BOUNDS = {"tl.program_id": (0, 2**31 - 2), "tl.num_programs": (1, 2**31 - 1)}
_FORMATS = {"f32": "f", "f64": "d", "i32": "i", "u32": "I", "i64": "q", "u64": "Q"}
UNSIGNED = {1: t.UCHAR, 2: t.USHORT, 4: t.UINT, 8: t.ULONG}


def is_real(type_: Kind) -> bool:
    return type_ in (t.FLOAT, t.DOUBLE, t.HALF, BFLOAT)


def is_integer(type_: Kind) -> bool:
    return isinstance(type_, t.Scalar) and type_.name[0] in "iu"


def limits(type_: Kind) -> Bounds:
    bits = 1 if type_ == t.BOOL else 8 * t.size_of(type_)
    is_signed = isinstance(type_, t.Scalar) and type_.name[0] == "i"
    return (-(1 << bits - 1), (1 << bits - 1) - 1) if is_signed else (0, (1 << bits) - 1)


def number(value: int | float, type_: Kind = t.INT) -> Const:
    if type_ == t.BOOL:
        return TRUE if value else FALSE
    if type_ == t.FLOAT:
        try:
            return Const(type_, struct.unpack("<f", struct.pack("<f", value))[0])
        except OverflowError:
            return Const(type_, math.copysign(math.inf, value))
    if is_real(type_):
        return Const(type_, float(value))
    low, high = limits(type_)
    return Const(type_, (int(value) - low) % (high - low + 1) + low)


def zero(type_: Kind) -> Expr:
    is_plain = isinstance(type_, t.Scalar) and type_ not in (t.HALF, BFLOAT)
    return number(0, type_) if is_plain else bitcast(number(0, UNSIGNED[t.size_of(type_)]), type_)


def exact_bounds(expression: Expr) -> Bounds:
    """The least and the greatest value of an integer, before it wraps around."""
    if isinstance(expression, Const) and isinstance(expression.value, int):
        return expression.value, expression.value
    unknown = -(1 << 128), 1 << 128
    if not isinstance(expression, Op):
        return (isinstance(expression, Var) and expression.bounds) or limits(expression.type)
    name = expression.name
    if name in _GRID_BOUNDS:
        return _GRID_BOUNDS[name]
    if name == "cast":
        inner = expression.args[0]
        return bounds(inner) if is_integer(inner.type) or inner.type == t.BOOL else unknown
    if name not in ("+", "-", "*", "/", "%", "&", ">>", "select", "tl.minimum", "tl.maximum"):
        return unknown
    (a, b), (c, d) = map(bounds, expression.args[-2:])
    if name in _FOLDS and name != "&":
        corners = [_FOLDS[name](x, y) for x in (a, b) for y in (c, d)]
        return min(corners), max(corners)
    if name == "select":
        return min(a, c), max(b, d)
    if name == "&":
        return (0, min(high for low, high in ((a, b), (c, d)) if low >= 0)) if max(a, c) >= 0 else unknown
    if a < 0 or c < (name != ">>"):
        return unknown
    return (a // d, b // c) if name == "/" else (0, min(b, d - 1)) if name == "%" else (0, b >> min(c, 64))


def bounds(expression: Expr) -> Bounds:
    (low, high), (least, most) = exact_bounds(expression), limits(expression.type)
    return (low, high) if least <= low and high <= most else (least, most)


def fits(expression: Expr, type_: Kind) -> bool:
    (low, high), (least, most) = bounds(expression), limits(type_)
    return least <= low and high <= most


def may_trap(part: Op) -> bool:
    """Whether this is an integer division by what may be zero."""
    if part.name not in ("/", "%") or not is_integer(part.type):
        return False
    low, high = bounds(part.args[1])
    return low <= 0 <= high


def cast(value: Expr, type_: Kind) -> Expr:
    have = value.type
    if have == type_:
        return value
    if isinstance(have, t.Pointer) or isinstance(type_, t.Pointer):
        if type_ == t.BOOL:
            return binary("!=", bitcast(value, t.LONG), number(0, t.LONG))
        if isinstance(type_, t.Pointer):
            return bitcast(value if isinstance(have, t.Pointer) else cast(value, t.LONG), type_)
        return cast(bitcast(value, t.LONG), type_)
    if isinstance(value, Const) and type_ not in (t.HALF, BFLOAT):
        is_safe = is_real(type_) or type_ == t.BOOL or math.isfinite(value.value)
        if is_safe:
            made = number(value.value, type_)
            is_same = made.value == value.value and is_real(type_) == is_real(have) and type_ != t.BOOL
            return replace(made, name=value.name, digits=value.digits) if is_same else made
    if is_op(value, "cast") and is_integer(have):
        inner = value.args[0]
        is_whole = is_integer(inner.type) or inner.type == t.BOOL
        if is_whole and (fits(inner, have) or (is_integer(type_) and type_.size <= have.size)):
            return cast(inner, type_)
    if type_ == t.BOOL:
        return binary("!=", value, number(0, have))
    return Op("cast", type_, (value,))


def bitcast(value: Expr, type_: Kind) -> Expr:
    if value.type == type_:
        return value
    if is_op(value, "bitcast"):
        return bitcast(value.args[0], type_)
    if t.BOOL in (value.type, type_) or (is_integer(value.type) and is_integer(type_)):
        return cast(value, type_)
    if isinstance(value, Const):
        have, wanted = (_FORMATS.get(getattr(kind, "name", "")) for kind in (value.type, type_))
        if have and wanted:
            made = struct.unpack(wanted, struct.pack(have, value.value))[0]
            if made == made:  # A NaN would lose its payload.
                return Const(type_, made)
    if isinstance(value, Op) and value.name == "tl.load" and not isinstance(type_, t.Pointer):
        address = value.args[0]
        if is_op(address, "bitcast") and address.args[0].type == t.Pointer(type_):
            return replace(value, type=type_, args=(address.args[0], *value.args[1:]))
    return Op("bitcast", type_, (value,))


def _signed(value: Expr) -> Expr | None:
    """The int that an unsigned was made of."""
    if isinstance(value, Const):
        return cast(value, t.INT) if fits(value, t.INT) else None
    return value.args[0] if is_op(value, "cast") and value.args[0].type == t.INT else None


def _folded(name: str, a: Const, b: Const) -> Const | None:
    type_, x, y = a.type, a.value, b.value
    if name in ("<<", ">>"):
        is_defined = 0 <= y < 8 * t.size_of(type_)
        return number(int(x) << int(y) if name == "<<" else int(x) >> int(y), type_) if is_defined else None
    if name in ("/", "%"):
        if not y:
            return None
        if is_real(type_):
            return number(x / y, type_)
        quotient = abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)
        return number(quotient if name == "/" else x - quotient * y, type_)
    return number(_FOLDS[name](x, y), t.BOOL if name in COMPARISONS else type_) if x == x and y == y else None


def binary(name: str, a: Expr, b: Expr) -> Expr:
    """Apply one of C's operators, or `tl.minimum` or `tl.maximum`, to operands of one type."""
    type_ = a.type
    if isinstance(a, Const) and isinstance(b, Const) and (folded := _folded(name, a, b)):
        return folded
    x, y = (_signed(a), _signed(b)) if type_ == t.UINT else (None, None)
    if x and y and (name in _SAME_WHEN_SIGNED or (name != "<<" and bounds(x)[0] >= 0 and bounds(y)[0] >= 0)):
        made = binary(name, x, y)
        return made if name in COMPARISONS else cast(made, type_)
    if not is_real(type_):
        for constant, other, is_right in ((b, a, True), (a, b, False)):
            if not isinstance(constant, Const) or constant.name:
                continue
            if constant.value == 0 and (name in "+|^" or (is_right and name in ("-", "<<", ">>"))):
                return other
            if constant.value == 1 and (name == "*" or (is_right and name == "/")):
                return other
            if type_ == t.BOOL and name in "&|":
                return other if constant.value == (name == "&") else constant
    return Op(name, t.BOOL if name in COMPARISONS else type_, (a, b))


def unary(name: str, value: Expr) -> Expr:
    """`neg` or `~`."""
    if isinstance(value, Const):
        return number(-value.value if name == "neg" else ~int(value.value), value.type)
    return Op(name, value.type, (value,))


def negate(condition: Expr) -> Expr:
    if isinstance(condition, Const):
        return number(not condition.value, t.BOOL)
    if is_op(condition, *COMPARISONS) and (
        not is_real(condition.args[0].type) or condition.name in ("==", "!=")
    ):
        return replace(condition, name=COMPARISONS[condition.name])
    return condition.args[0] if is_op(condition, "!") else Op("!", t.BOOL, (condition,))


def select(condition: Expr, a: Expr, b: Expr) -> Expr:
    if isinstance(condition, Const):
        return a if condition.value else b
    if a.type == t.BOOL and isinstance(a, Const):
        return binary("|", condition, b) if a.value else binary("&", negate(condition), b)
    if a.type == t.BOOL and isinstance(b, Const):
        return binary("|", negate(condition), a) if b.value else binary("&", condition, a)
    return Op("select", a.type, (condition, a, b))


def offset(pointer: Expr, count: Expr) -> Expr:
    """Move a pointer by so many of its elements."""
    if is_op(count, "cast") and count.args[0].type == t.INT and fits(count.args[0], count.type):
        count = count.args[0]
    if isinstance(count, Const):
        if count.value == 0:
            return pointer
        count = cast(count, t.INT if fits(count, t.INT) else t.LONG)
    elif t.size_of(count.type) < t.INT.size:
        count = cast(count, t.INT)
    return Op("offset", pointer.type, (pointer, count))


def load(address: Expr, is_volatile: bool = False) -> Expr:
    assert isinstance(address.type, t.Pointer) and isinstance(address.type.to, t.Scalar)
    does = Does.READ | Does.MASK | (Does.VARY | Does.WRITE if is_volatile else Does.NOTHING)
    return Op("tl.load", address.type.to, (address,), does, "volatile=True" * is_volatile)


def store(address: Expr, value: Expr) -> Op:
    if (
        is_op(address, "bitcast")
        and is_op(value, "bitcast")
        and address.args[0].type == t.Pointer(value.args[0].type)
    ):
        address, value = address.args[0], value.args[0]
    return Op("tl.store", t.VOID, (address, value), Does.WRITE | Does.MASK)


BARRIER = Op("tl.debug_barrier", t.VOID, (), Does.WRITE)
BLOCK_BARRIER = replace(BARRIER, does=Does.WRITE | Does.AGREE)
"""The same in Triton, but one that the source has the whole block meet at."""


def rebuilt(part: Op, args: tuple[Expr, ...]) -> Expr:
    """The same operation on other operands."""
    name = part.name
    if name in _FOLDS or name in ("/", "%", "<<", ">>"):
        return binary(name, *args)
    if name in ("cast", "bitcast"):
        return (cast if name == "cast" else bitcast)(args[0], part.type)
    if name in ("neg", "~"):
        return unary(name, args[0])
    makers: dict[str, Callable[..., Expr]] = {
        "!": negate,
        "select": select,
        "offset": offset,
        "tl.store": store,
    }
    return (
        makers[name](*args)
        if name in makers and len(args) <= 2 + (name == "select")
        else replace(part, args=args)
    )


def substitute(expression: Expr, value_of: Callable[[Var], Expr | None]) -> Expr:
    if isinstance(expression, Op):
        args = tuple(substitute(arg, value_of) for arg in expression.args)
        return expression if all(map(operator.is_, args, expression.args)) else rebuilt(expression, args)
    return (isinstance(expression, Var) and value_of(expression)) or expression


def constant(expression: Expr, values: Mapping[Var, Const] | None = None) -> Const | None:
    """The value of an expression, if that follows from those of the variables that are known."""
    found = substitute(expression, lambda variable: (values or {}).get(variable) or variable.known)
    return found if isinstance(found, Const) else None
