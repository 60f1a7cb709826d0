"""Pass a small const reference by value where nothing can tell, so that its arguments need no temporary.

length((temporary = add(&a, &b), &temporary))   ->   length(add(a, b))
"""

from collections.abc import Sequence

from translator.typed.analysis.stores import Stores
from translator.typed.analysis.uniformity import is_conditional
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk

_MOST_BYTES = 32


def take_by_value(function: n.Function, calls: Sequence[n.Call], stores: Stores) -> list[int]:
    """Change the parameters that allow it, and return their positions. The calls are left to change."""
    chosen = {
        parameter: at
        for at, parameter in enumerate(function.parameters)
        if _is_small_reference(parameter)
        and _is_only_read(parameter, function)
        and _can_copy(at, function, calls, stores)
    }
    for parameter in chosen:
        [parameter.type] = t.parts_of(parameter.type)
        parameter.is_reference, parameter.qualifiers = False, ()

    def change(part: n.Expr) -> n.Expr:
        variable = _followed(part)
        return b.ref(variable) if variable in chosen else part

    if chosen:
        walk.replace_expressions(function.body, change)
    return list(chosen.values())


def value_at(pointer: n.Expr) -> n.Expr:
    if isinstance(pointer, n.Sequence):
        return b.sequence(*pointer.operands[:-1], value_at(pointer.operands[-1]))
    return b.dereference(pointer)


def _is_small_reference(parameter: n.Variable) -> bool:
    type_ = parameter.type
    if not parameter.is_reference or not isinstance(type_, t.Pointer) or type_.qualifiers != ("const",):
        return False
    return t.size_of(type_.to) <= _MOST_BYTES and _holds_only_numbers(type_.to)


def _holds_only_numbers(type_: t.Type) -> bool:
    if isinstance(type_, t.Record):
        return all(not member.is_volatile and _holds_only_numbers(member.type) for member in type_.fields)
    return isinstance(type_, t.Scalar)


def _followed(part: n.Expr) -> n.Variable | None:
    """Return the p of `*p`."""
    pointer = part.operands[0] if isinstance(part, n.Element) and len(part.operands) == 1 else None
    return pointer.variable if isinstance(pointer, n.Ref) else None


def _is_only_read(parameter: n.Variable, function: n.Function) -> bool:
    uses = loads = 0
    for part in walk.expressions(function.body):
        if isinstance(part, n.Address | n.Assign) and _followed(walk.root_of(part.operands[0])) is parameter:
            return False
        uses += isinstance(part, n.Ref) and part.variable is parameter
        loads += _followed(part) is parameter
    return uses == loads


def _can_copy(at: int, function: n.Function, calls: Sequence[n.Call], stores: Stores) -> bool:
    """Whether each call's object can be read before the call, and has the same value then."""
    owners = [_owner(call.operands[at]) for call in calls]
    if all(owner and owner.is_temporary for owner in owners):
        return True
    if not stores.is_pure(function) or any(map(stores.has_effects, calls)):
        return False
    if all(owners) and isinstance(t.parts_of(function.parameters[at].type)[0], t.Record):
        return True
    # Otherwise the object may be unset or beyond an array's end, unless the function always reads it.
    parts = list(walk.expressions(function.body))
    has_branches = any(statement.bodies or isinstance(statement, n.Goto) for statement in function.body)
    is_read = any(_followed(part) is function.parameters[at] for part in parts)
    return is_read and not has_branches and not any(map(is_conditional, parts))


def _owner(pointer: n.Expr) -> n.Variable | None:
    """Return the variable of `&x` or `&x.y`."""
    place = value_at(pointer)
    place = place.operands[-1] if isinstance(place, n.Sequence) else place
    while isinstance(place, n.Member):
        place = place.operands[0]
    return place.variable if isinstance(place, n.Ref) else None
