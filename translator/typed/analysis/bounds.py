"""The values that a function's integer expressions can have, where constants, masks and counting loops show them."""

import operator
from collections import Counter

from translator.lazy import cached_property
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk

_MONOTONIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}
_DEEPEST = 20

Interval = tuple[int, int]
"""The least and the greatest value. Neither is negative."""


class Bounds:
    def __init__(self, function: n.Function) -> None:
        self._function = function

    def of(self, value: n.Expr, depth: int = 0) -> Interval | None:
        found = self._unwrapped(value, depth + 1) if depth < _DEEPEST else None
        fits = found and 0 <= found[0] <= found[1] < 1 << 8 * t.size_of(value.type) - 1
        return found if fits and not t.is_float(value.type) else None

    def _unwrapped(self, value: n.Expr, depth: int) -> Interval | None:
        if isinstance(value, n.Literal):
            return (value.value, value.value) if isinstance(value.value, int) else None
        if isinstance(value, n.Ref):
            return self._of_variable(value.variable, depth)
        if value.type == t.BOOL:
            return 0, 1
        if isinstance(value, n.Cast):
            return self.of(value.operands[0], depth)
        if not isinstance(value, n.Operation) or len(value.operands) != 2:
            return None
        left, right = (self.of(operand, depth) for operand in value.operands)
        if value.operator == "&" and (left or right):
            return 0, min(one[1] for one in (left, right) if one)
        if value.operator == "%" and right:  # A negative remainder is a bug on any GPU.
            return 0, right[1] - 1
        if not left or not right:
            return None
        if value.operator == "<<" and right[1] < 8 * t.INT.size:
            return left[0] << right[0], left[1] << right[1]
        if value.operator in _MONOTONIC and (value.operator != "/" or right[0]):
            corners = [_MONOTONIC[value.operator](a, b) for a in left for b in right]
            return min(corners), max(corners)
        return (0, left[1] >> right[0]) if value.operator == ">>" else None

    def _of_variable(self, variable: n.Variable, depth: int) -> Interval | None:
        start, loop = self._declared.get(variable, (None, None))
        first = self.of(start, depth) if start else None
        if not first or not self._changes[variable]:
            return first
        test, steps = (loop.expression, loop.bodies[2]) if loop else (None, [])
        step = steps[0].expression if len(steps) == 1 and self._changes[variable] == 1 else None
        if not isinstance(test, n.Operation) or not isinstance(step, n.Assign):
            return None
        if not all(_is_named(part.operands[0], variable) for part in (test, step)):
            return None
        limit = self.of(test.operands[-1], depth)
        if not limit or not all(self.of(stride, depth) for stride in step.operands[1:]):
            return None
        if test.operator in ("<", "<=") and step.operator in ("++", "p++", "+=", "*=", "<<="):
            return first[0], limit[1] - (test.operator == "<")
        is_down = test.operator in (">", ">=") and step.operator in ("--", "p--", "-=", "/=", ">>=")
        return (limit[0] + (test.operator == ">"), first[1]) if is_down else None

    @cached_property
    def _declared(self) -> dict[n.Variable, tuple[n.Expr | None, n.Loop | None]]:
        """Each local's first value, and the loop that declares it."""
        every = list(walk.statements(self._function.body))
        loops = {one: loop for loop in every if isinstance(loop, n.Loop) for one in loop.bodies[0]}
        return {one.variable: (one.expression, loops.get(one)) for one in every if isinstance(one, n.Declare)}

    @cached_property
    def _changes(self) -> Counter[n.Variable]:
        """How often each variable is assigned, or has its address taken."""
        parts = walk.expressions(self._function.body)
        targets = (part.operands[0] for part in parts if isinstance(part, n.Assign | n.Address))
        return Counter(target.variable for target in targets if isinstance(target, n.Ref))


def _is_named(value: n.Expr, variable: n.Variable) -> bool:
    value = value.operands[0] if isinstance(value, n.Cast) else value
    return isinstance(value, n.Ref) and value.variable is variable
