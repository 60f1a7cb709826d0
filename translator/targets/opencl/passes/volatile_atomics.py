"""Make volatile words in global memory atomic, in kernels that call `__threadfence`.

Blocks pass each other values that way, and OpenCL C 1.2 orders only atomics between work-groups.

    flag[0] = 1; x = flag[1];   ->   atomic_xchg(&flag[0], 1); x = as_int(atomic_or(&flag[1], 0u));
"""

from collections.abc import Set

from translator.cuda.intrinsics import INTRINSICS, Op
from translator.typed.analysis.accesses import spaces_of_accesses
from translator.typed.analysis.calls import callees_first, summarize
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk

_WORDS = (t.INT, t.UINT, t.FLOAT)


def make_volatile_accesses_atomic(kernels: list[n.Function]) -> None:
    fencing = [kernel for kernel in kernels if Op.FENCE in kernel.ops]
    chosen: dict[n.Function, dict[n.Expr, bool]] = {}
    for kernel in kernels if fencing else ():
        for function, spaces in spaces_of_accesses(kernel).items():
            known = chosen.setdefault(function, {})
            for part in (part for part in spaces if part.type in _WORDS and walk.is_volatile(part)):
                known[part] = known.get(part, True) and spaces[part] == t.Space.GLOBAL
    for function in callees_first(fencing):
        words = {part for part, is_global in chosen.get(function, {}).items() if is_global}
        for statement in walk.statements(function.body):
            if statement.expression is not None:
                statement.expression = _rewrite(
                    statement.expression, words, isinstance(statement, n.Evaluate)
                )
        summarize(function)


def _word_at(place: n.Expr, type_: t.Type) -> n.Expr:
    return n.Cast(t.Pointer(type_, ("volatile",)), [b.address(place)])


def _rewrite(part: n.Expr, words: Set[n.Expr], is_statement: bool = False, is_place: bool = False) -> n.Expr:
    names_place = isinstance(part, n.Assign | n.Address)
    part.operands = [
        _rewrite(o, words, is_place=names_place and at == 0) for at, o in enumerate(part.operands)
    ]
    if is_statement and isinstance(part, n.Assign) and part.operator == "=" and part.operands[0] in words:
        value = n.Cast(part.type, part.operands[1:])
        operands = [_word_at(part.operands[0], part.type), value]
        return n.IntrinsicCall(part.type, operands, INTRINSICS["atomicExch"], span=part.span)
    if is_place or part not in words:
        return part
    read = n.IntrinsicCall(t.UINT, [_word_at(part, t.UINT), b.number(0, t.UINT)], INTRINSICS["atomicOr"])
    return n.IntrinsicCall(
        part.type, [read], INTRINSICS["__uint_as_float"], span=part.span
    )  # Or as any word.
