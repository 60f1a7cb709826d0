"""Which loops wait for another thread, by trying the same thing in each round."""

from collections.abc import Iterator, Set

from translator.cuda.intrinsics import Op
from translator.typed.analysis.calls import callees_first
from translator.typed.analysis.uniformity import is_conditional
from translator.typed.ir import nodes as n
from translator.typed.ir import walk

_SWAPS = frozenset({Op.ATOMIC_COMPARE_EXCHANGE, Op.ATOMIC_EXCHANGE})


def may_spin_on_lock(kernel: n.Function) -> bool:
    """Return whether a kernel repeats a swap at one address until another thread lets it succeed.

    Neither the retry of a compare-and-swap with the value last seen nor the probing of a hash table does.
    """
    trying: set[n.Function] = set()
    for function in callees_first([kernel]):
        if function.is_library or function.ops.isdisjoint(_SWAPS):
            continue
        has_goto = any(isinstance(one, n.Goto) for one in walk.statements(function.body))
        for statement, loop in with_loops(function.body):
            for part in walk.parts(statement.expression):
                is_swap = _op_of(part) in _SWAPS and not (
                    isinstance(statement, n.Evaluate) and part is statement.expression
                )
                if is_swap or (isinstance(part, n.Call) and part.function in trying):
                    if has_goto or (loop and _repeats(part, loop)):
                        return True
                    trying.update([] if loop else [function])
    return False


def with_loops(body: list[n.Stmt], loop: n.Loop | None = None) -> Iterator[tuple[n.Stmt, n.Loop | None]]:
    """Yield each statement with the innermost loop that evaluates its expression."""
    for statement in body:
        inner = statement if isinstance(statement, n.Loop) else loop
        yield statement, inner
        for position, nested in enumerate(statement.bodies):
            yield from with_loops(nested, inner if position else loop)


def moves(expression: n.Expr, loop: n.Loop) -> bool:
    """Return whether an expression names a variable that a loop computes anew."""
    computed: set[n.Variable] = set()
    for statement in walk.statements([n.Evaluate(loop.expression), *loop.bodies[1], *loop.bodies[2]]):
        for part in walk.parts(statement.expression):
            target = walk.root_of(part.operands[0]) if isinstance(part, n.Assign) else None
            if isinstance(part, n.Assign) and isinstance(target, n.Ref):
                is_step = part.operator != "="
                computed.update([target.variable] * (is_step or _is_fresh(part.operands[1], None)))
    for statement in walk.statements(loop.bodies[1]):
        if isinstance(statement, n.Declare) and _is_fresh(statement.expression, computed):
            computed.add(statement.variable)
    return any(isinstance(part, n.Ref) and part.variable in computed for part in walk.parts(expression))


def _is_fresh(value: n.Expr | None, computed: Set[n.Variable] | None) -> bool:
    """Return whether a value is loaded, or names one of these variables. None stands for all."""
    if value is None or isinstance(value, n.Ref):
        return value is not None and (computed is None or value.variable in computed)
    if isinstance(value, n.Address):
        return any(_is_fresh(inner, computed) for inner in value.operands[0].operands)
    return isinstance(value, n.Element) or any(_is_fresh(inner, computed) for inner in value.operands)


def _op_of(part: n.Expr) -> Op | None:
    if isinstance(part, n.Call):
        return part.function.implements
    return part.intrinsic.op if isinstance(part, n.IntrinsicCall) else None


def _repeats(swap: n.Expr, loop: n.Loop) -> bool:
    if any(moves(address, loop) for address in swap.operands[:1]):
        return False
    compares = _op_of(swap) is not Op.ATOMIC_EXCHANGE and len(swap.operands) > 2
    return not (compares and moves(swap.operands[1], loop) and _is_in_each_round(swap, loop))


def _is_in_each_round(call: n.Expr, loop: n.Loop) -> bool:
    """Tell a retry from a semaphore, which swaps only once it has seen a value that it likes."""
    if any(isinstance(one, n.Continue) for one in walk.statements(loop.bodies[1])):
        return False
    top, waiting = [], [loop, *loop.bodies[1]]
    for statement in waiting:
        top += walk.parts(statement.expression)
        waiting += statement.bodies[0] if isinstance(statement, n.Block) else ()
    optional = (inner for part in top if is_conditional(part) for inner in part.operands[1:])
    return call in top and not any(call in walk.parts(inner) for inner in optional)
