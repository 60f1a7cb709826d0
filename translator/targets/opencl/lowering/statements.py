"""Statements and local declarations."""

import re
from collections.abc import Callable
from functools import partial

from translator.source.codes import Code
from translator.targets.opencl.front.cursor import Cursor
from translator.targets.opencl.front.kinds import FIRST_ASSIGNMENT_OPERATOR, LAST_STEP_OPERATOR, K, T
from translator.targets.opencl.ir import build as b
from translator.targets.opencl.ir import nodes as n
from translator.targets.opencl.ir import types as t
from translator.targets.opencl.lowering import calls, expressions, initializers, lifetimes, variables
from translator.targets.opencl.lowering.conversions import address_of, explicit, is_nothing
from translator.targets.opencl.lowering.state import Frame
from translator.targets.opencl.lowering.types import identifier, qualifiers_of

Body = list[n.Stmt]


def body_of(frame: Frame, cursor: Cursor) -> Body:
    """The statements of a block, with the comments between them; or a lone statement."""
    if cursor.kind != K.BLOCK:
        return _statement(frame, cursor)
    body: Body = []
    if cursor.is_system:
        return [statement for child in cursor.children for statement in _statement(frame, child)]
    done = cursor.start
    for child in cursor.children:
        body += frame.unit.spelling.comments(done, child.start)
        body += _statement(frame, child)
        done = child.end
    return body + frame.unit.spelling.comments(done, cursor.end)


def as_expression(frame: Frame, block: Cursor) -> n.Expr:
    """GNU's `({ ... })`, as far as commas can say the same."""
    *steps, last = block.children or [block]
    parts: list[n.Expr | None] = []
    for statement in (made for step in steps for made in _statement(frame, step)):
        if isinstance(statement, n.Declare) and not isinstance(statement.variable.type, t.Array):
            frame.temporaries.append(statement.variable)
            parts.append(statement.expression and b.assign(b.ref(statement.variable), statement.expression))
        elif isinstance(statement, n.Evaluate):
            parts.append(statement.expression)
        else:
            last = block
    if not last.is_expression:
        raise n.Refusal("a statement expression with branches or loops is not translated. Use a function.")
    return b.sequence(*parts, explicit(expressions.value(frame, last)))


def _statement(frame: Frame, cursor: Cursor) -> Body:
    if cursor.is_expression:
        return _effects(expressions.value(frame, cursor))
    try:
        if cursor.kind not in _HANDLERS:
            raise n.Refusal(
                "uncuda cannot translate this kind of statement to OpenCL C. Write it more plainly."
            )
        return _HANDLERS[cursor.kind](frame, cursor)
    except n.Refusal as refusal:
        if refusal.place is None and not cursor.is_system:
            refusal.place = cursor.place
        raise


def _effects(value: n.Expr) -> Body:
    """An expression whose value is not wanted."""
    if isinstance(value, n.Sequence) or (isinstance(value, n.Cast) and value.type == t.VOID):
        return [statement for part in value.operands for statement in _effects(part)]
    if isinstance(value, n.Element) and len(value.operands) == 1:
        return _effects(value.operands[0])
    if isinstance(value, n.Select) and value.type == t.VOID:
        test, yes, no = value.operands
        if is_nothing(yes):
            return [n.If(b.negate(test), [_effects(no), []])]
        return [n.If(test, [_effects(yes), _effects(no)])]
    return [n.Evaluate(value)] if b.has_effects(value) else []


def bind(frame: Frame, declaration: Cursor) -> n.Variable:
    """Make a variable of a parameter or a local."""
    is_parameter = declaration.kind == K.PARAMETER
    type_ = calls.parameter_type(frame, declaration) if is_parameter else frame.type_of(declaration)
    variable = n.Variable(identifier(declaration.name) if declaration.name else "unused", type_)
    if "volatile" in qualifiers_of(declaration.type):
        if is_parameter and isinstance(type_, t.Pointer) and declaration.type.kind != T.POINTER:
            variable.type = t.Pointer(type_.to, ("volatile",))
        else:
            variable.qualifiers = ("volatile",)
    if is_parameter and declaration.type.ask("isRestrictQualifiedType"):
        variable.qualifiers = ("restrict",)
    is_reference = declaration.type.is_reference
    frame.names[declaration.key] = lambda: b.dereference(b.ref(variable)) if is_reference else b.ref(variable)
    return variable


