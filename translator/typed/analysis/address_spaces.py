"""Infer the address space of every pointer.

Each pointer within a type is a slot. Assignments are edges between slots, along which spaces flow. A function is
solved once, in terms of its parameters' slots; a call copies that summary, so each call can get its own clone.

    __shared__ int tile[32]; int *p = tile + 1; f(p);   ->   p is SHARED, and so is f's parameter in this call
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.ir.types import Space

Slots = tuple[int, ...]
_SPACE_BITS = 4
_SLOT_OF_SPACE = {
    space: slot for slot, space in enumerate((Space.GLOBAL, Space.SHARED, Space.CONSTANT, Space.PRIVATE))
}
_CONSTANT, _PRIVATE = _SLOT_OF_SPACE[Space.CONSTANT], _SLOT_OF_SPACE[Space.PRIVATE]


class Shapes:
    """How many slots a type has. A struct that leads back to itself has none: its pointers are all `opaque`."""

    def __init__(self, opaque: Space) -> None:
        self.opaque = opaque
        """The space of pointers that inference cannot follow: in linked structures, and behind casts."""
        self._counts: dict[t.Record, int] = {}
        self._linked: dict[t.Record, bool] = {}

    def is_linked(self, record: t.Record) -> bool:
        if record not in self._linked:
            reached = t.parts_of(record)
            for part in reached:
                reached += (inner for inner in t.parts_of(part) if inner not in reached)
            self._linked[record] = record in reached or (record.is_union and t.holds_pointer(record))
        return self._linked[record]

    def count(self, type_: t.Type) -> int:
        if isinstance(type_, t.Scalar):
            return 0
        if not isinstance(type_, t.Record):
            return isinstance(type_, t.Pointer) + self.count(t.parts_of(type_)[0])
        if type_ not in self._counts:
            self._counts[type_] = 0 if self.is_linked(type_) else sum(map(self.count, t.parts_of(type_)))
        return self._counts[type_]

    def of_field(self, record: t.Record, wanted: t.Field) -> slice:
        start = sum(self.count(before.type) for before in record.fields[: record.fields.index(wanted)])
        return slice(start, start + self.count(wanted.type))


@dataclass
class Solution:
    """One function's slots. A value's low bits are spaces, and each higher bit is one slot of the interface."""

    interface: Slots = ()
    """The parameters' slots, then the result's."""
    values: list[int] = field(default_factory=lambda: [int(space) for space in _SLOT_OF_SPACE])
    of: dict[n.Expr | n.Variable, Slots] = field(default_factory=dict)
    result: Slots = ()
    of_call: dict[n.Call, Slots] = field(default_factory=dict)
    """The caller's copy of the callee's interface."""
    opaque: list[int] = field(default_factory=list)
    reads_addresses: bool = False
    """Whether it makes a pointer of a number that came from elsewhere."""
    numbered: list[int] = field(default_factory=list)
    """The pointers that it makes numbers of."""

    def given(self, interface: Sequence[int]) -> list[int]:
        """Each slot's spaces, for a call that gives these to the interface."""
        return [_substitute(value, interface) for value in self.values]


def _substitute(value: int, interface: Sequence[int]) -> int:
    inherited = (spaces for bit, spaces in enumerate(interface) if value >> _SPACE_BITS + bit & 1)
    return reduce(or_, inherited, value & (1 << _SPACE_BITS) - 1) if value >> _SPACE_BITS else value


def solve(functions: Iterable[n.Function], shapes: Shapes) -> dict[n.Function, Solution]:
    """Infer the spaces in each function. `functions` must have callees first."""
    solutions: dict[n.Function, Solution] = {}
    for function in functions:
        solutions[function] = _Inference(shapes, solutions).solve(function)
    return solutions


