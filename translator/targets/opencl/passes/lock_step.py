"""Keep a warp in step where it exchanges values through shared memory with no barrier, as code from before Volta does.

Such a store waits until all threads have read, and what follows waits until all have stored.
"""

from collections.abc import Iterator, Set
from functools import cache

from translator.targets.opencl.passes.homes import homes_of
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t

_SYNC = "barrier(CLK_LOCAL_MEM_FENCE)"


def keep_in_step(kernels: list[n.Function]) -> None:
    """The signs of it are `volatile`, and a kernel that has shared memory but not one barrier."""
    stores: dict[n.Function, set[n.Expr]] = {}
    uses_shared_memory, stores_volatile = cache(_uses_shared_memory), cache(_stores_volatile)
    for kernel in kernels:
        functions = b.callees_first([kernel])
        if n.Traits.LOCKS in kernel.traits or not any(map(uses_shared_memory, functions)):
            continue  # A thread that holds a lock must not wait for those that spin on it.
        has_barrier = n.Traits.COLLECTIVE in kernel.traits
        if has_barrier and not any(map(stores_volatile, functions)):
            continue
        for function, homes in homes_of(kernel).items():
            for store in (part for part in b.expressions(function.body) if isinstance(part, n.Assign)):
                target = store.operands[0]
                if homes[target] & t.Space.LOCAL and (not has_barrier or b.is_volatile(target)):
                    stores.setdefault(function, set()).add(store)
    for function, found in stores.items():
        function.body = list(_in_step(function.body, found))
    for function in b.callees_first(kernels) if stores else ():
        b.summarize(function)


def _uses_shared_memory(function: n.Function) -> bool:
    refs = (part for part in b.expressions(function.body) if isinstance(part, n.Ref))
    return not function.is_library and any(ref.variable.space is t.Space.LOCAL for ref in refs)


def _stores_volatile(function: n.Function) -> bool:
    return any(isinstance(p, n.Assign) and b.is_volatile(p.operands[0]) for p in b.expressions(function.body))


def _in_step(body: list[n.Stmt], stores: Set[n.Expr]) -> Iterator[n.Stmt]:
    for statement in body:
        kept = (0, 2) if isinstance(statement, n.Loop) else ()
        statement.bodies = [
            inner if at in kept else list(_in_step(inner, stores))
            for at, inner in enumerate(statement.bodies)
        ]
        whole = statement.expression
        if not isinstance(statement, n.Evaluate) or whole is None or stores.isdisjoint(b.parts(whole)):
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
        yield n.Block(bodies=[[*before, _sync(), statement, _sync()]])


def _sync() -> n.Stmt:
    return n.Evaluate(n.Builtin(t.VOID, [], _SYNC, n.Traits.COLLECTIVE | n.Traits.EFFECT))
