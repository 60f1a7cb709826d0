"""Recognize a loop in which threads start at different places and take equal steps. It needs no vote on each turn.

for (i = first + threadIdx.x; i < n; i += step)   ->   for i_start in range(first, n, step): i = i_start + thread_x
"""

from typing import NamedTuple

from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import nodes as f
from translator.targets.triton.flat.counting import Counting, is_positive
from translator.targets.triton.passes.shapes import Shapes
from translator.typed.ir import types as t

_WIDEST_SPREAD = 2**20


class Stride(NamedTuple):
    base: f.Var
    bounds: tuple[f.Expr, ...]
    value: f.Expr
    """The counter, from the base."""


def stride_of(counted: Counting, start: f.Expr, shapes: Shapes) -> Stride | None:
    kind = counted.counter.type
    if not counted.rises or t.size_of(kind) < t.INT.size or f.does(start, ~f.Does.NOTHING):
        return None
    if (
        shapes.varies(counted.stop, 0)
        or shapes.varies(counted.step, 0)
        or not (parts := _split(start, shapes))
    ):
        return None
    wide = t.INT if kind == t.INT else t.LONG  # Triton compares a range's bounds as signed.
    base = f.Var(f"{counted.counter.name}_start", wide)
    bounds = tuple(a.cast(bound, wide) for bound in (parts[0], counted.stop, counted.step))
    return Stride(base, bounds, a.binary("+", a.cast(base, kind), parts[1]))


def _split(value: f.Expr, shapes: Shapes) -> tuple[f.Expr, f.Expr] | None:
    """Return two terms of which this is the sum: a scalar, and a small vector that is nowhere negative."""
    kind, (low, high) = value.type, a.bounds(value)
    if low >= 0 and high < _WIDEST_SPREAD and shapes.varies(value, 0):
        return a.number(0, kind), value
    if kind != t.INT and not is_positive(value, or_zero=True):
        return None  # The scalar might wrap around where the sum does not.
    if not shapes.varies(value, 0):
        return value, a.number(0, kind)
    if isinstance(value, f.Var):
        found = value.definition
        is_invariant = (
            found and all(x.is_fixed for x in f.variables(found)) and not f.does(found, ~f.Does.NOTHING)
        )
        return _split(found, shapes) if found and is_invariant else None
    if not f.is_op(value, "+", "*", "cast") or not all(
        a.is_integer(x.type) and t.size_of(x.type) >= 4 for x in value.args
    ):
        return None
    parts = [terms for operand in value.args if (terms := _split(operand, shapes))]
    if len(parts) < len(value.args):
        return None
    if value.name == "cast":
        return a.cast(parts[0][0], kind), a.cast(parts[0][1], kind)
    (x, dx), (y, dy) = parts
    if value.name == "+":
        return a.binary("+", x, y), a.binary("+", dx, dy)
    is_scaled = (
        dy == a.number(0, kind) and isinstance(y, f.Const) and 0 < y.value * a.bounds(dx)[1] < _WIDEST_SPREAD
    )
    return (a.binary("*", x, y), a.binary("*", dx, y)) if is_scaled else None
