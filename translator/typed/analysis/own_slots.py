"""Shared arrays in which each thread keeps to its own element, so that no lane reads what another stores."""

from collections.abc import Sequence, Set

from translator.cuda.intrinsics import Op
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk


def keeps_to_own_slots(functions: Sequence[n.Function]) -> bool:
    """Return whether a kernel's functions use shared memory only as `s[threadIdx.x]`, and no other axis of that.

    Callees come before their callers.
    """
    references = set[n.Variable]()
    for function in reversed(functions):
        parts = walk.expressions(function.body)
        bound = _bound_to_references(parts)
        indices, elements = _copies_of_index(function, parts), [p for p in parts if isinstance(p, n.Element)]
        slots = {
            p.operands[0] for p in elements if len(p.operands) == 2 and _is_index(p.operands[1], indices)
        }
        if any(_is_shared(part) and part not in slots for part in parts):
            return False
        followed = {element.operands[0] for element in elements if len(element.operands) == 1}
        for pointer in (part for part in parts if _points_into_slot(part, references)):
            if pointer not in bound and pointer not in followed:  # It may go on to the next slot.
                return False
            if pointer in bound and not _has_bounds(bound[pointer]):
                references.add(bound[pointer])
        if any(_axis(part) not in (None, 0) for part in parts):
            return False
    return True


def _is_shared(part: n.Expr) -> bool:
    return isinstance(part, n.Ref) and part.variable.space is t.Space.SHARED


def _bound_to_references(parts: list[n.Expr]) -> dict[n.Expr, n.Variable]:
    calls = (part for part in parts if isinstance(part, n.Call))
    pairs = (pair for call in calls for pair in zip(call.operands, call.function.parameters, strict=True))
    return {operand: parameter for operand, parameter in pairs if parameter.is_reference}


def _has_bounds(reference: n.Variable) -> bool:
    """Return whether it refers to an array, whose elements' pointers C++ keeps within it."""
    return isinstance(reference.type, t.Pointer) and isinstance(reference.type.to, t.Array)


def _points_into_slot(part: n.Expr, references: Set[n.Variable]) -> bool:
    if isinstance(part, n.Ref):
        return part.variable in references
    is_decay = isinstance(part, n.Cast) and isinstance(part.operands[0].type, t.Array)
    if not is_decay and not isinstance(part, n.Address):
        return False
    root = walk.root_of(part.operands[0])
    if isinstance(root, n.Element):
        return _points_into_slot(root.operands[0], references)
    return _is_shared(root)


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
