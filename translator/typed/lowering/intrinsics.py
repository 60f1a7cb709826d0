"""Calls of CUDA's intrinsics and of the C library, each of which becomes one node.

__shfl_down_sync(~0u, x, 1)   ->   IntrinsicCall(SHUFFLE_DOWN, [~0u, x, 1u, 32])
"""

from translator.cuda.intrinsics import INTRINSICS, LIBRARY_FUNCTIONS, Intrinsic, Op, Trait
from translator.typed.front.cuda_headers import is_own_header
from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import METHODS, K, T
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.lowering import calls, expressions
from translator.typed.lowering.conversions import convert, nothing
from translator.typed.lowering.state import Frame

_SYNONYMS = {
    **{"nearbyint": "rint", "scalbn": "ldexp", "finite": "isfinite", "labs": "abs", "llabs": "abs"},
    **{"lrint": "rint", "llrint": "rint", "lround": "round", "llround": "round"},
}
_LONGEST_FIXED_COPY = 256
_IGNORED = frozenset({"__builtin_assume", "__builtin_unreachable", "__builtin_prefetch", "uncuda_announce"})
_FIRST_ARGUMENT = frozenset({"__builtin_expect", "__builtin_assume_aligned"})
_ALIAS = "intrinsic:"


def by_name(name: str) -> Intrinsic | None:
    """Look up an intrinsic or a library function. Of `sqrt` and `sqrtf`, the table has only the first."""
    stems = (_SYNONYMS.get(stem, stem) for stem in (name, name.removesuffix("f")))
    return INTRINSICS.get(name) or next(filter(None, map(LIBRARY_FUNCTIONS.get, stems)), None)


def intrinsic_of(callee: Cursor) -> Intrinsic | None:
    """Return the table's row for a function that is not the user's."""
    if alias := next((mark for mark in callee.annotations if mark.startswith(_ALIAS)), None):
        return by_name(alias.removeprefix(_ALIAS))
    if callee.kind in METHODS:
        return None
    scope = callee.parent
    if scope and scope.kind == K.NAMESPACE and is_own_header(callee.place.file):
        # The support headers' `uncuda::vadd4` is `__vadd4`, and other names there are their own.
        return INTRINSICS.get("__" * callee.name.startswith("v") + callee.name)
    intrinsic = by_name(callee.name.removeprefix("__builtin_"))
    if intrinsic and intrinsic.op is Op.HALF_ADD and callee.result_type.kind != T.RECORD:
        return intrinsic._replace(op=Op.AVERAGE)
    return intrinsic


def call(frame: Frame, cursor: Cursor, callee: Cursor) -> n.Expr | None:
    """Return None for a function that is lowered like the user's."""
    name, arguments = callee.name.removeprefix("__builtin_"), cursor.arguments
    if callee.name in _IGNORED:
        return nothing()
    if callee.name in _FIRST_ARGUMENT:
        return b.explicit(expressions.value(frame, arguments[0]))
    if name == "memcpy" and (copy := _fixed_copy(frame, arguments)):
        return copy
    if name in ("nan", "nanf") and arguments:
        return b.number(float("nan"), frame.type_of(cursor))
    intrinsic = intrinsic_of(callee)
    own = (
        frame.unit.parsed.library.get(name)
        if name != callee.name or not is_own_header(callee.place.file)
        else None
    )
    if own and len(own.arguments) == len(arguments):
        callee = own
        if intrinsic is None:
            return calls.invoke(frame, own, None, arguments)
    if intrinsic is None:
        return None
    if intrinsic.op is Op.PRINT:
        return n.IntrinsicCall(t.INT, [expressions.value(frame, given) for given in arguments], intrinsic)
    if intrinsic.op in (Op.MIN, Op.MAX):
        return _extreme(frame, cursor, callee, intrinsic)
    if intrinsic.op in (Op.ABSOLUTE, Op.MATH, Op.MATH_WITH_OUTPUT):
        return _mathematics(frame, cursor, intrinsic)
    operands = calls.bound_arguments(frame, callee, arguments)
    result = frame.unit.types.lower(callee.result_type)
    if result == t.VOID:  # `tex2D(&texel, ...)` stores what `tex2D<T>(...)` returns.
        intrinsic = intrinsic._replace(traits=intrinsic.traits | Trait.EFFECT)
    frame.unit.overloads[callee.key] = callee
    return n.IntrinsicCall(result, operands, intrinsic, callee.key)


def _fixed_copy(frame: Frame, arguments: list[Cursor]) -> n.Expr | None:
    """Make a short `memcpy` of known length one assignment, which a compiler can keep in registers."""
    to, source, size = (expressions.value(frame, argument) for argument in arguments)
    is_constant = all(isinstance(part, n.Literal | n.Cast | n.Operation) for part in walk.parts(size))
    length = arguments[2].evaluate() if is_constant else None
    if not isinstance(length, int) or not 0 < length <= _LONGEST_FIXED_COPY or walk.has_effects(to):
        return None
    bytes_ = frame.unit.types.bytes(length)

    def whole(pointer: n.Expr, qualifiers: tuple[str, ...]) -> n.Expr:
        while isinstance(pointer, n.Cast) and isinstance(pointer.operands[0].type, t.Pointer):
            pointer = pointer.operands[0]
        return b.dereference(n.Cast(t.Pointer(bytes_, qualifiers), [pointer]))

    return b.sequence(
        b.assign(whole(to, ()), whole(source, ("const",))), expressions.value(frame, arguments[0])
    )


def _converted(frame: Frame, operand: n.Expr, wanted: t.Type) -> n.Expr:
    return b.explicit(convert(frame, b.explicit(operand), wanted))


def _extreme(frame: Frame, cursor: Cursor, callee: Cursor, intrinsic: Intrinsic) -> n.Expr | None:
    """CUDA's `min` and `max`, and those of `std` on integers: on floats they treat NaN in another way."""
    result, arguments = frame.type_of(cursor), cursor.arguments
    if not isinstance(result, t.Scalar) or result == t.BOOL or len(arguments) != 2:
        return None
    if not all(isinstance(frame.type_of(argument), t.Scalar) for argument in arguments):
        return None
    if result.is_float and not is_own_header(callee.place.file):
        return None
    operands = [_converted(frame, expressions.value(frame, argument), result) for argument in arguments]
    return n.IntrinsicCall(result, operands, intrinsic)


def _mathematics(frame: Frame, cursor: Cursor, intrinsic: Intrinsic) -> n.Expr | None:
    """Convert the operands to the one floating type that the function computes in."""
    result = frame.type_of(cursor)
    if not isinstance(result, t.Scalar) or not cursor.arguments:
        return None
    if not all(isinstance(frame.type_of(argument), t.Scalar | t.Pointer) for argument in cursor.arguments):
        return None
    operands = [expressions.value(frame, argument) for argument in cursor.arguments]
    if intrinsic.op is Op.ABSOLUTE:
        if not result.is_float:
            return n.IntrinsicCall(result, operands, intrinsic)
        intrinsic = LIBRARY_FUNCTIONS["fabs"]
    real = result if result.is_float else t.FLOAT if all(o.type == t.FLOAT for o in operands) else t.DOUBLE
    for position, operand in enumerate(operands):
        if not isinstance(operand.type, t.Pointer):
            is_exponent = position and intrinsic.name == "ldexp"
            operands[position] = _converted(frame, operand, t.INT if is_exponent else real)
    is_real = result.is_float or intrinsic.name in ("rint", "round")
    made = n.IntrinsicCall(real if is_real else t.INT, operands, intrinsic)
    return convert(frame, made, result, is_implicit=False)
