"""Give NVIDIA's result where C leaves it undefined: a float out of an integer's range, and a shift by the full width.

(unsigned)x + (1u << n)   ->   convert_uint_sat_rtz(x) + UNCUDA_SHL_UINT(1u, n)
"""

from copy import copy
from dataclasses import replace
from functools import partial

from translator.cuda.intrinsics import INTRINSICS, Trait
from translator.targets.opencl import builtins, defined_calls
from translator.typed.analysis.bounds import Bounds
from translator.typed.analysis.calls import callees_first
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk

_TRUNCATE = INTRINSICS["__float2int_rz"]  # Its result type decides the spelling.
_WORDS = (t.INT, t.UINT, t.LONG, t.ULONG)
_CHANGED = frozenset({n.Cast, n.Operation, n.Assign})
_BY_WAY_OF = {t.CHAR: t.INT, t.SHORT: t.INT, t.UCHAR: t.UINT, t.USHORT: t.UINT}


def clamp_casts_and_shifts(kernels: list[n.Function]) -> None:
    for function in callees_first(kernels):
        if not function.is_library:
            added: list[n.Variable] = []
            walk.replace_expressions(function.body, partial(_clamped, Bounds(function), added), _CHANGED)
            function.body[:0] = [n.Declare(variable=one) for one in added]
            walk.inherit_spans(function)


def _clamped(bounds: Bounds, added: list[n.Variable], part: n.Expr) -> n.Expr:
    if isinstance(part, n.Cast):
        return _saturated(part)
    if isinstance(part, n.Operation) and part.operator in ("<<", ">>") and part.type in _WORDS:
        return part if _fits(bounds, part.operands[1], part.type) else _shift(part)
    if isinstance(part, n.Assign) and part.operator != "=" and len(part.operands) == 2:
        return _compound(bounds, added, part)
    return part


def _saturated(cast: n.Cast) -> n.Expr:
    if not t.is_float(cast.operands[0].type) or not isinstance(cast.type, t.Scalar) or _is_constant(cast):
        return cast
    if (word := _BY_WAY_OF.get(cast.type, cast.type)) not in _WORDS:
        return cast
    call = n.IntrinsicCall(word, [b.explicit(cast.operands[0])], _TRUNCATE)
    return call if word == cast.type else n.Cast(cast.type, [call], cast.is_implicit)


def _compound(bounds: Bounds, added: list[n.Variable], store: n.Assign) -> n.Expr:
    """Write out `i += 0.5f` and `i <<= n`. A side with effects goes through a variable, which joins `added`."""
    target, value = store.operands
    promoted = t.INT if target.type in _BY_WAY_OF else target.type
    is_wide = store.operator in ("<<=", ">>=") and not _fits(bounds, value, promoted)
    if promoted not in _WORDS or not (is_wide or t.is_float(value.type)):
        return store
    effects = []
    if walk.has_effects(value) or (walk.has_effects(target) and not _is_constant(value)):
        added.append(n.Variable("operand", value.type))  # C++ evaluates it before the target.
        effects.append(b.assign(b.ref(added[-1]), value))
        value = b.ref(added[-1])
    if walk.has_effects(target):
        address = b.address(target)
        added.append(n.Variable("target", address.type))
        effects.append(b.assign(b.ref(added[-1]), address))
        target = b.dereference(b.ref(added[-1]))
    type_ = promoted if is_wide else value.type
    old = _clone(target) if target.type == type_ else n.Cast(type_, [_clone(target)], is_implicit=True)
    result = n.Operation(type_, [old, b.explicit(value)], store.operator[:-1])
    new = _shift(result) if is_wide else result
    if type_ != target.type:
        new = _saturated(n.Cast(target.type, [new], is_implicit=True))
    return b.sequence(*effects, replace(store, operands=[target, new], operator="="))


def _fits(bounds: Bounds, count: n.Expr, type_: t.Type) -> bool:
    """Return whether a shift's count is surely less than the width of what it shifts."""
    found = bounds.of(count)
    return found[1] < 8 * t.size_of(type_) if found else _is_constant(count)


def _shift(shift: n.Operation) -> n.Expr:
    name = builtins.NAMESPACE + defined_calls.shift_name(shift.operator, shift.type)
    return n.ExternalCall(shift.type, shift.operands, name, Trait.NONE)


def _is_constant(expression: n.Expr) -> bool:
    return all(isinstance(part, n.Literal | n.Operation | n.Cast) for part in walk.parts(expression))


def _clone(expression: n.Expr) -> n.Expr:
    twin = copy(expression)
    twin.operands = list(map(_clone, expression.operands))
    return twin