def _declarations(frame: Frame, cursor: Cursor) -> Body:
    declared = (child for child in cursor.children if child.kind in (K.VARIABLE, K.UNEXPOSED_DECL))
    return [statement for child in declared for statement in _declare(frame, child)]


def _declare(frame: Frame, declaration: Cursor, start: n.Expr | None = None) -> Body:
    """`start` overrules the declaration's initializer."""
    if "shared" in declaration.annotations or declaration.ask("Cursor_hasVarDeclGlobalStorage") == 1:
        return _lasting(frame, declaration)
    if declaration.kind == K.UNEXPOSED_DECL and not declaration.name.startswith("["):
        return []
    variable, initializer, effect = bind(frame, declaration), declaration.initializer, None
    lifetimes.refuse_destructor(frame, variable.type)
    if start is None and initializer is not None:
        is_number = declaration.type.is_const and isinstance(variable.type, t.Scalar)
        if declaration.type.is_reference:
            start = expressions.value_as(frame, initializer, variable.type, is_reference=True)
        elif declaration.kind == K.UNEXPOSED_DECL and isinstance(variable.type, t.Array):
            raise n.Refusal("a structured binding that copies an array is not translated. Bind by reference.")
        elif is_number and (start := _worked_out(frame, initializer)):
            pass
        else:
            start, effect = initializers.initial(frame, b.ref(variable), initializer)
    if isinstance(variable.type, t.Array):
        variable.extents = variables.extents_of(frame, declaration)
        variable.alignment = variables.alignment_of(declaration)
    if declaration.kind == K.UNEXPOSED_DECL:
        _bind_parts(frame, declaration)
    return [n.Declare(start, variable=variable), *([n.Evaluate(effect)] if effect else [])]


def _worked_out(frame: Frame, initializer: Cursor) -> n.Expr | None:
    """A constant that calls a function may be recursive, or beyond OpenCL C in other ways."""
    parts = [initializer, *initializer.descendants({K.CALL, K.UNARY, K.BINARY, K.COMPOUND_ASSIGNMENT})]
    if not any(part.kind == K.CALL for part in parts):
        return None
    could_store = any(
        part.kind == K.COMPOUND_ASSIGNMENT
        or 0 < part.ask("getCursorUnaryOperatorKind") <= LAST_STEP_OPERATOR
        or part.ask("getCursorBinaryOperatorKind") >= FIRST_ASSIGNMENT_OPERATOR
        for part in parts
    )
    return None if could_store else expressions.folded(frame, initializer)


def _bind_parts(frame: Frame, declaration: Cursor) -> None:
    whole = frame.names[declaration.key]
    type_ = whole().type
    for position, name in enumerate(c for c in declaration.children if c.kind == K.UNEXPOSED_DECL):
        if isinstance(type_, t.Record) and not any(field.is_nested for field in type_.fields):
            frame.names[name.key] = partial(lambda field: b.member(whole(), field), type_.fields[position])
        elif isinstance(type_, t.Array):
            frame.names[name.key] = partial(lambda at: b.element(whole(), b.number(at)), position)
        if name.key not in frame.names or frame.names[name.key]().type != frame.type_of(name):
            raise n.Refusal("only plain structs and arrays can be taken apart like this. Name each member.")


def _lasting(frame: Frame, declaration: Cursor) -> Body:
    """Such a variable is made when it is first used. Dynamic shared memory gets its name here."""
    if "shared" not in declaration.annotations or declaration.type.kind != T.OPEN_ARRAY:
        return []
    start = variables.lasting(frame, declaration)
    variable = n.Variable(identifier(declaration.name), start.type)
    frame.names[declaration.key] = lambda: b.ref(variable)
    return [n.Declare(start, variable=variable)]


def _head(frame: Frame, children: list[Cursor]) -> tuple[Body, list[Cursor]]:
    """What `if (int a = 1; a)` and `if (int a = 1)` declare, and the rest from the condition on."""
    declared: Body = []
    while children[0].kind in (K.DECLARATIONS, K.VARIABLE):
        first, *children = children
        declared += _declare(frame, first) if first.kind == K.VARIABLE else _declarations(frame, first)
    return declared, children


