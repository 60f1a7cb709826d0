"""Braces, constructors, and the default construction that libclang's tree leaves out."""

import ast
import re
from collections import deque

from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import K, T
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.lowering import bit_fields, calls, expressions, functions, lifetimes
from translator.typed.lowering.conversions import address_of, convert, decay
from translator.typed.lowering.state import THIS, Frame
from translator.typed.lowering.types import identifier, pattern_of
from translator.typed.refusal import Refusal

_WRAPPERS = (K.UNEXPOSED, K.FUNCTIONAL_CAST, K.PARENTHESES)


def unwrapped(cursor: Cursor) -> Cursor:
    while cursor.kind in _WRAPPERS and len(cursor.operands) == 1:
        if not cursor.operands[0].type.is_like(cursor.type):
            break
        cursor = cursor.operands[0]
    return cursor


def constructor_of(cursor: Cursor) -> Cursor | None:
    called = cursor.referenced if cursor.kind == K.CALL else None
    return called if called and called.kind == K.CONSTRUCTOR else None


def is_plain_copy(constructor: Cursor) -> bool:
    copies = constructor.ask("CXXConstructor_isCopyConstructor") or constructor.ask(
        "CXXConstructor_isMoveConstructor"
    )
    return bool(copies and constructor.ask("CXXMethod_isDefaulted"))


def initial_value(frame: Frame, target: n.Expr, cursor: Cursor) -> tuple[n.Expr | None, n.Expr | None]:
    """Lower an initializer to the value that the object starts with and the call that then constructs it in place."""
    inner = unwrapped(cursor)
    constructor = constructor_of(inner)
    if constructor is None or is_plain_copy(constructor):
        if inner.kind == K.STRING and isinstance(target.type, t.Array):
            return _characters(inner, target.type), None
        return expressions.value_as(frame, cursor, target.type), None
    if constructor.ask("CXXMethod_isDefaulted"):
        name = target.variable.name if isinstance(target, n.Ref) else None
        # `T()` zeroes and `T x;` does not. Only the text tells them apart, and a needless zero does no harm.
        is_bare = frame.unit.spelling.between(inner.start, inner.end) == name
        return None if is_bare else b.zero(target.type), default_construct(frame, target)
    if isinstance(target.type, t.Array):
        return None, _each_element(frame, target, constructor)
    return None, calls.invoke(frame, constructor, address_of(frame, target), inner.arguments)


def initialize(frame: Frame, target: n.Expr, cursor: Cursor) -> list[n.Stmt]:
    start, effect = initial_value(frame, target, cursor)
    return [*(b.store(target, start) if start else []), *([n.Evaluate(effect)] if effect else [])]


def construct(frame: Frame, cursor: Cursor, constructor: Cursor) -> n.Expr:
    type_ = frame.type_of(cursor)
    lifetimes.refuse_destructor(frame, type_)
    if is_plain_copy(constructor):
        source = expressions.value_as(frame, cursor.arguments[0], type_)
        if lifetimes.is_bytewise(frame.unit, type_, kind := lifetimes.kind_of_copy(constructor)):
            return source
        return lifetimes.copy(frame, b.ref(frame.temporary(type_)), source, kind)
    if constructor.ask("CXXMethod_isDefaulted"):
        return _value_initialized(frame, type_)
    temporary = b.ref(frame.temporary(type_, _object_name(constructor)))
    return b.sequence(initial_value(frame, temporary, cursor)[1], temporary)


def _object_name(constructor: Cursor) -> str:
    """`BlockReduce<int, 64>` becomes `new_block_reduce`."""
    name = identifier(constructor.name.partition("<")[0])
    return "new_" + re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower().lstrip("_")


def initializer_list(frame: Frame, array: n.Expr, record: t.Record) -> n.Expr:
    assert isinstance(array.type, t.Array)
    return n.Aggregate(record, [decay(frame, array), b.number(array.type.length, t.ULONG)])


