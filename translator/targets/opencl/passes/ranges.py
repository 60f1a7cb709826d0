"""Give NVIDIA's result where C leaves it undefined: a float out of an integer's range, and a mask of all bits.

(unsigned)x + ((1u << n) - 1)   ->   convert_uint_sat_rtz(x) + (((uint)n < 32u ? 1u << n : 0u) - 1u)

Other shifts stay as they are, since few can reach the full width and a test would slow them all.
"""

from copy import copy

from translator.cuda.intrinsics import INTRINSICS
from translator.typed.analysis.calls import callees_first
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk

_TRUNCATE = INTRINSICS["__float2int_rz"]  # Its result type decides the spelling.
_WORDS = (t.INT, t.UINT, t.LONG, t.ULONG)
_BY_WAY_OF = {t.CHAR: t.INT, t.SHORT: t.INT, t.UCHAR: t.UINT, t.USHORT: t.UINT}


def clamp_casts_and_masks(kernels: list[n.Function]) -> None:
    for function in callees_first(kernels):
        if not function.is_library:
            walk.replace_expressions(function.body, _clamped)
            walk.inherit_spans(function.body, function.span)


def _clamped(part: n.Expr) -> n.Expr:
    if isinstance(part, n.Cast) and t.is_float(part.operands[0].type) and not _is_constant(part):
        word = _BY_WAY_OF.get(part.type, part.type) if isinstance(part.type, t.Scalar) else None
        if word in _WORDS:
            call = n.IntrinsicCall(word, [b.explicit(part.operands[0])], _TRUNCATE)
            return call if word == part.type else n.Cast(part.type, [call], part.is_implicit)
    if not isinstance(part, n.Operation):
        return part
    if part.operator == "-" and len(part.operands) == 2 and _value(part.operands[1]) == 1:
        holder = part.operands[0] if isinstance(part.operands[0], n.Cast) else part
        shift = holder.operands[0]
        if isinstance(shift, n.Operation) and shift.operator == "<<" and _value(shift.operands[0]) == 1:
            holder.operands[0] = _guarded(shift)
    is_shift = part.operator == "<<" or (part.operator == ">>" and part.type in (t.UINT, t.ULONG))
    return _guarded(part) if is_shift and _value(part.operands[0]) == -1 else part


def _guarded(shift: n.Operation) -> n.Expr:
    """Make a shift give 0 from the full width on."""
    count = shift.operands[1]
    if _is_constant(count) or walk.has_effects(count) or _is_reduced(count):
        return shift
    unsigned = _clone(count) if count.type == t.UINT else n.Cast(t.UINT, [_clone(count)])
    fits = n.Operation(t.BOOL, [unsigned, b.number(8 * t.size_of(shift.type), t.UINT)], "<")
    return n.Select(shift.type, [fits, shift, b.number(0, shift.type)])


def _is_reduced(count: n.Expr) -> bool:
    """Return whether a count is `x % 32`, `x & 31` or less."""
    limit = {"%": 32, "&": 31}.get(count.operator) if isinstance(count, n.Operation) else None
    return limit is not None and 0 < (_value(count.operands[1]) or 0) <= limit


def _is_constant(expression: n.Expr) -> bool:
    return all(isinstance(part, n.Literal | n.Operation | n.Cast) for part in walk.parts(expression))


def _value(expression: n.Expr) -> int | None:
    """Return the value of an integer constant such as `1u` or `~0u`, with -1 for all bits."""
    inner = _value(expression.operands[0]) if len(expression.operands) == 1 else None
    if isinstance(expression, n.Literal) and isinstance(expression.value, int):
        return -1 if expression.value == (1 << 8 * t.size_of(expression.type)) - 1 else expression.value
    if isinstance(expression, n.Operation) and inner is not None:
        return {"~": ~inner, "-": -inner}.get(expression.operator)
    return inner if isinstance(expression, n.Cast) else None


def _clone(expression: n.Expr) -> n.Expr:
    twin = copy(expression)
    twin.operands = list(map(_clone, expression.operands))
    return twin
