"""Write out the calls of accessors, and of library functions that only pass their arguments on.

*Packed_at(&out, k) = uc_ldg(&in[k]);   ->   out.payload[k] = in[k];
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from translator.cuda.intrinsics import Op, Trait
from translator.typed.analysis.stores import Stores
from translator.typed.analysis.uniformity import is_conditional
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk

_CALLS = n.Call | n.IntrinsicCall | n.ExternalCall
_MOST_REPEATED_NODES = 5


@dataclass(frozen=True)
class Accessor:
    function: n.Function
    value: n.Expr
    """What it returns."""
    uses: Counter[n.Variable]


def as_accessor(function: n.Function) -> Accessor | None:
    """Return None unless a function is one `return`, and that says no less than its name."""
    if len(function.body) != 1 or not isinstance(function.body[0], n.Return) or function.is_kernel:
        return None
    value = function.body[0].expression
    if value is None or Trait.COLLECTIVE in function.traits or function.implements not in (None, Op.LOAD):
        return None
    parts = walk.parts(value)
    calls = sum(isinstance(part, _CALLS) for part in parts)
    steps = calls + sum(isinstance(part, n.Operation | n.Select) for part in parts)
    is_method = any(parameter.name == "self" for parameter in function.parameters)
    is_place = isinstance(value, n.Address) and not calls
    passes_on = steps <= 1 and not (calls and isinstance(value.type, t.Pointer))
    is_trivial = is_place or passes_on if function.is_library else is_method and (is_place or not steps)
    if not is_trivial or _is_volatile(function.result) or not all(map(_can_move, parts)):
        return None
    uses = Counter(part.variable for part in parts if isinstance(part, n.Ref))
    return Accessor(function, value, uses)


def _is_volatile(type_: t.Type) -> bool:
    return isinstance(type_, t.Pointer) and "volatile" in type_.qualifiers


def _can_move(part: n.Expr) -> bool:
    """Whether a node means the same with arguments in place of parameters, and in another function."""
    if (
        isinstance(part, n.Assign | n.Sequence | n.Aggregate)
        or _is_volatile(part.type)
        or walk.is_volatile(part)
    ):
        return False
    if isinstance(part, n.Address):
        return not isinstance(walk.root_of(part.operands[0]), n.Ref)
    if isinstance(part.type, t.Array):
        return isinstance(walk.root_of(part), n.Element)
    if isinstance(part, n.Cast) and not isinstance(part.operands[0].type, t.Array):
        return not any(isinstance(side.type, t.Pointer) for side in (part, *part.operands))
    return not (isinstance(part, n.Literal) and isinstance(part.type, t.Pointer))


def written_out(call: n.Call, accessor: Accessor, stores: Stores) -> n.Expr:
    """Return the accessor's value for a call's arguments, or the call if their effects could change."""
    given = dict(zip(accessor.function.parameters, call.operands, strict=True))
    if not all(
        _can_stand_for(parameter, argument, accessor, stores) for parameter, argument in given.items()
    ):
        return call
    return call if _drops_const(call, accessor) else b.explicit(_filled_in(accessor.value, given, call))


def _can_stand_for(parameter: n.Variable, argument: n.Expr, accessor: Accessor, stores: Stores) -> bool:
    parts, uses = walk.parts(argument), accessor.uses[parameter]
    if isinstance(argument.type, t.Pointer) and _is_typed_by_context(argument):
        return False
    if any(isinstance(part, n.Assign | n.Sequence) or _is_volatile(part.type) for part in parts):
        return False  # A call orders these with the effects around it.
    if stores.has_effects(argument):  # It must run once, and before all that the accessor reads.
        return accessor.uses.total() == uses == 1 and not any(map(is_conditional, walk.parts(accessor.value)))
    is_cheap = len(parts) <= _MOST_REPEATED_NODES and not any(isinstance(part, n.Call) for part in parts)
    return uses <= 1 or is_cheap


def _is_typed_by_context(pointer: n.Expr) -> bool:
    is_converted = isinstance(pointer, n.Cast) and pointer.is_implicit
    return isinstance(pointer, n.Literal) or (
        is_converted and not isinstance(pointer.operands[0].type, t.Array)
    )


def _drops_const(call: n.Call, accessor: Accessor) -> bool:
    """Whether the call may make part of a const object writable, as `mutable` and `const_cast` do."""
    result = accessor.function.result
    if not isinstance(result, t.Pointer) or "const" in result.qualifiers:
        return False
    if any(
        isinstance(part, n.Member) and isinstance(part.type, t.Pointer) for part in walk.parts(accessor.value)
    ):
        return False
    bases = [argument for argument in call.operands if isinstance(argument.type, t.Pointer)]
    for base in bases:
        bases += base.operands[:1]
    return any(
        (isinstance(base.type, t.Pointer) and "const" in base.type.qualifiers)
        or (isinstance(base, n.Ref) and "const" in base.variable.qualifiers)
        for base in bases
    )


def _filled_in(part: n.Expr, given: Mapping[n.Variable, n.Expr], call: n.Call) -> n.Expr:
    if isinstance(part, n.Ref) and part.variable in given:
        return b.explicit(_filled_in(given[part.variable], {}, call))
    operands = [_filled_in(operand, given, call) for operand in part.operands]
    if isinstance(part, n.Element) and len(operands) == 2 and given and _only_widens(operands[1]):
        operands[1] = operands[1].operands[0]
    made = replace(part, operands=operands, span=call.span)
    return without_detour(made) if given else made


def _only_widens(index: n.Expr) -> bool:
    is_wide = isinstance(index, n.Cast) and index.type in (t.LONG, t.ULONG)
    return is_wide and index.operands[0].type in (t.INT, t.UINT)


def without_detour(part: n.Expr) -> n.Expr:
    """Turn `*&x` into `x`."""
    if isinstance(part, n.Element) and len(part.operands) == 1 and isinstance(part.operands[0], n.Address):
        place = part.operands[0].operands[0]
        return place if walk.is_volatile(place) == walk.is_volatile(part) else part
    return part
