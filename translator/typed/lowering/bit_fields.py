"""Bit-fields, as shifts and masks on the word that holds them."""

from collections.abc import Mapping
from functools import reduce

from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.lowering.conversions import as_lvalue, convert, evaluate_once
from translator.typed.lowering.state import Frame
from translator.typed.refusal import Refusal

_WIDTH = 64


def _word(owner: n.Expr, field: t.Field) -> n.Expr:
    assert isinstance(owner.type, t.Record)
    place = "bits", field.offset, t.size_of(field.type)
    return b.member(
        owner, next(f for f in owner.type.fields if (f.name, f.offset, t.size_of(f.type)) == place)
    )


def _apply(left: n.Expr, operator: str, right: int) -> n.Expr:
    return n.Operation(left.type, [left, b.number(right, t.ULONG if operator == "&" else t.INT)], operator)


def read(owner: n.Expr, field: t.Field) -> n.Expr:
    assert field.bits and isinstance(field.type, t.Scalar)
    first, width = field.bits
    top = _apply(n.Cast(t.ULONG, [_word(owner, field)]), "<<", _WIDTH - first - width)
    is_signed = not field.type.is_unsigned and field.type != t.BOOL
    bits = _apply(n.Cast(t.LONG, [top]) if is_signed else top, ">>", _WIDTH - width)
    return n.Cast(t.INT if width < 32 else field.type, [bits])  # As C++ promotes it.


def write(frame: Frame, owner: n.Expr, field: t.Field, operator: str, operands: list[n.Expr]) -> n.Expr:
    effect, owner = evaluate_once(frame, as_lvalue(frame, owner))
    copy = b.ref(frame.temporary(field.type, f"{field.name}_bits"))
    change: n.Expr = n.Assign(field.type, [copy, *operands], operator)
    outcome = read(owner, field)
    if operator.startswith("p"):
        outcome = b.ref(frame.temporary(field.type, f"old_{field.name}"))
        change = b.assign(outcome, change)
    word = _word(owner, field)
    merged = n.Operation(
        t.ULONG, [_apply(n.Cast(t.ULONG, [word]), "&", ~_mask(field)), _placed(copy, field)], "|"
    )
    load = b.assign(copy, convert(frame, read(owner, field), field.type)) if operator != "=" else None
    return b.sequence(effect, load, change, b.assign(word, convert(frame, merged, word.type)), outcome)


def packed(word: t.Field, values: Mapping[t.Field, n.Expr]) -> n.Expr:
    """Return the word in which these bit-fields have these values, and the others are zero."""
    reading = [one for one in values.values() if any(isinstance(part, n.Ref) for part in walk.parts(one))]
    changing = list(filter(walk.has_effects, values.values()))
    if changing and len({*reading, *changing}) > 1:
        raise Refusal(
            "the order of these bit-fields' values matters, since one has side effects. Assign each member."
        )
    parts = [_placed(b.explicit(value), field) for field, value in values.items()]
    whole = reduce(lambda left, right: n.Operation(t.ULONG, [left, right], "|"), parts or [b.number(0)])
    return n.Cast(word.type, [whole])


def _mask(field: t.Field) -> int:
    assert field.bits
    first, width = field.bits
    return (1 << width) - 1 << first


def _placed(value: n.Expr, field: t.Field) -> n.Expr:
    assert field.bits
    return _apply(_apply(n.Cast(t.ULONG, [value]), "<<", field.bits[0]), "&", _mask(field))
