"""Statements. Each `break`, `continue`, `return` and `goto` becomes an exit from a scope."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial, reduce

from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import counting
from translator.targets.triton.flat import nodes as f
from translator.targets.triton.flattening import calls, expressions, layout, memory
from translator.targets.triton.flattening.state import Builder, Local
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.refusal import Refusal

_MOST_TURNS, _MOST_COPIES = 64, 1024


@contextmanager
def scope(builder: Builder, made: f.Scope, stack: list[f.Scope] | None = None) -> Iterator[None]:
    stack = [] if stack is None else stack
    stack.append(made)
    with builder.nested() as inner:
        yield
    stack.pop()
    made.bodies = [inner]
    builder.emit(made)


def body(builder: Builder, statements: Sequence[n.Stmt]) -> None:
    labels = [(at, statement) for at, statement in enumerate(statements) if isinstance(statement, n.Label)]
    if labels:
        position, label = labels[-1]
        builder.frame.labels[label.label] = f.Scope()
        with scope(builder, builder.frame.labels[label.label]):
            body(builder, statements[:position])
        del builder.frame.labels[label.label]
        statements = statements[position + 1 :]
    for statement in statements:
        if not builder.frame.function.is_library:
            builder.span = statement.span
        try:
            _statement(builder, statement)
        except Refusal as refusal:
            raise refusal.at(None if builder.frame.function.is_library else statement.span) from None


def _statement(builder: Builder, statement: n.Stmt) -> None:
    frame, expression = builder.frame, statement.expression
    match statement:
        case n.Comment():
            builder.emit(f.Comment(text=statement.text, trails=statement.trails))
        case n.Declare():
            _declare(builder, statement)
        case n.Evaluate() if expression:
            expressions.discard(builder, expression)
        case n.Block():
            body(builder, statement.bodies[0])
        case n.If() if expression:
            _if(builder, expressions.condition(builder, expression), *statement.bodies)
        case n.Loop():
            _loop(builder, statement)
        case n.Switch() if expression:
            _switch(builder, expression, statement.bodies[0])
        case n.Return():
            if expression and frame.result:
                memory.write(builder, frame.result, expressions.value(builder, frame.result_of(expression)))
            builder.emit(f.Exit(scope=frame.returns))
        case n.Break() | n.Continue():
            builder.emit(
                f.Exit(scope=(frame.breaks if isinstance(statement, n.Break) else frame.continues)[-1])
            )
        case n.Goto() if statement.label in frame.labels:
            builder.emit(f.Exit(scope=frame.labels[statement.label]))
        case _:
            raise Refusal("Triton cannot jump backwards, or into a block. Use a loop or an `if`.")


def _declare(builder: Builder, statement: n.Declare) -> None:
    variable, start = statement.variable, statement.expression
    is_temporary = builder.frame.function.is_library or variable.name == "temporary"
    if (
        start
        and isinstance(variable.type, t.Array)
        and layout.count_leaves(variable.type) > memory.MOST_CELLS
    ):
        calls.bind(builder, variable, None, is_temporary)
        filling = b.store(b.ref(variable), start)
        builder.frame.changed |= calls.changed_variables(filling)
        body(builder, filling)
        return
    if start and isinstance(variable.type, t.Scalar) and start.type != variable.type:
        start = n.Cast(variable.type, [start])
    if start and any(isinstance(part, n.Ref) and part.variable is variable for part in walk.parts(start)):
        calls.bind(builder, variable, None, is_temporary)
        expressions.discard(builder, b.assign(b.ref(variable), start))
    else:
        calls.bind(builder, variable, expressions.value(builder, start) if start else None, is_temporary)


def _if(builder: Builder, test: f.Expr, then: Sequence[n.Stmt], otherwise: Sequence[n.Stmt]) -> None:
    if isinstance(test, f.Const):
        body(builder, then if test.value else otherwise)
        return
    made, span = f.If(test), builder.span
    for arm in (then, otherwise):
        with builder.nested() as inner:
            body(builder, arm)
        made.bodies.append(inner)
    builder.span = span
    builder.emit(made)


def _switch(builder: Builder, expression: n.Expr, statements: list[n.Stmt]) -> None:
    """Make an `if` of each run of statements, which those cases enter that lead or fall to it."""
    chosen = builder.hold(expressions.number(builder, expression), "chosen")
    tests = {
        case: expressions.arithmetic("==", chosen, expressions.number(builder, case.expression))
        for case in statements
        if isinstance(case, n.Case) and case.expression
    }
    default = a.negate(reduce(partial(a.binary, "|"), [f.FALSE, *tests.values()]))
    runs: list[tuple[f.Expr, list[n.Stmt]]] = [(f.FALSE, [])]
    for statement in statements:
        test, run = runs[-1]
        if isinstance(statement, n.Case):
            falls = not any(isinstance(s, n.Break | n.Return | n.Continue | n.Goto) for s in run)
            runs.append((a.binary("|", test if falls else f.FALSE, tests.get(statement, default)), []))
        else:
            run.append(statement)
            if isinstance(statement, n.Declare):  # A later case may use it, even if this one is never taken.
                builder.frame.changed.add(statement.variable)
                calls.bind(builder, statement.variable, None, is_temporary=False)
                start = statement.expression
                run[-1:] = b.store(b.ref(statement.variable), start) if start else []
                builder.frame.changed |= calls.changed_variables(run)
    with scope(builder, f.Scope(), builder.frame.breaks):
        for test, run in runs:
            if run:
                _if(builder, a.constant(test) or test, run, [])


def _own_counter(builder: Builder, loop: n.Loop) -> tuple[n.Variable, f.Var] | None:
    """Return the variable that a `for` declares, if only its step changes that."""
    start, inner, step = loop.bodies
    if len(start) != 1 or not isinstance(start[0], n.Declare) or loop.tests_last:
        return None
    variable = start[0].variable
    address = builder.frame.addresses.get(variable)
    if variable in calls.changed_variables([n.Evaluate(loop.expression), *inner]):
        return None
    if not isinstance(address, Local) or not isinstance(variable.type, t.Scalar) or not address.object.cells:
        return None
    is_taken = any(isinstance(part, n.Address) for part in walk.expressions(step))
    return None if is_taken else (variable, address.object.cells[0])


def _loop(builder: Builder, loop: n.Loop) -> None:
    frame, (start, inner, step), span = builder.frame, loop.bodies, builder.span
    body(builder, start)
    own, last = _own_counter(builder, loop), builder.body[-1] if builder.body else None
    with builder.nested() as stepping:
        body(builder, step)
    moved = stepping[0] if len(stepping) == 1 and isinstance(stepping[0], f.Assign) else None
    counter = (
        own[1] if own and moved and moved.target is own[1] and expressions.is_harmless(moved.value) else None
    )
    first = last.value if isinstance(last, f.Assign) and last.target is counter else None
    if counter and moved and first and _only_rises(counter, first, moved.value):
        counter.bounds = a.bounds(first)[0], a.limits(t.INT)[1]
    with builder.nested() as testing:
        test = expressions.condition(builder, loop.expression) if loop.expression else f.TRUE
    is_plain = not loop.tests_last and expressions.is_harmless(test)
    if testing and is_plain:
        testing, test = _folded_into(testing, test)
    is_plain &= not testing
    turns, copies = None, builder.copies
    if counter and moved and first and is_plain:
        turns = counting.values(counter, first, test, moved.value, min(_MOST_TURNS, _MOST_COPIES // copies))
    with scope(builder, leave := f.Scope(), frame.breaks):
        if own and turns is not None and loop in builder.plan.unrolled:
            builder.copies *= max(len(turns), 1)
            for turn, value in enumerate(turns):
                frame.values[own[0]] = value
                with scope(builder, f.Scope(), frame.continues):
                    body(builder, [s for s in inner if not (turn and isinstance(s, n.Comment))])
            builder.copies = copies
            return
        if counter and turns is not None:
            builder.unrollable[counter] = loop
        with builder.nested() as repeated, scope(builder, f.Scope(), frame.continues):
            body(builder, inner)
        if not is_plain:
            testing.append(f.If(a.negate(test), [[f.Exit(scope=leave)], []], span=span))
            repeated = [*repeated, *testing] if loop.tests_last else [*testing, *repeated]
        builder.span = span
        bodies = [repeated, stepping] if counter else [[*repeated, *stepping], []]
        builder.emit(f.Loop(test if is_plain else f.TRUE, bodies, counter=counter))
    if (
        isinstance(last, f.Assign) and first
    ):  # The start goes beside its loop, where later passes look for it.
        builder.body.remove(last)
        leave.bodies[0].insert(0, last)


def _only_rises(counter: f.Var, first: f.Expr, moved: f.Expr) -> bool:
    is_step = f.is_op(moved, "+") and moved.args[0] is counter and counter.type == t.INT
    return (
        is_step
        and a.bounds(first)[0] >= 0
        and 0 <= a.bounds(moved.args[1])[0] <= a.bounds(moved.args[1])[1] < 2**20
    )


def _folded_into(testing: f.Body, test: f.Expr) -> tuple[f.Body, f.Expr]:
    """Write the temporaries that a condition needs into it, if that is all that it needs."""
    known: dict[f.Var, f.Expr] = {}
    for statement in testing:
        if not (isinstance(statement, f.Assign) and statement.target.is_fixed):
            return testing, test
        if not expressions.is_harmless(statement.value):
            return testing, test
        known[statement.target] = a.substitute(statement.value, known.get)
    return [], a.substitute(test, known.get)
