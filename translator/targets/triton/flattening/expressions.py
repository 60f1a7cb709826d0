"""Expressions. Their effects become statements, and what is returned has none."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace

from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import nodes as f
from translator.targets.triton.flattening import calls, intrinsics, layout, memory
from translator.targets.triton.flattening.state import Builder, Local, Place, Scalar, Value
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.refusal import Refusal


def value(builder: Builder, node: n.Expr) -> Value:
    try:
        return _value(builder, node)
    except Refusal as refusal:
        raise refusal.at(None if builder.frame.function.is_library else node.span) from None


def scalar(builder: Builder, node: n.Expr) -> Scalar:
    if isinstance(node.type, t.Array):
        return _decayed(builder, node)
    return memory.extract(builder, value(builder, node), 0, layout.scalar_kind(node.type))


def number(builder: Builder, node: n.Expr) -> f.Expr:
    return builder.expression(scalar(builder, node))


def condition(builder: Builder, node: n.Expr) -> f.Expr:
    found = scalar(builder, node)
    test = f.TRUE if isinstance(found, Local) else a.cast(found, t.BOOL)
    return a.constant(test) or test


def values(builder: Builder, nodes: Sequence[n.Expr]) -> list[Value]:
    """Evaluate in order, so that no operand's effects change an earlier one's value."""
    last = max((at for at, node in enumerate(nodes) if at and walk.has_effects(node)), default=0)
    return [
        builder.hold_all(value(builder, x)) if at < last else value(builder, x) for at, x in enumerate(nodes)
    ]


def scalars(builder: Builder, nodes: Sequence[n.Expr]) -> list[Scalar]:
    decayed = [n.Cast(t.Pointer(x.type.of), [x]) if isinstance(x.type, t.Array) else x for x in nodes]
    pairs = zip(decayed, values(builder, decayed), strict=True)
    return [memory.extract(builder, found, 0, layout.scalar_kind(node.type)) for node, found in pairs]


def _value(builder: Builder, node: n.Expr) -> Value:
    match node:
        case n.String():
            text = ast.literal_eval(f"b{node.text}") if node.text.isascii() else None
            if text is None:
                raise Refusal("Triton has no strings. Pass the bytes in a tensor.")
            return {
                at: a.number(byte, t.CHAR) for at, byte in enumerate(text.ljust(t.size_of(node.type), b"\0"))
            }
        case n.Literal():
            return {0: _literal(node)}
        case n.Ref() if node.variable in builder.frame.values:
            return {0: builder.frame.values[node.variable]}
        case n.Element() if len(node.operands) == 1 and (through := _read_through(builder, node)) is not None:
            return through
        case n.Ref() | n.Element() | n.Member():
            return _read(builder, node)
        case n.Address():
            return {0: place(builder, node.operands[0]).address}
        case n.Aggregate():
            return _aggregate(builder, node)
        case n.Assign():
            return assign(builder, node, is_used=True)
        case n.Cast():
            return _cast(builder, node)
        case n.Operation():
            return {0: _operation(builder, node)}
        case n.Select():
            test = condition(builder, node.operands[0])
            first, second = node.operands[1:]
            return choose(
                builder,
                test,
                lambda: _as(builder, first, node),
                lambda: _as(builder, second, node),
                node.type,
            )
        case n.Sequence():
            for operand in node.operands[:-1]:
                discard(builder, operand)
            return value(builder, node.operands[-1])
        case n.Call():
            return calls.call(builder, node.function, node.operands)
    assert isinstance(node, n.IntrinsicCall | n.ExternalCall)
    return intrinsics.call(builder, node)


def discard(builder: Builder, node: n.Expr) -> None:
    if isinstance(node, n.Assign):
        assign(builder, node, is_used=False)
    elif walk.has_effects(node):
        value(builder, node)


def _as(builder: Builder, arm: n.Expr, whole: n.Expr) -> Value:
    return value(builder, arm if arm.type == whole.type else n.Cast(whole.type, [arm]))


def _literal(node: n.Literal) -> f.Expr:
    kind = layout.scalar_kind(node.type)
    if isinstance(kind, t.Pointer):
        return a.bitcast(a.number(node.value or 0, t.LONG), kind)
    return replace(
        a.number(0 if node.value is None else node.value, kind), name=node.name, digits=node.digits
    )


def _read_through(builder: Builder, node: n.Element) -> Value | None:
    """Read `*(c ? &x : &y)` or `std::max(x, y)` without ever holding the pointer, which would put both in memory."""
    pointer = node.operands[0]
    if walk.is_volatile(node) or not isinstance(pointer.type, t.Pointer):
        return None
    if isinstance(pointer, n.Select) and all(arm.type == pointer.type for arm in pointer.operands[1:]):
        test, *arms = pointer.operands
        return value(builder, n.Select(node.type, [test, *map(b.dereference, arms)]))
    if isinstance(pointer, n.Call):
        return calls.inline(builder, pointer.function, pointer.operands, read_as=node.type)
    return None


def _read(builder: Builder, node: n.Expr) -> Value:
    if isinstance(node, n.Member) and not walk.is_lvalue(node):
        owner = node.operands[0]
        return memory.part_of(builder, value(builder, owner), node.field.offset, node.type)
    if known := _from_table(builder, node):
        return value(builder, known)
    return memory.read(builder, place(builder, node))


def _from_table(builder: Builder, node: n.Expr) -> n.Expr | None:
    """Return the entry of a constant table, if the indices are known."""
    if isinstance(node, n.Ref):
        return node.variable.value
    if not isinstance(node, n.Element) or not isinstance(node.operands[0].type, t.Array):
        return None
    table, index = _from_table(builder, node.operands[0]), node.operands[-1]
    if not isinstance(table, n.Aggregate) or len(node.operands) == 1 or walk.has_effects(index):
        return None
    with builder.nested():
        known = a.constant(number(builder, index))
    return table.operands[int(known.value)] if known and 0 <= known.value < len(table.operands) else None


def place(builder: Builder, node: n.Expr) -> Place:
    return Place(_address(builder, node), node.type, walk.is_volatile(node))


def _address(builder: Builder, node: n.Expr) -> Scalar:
    if isinstance(node, n.Ref):
        if node.variable.space is not t.Space.PRIVATE:
            return memory.static_address(builder, node.variable)
        return builder.frame.addresses[node.variable]
    if isinstance(node, n.Member):
        owner = node.operands[0]
        address, alignment = _address(builder, owner), t.alignment_of(node.type)
        if not isinstance(address, Local) and (
            node.field.offset % alignment or t.alignment_of(owner.type) < alignment
        ):
            raise Refusal("Triton cannot reach a member of a packed struct. Align it, or copy its bytes.")
        return memory.moved(address, node.field.offset, layout.unit_of(node.type))
    if isinstance(node, n.Element):
        address, *index = scalars(builder, node.operands)
        is_array = isinstance(base := node.operands[0].type, t.Array) and 0 < t.size_of(base) < 2**31
        count = builder.expression(index[0]) if index else a.number(0)
        return memory.indexed(builder, address, count, node.type, is_array)
    if isinstance(node, n.Sequence):
        for operand in node.operands[:-1]:
            discard(builder, operand)
        return _address(builder, node.operands[-1])
    found = value(builder, node)
    temporary = memory.new_object(builder, "value", node.type, None, is_temporary=True)
    memory.write(builder, Place(temporary, node.type), found)
    return temporary


def _decayed(builder: Builder, array: n.Expr) -> Scalar:
    return memory.moved(_address(builder, array), 0, layout.unit_of(array.type))


def aggregate_parts(node: n.Aggregate) -> list[tuple[int, t.Type]]:
    """Return the offset and type of each part that an aggregate gives."""
    type_ = node.type
    if isinstance(type_, t.Array):
        return [(at * t.size_of(type_.of), type_.of) for at in range(len(node.operands))]
    assert isinstance(type_, t.Record)
    fields = [node.chosen] if node.chosen else type_.fields
    return [(field.offset, field.type) for field in fields[: len(node.operands)]]


def _aggregate(builder: Builder, node: n.Aggregate) -> Value:
    whole: Value = {}
    end = 0
    for (offset, type_), part in zip(aggregate_parts(node), values(builder, node.operands), strict=True):
        whole |= {offset + at: scalar for at, scalar in part.items()}
        end = offset + t.size_of(type_)
    for leaf in memory.checked_leaves(node.type):
        if leaf.offset >= end:
            whole[leaf.offset] = memory.extract(builder, {}, 0, leaf.kind)
    return whole


def _cast(builder: Builder, node: n.Cast) -> Value:
    if node.type == t.VOID:
        discard(builder, node.operands[0])
        return {}
    kind = layout.kind_of(node.type)
    if kind is None:
        return value(builder, node.operands[0])
    found = scalar(builder, node.operands[0])
    if isinstance(found, Local) and (isinstance(kind, t.Pointer) or kind == t.BOOL):
        return {0: f.TRUE if kind == t.BOOL else found}
    return {0: convert(builder.expression(found), kind)}


def convert(found: f.Expr, kind: f.Kind) -> f.Expr:
    """Convert as NVIDIA's hardware does, where a float is out of an integer's range."""
    if not (a.is_real(found.type) and a.is_integer(kind)):
        return a.cast(found, kind)
    word = kind if t.size_of(kind) >= t.INT.size else t.INT if a.limits(kind)[0] else t.UINT
    return a.cast(intrinsics.saturated(found, word), kind)


def choose(
    builder: Builder, test: f.Expr, first: Callable[[], Value], second: Callable[[], Value], type_: t.Type
) -> Value:
    """Evaluate one of two arms. If neither touches memory, both are evaluated and one is selected."""
    if isinstance(test, f.Const):
        return first() if test.value else second()
    with builder.nested() as then:
        x = first()
    with builder.nested() as otherwise:
        y = second()
    kind = layout.kind_of(type_)
    if type_ == t.VOID:
        builder.emit(f.If(test, [then, otherwise]))
        return {}
    if kind and all(isinstance(s, f.Assign) and s.target.is_fixed for s in (*then, *otherwise)):
        arms = [builder.expression(memory.extract(builder, arm, 0, kind)) for arm in (x, y)]
        if all(map(is_harmless, (*arms, *(statement.value for statement in (*then, *otherwise))))):
            builder.body += [*then, *otherwise]
            return {0: a.select(test, *arms)}
    result = Place(memory.new_object(builder, "chosen", type_, None, is_temporary=True), type_)
    for body, found in ((then, x), (otherwise, y)):
        with builder.nested() as last:
            memory.write(builder, result, found)
        body += last
    builder.emit(f.If(test, [then, otherwise]))
    return memory.read(builder, result)


def is_harmless(expression: f.Expr) -> bool:
    return not any(part.does or a.may_trap(part) for part in f.operations(expression))


def _promoted(kind: f.Kind) -> f.Kind:
    return t.INT if t.size_of(kind) < t.INT.size else kind


def arithmetic(name: str, x: f.Expr, y: f.Expr) -> f.Expr:
    """Apply a binary operator after C's usual conversions."""
    kinds = [_promoted(x.type), *([] if name in ("<<", ">>") else [_promoted(y.type)])]
    common = max(kinds, key=lambda kind: (a.is_real(kind), t.size_of(kind), a.limits(kind)[0] == 0))
    return a.binary(name, a.cast(x, common), a.cast(y, common))


