"""Turn the branches and loops at which threads part into masks. All threads then take every step together.

if (i < n) { sum += x[i]; }   ->   mask = in_block & (i < n); sum = where(mask, sum + load(x + i, mask), sum)
"""

from dataclasses import dataclass, field, replace

from translator.targets.triton.flat import algebra as a
from translator.targets.triton.flat import counting
from translator.targets.triton.flat import nodes as f
from translator.targets.triton.flat.launch import IN_BLOCK
from translator.targets.triton.passes.scoping import mentioned
from translator.targets.triton.passes.shapes import Shapes
from translator.targets.triton.passes.strides import stride_of
from translator.typed.ir import types as t

_MOST_KNOWN_TURNS = 1024


def apply_masks(shapes: Shapes) -> f.Body:
    return _Masker(shapes).body(shapes.body, IN_BLOCK, 0)


def _any(mask: f.Expr) -> f.Expr:
    return f.Op("_any", t.BOOL, (mask,), f.Does.AGREE)


def _needs_mask(statement: f.Stmt) -> bool:
    """Whether the elements that stand for no thread must be kept out of a statement."""
    has_loop = any(isinstance(inner, f.Loop) for inner in f.statements([statement]))
    return has_loop or any(f.Does.MASK in part.does for part in f.operations_in([statement]))


@dataclass
class _Masker:
    shapes: Shapes
    _unset: set[f.Var] = field(default_factory=set)
    """The variables that are declared, and have no value yet."""

    def body(self, body: f.Body, mask: f.Expr, depth: int) -> f.Body:
        made: f.Body = []
        for position, statement in enumerate(body):
            if isinstance(statement, f.Declare):
                self._unset.update(statement.variables)
                made.append(statement)
            elif isinstance(statement, f.Loop):
                self._loop(statement, counting.start_of(body, position), mask, depth, made)
            elif isinstance(statement, f.If) and statement in self.shapes.splits:
                made += [*self._zeroed(statement.value), *self._branch(statement, mask, depth)]
            elif isinstance(statement, f.If):
                made += self._zeroed(statement.value, statement)
                arms = [self.body(arm, mask, depth) for arm in statement.bodies]
                made.append(f.If(self._masked(statement.value, mask, depth), arms))
            else:
                made += self._zeroed(statement.value)
                value = self._masked(statement.value, mask, depth)
                if isinstance(statement, f.Assign):
                    made.append(self._assign(statement.target, value, mask, depth))
                else:
                    made.append(replace(statement, value=value))
        return made

    def _zeroed(self, value: f.Expr, *nested: f.Stmt) -> f.Body:
        """Give a first value to the variables that are read, or assigned in a Python block, before they have one."""
        found = [x for x in mentioned(f.Scope(value, [list(nested)])) if x in self._unset]
        self._unset.difference_update(found)
        return [f.Assign(a.zero(variable.type), target=variable) for variable in found]

    def _assign(self, target: f.Var, value: f.Expr, mask: f.Expr, depth: int) -> f.Assign:
        if target not in self._unset and depth > self.shapes.declaration_depths[target]:
            value = f.Op("select", target.type, (mask, value, target))
        self._unset.discard(target)
        return f.Assign(value, target=target)

    def _masked(self, value: f.Expr, mask: f.Expr, depth: int) -> f.Expr:
        if not isinstance(value, f.Op):
            return value
        args = tuple(self._masked(operand, mask, depth) for operand in value.args)
        if a.may_trap(value) and (depth or self.shapes.varies(value.args[1], depth)):
            args = args[0], f.Op("_nonzero", args[1].type, args[1:])
        is_scalar_load = value.name == "tl.load" and not self.shapes.varies(value, depth)
        return replace(
            value, args=(*args, mask) if f.Does.MASK in value.does and not is_scalar_load else args
        )

    def _new_mask(self, name: str, value: f.Expr) -> tuple[f.Var, f.Body]:
        mask = f.Var(name, t.BOOL, is_temporary=True)
        self.shapes.varying.add(mask)
        return mask, [f.Declare(variables=[mask]), f.Assign(value, target=mask)]

    def _branch(self, branch: f.If, outer: f.Expr, depth: int) -> f.Body:
        test = self._masked(branch.value, outer, depth)
        within = f.TRUE if outer is IN_BLOCK and not _needs_mask(branch) else outer
        mask, made = self._new_mask("mask", a.binary("&", within, test))
        then, otherwise = branch.bodies
        if not f.code(otherwise):
            return [*made, *self.body(then, mask, depth + 1), *otherwise]
        other, starting = self._new_mask("mask", a.binary("&", within, a.negate(mask)))
        first, second = then[0], otherwise[0]
        is_choice = len(then) == len(otherwise) == 1 and not any(
            f.does(x.value, f.Does.WRITE) for x in (first, second)
        )
        if (
            is_choice
            and isinstance(first, f.Assign)
            and isinstance(second, f.Assign)
            and first.target is second.target
        ):
            made += [*starting, *self._zeroed(first.value), *self._zeroed(second.value)]
            arms = self._masked(first.value, mask, depth + 1), self._masked(second.value, other, depth + 1)
            return [
                *made,
                self._assign(first.target, f.Op("select", first.target.type, (mask, *arms)), outer, depth),
            ]
        return [*made, *self.body(then, mask, depth + 1), *starting, *self.body(otherwise, other, depth + 1)]

    def _loop(self, loop: f.Loop, start: f.Assign | None, mask: f.Expr, depth: int, made: f.Body) -> None:
        counted, (inner, step) = counting.counting(loop) if start else None, loop.bodies
        splits = loop in self.shapes.splits
        stride = stride_of(counted, start.value, self.shapes) if counted and start and splits else None
        is_range = (
            counted
            and counted.counter.type == t.INT
            and counted.counter not in self.shapes.varying
            and not splits
        )
        first = f.code(made)[-1] if stride or is_range else None
        made += self._zeroed(loop.value, loop)
        if first and counted and stride:
            made.remove(first)
            live, starting = self._new_mask("mask", a.binary("&", mask, loop.value))
            inner = [
                f.Assign(stride.value, target=counted.counter),
                *starting,
                *self.body(inner, live, depth + 1),
            ]
            turns: f.Body = [f.Range(f.Op("range", t.VOID, stride.bounds), [inner], target=stride.base)]
        elif first and counted:
            made.remove(first)
            bounds = f.Op("range", t.VOID, (first.value, counted.stop, counted.step))
            turns = [f.Range(bounds, [self.body(inner, mask, depth)], target=counted.counter)]
        elif splits:
            live, turns = self._new_mask("live", a.binary("&", mask, loop.value))
            again = f.Assign(a.binary("&", live, loop.value), target=live)
            made += [*turns, f.Loop(_any(live), [[*self.body(inner, live, depth + 1), *step, again]])]
            return
        else:
            turns = [f.Loop(loop.value, [[*self.body(inner, mask, depth), *step]])]
        # A loop that no thread is in must not run: the test that kept them out may be what makes it end.
        is_short = (counted and counted.counter.type == t.INT) or _has_known_turns(loop, start)
        made += [f.If(_any(mask), [turns, []])] if depth and not is_short else turns


def _has_known_turns(loop: f.Loop, start: f.Assign | None) -> bool:
    moved = counting.step_of(loop)
    return bool(
        start and moved and counting.values(start.target, start.value, loop.value, moved, _MOST_KNOWN_TURNS)
    )
