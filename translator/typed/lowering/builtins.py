"""Functions that OpenCL C has itself: C's mathematics, printf, and those that the stand-in headers mark."""

import re

from translator.typed.front.cursor import Cursor
from translator.typed.front.stand_ins import is_stand_in
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.lowering import calls, expressions
from translator.typed.lowering.conversions import convert, explicit, nothing
from translator.typed.lowering.state import Frame

_SAME_NAME = (
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 fabs fdim "
    "floor fma fmax fmin fmod frexp hypot ilogb ldexp lgamma log log10 log1p log2 logb modf nextafter pow "
    "remainder remquo rint round sin sinh sqrt tan tanh tgamma trunc isfinite isinf isnan isnormal signbit "
    "isgreater isgreaterequal isless islessequal islessgreater isunordered"
)
MATHEMATICS = {name: name for name in _SAME_NAME.split()} | {
    **{"nearbyint": "rint", "scalbn": "ldexp", "finite": "isfinite"},
    **{"lrint": "rint", "llrint": "rint", "lround": "round", "llround": "round"},
}
_LONGEST_FIXED_COPY = 256
_TAKES_AN_INTEGER = frozenset({"ldexp"})
_TRAITS = {
    "": n.Traits.NONE,
    "common": n.Traits.NONE,
    "varying": n.Traits.VARYING,
    "effect": n.Traits.EFFECT | n.Traits.VARYING,
    "fence": n.Traits.EFFECT | n.Traits.FENCES,
    "lock": n.Traits.EFFECT | n.Traits.VARYING | n.Traits.LOCKS,
    "collective": n.Traits.EFFECT | n.Traits.COLLECTIVE,
    "barrier": n.Traits.EFFECT | n.Traits.COLLECTIVE | n.Traits.BLOCK_BARRIER,
}
_MARK = re.compile(r"cl:(?P<traits>\w*):(?P<cast>\(\))?(?P<name>.*)")
_CONVERSION = re.compile(r"%(?P<options>[-+ #0]*[\d*]*(?:\.[\d*]*)?)(?P<size>hh|h|ll|l|z|t|j|L)?(?P<kind>.)")
_IGNORED = frozenset({"__builtin_assume", "__builtin_unreachable", "__builtin_prefetch", "uncuda_announce"})
_FIRST_ARGUMENT = frozenset({"__builtin_expect", "__builtin_assume_aligned"})


def call(frame: Frame, cursor: Cursor, callee: Cursor) -> n.Expr | None:
    name = callee.name.removeprefix("__builtin_")
    if mark := next(filter(None, map(_MARK.fullmatch, callee.annotations)), None):
        result, operands = frame.type_of(cursor), calls.bound_arguments(frame, callee, cursor.arguments)
        if mark["traits"] == "common":
            operands = [convert(frame, explicit(operand), result) for operand in operands]
        builtin = n.Builtin(result, list(map(_exact, operands)), mark["name"], _TRAITS[mark["traits"]])
        return n.Cast(result, [builtin]) if mark["cast"] else builtin
    if callee.name in _IGNORED:
        return nothing()
    if name == callee.name and is_stand_in(callee.place.file):
        return None
    if callee.name in _FIRST_ARGUMENT:
        return explicit(expressions.value(frame, cursor.arguments[0]))
    if name == "printf":
        return _printf(frame, cursor.arguments)
    if name in ("memcpy", "memmove") and (copy := _fixed_copy(frame, cursor.arguments)):
        return copy
    if name in ("nan", "nanf") and cursor.arguments:
        return b.number(float("nan"), frame.type_of(cursor))
    if (own := frame.unit.parsed.library.get(name)) and len(own.arguments) == len(cursor.arguments):
        return calls.invoke(frame, own, None, cursor.arguments)
    if name in ("abs", "labs", "llabs", "min", "max") or {name, name.removesuffix("f")} & MATHEMATICS.keys():
        return _mathematics(frame, cursor, name)
    return None


def _fixed_copy(frame: Frame, arguments: list[Cursor]) -> n.Expr | None:
    """One assignment, which a compiler can keep in registers, where a loop over bytes would stay in memory."""
    to, source, size = (expressions.value(frame, argument) for argument in arguments)
    length = (
        arguments[2].evaluate()
        if all(isinstance(p, n.Literal | n.Cast | n.Operation) for p in b.parts(size))
        else None
    )
    if not isinstance(length, int) or not 0 < length <= _LONGEST_FIXED_COPY or b.has_effects(to):
        return None
    bytes_ = frame.unit.types.bytes(length)

    def whole(pointer: n.Expr, qualifiers: tuple[str, ...]) -> n.Expr:
        while isinstance(pointer, n.Cast) and isinstance(pointer.operands[0].type, t.Pointer):
            pointer = pointer.operands[0]
        return b.dereference(n.Cast(t.Pointer(bytes_, qualifiers), [pointer]))

    return b.sequence(
        b.assign(whole(to, ()), whole(source, ("const",))), expressions.value(frame, arguments[0])
    )