def _operation(builder: Builder, node: n.Operation) -> Scalar:
    name, first = node.operator, node.operands[0]
    if name == "!":
        return a.negate(condition(builder, first))
    if name in ("&&", "||"):
        test, arms = condition(builder, first), [lambda: {0: condition(builder, node.operands[1])}]
        arms.insert(name == "&&", lambda: {0: a.number(name == "||", t.BOOL)})
        return choose(builder, test, lambda: dict(arms[0]()), lambda: dict(arms[1]()), t.BOOL)[0]
    kind = layout.scalar_kind(node.type)
    if len(node.operands) == 1:
        operand = a.cast(number(builder, first), kind)
        return operand if name == "+" else a.unary("neg" if name == "-" else name, operand)
    x, y = scalars(builder, node.operands)
    left, right = (t.Pointer(x.type.of) if isinstance(x.type, t.Array) else x.type for x in node.operands)
    if isinstance(left, t.Pointer) and (isinstance(right, t.Pointer) or name in a.COMPARISONS):
        return a.cast(_between_pointers(builder, name, x, y, t.size_of(left.to)), kind)
    if isinstance(left, t.Pointer):
        return _stepped(builder, name, x, builder.expression(y), left)
    if isinstance(right, t.Pointer):
        return _stepped(builder, name, y, builder.expression(x), right)
    return a.cast(arithmetic(name, builder.expression(x), builder.expression(y)), kind)


