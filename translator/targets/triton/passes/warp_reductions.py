"""Recognize the shuffles that reduce a warp, or a part of one.

for (int by = 16; by; by /= 2) x += __shfl_xor_sync(~0u, x, by);   ->   x = _warp_sum(x, 32)

With __shfl_down_sync only the first lane gets the total, so that form is taken only if no other lane's value is used.
"""

from collections.abc import Iterator
from typing import NamedTuple

from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import counting
from translator.targets.triton.flat import nodes as f
from translator.targets.triton.flat.launch import BLOCK, THREAD, THREAD_INDEX, WARP
from translator.targets.triton.passes.cleaning import bodies_of
from translator.typed.ir import types as t

COMBINERS = {"+": "sum", "tl.maximum": "max", "tl.minimum": "min"}
_MOST_STEPS = 5


class _Step(NamedTuple):
    target: f.Var
    combiner: str
    shuffle: f.Op


def reduce_warps(kernel: f.Body) -> None:
    for body in list(bodies_of(kernel)):
        position = 0
        while position < len(body):
            for start, stop, reductions in _candidates(body, position):
                old, body[start:stop] = body[start:stop], reductions
                if all(_FirstLanes(one).suffice(kernel) for one in reductions if len(one.value.args) > 2):
                    position = start
                    break
                body[start : start + len(reductions)] = old
            position += 1


def with_definitions(body: f.Body) -> f.Body | None:
    """Return a loop's statements with its own fixed variables written out, if they all come before any other."""
    known: dict[f.Var, f.Expr] = {}
    made: f.Body = []
    for statement in f.code(body):
        value = a.substitute(statement.value, known.get)
        if isinstance(statement, f.Assign) and statement.target.is_fixed:
            if made or f.does(value, f.Does.WRITE):
                return None
            known[statement.target] = value
        elif isinstance(statement, f.Assign):
            made.append(f.Assign(value, target=statement.target))
        elif isinstance(statement, f.Effect):
            made.append(f.Effect(value))
        else:
            return None
    return made


def _step(statement: f.Stmt) -> _Step | None:
    value = statement.value
    if not isinstance(statement, f.Assign) or not f.is_op(value, *COMBINERS) or t.size_of(value.type) < 4:
        return None
    for own, other in (value.args, value.args[::-1]):
        if (
            own is statement.target
            and f.is_op(other, "_shuffle_xor", "_shuffle_down")
            and other.args[0] is own
        ):
            return _Step(statement.target, COMBINERS[value.name], other)
    return None


def _candidates(body: f.Body, position: int) -> Iterator[tuple[int, int, f.Body]]:
    """Yield runs of statements, each with what may replace it."""
    statement, start = body[position], counting.start_of(body, position)
    if isinstance(statement, f.Loop) and start and (moved := counting.step_of(statement)):
        turns = counting.values(start.target, start.value, statement.value, moved, _MOST_STEPS)
        steps = list(map(_step, with_definitions(statement.bodies[0]) or []))
        made = [
            _reduction([step] * len(turns), [{start.target: x} for x in turns])
            for step in steps
            if step and turns
        ]
        is_apart = len({step.target for step in steps if step}) == len(steps)
        if made and all(made) and is_apart:
            yield position, position + 1, [one for one in made if one]
    for count in range(_MOST_STEPS, 1, -1) if _step(statement) else ():
        run = [step for step in map(_step, body[position : position + count]) if step]
        if len(run) == count and (one := _reduction(run, [{}] * count)):
            yield position, position + count, [one]


def _reduction(steps: list[_Step], counters: list[dict[f.Var, f.Const]]) -> f.Assign | None:
    target, combiner, shuffle = steps[0]
    width, distances = 2 ** len(steps), []
    for step, values in zip(steps, counters, strict=True):
        distance, limit = (a.constant(operand, values) for operand in step.shuffle.args[1:])
        if step[:2] != (target, combiner) or step.shuffle.name != shuffle.name:
            return None
        if not (distance and limit and limit.value in (2, 4, 8, 16, WARP) and limit.value >= width):
            return None
        distances.append(distance.value)
    if sorted(distances) != [2**power for power in range(len(steps))]:
        return None
    if shuffle.name == "_shuffle_xor":
        return f.Assign(
            f.Op(f"_warp_{combiner}", target.type, (target, a.number(width)), shuffle.does), target=target
        )
    # In a block of other rows, a test of threadIdx.x does not pick out first lanes. The helper then shuffles after all.
    is_exact = all(a.constant(step.shuffle.args[2]) == a.number(width) for step in steps)
    if not is_exact or distances != sorted(distances, reverse=True):
        return None
    args = target, a.number(width), BLOCK[0]
    return f.Assign(f.Op(f"_first_lane_{combiner}", target.type, args, shuffle.does), target=target)


class _Seen(Exception):
    pass


class _FirstLanes:
    """Follows the values that a reduction leaves in the lanes other than the first, to see that nothing shows them."""

    def __init__(self, reduction: f.Stmt) -> None:
        self._reduction, self._width = reduction, reduction.value.args[1]

    def suffice(self, kernel: f.Body) -> bool:
        try:
            self._follow(kernel, set(), is_first=False)
        except _Seen:
            return False
        return True

    def _follow(self, body: f.Body, wrong: set[f.Var], is_first: bool) -> set[f.Var]:
        """Return the variables that may be wrong after a body. `is_first` says that only first lanes run it."""
        for statement in body:
            if isinstance(statement, f.Loop):
                size = -1
                while size != (size := len(wrong)):
                    if self._is_wrong(statement.value, wrong, is_first):
                        raise _Seen
                    wrong = wrong | self._follow(
                        [*statement.bodies[0], *statement.bodies[1]], wrong, is_first
                    )
                continue
            is_wrong = self._is_wrong(statement.value, wrong, is_first) or statement is self._reduction
            if isinstance(statement, f.If):
                picks_first = any(map(self._picks_first, counting.conjuncts(statement.value)))
                if is_wrong and not picks_first:
                    raise _Seen
                then, otherwise = statement.bodies
                wrong = self._follow(then, wrong, is_first or picks_first) | self._follow(
                    otherwise, wrong, is_first
                )
            elif isinstance(statement, f.Assign):
                wrong = wrong | {statement.target} if is_wrong else wrong - {statement.target}
        return wrong

    def _is_wrong(self, value: f.Expr, wrong: set[f.Var], is_first: bool) -> bool:
        if not isinstance(value, f.Op):
            return value in wrong and not is_first
        if value.name == "_shuffle" and isinstance(value.args[0], f.Var):
            lane, width = map(a.constant, value.args[1:])
            if lane == a.number(0) and width and self._divides(width):
                return False
        is_own = is_first and f.Does.EXCHANGE not in value.does
        found = [self._is_wrong(operand, wrong, is_own) for operand in value.args]
        if any(found) and (value.does or a.may_trap(value)):
            raise _Seen
        return any(found)

    def _divides(self, count: f.Expr, plus: int = 0) -> bool:
        assert isinstance(self._width, f.Const)
        return (
            isinstance(count, f.Const) and count.value > 0 and (count.value + plus) % self._width.value == 0
        )

    def _picks_first(self, test: f.Expr) -> bool:
        test = counting.plain(test)
        if not f.is_op(test, "==") or test.args[1] != a.number(0):
            return False
        index = test.args[0]
        if f.is_op(index, "%", "&") and self._divides(index.args[1], plus=index.name == "&"):
            index = index.args[0]
        return index in (THREAD, THREAD_INDEX[0])