def _scoped(declared: Body, statements: Body) -> Body:
    return [n.Block(bodies=[declared + statements])] if declared else statements


def _if(frame: Frame, cursor: Cursor) -> Body:
    children, before = cursor.children, []
    if len(children) > 2 and children[0].is_expression and children[1].is_expression:
        gap = frame.unit.spelling.between(children[0].end, children[1].start).strip()
        if gap == ";" or len(children) == 4:  # `if (a = 1; a)`
            before = _statement(frame, children[0])
            children = children[1:]
    declared, (test, *arms) = _head(frame, children)
    condition = expressions.condition(frame, test)
    if _is_constant(condition) and (known := test.evaluate()) is not None and not cursor.descendants(_LABELS):
        taken = [s for arm in arms[(0 if known else 1) :][:1] for s in body_of(frame, arm)]
        has_locals = any(isinstance(statement, n.Declare) for statement in taken)
        return _scoped(before + declared, [n.Block(bodies=[taken])] if has_locals else taken)
    bodies = [body_of(frame, arm) for arm in arms]
    return _scoped(before + declared, [n.If(condition, [*bodies, []][:2], cursor.place)])


def _is_constant(value: n.Expr) -> bool:
    return all(isinstance(part, n.Literal | n.Operation | n.Cast) for part in b.parts(value))


def _while(frame: Frame, cursor: Cursor) -> Body:
    declared, (test, body) = _head(frame, cursor.children)
    condition = expressions.condition(frame, test)
    if not declared:
        return [n.Loop(condition, [[], body_of(frame, body), []], cursor.place)]
    leave = n.If(b.negate(condition), [[n.Break()], []])
    return [n.Loop(None, [[], [*declared, leave, *body_of(frame, body)], []], cursor.place)]


def _do(frame: Frame, cursor: Cursor) -> Body:
    body, test = body_of(frame, cursor.children[0]), expressions.condition(frame, cursor.children[1])
    leaves = any(isinstance(statement, n.Break | n.Continue) for statement in b.statements(body))
    if isinstance(test, n.Literal) and not test.value and not leaves:  # How a macro makes one statement.
        return [n.Block(bodies=[body])] if any(isinstance(s, n.Declare) for s in body) else body
    return [n.Loop(test, [[], body, []], cursor.place, tests_last=True)]


def _for(frame: Frame, cursor: Cursor) -> Body:
    *head, body = cursor.children
    if any(part.kind == K.VARIABLE for part in head):
        raise n.Refusal("a declaration as a for loop's condition is not translated. Move it into the body.")
    start, test, step = head if len(head) == 3 else _place_parts(frame, cursor, head)
    started = _statement(frame, start) if start else []
    condition = expressions.condition(frame, test) if test else None
    stepped = _statement(frame, step) if step else []
    if not all(isinstance(statement, n.Evaluate) for statement in stepped):
        stepped = [n.Evaluate(expressions.value(frame, step))] if step else []
    return [n.Loop(condition, [started, body_of(frame, body), stepped], cursor.place)]


def _place_parts(frame: Frame, loop: Cursor, head: list[Cursor]) -> list[Cursor | None]:
    """libclang leaves out the missing parts of `for (;;)`. The text tells which, and in a macro the types do."""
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
            raise n.Refusal("uncuda cannot tell this loop's start from its step. Give it all three parts.")
    return parts


def _range_for(frame: Frame, cursor: Cursor) -> Body:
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
    loop = b.repeat(array.length, lambda at: _turn(frame, declaration, b.element(items, at), body))
    return _scoped(before, [loop])


