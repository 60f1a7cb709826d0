"""Reads, writes and addresses, both of memory and of the objects that are kept in variables."""

import math
from functools import reduce

from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import nodes as f
from translator.targets.triton.flat.launch import DYNAMIC_BYTES, THREAD, THREADS, Storage
from translator.targets.triton.flattening import layout
from translator.targets.triton.flattening.state import Again, Builder, Local, Object, Place, Scalar, Value
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.lowering.variables import DYNAMIC_SHARED
from translator.typed.refusal import Refusal

MOST_CELLS = 256
_MOST_CHOICES = 16
_ALIGNMENT = 16


def new_object(
    builder: Builder, name: str, type_: t.Type, source: n.Variable | None, is_temporary: bool
) -> Local:
    declared = f.Declare(variables=[])
    builder.emit(declared)
    return Local(Object(source, name, type_, is_temporary, declared.variables))


def allocate(builder: Builder, variable: n.Variable, is_temporary: bool) -> Scalar:
    """Return the address of a new local variable."""
    if variable not in builder.plan.in_memory and layout.count_leaves(variable.type) <= MOST_CELLS:
        return new_object(builder, variable.name, variable.type, variable, is_temporary)
    count = a.number(t.size_of(variable.type) // layout.unit_of(variable.type).size)
    start = _storage(builder, variable, a.binary("*", THREADS, count))
    return a.offset(start, a.binary("*", THREAD, count))


def static_address(builder: Builder, variable: n.Variable) -> f.Expr:
    """Return the address of a shared, device or constant variable."""
    if variable is DYNAMIC_SHARED:
        return _storage(builder, variable, DYNAMIC_BYTES)
    count = -(-t.size_of(variable.type) // _ALIGNMENT) * _ALIGNMENT // layout.unit_of(variable.type).size
    return _storage(builder, variable, a.number(count) if variable.space is t.Space.SHARED else None)


def _storage(builder: Builder, variable: n.Variable, count: f.Expr | None) -> f.Var:
    pointer = f.Var(variable.name, t.Pointer(layout.unit_of(variable.type)), is_fixed=True)
    return builder.storage.setdefault(variable, Storage(pointer, variable, variable.space, count)).pointer


def spare_word(builder: Builder) -> f.Var:
    """Return the address of memory whose contents do not matter."""
    pointer = f.Var("spare", t.Pointer(t.LONG), is_fixed=True)
    return builder.storage.setdefault("spare", Storage(pointer, None, t.Space.SHARED, a.number(1))).pointer


def _pointing_to(address: f.Expr, unit: t.Scalar) -> f.Expr:
    return a.bitcast(address, t.Pointer(unit))


def moved(address: Scalar, offset: int, unit: t.Scalar) -> Scalar:
    """Add a number of bytes to an address, which then points to `unit`."""
    if isinstance(address, Local):
        return Local(address.object, address.offset + offset, address.indices)
    step = t.UCHAR if offset % unit.size else unit
    return _pointing_to(a.offset(_pointing_to(address, step), a.number(offset // step.size, t.LONG)), unit)


def indexed(
    builder: Builder, address: Scalar, index: f.Expr, element: t.Type, is_small: bool = False
) -> Scalar:
    """Return `address + index`. `is_small` says that the index is one into an array."""
    size, unit = max(t.size_of(element), 1), layout.unit_of(element)
    if isinstance(address, Local):
        if known := a.constant(index):
            return moved(address, int(a.number(known.value, t.LONG).value) * size, unit)
        term = builder.hold(a.cast(index, t.INT), "index"), size
        return Local(address.object, address.offset, (*address.indices, term))
    if (factor := size // unit.size) > 1:
        is_narrow = is_small or max(map(abs, a.bounds(index))) * factor < 2**31
        wide = t.INT if is_narrow else t.LONG
        index = a.binary("*", a.cast(index, wide), a.number(factor, wide))
    return a.offset(_pointing_to(address, unit), index)


def _size(value: Scalar) -> int:
    return t.POINTER_SIZE if isinstance(value, Local) else t.size_of(value.type)


def _bits(builder: Builder, value: Scalar) -> f.Expr:
    return a.bitcast(builder.expression(value), a.UNSIGNED[_size(value)])


def extract(builder: Builder, value: Value, offset: int, kind: f.Kind) -> Scalar:
    """Return the scalar that a value's bytes hold at an offset. Bytes that it lacks are zero."""
    size, whole = t.size_of(kind), value.get(offset)
    if whole is not None and _size(whole) == size:
        if isinstance(whole, Local) and isinstance(kind, t.Pointer):
            return whole
        return a.bitcast(builder.expression(whole), kind)
    word = a.UNSIGNED[size]
    wide = t.UINT if size <= t.UINT.size else word
    total: f.Expr = a.number(0, wide)
    for start, part in value.items():
        if start < offset + size and offset < start + _size(part):
            bits = a.cast(_bits(builder, part), t.ULONG if _size(part) > t.UINT.size else t.UINT)
            bits = a.cast(a.binary(">>", bits, a.number(8 * max(offset - start, 0), bits.type)), wide)
            total = a.binary("|", total, a.binary("<<", bits, a.number(8 * max(start - offset, 0), wide)))
    return a.bitcast(a.cast(total, word), kind)


def part_of(builder: Builder, value: Value, offset: int, type_: t.Type) -> Value:
    if kind := layout.kind_of(type_):
        return {0: extract(builder, value, offset, kind)}
    end = offset + t.size_of(type_)
    within = {at: part for at, part in value.items() if at < end and offset < at + _size(part)}
    if all(offset <= at and at + _size(part) <= end for at, part in within.items()):
        return {at - offset: part for at, part in within.items()}
    return {x.offset: extract(builder, within, offset + x.offset, x.kind) for x in checked_leaves(type_)}


def checked_leaves(type_: t.Type) -> list[layout.Leaf]:
    if layout.count_leaves(type_) > MOST_CELLS:
        raise Refusal(
            f"Triton has no structs, and this value has over {MOST_CELLS} numbers. Use a pointer to it."
        )
    return list(layout.leaves(type_))


def _cells(owner: Object, like: Value | None = None) -> dict[int, f.Var]:
    """Return an object's variables. A temporary that only carries bytes takes the types of those that it is given."""
    if not owner.cells:
        leaves = [(leaf.offset, leaf.kind, leaf.path) for leaf in checked_leaves(owner.type)]
        given = [(at, x.type, (str(at),)) for at, x in (like or {}).items() if not isinstance(x, Local)]
        is_whole = sum(t.size_of(kind) for _, kind, _ in given if kind != t.BOOL) == t.size_of(owner.type)
        if owner.is_temporary and is_whole and _is_carrier(owner.type):
            leaves = [*given]
        for offset, kind, path in leaves:
            owner.cells[offset] = f.Var("_".join((owner.name, *path)), kind, owner.is_temporary)
        owner.declared += owner.cells.values()
    return owner.cells


def _is_carrier(type_: t.Type) -> bool:
    """Whether this is a type such as int4, which code uses to move other types."""
    return isinstance(type_, t.Record) and type_.may_alias and all(map(a.is_integer, layout.units_of(type_)))


def _contents(owner: Object) -> Value:
    return {offset: owner.contents.get(cell) or cell for offset, cell in _cells(owner).items()}


def _choices(builder: Builder, local: Local, size: int) -> list[tuple[f.Expr, int]]:
    """Return each offset that a pointer may have, with the condition under which it does."""
    if not local.indices:
        return [(f.TRUE, local.offset)]
    sources, waiting = set[f.Var](), [v for index, _ in local.indices for v in f.variables(index)]
    for variable in waiting:
        if variable not in sources:
            sources.add(variable)
            waiting += f.variables(variable.definition) if variable.definition else ()
    counters = [variable for variable in sources if not variable.definition]
    if counters and all(counter in builder.unrollable for counter in counters):
        builder.plan.unrolled.update(builder.unrollable[counter] for counter in counters)
        raise Again
    step = math.gcd(*(stride for _, stride in local.indices))
    terms = (a.binary("*", index, a.number(stride // step)) for index, stride in local.indices)
    chosen = builder.hold(reduce(lambda x, y: a.binary("+", x, y), terms), "index")
    offsets = range(local.offset % step, t.size_of(local.object.type) - size + 1, step)
    if not 0 < len(offsets) <= _MOST_CHOICES:
        raise builder.move_to_memory(local)
    return [(a.binary("==", chosen, a.number((at - local.offset) // step)), at) for at in offsets]


def read(builder: Builder, place: Place) -> Value:
    address = place.address
    if not isinstance(address, Local):
        return _load(builder, address, place)
    choices, contents = _choices(builder, address, t.size_of(place.type)), _contents(address.object)
    value = part_of(builder, contents, choices[-1][1], place.type)
    if len(choices) > 1:
        kinds = {leaf.offset: leaf.kind for leaf in checked_leaves(place.type)}
        value = {at: extract(builder, value, at, kind) for at, kind in kinds.items()}
        for condition, offset in reversed(choices[:-1]):
            for at, kind in kinds.items():
                arms = extract(builder, contents, offset + at, kind), value[at]
                value[at] = a.select(condition, *map(builder.expression, arms))
    return value


def _original_unit(address: f.Expr) -> t.Scalar:
    pointer = (address.args[0] if f.is_op(address, "bitcast") else address).type
    return pointer.to if isinstance(pointer, t.Pointer) and isinstance(pointer.to, t.Scalar) else t.UCHAR


def _load(builder: Builder, address: f.Expr, place: Place) -> Value:
    type_, unit = place.type, _original_unit(address)
    if _is_carrier(type_) and unit.size > 1 and t.size_of(type_) % unit.size == 0:
        type_ = t.Array(unit, t.size_of(type_) // unit.size)
    leaves = checked_leaves(type_)
    start = builder.hold(address, "address") if len(leaves) > 1 else address
    value: Value = {}
    for leaf in leaves:
        at = builder.expression(moved(start, leaf.offset, layout.stored(leaf.kind)))
        loaded = a.load(at, place.is_volatile)
        value[leaf.offset] = a.bitcast(builder.define(loaded) if place.is_volatile else loaded, leaf.kind)
    return builder.hold_all(value) if len(leaves) > 1 else value


def write(builder: Builder, place: Place, value: Value) -> None:
    address, size = place.address, t.size_of(place.type)
    if len(value) > 1 or place.is_volatile:
        value = builder.hold_all(value)
    if not isinstance(address, Local):
        _store(builder, address, place, value)
        return
    owner, choices = address.object, _choices(builder, address, size)
    cells = _cells(owner, value if size == t.size_of(owner.type) else None)
    if len(choices) > 1 or len(value) != sum(0 <= at - choices[0][1] < size for at in cells):
        value = builder.hold_all(value)
    for condition, offset in choices:
        for at, cell in cells.items():
            if at < offset + size and offset < at + _size(cell):
                given = {start + offset: part for start, part in value.items()}
                for byte in (x for x in range(at, at + _size(cell)) if not offset <= x < offset + size):
                    given[byte] = extract(builder, {at: owner.contents.get(cell) or cell}, byte, t.UCHAR)
                _set(builder, owner, cell, extract(builder, given, at, cell.type), condition)


def _set(builder: Builder, owner: Object, cell: f.Var, value: Scalar, condition: f.Expr) -> None:
    """Assign a cell. It may point to a local only if it never holds anything else."""
    local = value if isinstance(value, Local) else None
    earlier = owner.contents.setdefault(cell, local)
    if (lost := local or earlier) and (earlier != local or condition != f.TRUE):
        raise builder.move_to_memory(lost)
    if not isinstance(value, Local):
        builder.emit(f.Assign(a.select(condition, value, cell), target=cell))


def _store(builder: Builder, address: f.Expr, place: Place, value: Value) -> None:
    alignment = max(t.alignment_of(place.type), _original_unit(address).size)
    if any(_size(part) > alignment for part in value.values()):
        value = builder.hold_all(value)
        value = {x.offset: extract(builder, value, x.offset, x.kind) for x in checked_leaves(place.type)}
    start = builder.hold(address, "address") if len(value) > 1 or place.is_volatile else address
    for offset, part in value.items():
        scalar = builder.expression(part)
        unit = layout.stored(scalar.type)
        stored = a.store(builder.expression(moved(start, offset, unit)), a.bitcast(scalar, unit))
        # Code that counts on a warp being in step marks its memory volatile.
        for effect in (a.BARRIER, stored, a.BARRIER) if place.is_volatile else (stored,):
            builder.emit(f.Effect(effect))
