"""Conversions, references and members: the places where C++ does something that the code does not spell."""

from dataclasses import replace

from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.lowering.state import Frame
from translator.typed.refusal import Refusal


def convert(frame: Frame, value: n.Expr, wanted: t.Type, is_implicit: bool = True) -> n.Expr:
    have = value.type
    if isinstance(have, t.Pointer) and isinstance(wanted, t.Array):
        return value  # libclang shows a parameter's type as it was written.
    if have == wanted and (is_implicit or not isinstance(wanted, t.Pointer)):
        return value if is_implicit else b.explicit(value)
    if wanted == t.VOID:
        return n.Cast(wanted, [value]) if walk.has_effects(value) else nothing()
    if isinstance(wanted, t.Pointer):
        return _to_pointer(frame, value, wanted, is_implicit)
    if isinstance(have, t.Record) and isinstance(wanted, t.Record):
        return to_base(frame, value, wanted)
    if isinstance(have, t.Array) and isinstance(wanted, t.Array):
        return value
    if isinstance(have, t.Array):
        return convert(frame, decay(frame, value), wanted, is_implicit)
    if isinstance(have, t.Record) or not isinstance(wanted, t.Scalar):
        names = t.short_name(have), t.short_name(wanted)
        raise Refusal("uncuda cannot follow the conversion of {} to {} here. Write it out.".format(*names))
    if isinstance(value, n.Literal) and value.value is not None and not value.name:
        if have == t.DOUBLE and wanted == t.FLOAT and abs(value.value) < 1e38:
            return b.number(value.value, wanted)  # So that `float x = 0.5` needs no double.
        if wanted == t.BOOL:
            return b.number(value.value, wanted)
    return n.Cast(wanted, [value], is_implicit)


def nothing() -> n.Expr:
    return n.Cast(t.VOID, [b.number(0)])


def is_nothing(value: n.Expr) -> bool:
    return value.type == t.VOID and isinstance(value, n.Cast) and isinstance(value.operands[0], n.Literal)


def decay(frame: Frame, array: n.Expr) -> n.Expr:
    assert isinstance(array.type, t.Array)
    element = array.type.of
    if not walk.is_lvalue(array) and not isinstance(array, n.Literal | n.Aggregate):
        array = b.dereference(address_of(frame, array))
    return n.Cast(t.Pointer(element, ("volatile",) * walk.is_volatile(array)), [array], is_implicit=True)


def _to_pointer(frame: Frame, value: n.Expr, wanted: t.Pointer, is_implicit: bool) -> n.Expr:
    if isinstance(value, n.Literal) and value.value == 0:
        return b.number(0, wanted)
    if isinstance(value.type, t.Array):
        value = decay(frame, value)
    have = value.type
    if isinstance(have, t.Pointer) and have == wanted:
        is_same = is_implicit or have.qualifiers == wanted.qualifiers
        return value if is_same else n.Cast(wanted, [value])
    if isinstance(have, t.Pointer) and isinstance(have.to, t.Record) and isinstance(wanted.to, t.Record):
        if is_implicit or frame.unit.types.path(have.to, wanted.to):
            return b.address(to_base(frame, b.dereference(value), wanted.to))
        if any(field.offset for field in frame.unit.types.path(wanted.to, have.to) or ()):
            raise Refusal("a cast down from a second base class is not translated. Make it the first base.")
    return n.Cast(wanted, [b.explicit(value)])


def reinterpret(frame: Frame, value: n.Expr, wanted: t.Type) -> n.Expr:
    """The same bytes, as an lvalue of another type."""
    return b.dereference(n.Cast(t.Pointer(wanted), [address_of(frame, value)]))


def to_base(frame: Frame, value: n.Expr, base: t.Record) -> n.Expr:
    assert isinstance(value.type, t.Record)
    types = frame.unit.types
    if value.type is not base and types.is_empty(base) and types.path(value.type, base) is None:
        return reinterpret(frame, value, base)
    for field in types.discover_base(value.type, base):
        value = b.member(value, field)
    return value


def address_of(frame: Frame, value: n.Expr) -> n.Expr:
    """Return a pointer to a value, as binding a reference does. An rvalue is stored in a temporary first."""
    pointer = t.Pointer(value.type)
    if walk.is_lvalue(value):
        return b.address(value)
    if isinstance(value, n.Sequence):
        return b.sequence(*value.operands[:-1], address_of(frame, value.operands[-1]))
    if isinstance(value, n.Select) and all(map(_names_an_object, value.operands[1:])):
        condition, *arms = value.operands
        return n.Select(pointer, [condition, *(address_of(frame, arm) for arm in arms)])
    if isinstance(value, n.Assign) and not value.operator.startswith("p"):
        effect, target = evaluate_once(frame, value.operands[0])
        changed = n.Assign(value.type, [target, *value.operands[1:]], value.operator)
        return b.sequence(effect, changed, b.address(target))
    if isinstance(value, n.Member | n.Element):
        owner = b.dereference(address_of(frame, value.operands[0]))
        return b.address(replace(value, operands=[owner, *value.operands[1:]]))
    if isinstance(value.type, t.Array):
        return n.Address(pointer, [value])
    temporary = b.ref(frame.temporary(value.type))
    return b.sequence(b.assign(temporary, value), b.address(temporary))


def _names_an_object(value: n.Expr) -> bool:
    is_select = isinstance(value, n.Select)
    return walk.is_lvalue(value) or (is_select and all(map(_names_an_object, value.operands[1:])))


def as_lvalue(frame: Frame, value: n.Expr) -> n.Expr:
    return value if walk.is_lvalue(value) else b.dereference(address_of(frame, value))


def evaluate_once(frame: Frame, target: n.Expr) -> tuple[n.Expr | None, n.Expr]:
    """Split an lvalue into its side effects, if any, and an lvalue that may be evaluated twice."""
    if not walk.has_effects(target):
        return None, target
    pointer = b.ref(frame.temporary(t.Pointer(target.type), "target"))
    return b.assign(pointer, address_of(frame, target)), b.dereference(pointer)