def _characters(string: Cursor, array: t.Array) -> n.Expr:
    return n.Aggregate(array, [b.number(byte, array.of) for byte in ast.literal_eval(f"b{string.name}")])


def braces(frame: Frame, cursor: Cursor, type_: t.Type) -> n.Expr:
    """Lower a braced list. libclang shows it as written, so elided braces are worked out here."""
    items = deque(cursor.operands)
    if not isinstance(type_, t.Array | t.Record):
        return convert(frame, expressions.value(frame, items[0]), type_) if items else b.zero(type_)
    if len(items) == 1 and items[0].kind != K.BRACES and _fits(frame, items[0], type_):
        return _item(frame, items, type_)
    return _members(frame, items, type_)


def _fits(frame: Frame, item: Cursor, type_: t.Type) -> bool:
    if item.kind == K.STRING:
        return isinstance(type_, t.Array) and type_.of in (t.CHAR, t.UCHAR)
    have = frame.type_of(item)
    return (
        isinstance(have, t.Record)
        and isinstance(type_, t.Record)
        and frame.unit.types.path(have, type_) is not None
    )


def _item(frame: Frame, items: deque[Cursor], type_: t.Type) -> n.Expr:
    first = items[0]
    if not isinstance(type_, t.Array | t.Record):
        items.popleft()
        found = braces(frame, first, type_) if first.kind == K.BRACES else expressions.value(frame, first)
        return calls.convert_by_method(frame, found, type_)
    if first.kind != K.BRACES and _fits(frame, first, type_):
        items.popleft()
        if isinstance(type_, t.Array):
            return _characters(first, type_)
        return expressions.value_as(frame, first, type_)
    if isinstance(type_, t.Record) and _written_constructors(frame, type_):
        items.popleft()
        return _by_matching_constructor(frame, type_, first.operands if first.kind == K.BRACES else [first])
    return braces(frame, items.popleft(), type_) if first.kind == K.BRACES else _members(frame, items, type_)


def _members(frame: Frame, items: deque[Cursor], type_: t.Array | t.Record) -> n.Expr:
    values: list[n.Expr] = []
    if isinstance(type_, t.Array):
        while items and len(values) < type_.length:
            values.append(_item(frame, items, type_.of))
        while len(values) < type_.length and _needs_construction(frame, type_.of):
            values.append(_value_initialized(frame, type_.of))
        return n.Aggregate(type_, values)
    types = frame.unit.types
    words = [field for field in type_.fields if field.name == "bits" and field not in types.cursors]
    if items and (type_ in types.unknown_bases or (words and not _has_plain_bit_fields(frame, type_))):
        raise Refusal(f"uncuda cannot match these braces to the members of {type_.name}. Assign each member.")
    for field in type_.fields:
        if field in words and items:
            values.append(_bit_fields(frame, items, type_, field))
            continue
        named = _designator(items)
        declaration = types.cursors.get(field)
        if named and named.name == field.name:
            items.appendleft(items.popleft().operands[-1])
        elif named or not items:
            if not type_.is_union:
                default = default_of(declaration) if declaration else None
                alone = Frame(frame.unit, frame.function, temporaries=frame.temporaries)
                values.append(
                    expressions.value_as(alone, default, field.type)
                    if default
                    else _value_initialized(frame, field.type)
                )
            continue
        if declaration and declaration.type.is_reference:
            values.append(expressions.value_as(frame, items.popleft(), field.type, is_reference=True))
        else:
            values.append(_item(frame, items, field.type))
        if type_.is_union:
            return n.Aggregate(type_, values, field)
    return n.Aggregate(type_, values)


def _designator(items: deque[Cursor]) -> Cursor | None:
    """Return the `.x` of a first item that is `.x = 1`."""
    parts = items[0].children if items and items[0].kind == K.UNEXPOSED else []
    return next((part for part in parts if part.kind == K.MEMBER_REF), None)


