"""Loops."""

from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import K
from translator.typed.front.probes import SpecialMember
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.lowering import calls, declarations, expressions, functions, statements
from translator.typed.lowering.conversions import address_of
from translator.typed.lowering.state import Frame
from translator.typed.refusal import Refusal

Body = list[n.Stmt]
_UNSEEN_RANGE = "uncuda cannot see how this range is walked. Write the loop with begin() and end()."
_PROBES = {
    False: (SpecialMember.BEGIN, SpecialMember.END),
    True: (SpecialMember.CONST_BEGIN, SpecialMember.CONST_END),
}


def while_loop(frame: Frame, cursor: Cursor) -> Body:
    declared, (test, body) = declarations.head(frame, cursor.children)
    condition = expressions.condition(frame, test)
    if not declared:
        return [n.Loop(condition, [[], statements.body_of(frame, body), []])]
    leave = n.If(b.negate(condition), [[n.Break()], []])
    return [n.Loop(None, [[], [*declared, leave, *statements.body_of(frame, body)], []])]


def do_loop(frame: Frame, cursor: Cursor) -> Body:
    body, test = (
        statements.body_of(frame, cursor.children[0]),
        expressions.condition(frame, cursor.children[1]),
    )
    leaves = any(isinstance(statement, n.Break | n.Continue) for statement in walk.statements(body))
    if isinstance(test, n.Literal) and not test.value and not leaves:  # How a macro makes one statement.
        return [n.Block(bodies=[body])] if any(isinstance(s, n.Declare) for s in body) else body
    return [n.Loop(test, [[], body, []], tests_last=True)]


def for_loop(frame: Frame, cursor: Cursor) -> Body:
    *head, body = cursor.children
    if any(part.kind == K.VARIABLE for part in head):
        raise Refusal("a declaration as a for loop's condition is not translated. Move it into the body.")
    start, test, step = head if len(head) == 3 else _place_parts(frame, cursor, head)
    started = statements.lower(frame, start) if start else []
    condition = expressions.condition(frame, test) if test else None
    stepped = statements.lower(frame, step) if step else []
    if not all(isinstance(statement, n.Evaluate) for statement in stepped):
        stepped = [n.Evaluate(expressions.value(frame, step))] if step else []
    return [n.Loop(condition, [started, statements.body_of(frame, body), stepped])]


def _place_parts(frame: Frame, loop: Cursor, head: list[Cursor]) -> list[Cursor | None]:
    """Tell apart the start, test and step of a `for` that lacks some: by its text, or in a macro by their types."""
    parts: list[Cursor | None] = [None, None, None]
    is_written = frame.unit.spelling.word_at(loop.start) == "for"
    tests = [at for at, part in enumerate(head) if part.is_expression and frame.type_of(part) == t.BOOL]
    for at, part in enumerate(head):
        if is_written:
            parts[frame.unit.spelling.semicolons(loop.start, part.start)] = part
        elif part.kind == K.DECLARATIONS or len(tests) == 1:
            parts[1 + at - tests[0] if tests and part.is_expression else 0] = part
        elif at == 1 and not tests:
            parts[0], parts[2] = head
        elif len(head) == 1 or tests:
            raise Refusal("uncuda cannot tell this loop's start from its step. Give it all three parts.")
    return parts


def range_loop(frame: Frame, cursor: Cursor) -> Body:
    declaration, range_, body = cursor.children
    items = expressions.value(frame, range_)
    if isinstance(items.type, t.Record) and items.type.name.startswith("std_initializer_list"):
        items = items.operands[0].operands[0] if isinstance(items, n.Aggregate) else items
    elif isinstance(items.type, t.Record) and items.type.name.startswith("std_array"):
        items = b.member(items, items.type.fields[0])
    if not isinstance(items.type, t.Array):
        return _iterate(frame, cursor, items)
    before: Body = []
    if not isinstance(items, n.Ref):
        is_list = isinstance(items, n.Aggregate)
        held = n.Variable("items", items.type if is_list else t.Pointer(items.type))
        before = [n.Declare(items if is_list else address_of(frame, items), variable=held)]
        items = b.ref(held) if is_list else b.dereference(b.ref(held))
    array = items.type
    assert isinstance(array, t.Array)
    loop = b.repeat(array.length, lambda at: _iteration(frame, declaration, b.element(items, at), body))
    return declarations.scoped(before, [loop])


