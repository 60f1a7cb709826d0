"""Recognize the tree that reduces a block in shared memory, where nothing else is kept in that memory.

s[t] = x; sync; for (h = blockDim.x / 2; h > 0; h /= 2) { if (t < h) s[t] += s[t + h]; sync; } use(s[0]);
->   s = _block_sum(x, BLOCK_X // 2); sync; use(s);
"""

from typing import NamedTuple

from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import counting
from translator.targets.triton.flat import nodes as f
from translator.targets.triton.flat.launch import BLOCK, THREAD_INDEX, Kernel
from translator.targets.triton.passes.cleaning import bodies_of
from translator.targets.triton.passes.shapes import ANYWHERE, Shapes, accesses
from translator.targets.triton.passes.warp_reductions import COMBINERS, with_definitions
from translator.typed.ir import types as t

_OWN = THREAD_INDEX[0]
_REDUCES = f.Does.EXCHANGE | f.Does.MASK | f.Does.AGREE


class _Tree(NamedTuple):
    """One array's part in a loop."""

    body: f.Body
    loop: f.Loop
    filling: f.Stmt
    array: f.Expr
    total: f.Op


def reduce_blocks(kernel: Kernel, shapes: Shapes) -> None:
    loops = [
        trees
        for body in bodies_of(kernel.body)
        for position, statement in enumerate(body)
        if isinstance(statement, f.Loop) and not shapes.depths[statement]
        if (trees := _trees(body, position, statement, shapes))
    ]
    shared = {one.pointer for one in kernel.storage if one.space is t.Space.SHARED}
    count = -1
    while count != (count := len(loops)):
        every = [tree for trees in loops for tree in trees]
        loops = [trees for trees in loops if all(_is_alone(tree, every, shared, shapes) for tree in trees)]
    totals: dict[f.Expr, f.Var] = {}
    for tree in (tree for trees in loops for tree in trees):
        (root,) = shapes.roots.of(tree.array)
        total = totals.setdefault(tree.array, f.Var(root.name, tree.total.type))
        tree.body[tree.body.index(tree.filling)] = f.Assign(tree.total, target=total)
        # The loop's barriers may put other memory in order too.
        tree.body[:] = [f.Effect(a.BLOCK_BARRIER) if x is tree.loop else x for x in tree.body]

    def read(part: f.Expr) -> f.Expr:
        return totals.get(counting.plain(part.args[0]), part) if f.is_op(part, "tl.load") else part

    for statement in f.statements(kernel.body) if totals else ():
        statement.value = f.changed(statement.value, read)
    kernel.body.insert(0, f.Declare(variables=list(totals.values())))


def _trees(body: f.Body, position: int, loop: f.Loop, shapes: Shapes) -> list[_Tree]:
    start, moved = counting.start_of(body, position), counting.step_of(loop)
    branches = [statement for statement in f.code(loop.bodies[0]) if statement.value != a.BLOCK_BARRIER]
    if not (start and moved and len(branches) == 1 and isinstance(branches[0], f.If)):
        return []
    half, first, branch = start.target, counting.plain(start.value), branches[0]
    tests, steps = [(">", 0), (">=", 1), ("!=", 0)], [(">>", 1), ("/", 2)]
    if not (
        _is_one_of(loop.value, half, tests)
        and _is_one_of(moved, half, steps)
        and counting.plain(branch.value) == f.Op("<", t.BOOL, (_OWN, half))
        and not f.code(branch.bodies[1])
        and f.variables(first) <= {BLOCK[0]}
        and all(part.name in ("/", ">>") for part in f.operations(first))
        and 0 <= a.bounds(first)[0] <= a.bounds(first)[1] <= 512
    ):
        return []
    before = [statement for statement in f.code(body[:position]) if statement is not start]
    trees = []
    for store in with_definitions(branch.bodies[0]) or [f.Effect()]:
        if not (found := _halving(store.value, half)):
            return []
        array, combiner = found
        roots = shapes.roots.of(array)
        touching = (
            s for s in reversed(before) if any(shapes.roots.of(x.args[0]) & roots for x in accesses([s]))
        )
        filling = next(touching, f.Effect())
        if not f.is_op(filling.value, "tl.store") or counting.plain(filling.value.args[0]) != _at(
            array, _OWN
        ):
            return []
        value = filling.value.args[1]
        trees.append(
            _Tree(
                body, loop, filling, array, f.Op(f"_block_{combiner}", value.type, (value, first), _REDUCES)
            )
        )
    return trees if len({tree.array for tree in trees}) == len(trees) else []


def _is_one_of(value: f.Expr, counter: f.Var, forms: list[tuple[str, int]]) -> bool:
    value = counting.plain(value)
    return any(f.is_op(value, name) and value.args == (counter, a.number(number)) for name, number in forms)


def _at(array: f.Expr, index: f.Expr) -> f.Expr:
    return f.Op("offset", array.type, (array, index))


def _halving(store: f.Expr, half: f.Var) -> tuple[f.Expr, str] | None:
    """Return the array and the combiner of `s[t] = s[t] + s[t + half]`."""
    if (
        not f.is_op(store, "tl.store")
        or not f.is_op(value := store.args[1], *COMBINERS)
        or t.size_of(value.type) < 4
    ):
        return None
    address = counting.plain(store.args[0])
    if not f.is_op(address, "offset") or address.args[1] is not _OWN:
        return None
    array = address.args[0]
    loaded = {
        counting.plain(x.args[0]) for x in value.args if f.is_op(x, "tl.load") and f.Does.WRITE not in x.does
    }
    sums = (f.Op("+", t.INT, pair) for pair in ((_OWN, half), (half, _OWN)))
    is_tree = any(loaded == {address, _at(array, index)} for index in sums)
    is_whole = isinstance(array.args[0] if f.is_op(array, "bitcast") else array, f.Var)
    return (array, COMBINERS[value.name]) if is_tree and is_whole else None


def _is_alone(tree: _Tree, every: list[_Tree], shared: set[f.Var], shapes: Shapes) -> bool:
    """Whether the tree's array is shared memory of which all other code only reads the first element."""
    roots = shapes.roots.of(tree.array)
    if len(roots) != 1 or not roots <= shared or not f.variables(tree.array) <= shared:
        return False
    own = {
        inner for one in every if one.array == tree.array for inner in f.statements([one.loop, one.filling])
    }
    for statement in f.statements(shapes.body):
        for part in accesses([f.Effect(statement.value)]) if statement not in own else ():
            is_first = (
                part.name == "tl.load"
                and f.Does.WRITE not in part.does
                and counting.plain(part.args[0]) == tree.array
            )
            if shapes.roots.of(part.args[0]) & {*roots, ANYWHERE} and not is_first:
                return False
    return not any(shapes.roots.of(x.args[0]) & roots for x in accesses([f.Effect(tree.total)]))