def _has_plain_bit_fields(frame: Frame, record: t.Record) -> bool:
    """Return whether each bit-field lies within one word, and has no initializer in its class."""
    declared = [one for one in frame.unit.types.origins[record].fields if one.ask("Cursor_isBitField")]
    fields = [frame.unit.types.field(one)[1] for one in declared]
    fits = all(field.bits and sum(field.bits) <= 8 * t.size_of(field.type) for field in fields)
    return fits and not record.is_union and all(len(one.operands) < 2 for one in declared)


def _bit_fields(frame: Frame, items: deque[Cursor], record: t.Record, word: t.Field) -> n.Expr:
    types, values = frame.unit.types, {}
    for field in (types.field(one)[1] for one in types.origins[record].fields if one.name):
        named = _designator(items)
        if field.bits and field.offset == word.offset and items and (not named or named.name == field.name):
            if named:
                items.appendleft(items.popleft().operands[-1])
            values[field] = _item(frame, items, field.type)
    return bit_fields.packed(word, values)


def _by_matching_constructor(frame: Frame, record: t.Record, arguments: list[Cursor]) -> n.Expr:
    """Construct from arguments within braces, where libclang names no constructor. Refuse unless just one fits."""
    if not arguments:
        return _value_initialized(frame, record)

    def wanted(constructor: Cursor) -> list[t.Type]:
        types = (p.type.pointee if p.type.is_reference else p.type for p in constructor.arguments)
        return list(map(frame.unit.types.lower, types))

    is_instance = frame.unit.types.origins[record].declaration.template is not None
    possible = [
        found
        for found in ([] if is_instance else _written_constructors(frame, record))
        if len(found.arguments) >= len(arguments)
        and all(p.initializer for p in found.arguments[len(arguments) :])
        if wanted(found) != [record]
    ]
    given = list(map(frame.type_of, arguments))
    exact = [found for found in possible if wanted(found)[: len(given)] == given]
    if len(exact or possible) != 1:
        raise Refusal(f"uncuda cannot tell which constructor of {record.name} is meant. Name the type here.")
    temporary = b.ref(frame.temporary(record))
    return b.sequence(calls.invoke(frame, (exact or possible)[0], b.address(temporary), arguments), temporary)


def default_of(field: Cursor) -> Cursor | None:
    """The initializer that a member has in its class."""
    last = field.operands[-1] if field.operands else None
    if last is None or field.ask("Cursor_isBitField") or last.start.offset < field.place.offset:
        return None
    is_number = last.evaluate() is not None  # Then it may be an array's length, or a template's argument.
    return (
        None
        if is_number and field.type.kind in (T.ARRAY, T.RECORD) and last.type.kind != field.type.kind
        else last
    )


def _written_constructors(frame: Frame, record: t.Record) -> list[Cursor]:
    members = pattern_of(frame.unit.types.origins[record].declaration).children
    return [m for m in members if m.kind == K.CONSTRUCTOR and not m.ask("CXXMethod_isDefaulted")]


def _default_constructor(frame: Frame, record: t.Record) -> Cursor | None:
    """Return the default constructor that the user wrote, unless it is empty."""
    for found in _written_constructors(frame, record):
        if found.ask("CXXConstructor_isDefaultConstructor"):
            written = found.definition or found
            if written.operands or written.body is None or written.body.children:
                return found
    return None


def _needs_construction(frame: Frame, type_: t.Type) -> bool:
    record, types = t.innermost(type_), frame.unit.types
    if not isinstance(record, t.Record) or types.origins[record].ask("isPODType"):
        return False
    return (
        _default_constructor(frame, record) is not None
        or any(field in types.cursors and default_of(types.cursors[field]) for field in record.fields)
        or any(_needs_construction(frame, field.type) for field in record.fields)
        or any(map(_base_does_something, types.unknown_bases.get(record, ())))
    )


def _base_does_something(base: Cursor) -> bool:
    template = next((c.referenced for c in base.children if c.kind == K.TEMPLATE_REF), None)
    members = (template.definition or template).children if template else []
    return template is None or any(
        m.kind == K.BASE
        or (m.kind == K.CONSTRUCTOR and not m.ask("CXXMethod_isDefaulted"))
        or (m.kind == K.FIELD and m.operands)
        for m in members
    )


