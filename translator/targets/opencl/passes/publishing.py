"""Blocks may pass each other values through volatile memory and `__threadfence`. OpenCL C 1.2 promises that only of atomics."""

from collections.abc import Set

from translator.targets.opencl.passes.homes import homes_of
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t

_WORDS = (t.INT, t.UINT, t.FLOAT)
_ATOMIC = n.Traits.EFFECT | n.Traits.VARYING


def publish_atomically(kernels: list[n.Function]) -> None:
    """Changes the plain reads and writes of volatile words in global memory."""
    fencing = [kernel for kernel in kernels if n.Traits.FENCES in kernel.traits]
    chosen: dict[n.Function, dict[n.Expr, bool]] = {}
    for kernel in kernels if fencing else ():
        for function, homes in homes_of(kernel).items():
            known = chosen.setdefault(function, {})
            for part in (part for part in homes if part.type in _WORDS and b.is_volatile(part)):
                known[part] = known.get(part, True) and homes[part] == t.Space.GLOBAL
    for function in b.callees_first(fencing):
        words = {part for part, is_global in chosen.get(function, {}).items() if is_global}
        for statement in b.statements(function.body):
            if statement.expression is not None:
                statement.expression = _rewrite(
                    statement.expression, words, isinstance(statement, n.Evaluate)
                )
        b.summarize(function)


def _word_at(place: n.Expr, type_: t.Type) -> n.Expr:
    return n.Cast(t.Pointer(type_, ("volatile",)), [b.address(place)])


def _rewrite(part: n.Expr, words: Set[n.Expr], is_statement: bool = False, is_place: bool = False) -> n.Expr:
    names_place = isinstance(part, n.Assign | n.Address)
    part.operands = [
        _rewrite(o, words, is_place=names_place and at == 0) for at, o in enumerate(part.operands)
    ]
    if is_statement and isinstance(part, n.Assign) and part.operator == "=" and part.operands[0] in words:
        value = n.Cast(part.type, part.operands[1:])
        return n.Builtin(part.type, [_word_at(part.operands[0], part.type), value], "atomic_xchg", _ATOMIC)
    if is_place or part not in words:
        return part
    read = n.Builtin(t.UINT, [_word_at(part, t.UINT), b.number(0, t.UINT)], "atomic_or", _ATOMIC)
    return n.Builtin(part.type, [read], f"as_{t.short_name(part.type)}")
