"""What is known of a loop that steps a counter."""

from collections.abc import Iterator
from typing import NamedTuple

from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import nodes as f
from translator.typed.ir import types as t

_MOST_DEFINITIONS = 8


class Counting(NamedTuple):
    """`for (counter = ...; counter < stop; counter += step)`, or with `>` and a negative step."""

    counter: f.Var
    stop: f.Expr
    step: f.Expr
    rises: bool


def step_of(loop: f.Loop) -> f.Expr | None:
    """The counter's next value."""
    steps = f.code(loop.bodies[1])
    return steps[0].value if loop.counter and len(steps) == 1 else None


def counting(loop: f.Loop) -> Counting | None:
    counter, test, moved = loop.counter, loop.value, step_of(loop)
    if not (counter and isinstance(test, f.Op) and isinstance(moved, f.Op) and a.is_integer(counter.type)):
        return None
    if test.name not in ("<", "<=", ">", ">=") or moved.name not in ("+", "-"):
        return None
    if test.args[0] is not counter or moved.args[0] is not counter:
        return None
    stop, rises = test.args[1], test.name[0] == "<"
    step = moved.args[1] if moved.name == "+" else a.unary("neg", moved.args[1])
    if (f.variables(stop) | f.variables(step)) & f.assigned([loop]):
        return None
    if not (is_positive(step) if rises else isinstance(step, f.Const) and step.value < 0):
        return None
    if test.name[-1] == "=":
        if counter.type != t.INT:
            return None
        stop = a.binary("+" if rises else "-", stop, a.number(1))
    return Counting(counter, stop, step, rises)


def is_positive(value: f.Expr, or_zero: bool = False) -> bool:
    """Whether a number is positive, taking sums and products of a launch's sizes not to wrap around."""
    if a.bounds(value)[0] >= 1 - or_zero and (not or_zero or a.fits(value, t.INT)):
        return True
    if isinstance(value, f.Var):
        return value.definition is not None and is_positive(value.definition, or_zero)
    is_wide = t.size_of(value.type) >= t.INT.size and all(a.is_integer(arg.type) for arg in value.args)
    return (
        is_wide and f.is_op(value, "+", "*", "cast") and all(is_positive(arg, or_zero) for arg in value.args)
    )


def values(counter: f.Var, start: f.Expr, test: f.Expr, moved: f.Expr, most: int) -> list[f.Const] | None:
    """The values that a counter takes, if they are known and few."""
    found: list[f.Const] = []
    value = a.constant(start)
    while value and len(found) <= most and (goes_on := a.constant(test, {counter: value})):
        if not goes_on.value:
            return found
        found.append(f.Const(value.type, value.value))
        value = a.constant(moved, {counter: value})
    return None


def start_of(body: f.Body, position: int) -> f.Assign | None:
    """The statement before a loop, if it sets the loop's counter."""
    loop = body[position]
    before = next((body[at] for at in reversed(range(position)) if f.code([body[at]])), None)
    is_start = isinstance(loop, f.Loop) and isinstance(before, f.Assign) and before.target is loop.counter
    return before if is_start and isinstance(before, f.Assign) else None


def plain(value: f.Expr, depth: int = _MOST_DEFINITIONS) -> f.Expr:
    """An index or address with fixed variables written out, and without the conversions between wide integers.

    It serves to recognize idioms, whose numbers are small.
    """
    if isinstance(value, f.Const):
        return f.Const(t.INT, value.value) if a.is_integer(value.type) else value
    if isinstance(value, f.Var):
        definition = value.definition
        is_invariant = definition is not None and all(v.is_fixed for v in f.variables(definition))
        if definition is not None and is_invariant and depth and not f.does(definition, ~f.Does.NOTHING):
            return plain(definition, depth - 1)
        return value
    is_wide = all(
        a.is_integer(kind) and t.size_of(kind) >= 4 for kind in (value.type, *(x.type for x in value.args))
    )
    if value.name == "cast" and is_wide:
        return plain(value.args[0], depth)
    return f.Op(
        value.name, t.INT if is_wide else value.type, tuple(plain(x, depth) for x in value.args), value.does
    )


def conjuncts(condition: f.Expr) -> Iterator[f.Expr]:
    if f.is_op(condition, "&"):
        for operand in condition.args:
            yield from conjuncts(operand)
    else:
        yield condition
