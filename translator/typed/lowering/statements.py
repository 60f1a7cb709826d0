"""Statements other than declarations and loops."""

import re
from collections.abc import Callable

from translator.source.codes import Code
from translator.typed.front.cuda_headers import is_own_header
from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import K
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.lowering import (
    declarations,
    expressions,
    lifetimes,
    loops,
)
from translator.typed.lowering.conversions import is_nothing
from translator.typed.lowering.state import Frame
from translator.typed.refusal import Construct, Refusal

Body = list[n.Stmt]


def body_of(frame: Frame, cursor: Cursor) -> Body:
    """The statements of a block, with the comments between them; or a lone statement."""
    if cursor.kind != K.BLOCK:
        return lower(frame, cursor)
    body: Body = []
    if cursor.is_system:
        return [statement for child in cursor.children for statement in lower(frame, child)]
    done = cursor.start
    for child in cursor.children:
        start, end = child.extent
        body += frame.unit.spelling.comments(done, start)
        body += lower(frame, child)
        done = end
    return lifetimes.destroy_variables(frame, body + frame.unit.spelling.comments(done, cursor.end))


def as_expression(frame: Frame, block: Cursor) -> n.Expr:
    """Lower GNU's `({ ... })` to a comma expression. One with control flow is refused."""
    *steps, last = block.children or [block]
    parts: list[n.Expr | None] = []
    for statement in (made for step in steps for made in lower(frame, step)):
        if isinstance(statement, n.Declare) and not isinstance(statement.variable.type, t.Array):
            frame.temporaries.append(statement.variable)
            parts.append(statement.expression and b.assign(b.ref(statement.variable), statement.expression))
        elif isinstance(statement, n.Evaluate):
            parts.append(statement.expression)
        else:
            last = block
    if not last.is_expression:
        raise Refusal("a statement expression with branches or loops is not translated. Use a function.")
    return b.sequence(*parts, b.explicit(expressions.value(frame, last)))


def lower(frame: Frame, cursor: Cursor) -> Body:
    try:
        body = _HANDLERS.get(cursor.kind, _other)(frame, cursor)
    except Refusal as refusal:
        if refusal.span is None and not cursor.is_system:
            refusal.span = frame.unit.start_of(cursor)
        raise
    if frame.unit.has_spans:
        span = frame.unit.span_of(cursor)
        for statement in body:
            walk.set_span(statement, span)
    return body


def _other(frame: Frame, cursor: Cursor) -> Body:
    if not cursor.is_expression:
        raise Refusal.of(Construct.OTHER_SYNTAX, "statement")
    return _effects(expressions.value(frame, cursor))


def _effects(value: n.Expr) -> Body:
    """Return the statements that do what an expression does, with its value dropped."""
    if isinstance(value, n.Sequence) or (isinstance(value, n.Cast) and value.type == t.VOID):
        return [statement for part in value.operands for statement in _effects(part)]
    if isinstance(value, n.Element) and len(value.operands) == 1:
        return _effects(value.operands[0])
    if isinstance(value, n.Select) and value.type == t.VOID:
        test, yes, no = value.operands
        if is_nothing(yes):
            return [n.If(b.negate(test), [_effects(no), []])]
        return [n.If(test, [_effects(yes), _effects(no)])]
    return [n.Evaluate(value)] if walk.has_effects(value) else []


def _if(frame: Frame, cursor: Cursor) -> Body:
    children, before = cursor.children, []
    if len(children) > 2 and children[0].is_expression and children[1].is_expression:
        gap = frame.unit.spelling.between(children[0].end, children[1].start).strip()
        if gap == ";" or len(children) == 4:  # `if (a = 1; a)`
            before = lower(frame, children[0])
            children = children[1:]
    declared, (test, *arms) = declarations.head(frame, children)
    condition = expressions.condition(frame, test)
    if _is_constant(condition) and (known := test.evaluate()) is not None and not cursor.descendants(_LABELS):
        taken = [s for arm in arms[(0 if known else 1) :][:1] for s in body_of(frame, arm)]
        has_locals = any(isinstance(statement, n.Declare) for statement in taken)
        return declarations.scoped(before + declared, [n.Block(bodies=[taken])] if has_locals else taken)
    bodies = [body_of(frame, arm) for arm in arms]
    return declarations.scoped(before + declared, [n.If(condition, [*bodies, []][:2])])


