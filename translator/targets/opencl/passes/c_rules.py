"""Spell out what C++ allows or orders and C does not. Folding calls these, since it makes more such code."""

from translator.typed.analysis.stores import Stores
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk


def copy_in_order(call: n.Call, stores: Stores) -> None:
    """`f(a.b, change(&a))` becomes `f(((void)0, a.b), change(&a))`, since clang copies a plain struct last of all."""
    for at, operand in enumerate(call.operands[:-1]):
        is_plain = isinstance(operand.type, t.Record) and isinstance(operand, n.Ref | n.Member | n.Element)
        if is_plain and any(map(stores.has_effects, call.operands[at + 1 :])):
            call.operands[at] = b.sequence(n.Cast(t.VOID, [b.number(0)], span=operand.span), operand)


def cast_const_away(function: n.Function) -> None:
    """Cast a pointer to const that is written through, as `mutable` and a reference's `const_cast` allow."""
    for part in walk.expressions(function.body):
        if isinstance(part, n.Assign) and isinstance(root := walk.root_of(part.operands[0]), n.Element):
            type_ = root.operands[0].type
            if isinstance(type_, t.Pointer) and "const" in type_.qualifiers:
                others = tuple(word for word in type_.qualifiers if word != "const")
                root.operands[0] = n.Cast(t.Pointer(type_.to, others), [root.operands[0]])
                root.operands[0].span = root.span