def _exact(operand: n.Expr) -> n.Expr:
    """OpenCL's functions are overloaded, so each argument must have its type in C too."""
    is_promoted = isinstance(operand.type, t.Scalar) and operand.type.size < t.INT.size
    return (
        n.Cast(operand.type, [operand])
        if is_promoted and not isinstance(operand, n.Cast)
        else explicit(operand)
    )


def _mathematics(frame: Frame, cursor: Cursor, name: str) -> n.Expr | None:
    result = frame.type_of(cursor)
    if not isinstance(result, t.Scalar) or not cursor.arguments:
        return None
    if not all(isinstance(frame.type_of(argument), t.Scalar | t.Pointer) for argument in cursor.arguments):
        return None
    if name in ("min", "max") and (result.is_float or result == t.BOOL or len(cursor.arguments) != 2):
        return None  # std::min passes a NaN on in its own way.
    operands = [expressions.value(frame, argument) for argument in cursor.arguments]
    if name in ("min", "max"):
        return n.Builtin(result, list(map(_exact, operands)), name)
    if name in ("abs", "labs", "llabs") and not result.is_float:
        return n.Cast(result, [n.Builtin(result, list(map(_exact, operands)), "abs")])
    own = "fabs" if name == "abs" else MATHEMATICS.get(name) or MATHEMATICS[name.removesuffix("f")]
    real = result if result.is_float else t.FLOAT if operands[0].type == t.FLOAT else t.DOUBLE
    for position, operand in enumerate(operands):
        if not isinstance(operand.type, t.Pointer):
            wanted = t.INT if position and own in _TAKES_AN_INTEGER else real
            operands[position] = explicit(convert(frame, explicit(operand), wanted))
    stores = any(isinstance(operand.type, t.Pointer) for operand in operands)
    is_real = result.is_float or own in ("rint", "round")
    builtin = n.Builtin(real if is_real else t.INT, operands, own, _TRAITS["effect" * stores])
    return convert(frame, builtin, result, is_implicit=False)


def _printf(frame: Frame, arguments: list[Cursor]) -> n.Expr:
    format_, *operands = (_unpromoted(expressions.value(frame, argument)) for argument in arguments)
    if not isinstance(format_, n.Literal):
        raise n.Refusal("OpenCL's printf needs its format written in the call. Put the string there.")
    waiting = iter(enumerate(operands))

    def respell(match: re.Match[str]) -> str:
        if match["kind"] == "%":
            return match[0]
        position, operand = next(waiting, (0, None))
        if "*" in match["options"] or operand is None:
            raise n.Refusal(
                "OpenCL's printf has no `*`, and needs an argument for each `%`. Change the format."
            )
        is_constant = all(isinstance(p, n.Literal) for p in b.parts(operand) if isinstance(p.type, t.Array))
        if match["kind"] == "s" and not (is_constant and isinstance(operand, n.Literal | n.Select)):
            raise n.Refusal(
                "OpenCL's printf prints only string literals with %s. Print each character with %c."
            )
        size = match["size"] or ""
        if match["kind"] in "diouxX":
            size = size if size in ("", "h", "hh") else "l"
            operands[position] = explicit(convert(frame, operand, t.LONG if size == "l" else t.INT))
        return f"%{match['options']}{size if match['kind'] in 'diouxX' else ''}{match['kind']}"

    format_.text = _CONVERSION.sub(respell, format_.text)
    traits = _TRAITS["effect"] | n.Traits.PRINTS
    return n.Builtin(t.INT, [format_, *operands], "printf", traits)


def _unpromoted(operand: n.Expr) -> n.Expr:
    """A float stays one, so that printing it needs no fp64; and a string stays a literal."""
    if isinstance(operand, n.Cast) and operand.is_implicit:
        inner = operand.operands[0]
        if inner.type == t.FLOAT or (
            isinstance(inner, n.Literal | n.Select) and isinstance(inner.type, t.Array)
        ):
            return inner
    return operand