def _is_constant(value: n.Expr) -> bool:
    return all(isinstance(part, n.Literal | n.Operation | n.Cast) for part in walk.parts(value))


def _switch(frame: Frame, cursor: Cursor) -> Body:
    declared, (test, body) = declarations.head(frame, cursor.children)
    return declarations.scoped(declared, [n.Switch(expressions.value(frame, test), [body_of(frame, body)])])


def _case(frame: Frame, cursor: Cursor) -> Body:
    *tests, statement = cursor.children
    if len(tests) > 1:
        raise Refusal("a range of cases is not translated. List them.")
    label = expressions.value(frame, tests[0]) if tests else None
    if label and not _is_constant(label):
        label = expressions.folded(frame, tests[0])
    return [n.Case(label), *lower(frame, statement)]


def _return(frame: Frame, cursor: Cursor) -> Body:
    result = frame.function.result
    if result == t.VOID:
        return [*(s for child in cursor.children for s in lower(frame, child)), n.Return()]
    before, value = _split(expressions.value_as(frame, cursor.children[0], result, frame.returns_reference))
    return [*before, n.Return(value)]


def _split(value: n.Expr | None) -> tuple[Body, n.Expr | None]:
    """Turn all but the last operand of a comma into statements."""
    if not isinstance(value, n.Sequence):
        return [], value
    return [statement for part in value.operands[:-1] for statement in _effects(part)], value.operands[-1]


def _attributed(frame: Frame, cursor: Cursor) -> Body:
    body = [statement for child in cursor.children[-1:] for statement in lower(frame, child)]
    if body and isinstance(body[-1], n.Loop):
        is_ours = is_own_header(cursor.start.file)  # Their texts are not at hand, and they give no count.
        body[-1].unroll = 0 if is_ours else frame.unit.spelling.unroll_count(cursor)
    return body


def _assembly(frame: Frame, cursor: Cursor) -> Body:
    if not cursor.children and re.search(
        r'\(\s*""\s*:', frame.unit.spelling.between(cursor.start, cursor.end)
    ):
        return []
    raise Refusal("inline PTX: this has no portable form. Write it in C++ instead.", code=Code.INLINE_PTX)


_LABELS = frozenset({K.LABEL, K.CASE, K.DEFAULT})
_HANDLERS: dict[int, Callable[[Frame, Cursor], Body]] = {
    K.BLOCK: lambda frame, cursor: [n.Block(bodies=[body_of(frame, cursor)])],
    K.DECLARATIONS: lambda frame, cursor: declarations.declare_all(frame, cursor),
    K.IF: _if,
    K.WHILE: lambda frame, cursor: loops.while_loop(frame, cursor),
    K.DO: lambda frame, cursor: loops.do_loop(frame, cursor),
    K.FOR: lambda frame, cursor: loops.for_loop(frame, cursor),
    K.RANGE_FOR: lambda frame, cursor: loops.range_loop(frame, cursor),
    K.SWITCH: _switch,
    K.CASE: _case,
    K.DEFAULT: _case,
    K.RETURN: _return,
    K.BREAK: lambda *_: [n.Break()],
    K.CONTINUE: lambda *_: [n.Continue()],
    K.GOTO: lambda _, cursor: [n.Goto(label=cursor.children[0].name)],
    K.LABEL: lambda frame, cursor: [n.Label(label=cursor.name), *lower(frame, cursor.children[0])],
    K.EMPTY: lambda *_: [],
    K.UNEXPOSED_STATEMENT: _attributed,
    K.ASM: _assembly,
}
