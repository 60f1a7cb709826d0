"""Keep a warp in step where it exchanges values through memory with no barrier, as code from before Volta does.

Such a store waits until all threads have read, and what follows waits until all have stored.

    tile[i] += tile[i + 16];   ->   int value = tile[i + 16]; barrier; tile[i] += value; barrier;
"""

from collections.abc import Callable, Iterator, Set
from functools import cache

from translator.cuda.intrinsics import Trait
from translator.source.codes import Code
from translator.typed.analysis.accesses import spaces_of_accesses
from translator.typed.analysis.calls import callees_first, summarize
from translator.typed.analysis.exchanges import reduction_steps, volatile_exchanges
from translator.typed.analysis.own_slots import keeps_to_own_slots
from translator.typed.analysis.spinning import may_spin_on_lock
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.refusal import Refusal

_BESIDE_A_LOCK = (
    "lanes may read what others store here, which only lock step orders. uncuda adds no barrier, since this kernel "
    "also waits for a lock. Put __syncwarp() between the steps, unless the lock is held here."
)


def keep_in_step(
    kernels: list[n.Function], library: Callable[[str], n.Function], report: Callable[[Refusal], None]
) -> None:
    """Put barriers around stores to shared memory that are volatile, or whose kernel has no barrier at all.

    In shared and in global memory, also around those whose form shows an exchange between lanes.
    """
    stores: dict[n.Function, set[n.Expr]] = {}
    uses_shared_memory, stores_volatile = cache(_uses_shared_memory), cache(_stores_volatile)
    exchanges = cache(lambda function: _exchanges(function, stores_volatile(function)))
    for kernel in kernels:
        functions = callees_first([kernel])
        has_barrier = Trait.COLLECTIVE in kernel.traits
        is_unordered = not has_barrier or any(map(stores_volatile, functions))
        if not any(map(exchanges, functions)) and not (
            is_unordered and any(map(uses_shared_memory, functions)) and not keeps_to_own_slots(functions)
        ):
            continue
        # A thread that holds a lock must not wait for those that spin on it.
        spins = Trait.LOCKS in kernel.traits and may_spin_on_lock(kernel)
        for function, spaces in spaces_of_accesses(kernel).items():
            for store in (part for part in walk.expressions(function.body) if isinstance(part, n.Assign)):
                target = store.operands[0]
                is_exchange = store in exchanges(function) and spaces[target] & (
                    t.Space.SHARED | t.Space.GLOBAL
                )
                is_shared = spaces[target] & t.Space.SHARED and (not has_barrier or walk.is_volatile(target))
                if spins and is_exchange:
                    report(Refusal(_BESIDE_A_LOCK, store.span, Code.LOCK_STEP))
                    break
                if not spins and (is_exchange or is_shared):
                    stores.setdefault(function, set()).add(store)
    for function, found in stores.items():
        function.body = list(_in_step(function.body, found, library("sync_warp")))
    for function in callees_first(kernels) if stores else ():
        summarize(function)


def _exchanges(function: n.Function, stores_volatile: bool) -> set[n.Expr]:
    if function.is_library:
        return set()
    return reduction_steps(function).union(volatile_exchanges(function) if stores_volatile else ())


def _uses_shared_memory(function: n.Function) -> bool:
    refs = (part for part in walk.expressions(function.body) if isinstance(part, n.Ref))
    return not function.is_library and any(ref.variable.space is t.Space.SHARED for ref in refs)


def _stores_volatile(function: n.Function) -> bool:
    return any(
        isinstance(p, n.Assign) and walk.is_volatile(p.operands[0]) for p in walk.expressions(function.body)
    )


def _in_step(body: list[n.Stmt], stores: Set[n.Expr], sync_warp: n.Function) -> Iterator[n.Stmt]:
    for statement in body:
        kept = (0, 2) if isinstance(statement, n.Loop) else ()
        statement.bodies = [
            inner if at in kept else list(_in_step(inner, stores, sync_warp))
            for at, inner in enumerate(statement.bodies)
        ]
        whole = statement.expression
        if not isinstance(statement, n.Evaluate | n.Declare) or stores.isdisjoint(walk.parts(whole)):
            yield statement
            continue
        last = whole  # In `a = b = c`, the assignment of c.
        while isinstance(last, n.Assign) and isinstance(last.operands[-1], n.Assign):
            last = last.operands[-1]
        before: list[n.Stmt] = []
        if (
            isinstance(last, n.Assign)
            and len(last.operands) == 2
            and not isinstance(last.operands[1], n.Literal)
        ):
            value = n.Variable("value", last.operands[1].type)
            before = [n.Declare(last.operands[1], variable=value)]
            last.operands[1] = b.ref(value)
        first, second = (n.Evaluate(n.Call(t.VOID, [], sync_warp)) for _ in range(2))
        steps = [*before, first, statement, second]
        yield from steps if isinstance(statement, n.Declare) else [n.Block(bodies=[steps])]
