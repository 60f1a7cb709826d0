"""Bit-fields, as shifts and masks on the word that holds them."""

from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.lowering.conversions import as_lvalue, convert, evaluate_once
from translator.typed.lowering.state import Frame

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
    assert field.bits
    effect, owner = evaluate_once(frame, as_lvalue(frame, owner))
    first, width = field.bits
    copy = b.ref(frame.temporary(field.type, field.name))
    result = b.ref(frame.temporary(field.type))
    change = b.assign(result, n.Assign(field.type, [copy, *operands], operator))
    mask, word = (1 << width) - 1 << first, _word(owner, field)
    placed = _apply(_apply(n.Cast(t.ULONG, [copy]), "<<", first), "&", mask)
    merged = n.Operation(t.ULONG, [_apply(n.Cast(t.ULONG, [word]), "&", ~mask), placed], "|")
    load = b.assign(copy, convert(frame, read(owner, field), field.type))
    outcome = result if operator.startswith("p") else read(owner, field)
    return b.sequence(effect, load, change, b.assign(word, convert(frame, merged, word.type)), outcome)
