"""Shared arrays in which each thread keeps to its own element, so that no lane reads what another stores."""

from collections.abc import Iterator, Sequence, Set

from translator.cuda.intrinsics import Op
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk


def keeps_to_own_slots(functions: Sequence[n.Function]) -> bool:
    """Return whether a kernel's functions use shared memory only as `s[threadIdx.x]`, and no other axis of that."""
    for function in functions:
        parts = walk.expressions(function.body)
        indices = _copies_of_index(function, parts)
        slots = {
            part.operands[0]
            for part in parts
            if isinstance(part, n.Element)
            and len(part.operands) == 2
            and _is_index(part.operands[1], indices)
        }
        if any(_is_shared(part) and part not in slots for part in parts):
            return False
        if any(_is_shared(walk.root_of(place)) for place in _escaping(parts)):
            return False
        if any(_axis(part) not in (None, 0) for part in parts):
            return False
    return True


def _is_shared(part: n.Expr) -> bool:
    return isinstance(part, n.Ref) and part.variable.space is t.Space.SHARED


def _escaping(parts: list[n.Expr]) -> Iterator[n.Expr]:
    """Yield the places of which a pointer is made, which may go on to the next slot. A reference may not."""
    bound = {
        operand
        for call in parts
        if isinstance(call, n.Call)
        for operand, parameter in zip(call.operands, call.function.parameters, strict=True)
        if parameter.is_reference and isinstance(operand, n.Address)
    }
    for part in parts:
        is_decay = isinstance(part, n.Cast) and isinstance(part.operands[0].type, t.Array)
        if is_decay or (isinstance(part, n.Address) and part not in bound):
            yield part.operands[0]


def _copies_of_index(function: n.Function, parts: list[n.Expr]) -> set[n.Variable]:
    starts = (one for one in walk.statements(function.body) if isinstance(one, n.Declare))
    copies = {one.variable for one in starts if one.expression and _is_index(one.expression, set())}
    changed = (part.operands[0] for part in parts if isinstance(part, n.Assign | n.Address))
    return copies - {place.variable for place in changed if isinstance(place, n.Ref)}


def _is_index(part: n.Expr, copies: Set[n.Variable]) -> bool:
    while isinstance(part, n.Cast) and part.type in (t.INT, t.UINT, t.LONG, t.ULONG):
        part = part.operands[0]
    return part.variable in copies if isinstance(part, n.Ref) else _axis(part) == 0


def _axis(part: n.Expr) -> float | None:
    is_index = isinstance(part, n.IntrinsicCall) and part.intrinsic.op is Op.THREAD_INDEX
    return getattr(part.operands[0], "value", -1) if is_index else None
