"""C's types as the scalars that they are made of."""

from collections.abc import Iterator
from typing import NamedTuple

from translator.targets.triton.flat.nodes import BFLOAT, Kind
from translator.typed.ir import types as t
from translator.typed.lowering.types import LIBRARY_PREFIX

_NARROW = {f"{LIBRARY_PREFIX}half": t.HALF, f"{LIBRARY_PREFIX}nv_bfloat16": BFLOAT}


class Leaf(NamedTuple):
    offset: int
    kind: Kind
    path: tuple[str, ...]
    type: t.Type


def kind_of(type_: t.Type) -> Kind | None:
    """The scalar that holds a value of this type. None for an array, and for a struct other than half and bfloat16."""
    if isinstance(type_, t.Pointer):
        return t.Pointer(unit_of(type_.to))
    if isinstance(type_, t.Record):
        return _NARROW.get(type_.name) if type_.may_alias else None
    return None if isinstance(type_, t.Array) else type_


def scalar_kind(type_: t.Type) -> Kind:
    kind = kind_of(type_)
    assert kind is not None
    return kind


def stored(kind: Kind) -> t.Scalar:
    """What a scalar is in memory."""
    return (
        t.LONG
        if isinstance(kind, t.Pointer)
        else t.UCHAR
        if kind in (t.BOOL, t.VOID, t.ALIGNED_BYTES)
        else kind
    )


def units_of(type_: t.Type) -> set[t.Scalar]:
    if isinstance(type_, t.Pointer):
        return {t.LONG}
    if kind := kind_of(type_):
        return {stored(kind)}
    return {unit for part in t.parts_of(type_) for unit in units_of(part)}


def unit_of(type_: t.Type) -> t.Scalar:
    """The element of a tensor that holds this type: the one scalar that it is made of, or else the byte."""
    units = units_of(type_)
    unit = units.pop() if len(units) == 1 else t.UCHAR
    return t.UCHAR if t.size_of(type_) % unit.size else unit


def count_leaves(type_: t.Type) -> int:
    if kind_of(type_):
        return 1
    return sum(map(count_leaves, t.parts_of(type_))) * (type_.length if isinstance(type_, t.Array) else 1)


def leaves(type_: t.Type, offset: int = 0, path: tuple[str, ...] = ()) -> Iterator[Leaf]:
    if kind := kind_of(type_):
        yield Leaf(offset, kind, path, type_)
    elif isinstance(type_, t.Array):
        for at in range(type_.length):
            yield from leaves(type_.of, offset + at * t.size_of(type_.of), (*path, str(at)))
    elif isinstance(type_, t.Record) and type_.is_union:
        yield from leaves(_cover(type_), offset, path)
    elif isinstance(type_, t.Record):
        for field in type_.fields:
            is_named = not field.is_nested and not (
                len(type_.fields) == 1 and isinstance(field.type, t.Array)
            )
            yield from leaves(field.type, offset + field.offset, (*path, *[field.name] * is_named))


def _cover(union: t.Record) -> t.Type:
    """A type that holds each byte of a union. A bool would not: it keeps one bit."""
    for field in union.fields:
        if sum(t.size_of(leaf.kind) for leaf in leaves(field.type) if leaf.kind != t.BOOL) == union.size:
            return field.type
    word = t.UCHAR if union.size % t.UINT.size else t.UINT
    return t.Array(word, union.size // word.size)
