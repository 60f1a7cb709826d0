"""The stores by which lanes pass each other values, with nothing but lock step to order them."""

from itertools import pairwise

from translator.cuda.intrinsics import Op
from translator.typed.analysis.spinning import moves, with_loops
from translator.typed.ir import nodes as n
from translator.typed.ir import walk

_DISTANCES = frozenset(frozenset((step, 2 * step)) for step in (1, 2, 4, 8, 16))


def volatile_exchanges(function: n.Function) -> set[n.Expr]:
    """Return each volatile `v[i] = ...` in a function that reads a neighbour such as `v[i + 8]`, and does not poll it.

    Beside a fence, which is how blocks pass values, the stored value itself must hold the read.
    """
    stores, reads, polled = list[n.Assign](), list[n.Expr](), set[n.Variable | None]()
    for statement, loop in with_loops(function.body):
        parts = walk.parts(statement.expression)
        found = [p for p in parts if isinstance(p, n.Assign) and _is_volatile_element(p.operands[0])]
        targets = [store.operands[0] for store in found]
        loads = [part for part in parts if _is_volatile_element(part) and part not in targets]
        if loop and not found and not loop.bodies[2]:
            polled.update(_array_of(load) for load in loads if not moves(load, loop))
        stores += found
        reads += loads
    return {
        store
        for store in stores
        if _array_of(store.operands[0]) not in polled
        if any(
            _distance(read, store.operands[0]) or _distance(store.operands[0], read) or _folds(store, read)
            for read in (walk.parts(store) if Op.FENCE in function.ops else reads)
        )
    }


def reduction_steps(function: n.Function) -> set[n.Expr]:
    """Return the stores of `s[t] += s[t + 2]; s[t] += s[t + 1];`. Each may be alone under an `if`."""
    found: set[n.Expr] = set()
    for body in (function.body, *(b for one in walk.statements(function.body) for b in one.bodies)):
        steps = (_step(one) for one in body if not isinstance(one, n.Comment))
        for first, second in pairwise(steps):
            if first and second and frozenset((first[1], second[1])) in _DISTANCES:
                found.update((first[0], second[0]))
    return found


def _step(statement: n.Stmt) -> tuple[n.Expr, int | float | None] | None:
    """Return a store such as `s[t] += s[t + 4]`, and the 4."""
    while isinstance(statement, n.If | n.Block) and sum(map(len, statement.bodies)) == 1:
        statement = next(one for body in statement.bodies for one in body)
    store = statement.expression
    if not isinstance(statement, n.Evaluate) or not isinstance(store, n.Assign):
        return None
    distances = (_distance(read, store.operands[0]) for read in walk.parts(store))
    return next(((store, one.value) for one in distances if isinstance(one, n.Literal)), None)


def _distance(read: n.Expr, target: n.Expr) -> n.Expr | None:
    """Return the `k` of `v[i + k]`, `v[i - k]` or `v[i ^ k]`, where the target is `v[i]`."""
    if not _are_of_one_array(read, target) or not isinstance(
        index := _uncast(read.operands[-1]), n.Operation
    ):
        return None
    sides = list(map(_uncast, index.operands)) if index.operator in ("+", "-", "^") else []
    pairs = (sides, sides[::-1]) if len(sides) == 2 else ()
    return next((other for own, other in pairs if _are_alike(own, target.operands[-1])), None)


def _folds(store: n.Assign, read: n.Expr) -> bool:
    """Return whether a store is like `v[0] += v[k]`, where each lane has a pointer of its own."""
    target = store.operands[0]
    is_fixed = len(target.operands) == 1 or isinstance(_uncast(target.operands[1]), n.Literal)
    if not is_fixed or not _are_of_one_array(read, target) or _are_alike(read, target):
        return False
    parts = walk.parts(store)
    return read in parts and (store.operator != "=" or sum(_are_alike(one, target) for one in parts) > 1)


def _are_of_one_array(one: n.Expr, other: n.Expr) -> bool:
    array = _array_of(one)
    return array is not None and array is _array_of(other) and one.type == other.type


def _array_of(part: n.Expr) -> n.Variable | None:
    """Return the `v` of `v[i]`, `v[i][j]`, `*v` or `(v + i)[j]`."""
    if not isinstance(part, n.Element):
        return None
    while isinstance(part, n.Element | n.Cast | n.Member | n.Operation):
        part = part.operands[0]
    return part.variable if isinstance(part, n.Ref) else None


def _is_volatile_element(part: n.Expr) -> bool:
    return isinstance(part, n.Element) and walk.is_volatile(part) and _array_of(part) is not None


def _uncast(part: n.Expr) -> n.Expr:
    return _uncast(part.operands[0]) if isinstance(part, n.Cast) else part


def _are_alike(one: n.Expr, other: n.Expr) -> bool:
    one, other = _uncast(one), _uncast(other)
    details = ("variable", "value", "operator", "field", "intrinsic", "function")
    return (
        type(one) is type(other)
        and all(getattr(one, name, None) == getattr(other, name, None) for name in details)
        and len(one.operands) == len(other.operands)
        and all(map(_are_alike, one.operands, other.operands))
    )