def _value_initialized(frame: Frame, type_: t.Type) -> n.Expr:
    if not _needs_construction(frame, type_):
        return b.zero(type_)
    if isinstance(type_, t.Array):
        return _members(frame, deque(), type_)
    temporary = b.ref(frame.temporary(type_))
    return b.sequence(b.assign(temporary, b.zero(type_)), default_construct(frame, temporary), temporary)


def default_construct(frame: Frame, target: n.Expr) -> n.Expr | None:
    """Return the call that constructs an object with no initializer, or None if it needs none."""
    record = target.type
    if not _needs_construction(frame, record):
        return None
    if not isinstance(record, t.Record):
        return _each_element(frame, target, None)
    if constructor := _default_constructor(frame, record):
        origin = frame.unit.types.origins[record].declaration
        if constructor.parent and constructor.parent.key != origin.key:
            return calls.invoke(
                frame, functions.default_constructor_of_instance(frame.unit, origin), b.address(target), []
            )
        return calls.invoke(frame, constructor, b.address(target), [])

    def fill(inner: Frame, self_: n.Expr) -> list[n.Stmt]:
        inner.names[THIS] = lambda: self_
        return members_in_order(inner, b.dereference(self_), {})

    return n.Call(t.VOID, [b.address(target)], functions.synthesize(frame, record, fill))


def members_in_order(frame: Frame, target: n.Expr, written: dict[t.Field, Cursor]) -> list[n.Stmt]:
    """Initialize each base and member: as the constructor says, else as the class says, else by default."""
    record, types = target.type, frame.unit.types
    assert isinstance(record, t.Record)
    if any(map(_base_does_something, types.unknown_bases.get(record, ()))) and not types.is_empty(record):
        raise Refusal(f"uncuda cannot see how the base of {record.name} starts. Name it in a constructor.")
    body: list[n.Stmt] = []
    for field in record.fields:
        part, declaration = b.member(target, field), types.cursors.get(field)
        is_overruled = record.is_union and bool(written)
        cursor = written.get(field) or (default_of(declaration) if declaration and not is_overruled else None)
        if cursor and declaration and declaration.type.is_reference:
            body += b.store(part, expressions.value_as(frame, cursor, field.type, is_reference=True))
        elif cursor:
            body += initialize(frame, part, cursor)
        elif field.is_nested and declaration:
            body += members_in_order(frame, part, written)
        elif not record.is_union and (effect := default_construct(frame, part)):
            body.append(n.Evaluate(effect))
    return body


def _each_element(frame: Frame, target: n.Expr, constructor: Cursor | None) -> n.Expr:
    def visit(inner: Frame, array: n.Expr) -> list[n.Stmt]:
        if isinstance(array.type, t.Array):
            return [b.repeat(array.type.length, lambda index: visit(inner, b.element(array, index)))]
        effect = (
            calls.invoke(inner, constructor, b.address(array), [])
            if constructor
            else default_construct(inner, array)
        )
        return [n.Evaluate(effect)]

    function = functions.synthesize(
        frame, target.type, lambda inner, self_: visit(inner, b.dereference(self_))
    )
    return n.Call(t.VOID, [b.address(target)], function)


def constant(frame: Frame, cursor: Cursor, type_: t.Type) -> n.Expr | None:
    """Lower an initializer that is made of literals alone. Return None for any other."""
    alone = Frame(frame.unit, frame.function, is_constant=True)
    try:
        start, effect = initial_value(alone, b.ref(n.Variable("", type_)), cursor)
    except Refusal:
        return None
    kinds = n.Literal | n.Aggregate | n.Operation | n.Cast | n.Select
    is_known = all(isinstance(part, kinds) for part in walk.parts(start))
    if effect or not is_known or t.holds_pointer(type_):
        return None
    return start or b.zero(type_)