def _stepped(builder: Builder, name: str, address: Scalar, count: f.Expr, type_: t.Pointer) -> Scalar:
    if name == "-":
        count = a.unary("neg", a.cast(count, t.INT if a.fits(count, t.INT) else t.LONG))
    return memory.indexed(builder, address, count, type_.to)


def _between_pointers(builder: Builder, name: str, x: Scalar, y: Scalar, size: int) -> f.Expr:
    result = a.binary(name, *(a.cast(builder.expression(pointer), t.LONG) for pointer in (x, y)))
    return a.binary("/", result, a.number(max(size, 1), t.LONG)) if name == "-" else result


def assign(builder: Builder, node: n.Assign, is_used: bool) -> Value:
    target, name = node.operands[0], node.operator
    given: Value = value(builder, node.operands[1]) if len(node.operands) > 1 else {0: a.number(1)}
    if walk.has_effects(target):
        given = builder.hold_all(given)
    where = place(builder, target)
    kind = layout.kind_of(target.type)
    if name == "=":
        if isinstance(target.type, t.Scalar) and kind and node.operands[1].type != target.type:
            given = {0: convert(builder.expression(given[0]), kind)}
        result = given = builder.hold_all(given) if is_used else given
    else:
        assert kind is not None
        where = where._replace(address=builder.hold_scalar(where.address, "address"))
        old, operand = memory.read(builder, where)[0], builder.expression(given[0])
        old = builder.hold_scalar(old) if is_used else old
        symbol = name[:-1] if name.endswith("=") else name[-1]
        if isinstance(target.type, t.Pointer):
            new = _stepped(builder, symbol, old, operand, target.type)
        else:
            new = convert(arithmetic(symbol, builder.expression(old), operand), kind)
        given = {0: builder.hold_scalar(new) if is_used else new}
        result = {0: old} if name.startswith("p") else given
    memory.write(builder, where, given)
    return result
