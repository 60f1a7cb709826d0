"""Pair up the barriers of an `if` with those of its `else`."""

from itertools import pairwise

from translator.cuda.intrinsics import Op
from translator.source.codes import Code
from translator.typed.ir import nodes as n
from translator.typed.ir import walk
from translator.typed.refusal import Refusal

Body = list[n.Stmt]
_BLOCK_BARRIERS = frozenset({Op.BARRIER, Op.BARRIER_COUNT, Op.BARRIER_ALL, Op.BARRIER_ANY})


def _waits_for_block(body: Body) -> bool:
    return not _BLOCK_BARRIERS.isdisjoint(walk.ops_of(walk.expressions(body)))


def _is_barrier(statement: n.Stmt) -> bool:
    call = statement.expression
    return (
        isinstance(statement, n.Evaluate)
        and isinstance(call, n.IntrinsicCall)
        and call.intrinsic.op is Op.BARRIER
    )


def phases_of(branch: n.Stmt) -> list[tuple[Body, Body, Body]]:
    """Split an `if` where its two branches meet at a barrier: what each does before it, and the barrier."""
    yes, no = branch.bodies
    if not (_waits_for_block(yes) and _waits_for_block(no)):
        return [(yes, no, [])]
    stops = [[at for at, inner in enumerate(body) if _waits_for_block([inner])] for body in (yes, no)]
    are_plain = all(
        _is_barrier(body[at]) for body, found in zip((yes, no), stops, strict=True) for at in found
    )
    # A thread that jumps out may wait at some other barrier.
    jumps = any(not isinstance(jump, n.Return) for jump in walk.exits_of(branch))
    if jumps or not are_plain or len(stops[0]) != len(stops[1]):
        message = "threads may take different branches here, whose barriers uncuda cannot pair up."
        raise Refusal(f"{message} Move the barriers out of the branches.", branch.span, Code.DIVERGENT)
    ends = pairwise([(-1, -1), *zip(*stops, strict=True), (len(yes), len(no))])
    return [(yes[i + 1 : k], no[j + 1 : m], yes[k : k + 1]) for (i, j), (k, m) in ends]