def _iterate(frame: Frame, loop: Cursor, items: n.Expr) -> Body:
    """Over a class whose `begin` and `end` give pointers."""
    members = (
        frame.unit.types.origins[items.type].declaration.children if isinstance(items.type, t.Record) else []
    )
    ends = [
        next((m for m in members if m.kind == K.METHOD and m.name == name), None) for name in ("begin", "end")
    ]
    if not ends[0] or not ends[1] or ends[0].result_type.kind != T.POINTER:
        raise n.Refusal("uncuda cannot see how this range is walked. Write the loop with begin() and end().")
    held = n.Variable("range", t.Pointer(items.type))
    first, last = (calls.invoke(frame, end, b.ref(held), []) for end in ends if end)
    at, end = n.Variable("at", first.type), n.Variable("end", last.type)
    start: Body = [
        n.Declare(address_of(frame, items), variable=held),
        n.Declare(first, variable=at),
        n.Declare(last, variable=end),
    ]
    body = _turn(frame, loop.children[0], b.dereference(b.ref(at)), loop.children[2])
    step: Body = [n.Evaluate(n.Assign(at.type, [b.ref(at)], "++"))]
    return [n.Loop(n.Operation(t.BOOL, [b.ref(at), b.ref(end)], "!="), [start, body, step], loop.place)]


def _turn(frame: Frame, declaration: Cursor, item: n.Expr, body: Cursor) -> Body:
    type_ = frame.type_of(declaration)
    if declaration.type.is_reference and isinstance(type_, t.Pointer):
        start = address_of(frame, calls.convert_by_method(frame, item, type_.to))
    else:
        start = calls.convert_by_method(frame, item, type_) if item.type != type_ else item
    return _declare(frame, declaration, start) + body_of(frame, body)


def _switch(frame: Frame, cursor: Cursor) -> Body:
    declared, (test, body) = _head(frame, cursor.children)
    return _scoped(declared, [n.Switch(expressions.value(frame, test), [body_of(frame, body)], cursor.place)])


def _case(frame: Frame, cursor: Cursor) -> Body:
    *tests, statement = cursor.children
    if len(tests) > 1:
        raise n.Refusal("a range of cases is not translated. List them.")
    label = expressions.value(frame, tests[0]) if tests else None
    if label and not _is_constant(label):
        label = expressions.folded(frame, tests[0])
    return [n.Case(label), *_statement(frame, statement)]


def _return(frame: Frame, cursor: Cursor) -> Body:
    result = frame.function.result
    if result == t.VOID:
        return [*(s for child in cursor.children for s in _statement(frame, child)), n.Return()]
    before, value = _split(expressions.value_as(frame, cursor.children[0], result, frame.returns_reference))
    return [*before, n.Return(value)]


def _split(value: n.Expr | None) -> tuple[Body, n.Expr | None]:
    """What stands before commas reads better as statements."""
    if not isinstance(value, n.Sequence):
        return [], value
    return [statement for part in value.operands[:-1] for statement in _effects(part)], value.operands[-1]


def _attributed(frame: Frame, cursor: Cursor) -> Body:
    body = [statement for child in cursor.children[-1:] for statement in _statement(frame, child)]
    if body and isinstance(body[-1], n.Loop):
        body[-1].pragma = frame.unit.spelling.unroll_pragma(cursor)
    return body


def _assembly(frame: Frame, cursor: Cursor) -> Body:
    if not cursor.children and re.search(
        r'\(\s*""\s*:', frame.unit.spelling.between(cursor.start, cursor.end)
    ):
        return []
    raise n.Refusal("inline PTX: this has no portable form. Write it in C++ instead.", code=Code.INLINE_PTX)


_LABELS = frozenset({K.LABEL, K.CASE, K.DEFAULT})
_HANDLERS: dict[int, Callable[[Frame, Cursor], Body]] = {
    K.BLOCK: lambda frame, cursor: [n.Block(bodies=[body_of(frame, cursor)])],
    K.DECLARATIONS: _declarations,
    K.IF: _if,
    K.WHILE: _while,
    K.DO: _do,
    K.FOR: _for,
    K.RANGE_FOR: _range_for,
    K.SWITCH: _switch,
    K.CASE: _case,
    K.DEFAULT: _case,
    K.RETURN: _return,
    K.BREAK: lambda *_: [n.Break()],
    K.CONTINUE: lambda *_: [n.Continue()],
    K.GOTO: lambda _, cursor: [n.Goto(place=cursor.place, label=cursor.children[0].name)],
    K.LABEL: lambda frame, cursor: [n.Label(label=cursor.name), *_statement(frame, cursor.children[0])],
    K.EMPTY: lambda *_: [],
    K.UNEXPOSED_STATEMENT: _attributed,
    K.ASM: _assembly,
}