class _Inference:
    def __init__(self, shapes: Shapes, solutions: dict[n.Function, Solution]) -> None:
        self._shapes, self._solutions, self._found = shapes, solutions, Solution()
        self._edges: list[tuple[int, int]] = []
        self._from_numbers: list[int] = []

    def solve(self, function: n.Function) -> Solution:
        found = self._found
        found.result = self._fresh(function.result)
        found.interface = (*(slot for p in function.parameters for slot in self._variable(p)), *found.result)
        for bit, slot in enumerate(found.interface):
            found.values[slot] |= 1 << _SPACE_BITS + bit
        for statement in walk.statements(function.body):
            slots = self._place(statement.expression)[1] if statement.expression else None
            if isinstance(statement, n.Declare):
                self._flow(slots or (), self._variable(statement.variable), statement.variable.type)
            elif isinstance(statement, n.Return) and slots:
                self._flow(slots, found.result, function.result)
        for slot in self._from_numbers:
            self._edges += ((source, slot) for source in found.numbered or [_SLOT_OF_SPACE[Space.GLOBAL]])
            found.reads_addresses |= not found.numbered
        self._propagate()
        return found

    def _propagate(self) -> None:
        values, is_changing = self._found.values, True
        while is_changing:
            is_changing = False
            for source, target in self._edges:
                if values[source] & ~values[target]:
                    values[target] |= values[source]
                    is_changing = True

    def _fresh(self, type_: t.Type) -> Slots:
        return () if isinstance(type_, t.Scalar) else self._new(self._shapes.count(type_))

    def _new(self, count: int) -> Slots:
        values = self._found.values
        values += [0] * count
        return tuple(range(len(values) - count, len(values)))

    def _opaque(self, slots: Slots) -> Slots:
        for slot in slots:
            self._found.values[slot] |= int(self._shapes.opaque)
        self._found.opaque += slots
        return slots

    def _variable(self, variable: n.Variable) -> Slots:
        if variable not in self._found.of:
            self._found.of[variable] = self._fresh(variable.type)
        return self._found.of[variable]

    def _flow(self, source: Slots, target: Slots, type_: t.Type) -> None:
        """Add the edges of an assignment.

        The target may also get pointers to other spaces. Deeper pointers, and those in a struct, are in the same space
        on both sides.
        """
        self._edges += zip(source, target, strict=False)
        first = isinstance(type_, t.Pointer)
        self._edges += zip(target[first:], source[first:], strict=False)

    def _field(self, record: t.Type, slots: Slots, wanted: t.Field) -> Slots:
        assert isinstance(record, t.Record)
        if not self._shapes.count(wanted.type):
            return ()
        if self._shapes.is_linked(record):
            return self._opaque(self._fresh(wanted.type))
        return slots[self._shapes.of_field(record, wanted)]

    def _place(self, expression: n.Expr) -> tuple[int, Slots]:
        """The slot that says where an lvalue lies, and the slots of its value."""
        location = _PRIVATE
        if isinstance(expression, n.Ref):
            location, slots = _SLOT_OF_SPACE[expression.variable.space], self._variable(expression.variable)
        elif isinstance(expression, n.Literal):
            location, slots = _CONSTANT, self._fresh(expression.type)
        elif isinstance(expression, n.Member):
            location, slots = self._place(expression.operands[0])
            slots = self._field(expression.operands[0].type, slots, expression.field)
        elif isinstance(expression, n.Element):
            location, slots = self._place(expression.operands[0])
            if isinstance(expression.operands[0].type, t.Pointer):
                location, slots = slots[0], slots[1:]
            for index in expression.operands[1:]:
                self._place(index)
        elif isinstance(expression, (n.Address, n.Cast)):
            slots = self._convert(expression)
        else:
            slots = self._combine(expression, [self._place(operand)[1] for operand in expression.operands])
            if isinstance(expression.type, t.Array) and isinstance(expression, n.Select):
                location = self._new(1)[0]
                self._edges += ((self._place(arm)[0], location) for arm in expression.operands[1:])
        if slots:
            self._found.of[expression] = slots
        return location, slots

    def _convert(self, expression: n.Expr) -> Slots:
        operand, wanted = expression.operands[0], expression.type
        location, slots = self._place(operand)
        if isinstance(expression, n.Address) or isinstance(operand.type, t.Array):
            return (location, *slots)
        if not isinstance(wanted, t.Pointer):
            if isinstance(operand.type, t.Pointer) and wanted not in (t.BOOL, t.VOID):
                self._found.numbered.append(slots[0])
            return ()
        if isinstance(operand.type, t.Pointer):
            if t.innermost(operand.type.to) == t.innermost(wanted.to):
                return slots
            self._opaque(slots[1:])
            return (slots[0], *self._opaque(self._fresh(wanted.to)))
        (made,) = self._new(1)
        casts = (
            p.operands[0]
            for p in walk.parts(operand)
            if isinstance(p, n.Cast) and not isinstance(p.type, t.Pointer)
        )
        sources = [self._found.of[source][0] for source in casts if isinstance(source.type, t.Pointer)]
        self._edges += ((source, made) for source in sources[:1])
        self._from_numbers += [] if sources else [made]
        return (made, *self._opaque(self._fresh(wanted.to)))

    def _combine(self, expression: n.Expr, operands: list[Slots]) -> Slots:
        type_ = expression.type
        if isinstance(expression, n.Call):
            return self._call(expression, operands)
        if not self._shapes.count(type_) and not isinstance(expression, n.Aggregate):
            return ()
        if isinstance(expression, n.Assign):
            if expression.operator == "=":
                self._flow(operands[1], operands[0], type_)
            return operands[0]
        if isinstance(expression, n.Sequence):
            return operands[-1]
        if isinstance(expression, n.Operation):
            return next(filter(None, operands))
        made = self._fresh(type_)
        if isinstance(expression, n.Select):
            for arm in operands[1:]:
                self._flow(arm, made, type_)
        elif isinstance(type_, t.Array):
            for item in operands:
                self._flow(item, made, type_.of)
        elif isinstance(type_, t.Record) and isinstance(expression, n.Aggregate):
            for member, item in zip(
                [expression.chosen] if expression.chosen else type_.fields, operands, strict=False
            ):
                self._flow(item, self._field(type_, made, member), member.type)
        return made

    def _call(self, call: n.Call, arguments: list[Slots]) -> Slots:
        callee = self._solutions[call.function]
        copy = self._found.of_call[call] = self._new(len(callee.interface))
        for slot, original in zip(copy, callee.interface, strict=True):
            value = callee.values[original]
            self._found.values[slot] |= value & (1 << _SPACE_BITS) - 1
            self._edges += (
                (source, slot) for bit, source in enumerate(copy) if value >> _SPACE_BITS + bit & 1
            )
        done = 0
        for parameter, argument in zip(call.function.parameters, arguments, strict=True):
            count = self._shapes.count(parameter.type)
            self._flow(argument, copy[done : done + count], parameter.type)
            done += count
        return copy[done:]
