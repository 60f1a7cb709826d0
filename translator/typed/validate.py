"""Check the rules that lowering and every pass must keep. The tests run this; a translation does not."""

from collections.abc import Iterable, Iterator, Set

from translator.typed.analysis.calls import callees_first
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk

_OPERAND_COUNTS: dict[type[n.Expr], tuple[int, ...]] = {
    **{n.Literal: (0,), n.String: (0,), n.Ref: (0,), n.Cast: (1,), n.Address: (1,), n.Member: (1,)},
    **{n.Operation: (1, 2), n.Assign: (1, 2), n.Element: (1, 2), n.Select: (3,)},
}
_BODY_COUNTS = {n.If: 2, n.Loop: 3, n.Block: 1, n.Switch: 1}
_NEEDS_EXPRESSION = n.Evaluate | n.If | n.Switch
_STEPS = ("++", "--", "p++", "p--")


def problems(kernels: Iterable[n.Function]) -> list[str]:
    """Return each broken rule in these kernels and all that they call, as `function: span: what`."""
    return [
        f"{function.name}: {node.span and tuple(node.span)}: {type(node).__name__} {problem}"
        for function in callees_first(kernels)
        for node, problem in _body(function, function.body, set(function.parameters), frozenset())
    ]


def _body(
    function: n.Function, body: list[n.Stmt], visible: set[n.Variable], jumps: Set[type]
) -> Iterator[tuple[n.Stmt | n.Expr, str]]:
    """Check statements, adding their declarations to `visible`. `jumps` has Break and Continue if they are allowed."""
    for statement in body:
        yield from ((statement, problem) for problem in _statement(function, statement, visible, jumps))
        if isinstance(statement, n.Declare):
            visible.add(statement.variable)
        inner, bodies, inner_jumps = visible, statement.bodies, jumps
        if isinstance(statement, n.Loop) and bodies:
            inner, inner_jumps = set(visible), {n.Break, n.Continue}
            yield from _body(function, bodies[0], inner, jumps)
            bodies = bodies[1:]
        elif isinstance(statement, n.Switch):
            inner_jumps = {*jumps, n.Break}
        for part in walk.parts(statement.expression):
            yield from ((part, problem) for problem in _expression(function, part, inner))
        for nested in bodies:
            yield from _body(function, nested, set(inner), inner_jumps)


def _span(node: n.Stmt | n.Expr) -> Iterator[str]:
    if not node.span or not node.span.file or not 0 <= node.span.start <= node.span.end:
        yield "has no valid span"


def _statement(
    function: n.Function, statement: n.Stmt, visible: Set[n.Variable], jumps: Set[type]
) -> Iterator[str]:
    yield from _span(statement)
    expression = statement.expression
    if len(statement.bodies) != next(
        (k for kind, k in _BODY_COUNTS.items() if isinstance(statement, kind)), 0
    ):
        yield f"has {len(statement.bodies)} bodies"
    if isinstance(statement, _NEEDS_EXPRESSION) and expression is None:
        yield "has no expression"
    if isinstance(statement, n.If | n.Loop) and expression:
        yield from _has_type(expression, t.BOOL)
    if isinstance(statement, n.Declare) and statement.variable in visible:
        yield f"declares {statement.variable.name} again"
    if isinstance(statement, n.Declare) and expression:
        yield from _has_type(expression, statement.variable.type)
    if isinstance(statement, n.Return) and (expression.type if expression else t.VOID) != function.result:
        yield f"does not give a {t.short_name(function.result)}"
    if isinstance(statement, n.Break | n.Continue) and type(statement) not in jumps:
        yield "is outside a loop"
    if isinstance(statement, n.Goto) and not any(
        isinstance(other, n.Label) and other.label == statement.label
        for other in walk.statements(function.body)
    ):
        yield f"has no label {statement.label}"


def _has_type(value: n.Expr, wanted: t.Type) -> Iterator[str]:
    if value.type != wanted:
        yield f"has a {t.short_name(value.type)} for a {t.short_name(wanted)}"


def _expression(function: n.Function, part: n.Expr, visible: Set[n.Variable]) -> Iterator[str]:
    yield from _span(part)
    operands = part.operands
    counts = (len(part.function.parameters),) if isinstance(part, n.Call) else _OPERAND_COUNTS.get(type(part))
    if isinstance(part, n.Assign):
        counts = (1,) if part.operator in _STEPS else (2,)
    if counts and len(operands) not in counts:
        yield f"has {len(operands)} operands"
        return
    match part:
        case n.Ref(variable=variable):
            yield from _has_type(part, variable.type)
            if variable.space is t.Space.PRIVATE and variable not in visible:
                yield f"uses {variable.name}, which is not declared here"
        case n.Assign():
            if not walk.is_lvalue(operands[0]):
                yield "stores to a value that is no lvalue"
            for same in operands if part.operator == "=" else operands[:1]:
                yield from _has_type(same, part.type)
        case n.Address():
            yield from _has_type(part, t.Pointer(operands[0].type))
        case n.Element():
            base = operands[0].type
            if not isinstance(base, t.Pointer | t.Array) or t.parts_of(base) != [part.type]:
                yield f"takes a {t.short_name(part.type)} from a {t.short_name(base)}"
        case n.Member():
            owner = operands[0].type
            if not isinstance(owner, t.Record) or part.field not in owner.fields:
                yield f"takes {part.field.name} from a {t.short_name(owner)}"
            yield from _has_type(part, part.field.type)
        case n.Select():
            for operand, wanted in zip(operands, (t.BOOL, part.type, part.type), strict=True):
                yield from _has_type(operand, wanted)
        case n.Sequence():
            yield from _has_type(operands[-1], part.type)
        case n.Aggregate():
            room = part.type.length if isinstance(part.type, t.Array) else len(t.parts_of(part.type))
            if not isinstance(part.type, t.Array | t.Record) or len(operands) > room:
                yield f"has too much for a {t.short_name(part.type)}"
        case n.Call(function=callee):
            yield from _has_type(part, callee.result)
            for operand, parameter in zip(operands, callee.parameters, strict=True):
                yield from _has_type(operand, parameter.type)
            if callee not in function.callees:
                yield f"calls {callee.name}, which is not among the callees"
