"""Keep a warp in step where it exchanges values through volatile shared memory, as code from before Volta does."""

from collections.abc import Iterator

from translator.targets.opencl.ir import build as b
from translator.targets.opencl.ir import nodes as n
from translator.targets.opencl.ir import types as t

_SYNC = "barrier(CLK_LOCAL_MEM_FENCE)"


def keep_in_step(kernels: list[n.Function]) -> None:
    """Such a store waits until all have read, and what follows waits until all have stored."""
    done: set[n.Function] = set()
    for kernel in kernels:
        functions = b.callees_first([kernel])
        if n.Traits.LOCKS in kernel.traits or not any(map(_uses_shared_memory, functions)):
            continue  # A thread that holds a lock must not wait for those that spin on it.
        for function in functions:
            if not function.is_library and function not in done and _has_volatile(function):
                done.add(function)
                function.body = list(_in_step(function, function.body))
    for function in b.callees_first(kernels) if done else ():
        b.summarize(function)


def _has_volatile(function: n.Function) -> bool:
    return any(_stores_to_shared(function, part) for part in b.expressions(function.body))


def _uses_shared_memory(function: n.Function) -> bool:
    refs = (part for part in b.expressions(function.body) if isinstance(part, n.Ref))
    return any(ref.variable.space is t.Space.LOCAL and not function.is_library for ref in refs)


def _in_step(function: n.Function, body: list[n.Stmt]) -> Iterator[n.Stmt]:
    for statement in body:
        if statement.bodies:
            kept = (0, 2) if isinstance(statement, n.Loop) else ()
            statement.bodies = [
                inner if at in kept else list(_in_step(function, inner))
                for at, inner in enumerate(statement.bodies)
            ]
        stores = [part for part in b.parts(statement.expression) if _stores_to_shared(function, part)]
        if not stores or not isinstance(statement, n.Evaluate):
            yield statement
            continue
        store = stores[0]
        is_certain = store is statement.expression or store in (statement.expression or store).operands
        is_certain = is_certain and isinstance(statement.expression, n.Assign) and len(store.operands) == 2
        before: list[n.Stmt] = []
        if is_certain and not isinstance(store.operands[1], n.Literal):
            value = n.Variable("value", store.operands[1].type)
            before = [n.Declare(store.operands[1], variable=value)]
            store.operands[1] = b.ref(value)
        yield n.Block(bodies=[[*before, _sync(), statement, _sync()]])


def _sync() -> n.Stmt:
    return n.Evaluate(n.Builtin(t.VOID, [], _SYNC, n.Traits.COLLECTIVE | n.Traits.EFFECT))


def _stores_to_shared(function: n.Function, part: n.Expr) -> bool:
    """Address spaces are not known yet, so any volatile pointer counts that is not plainly a kernel's argument."""
    if not isinstance(part, n.Assign) or not b.is_volatile(part.operands[0]):
        return False
    root = b.root_of(part.operands[0])
    if isinstance(root, n.Ref):
        return root.variable.space is t.Space.LOCAL
    base = root.operands[0]
    return not (function.is_kernel and isinstance(base, n.Ref) and base.variable in function.parameters)
