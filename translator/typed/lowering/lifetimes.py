"""The copy constructors, assignments and destructors that the compiler generates, where a member has its own."""

from collections.abc import Callable, Iterator
from functools import partial

from translator.typed.analysis.calls import summarize
from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import K
from translator.typed.front.probes import SpecialMember
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.lowering import functions
from translator.typed.lowering.conversions import address_of
from translator.typed.lowering.state import Frame, Unit
from translator.typed.lowering.types import pattern_of
from translator.typed.refusal import Refusal

_IS_COPY = {
    SpecialMember.MOVE_CONSTRUCTOR: ("CXXConstructor_isMoveConstructor", "CXXConstructor_isCopyConstructor"),
    SpecialMember.COPY_CONSTRUCTOR: ("CXXConstructor_isCopyConstructor",),
    SpecialMember.MOVE_ASSIGNMENT: (
        "CXXMethod_isMoveAssignmentOperator",
        "CXXMethod_isCopyAssignmentOperator",
    ),
    SpecialMember.COPY_ASSIGNMENT: ("CXXMethod_isCopyAssignmentOperator",),
}
"""How libclang is asked for the members that can do each job, the best first."""


def _within(unit: Unit, type_: t.Type) -> Iterator[t.Record]:
    """Yield a class and those that it holds, leaving out plain data."""
    record = t.innermost(type_)
    if isinstance(record, t.Record) and not unit.types.origins[record].ask("isPODType"):
        yield record
        yield from (inner for field in record.fields for inner in _within(unit, field.type))


def _declared(unit: Unit, record: t.Record) -> list[Cursor]:
    members = pattern_of(unit.types.origins[record].declaration).children
    return [m for m in members if m.kind in (K.METHOD, K.CONSTRUCTOR, K.DESTRUCTOR) and not m.is_system]


def _destructor(unit: Unit, record: t.Record) -> Cursor | None:
    """Return a class's own destructor, if it runs on the device and is not empty."""
    found = next(
        (m for m in _declared(unit, record) if m.kind == K.DESTRUCTOR and "device" in m.annotations), None
    )
    body = (found.definition or found).body if found else None
    return found if body and body.children else None


def needs_destruction(unit: Unit, type_: t.Type) -> bool:
    return any(_destructor(unit, record) for record in _within(unit, type_))


def refuse_destructor(frame: Frame, type_: t.Type) -> None:
    if needs_destruction(frame.unit, type_):
        message = f"the destructor of {t.short_name(type_)} does something, and uncuda runs it only for a block's variables"
        raise Refusal(f"{message} of a class that is no template. Call a method instead.")


def _destruction(frame: Frame, target: n.Expr) -> list[n.Stmt]:
    type_, unit = target.type, frame.unit
    if not needs_destruction(unit, type_):
        return []
    if not isinstance(type_, t.Record) or unit.types.origins[type_].declaration.template:
        refuse_destructor(frame, type_)
    assert isinstance(type_, t.Record)
    own = _destructor(unit, type_)
    calls: list[n.Stmt] = (
        [n.Evaluate(n.Call(t.VOID, [b.address(target)], functions.lower(unit, own)))] if own else []
    )
    return calls + [
        s for field in reversed(type_.fields) for s in _destruction(frame, b.member(target, field))
    ]


def destroy_variables(frame: Frame, block: list[n.Stmt]) -> list[n.Stmt]:
    """Call the destructors of a block's variables, at its end and before each jump out of it."""
    for position in reversed(range(len(block))) if frame.to_destroy else ():
        declared = block[position]
        if isinstance(declared, n.Declare) and declared.variable in frame.to_destroy:
            frame.to_destroy.remove(declared.variable)
            rest, destroy = block[position + 1 :], partial(_destruction_of, frame, declared.variable)
            block[position + 1 :] = (
                _before_jumps(rest, walk.exits_of(n.Block(bodies=[rest])), destroy) + destroy()
            )
    return block


def _destruction_of(frame: Frame, variable: n.Variable) -> list[n.Stmt]:
    return _destruction(frame, b.ref(variable))


def _before_jumps(
    body: list[n.Stmt], jumps: list[n.Stmt], destroy: Callable[[], list[n.Stmt]]
) -> list[n.Stmt]:
    done: list[n.Stmt] = []
    for statement in body:
        statement.bodies = [_before_jumps(inner, jumps, destroy) for inner in statement.bodies]
        if statement in jumps and statement.expression is not None:
            result = n.Variable("result", statement.expression.type)
            done.append(n.Declare(statement.expression, variable=result))
            statement.expression = b.ref(result)
        done += [*(destroy() if statement in jumps else ()), statement]
    return done


def kind_of_copy(generated: Cursor) -> SpecialMember:
    """Return which of the four copies a defaulted constructor or `operator=` is."""
    return next(kind for kind, questions in _IS_COPY.items() if generated.ask(questions[0]))


def _own_copy(unit: Unit, record: t.Record, kind: SpecialMember) -> Cursor | None:
    """Return the member that the user wrote for this kind of copy of a class, if there is one."""
    found = next((m for question in _IS_COPY[kind] for m in _declared(unit, record) if m.ask(question)), None)
    if found is None or found.ask("CXXMethod_isDefaulted"):
        return None
    instance = unit.types.origins[record].declaration
    if found.parent is None or found.parent.key == instance.key:
        return found
    if (probed := unit.special_member(kind, instance)) is None:
        message = f"uncuda cannot see how {instance.type.spelling} is copied as a member. Write out the copy."
        unit.unseen_copies[instance.key] = Refusal(message, unit.start_of(found))
    return probed


def is_bytewise(unit: Unit, type_: t.Type, kind: SpecialMember) -> bool:
    """Return whether a generated copy only copies bytes."""
    return not any(_own_copy(unit, record, kind) for record in _within(unit, type_))


def copy(frame: Frame, target: n.Expr, source: n.Expr, kind: SpecialMember) -> n.Expr:
    """Copy member by member, through a generated function that returns its target."""
    unit, key = frame.unit, (target.type, kind)
    function = unit.functions.get(key)
    if not isinstance(function, n.Function):
        pointer = t.Pointer(target.type)
        inner = Frame(unit, n.Function(f"{t.short_name(target.type)}_copy", pointer, frame.function.span))
        to, of = (
            inner.parameter("self", pointer),
            inner.parameter(
                "other", t.Pointer(target.type, () if kind.name.startswith("MOVE") else ("const",))
            ),
        )
        function = unit.functions[key] = inner.function
        function.body = [
            *_members(unit, b.dereference(to), b.dereference(of), kind),
            n.Return(b.ref(function.parameters[0])),
        ]
        summarize(function)
    return b.dereference(
        n.Call(function.result, [address_of(frame, target), address_of(frame, source)], function)
    )


def _members(unit: Unit, to: n.Expr, of: n.Expr, kind: SpecialMember) -> list[n.Stmt]:
    type_ = to.type
    if is_bytewise(unit, type_, kind):
        return b.store(to, of)
    if isinstance(type_, t.Array):
        return [b.repeat(type_.length, lambda at: _members(unit, b.element(to, at), b.element(of, at), kind))]
    assert isinstance(type_, t.Record)
    if own := _own_copy(unit, type_, kind):
        function = functions.lower(unit, own)
        given = b.address(of) if own.arguments[0].type.is_reference else of
        return [n.Evaluate(n.Call(function.result, [b.address(to), given], function))]
    return [
        s for field in type_.fields for s in _members(unit, b.member(to, field), b.member(of, field), kind)
    ]