def _iterate(frame: Frame, loop: Cursor, items: n.Expr) -> Body:
    """Lower a range-for over a class whose `begin` and `end` return pointers, or iterators with operators as members."""
    held = n.Variable("range", t.Pointer(items.type))
    ends = _ends(frame, items.type, loop.children[1].type.is_const)
    first, last = (calls.invoke(frame, end, b.ref(held), []) for end in ends)
    at, end = n.Variable("at", first.type), n.Variable("end", last.type)
    start: Body = [
        n.Declare(address_of(frame, items), variable=held),
        n.Declare(first, variable=at),
        n.Declare(last, variable=end),
    ]
    item, step, test = (_pointer_operations if isinstance(at.type, t.Pointer) else _iterator_operations)(
        frame, at, end
    )
    body = _iteration(frame, loop.children[0], item, loop.children[2])
    return [n.Loop(test, [start, body, [n.Evaluate(step)]])]


def _ends(frame: Frame, owner: t.Type, is_const: bool) -> list[Cursor]:
    """Return a class's `begin` and `end`. Those of a template's instance take another parse."""
    declaration = frame.unit.types.origins[owner].declaration if isinstance(owner, t.Record) else None
    if declaration is None or any(member.kind == K.METHOD for member in declaration.children):
        return [_method(frame, owner, name, is_const=is_const) for name in ("begin", "end")]
    first, last = (frame.unit.special_member(end, declaration) for end in _PROBES[is_const])
    if first is None or last is None:
        raise Refusal(_UNSEEN_RANGE)
    return [first, last]


def _pointer_operations(_: Frame, at: n.Variable, end: n.Variable) -> tuple[n.Expr, n.Expr, n.Expr]:
    """Return `*at`, `++at` and `at != end`."""
    test = n.Operation(t.BOOL, [b.ref(at), b.ref(end)], "!=")
    return b.dereference(b.ref(at)), n.Assign(at.type, [b.ref(at)], "++"), test


def _iterator_operations(frame: Frame, at: n.Variable, end: n.Variable) -> tuple[n.Expr, n.Expr, n.Expr]:
    item, step = (
        calls.invoke(frame, _method(frame, at.type, f"operator{sign}"), b.address(b.ref(at)), [])
        for sign in ("*", "++")
    )
    differs = functions.lower(frame.unit, _method(frame, at.type, "operator!=", parameters=1))
    other = next(
        (one for one in (b.ref(end), b.address(b.ref(end))) if _fits(one.type, differs.parameters[1].type)),
        None,
    )
    if other is None or differs.result != t.BOOL:
        raise Refusal(_UNSEEN_RANGE)
    return item, step, n.Call(t.BOOL, [b.address(b.ref(at)), other], differs)


def _fits(given: t.Type, wanted: t.Type) -> bool:
    if isinstance(given, t.Pointer) and isinstance(wanted, t.Pointer):
        return given.to == wanted.to
    return given == wanted


def _method(frame: Frame, owner: t.Type, name: str, parameters: int = 0, is_const: bool = False) -> Cursor:
    """Return the overload that a call on a const object chooses, or on any other."""
    members = frame.unit.types.origins[owner].declaration.children if isinstance(owner, t.Record) else []
    found = [m for m in members if m.kind == K.METHOD and m.name == name and len(m.arguments) == parameters]
    if not found:
        raise Refusal(_UNSEEN_RANGE)
    return min(found, key=lambda method: bool(method.ask("CXXMethod_isConst")) != is_const)


def _iteration(frame: Frame, declaration: Cursor, item: n.Expr, body: Cursor) -> Body:
    type_ = frame.type_of(declaration)
    if declaration.type.is_reference and isinstance(type_, t.Pointer):
        start = address_of(frame, calls.convert_by_method(frame, item, type_.to))
    else:
        start = calls.convert_by_method(frame, item, type_) if item.type != type_ else item
    return declarations.declare(frame, declaration, start) + statements.body_of(frame, body)
