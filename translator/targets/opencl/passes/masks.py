"""Bring every thread of a work-group to every barrier.

CUDA lets threads return before a barrier, and lets part of a block call a warp function. OpenCL allows neither.
So where control flow around such a call may differ between threads, it becomes a flag, a mask: all threads walk
through the code, and those whose mask is false skip everything but the collective calls.

    if (i >= n) return; a[i] = 1; __syncthreads();   ->   if (i >= n) active = false; if (active) a[i] = 1; barrier
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import compress, count

from translator.source.codes import Code
from translator.targets.opencl.passes.barrier_pairs import phases_of
from translator.targets.opencl.passes.hoisting import Hoisting, Scope, guarded
from translator.targets.opencl.passes.jumps import Context, Jumps
from translator.targets.opencl.sub_groups import reaches_beyond_warp
from translator.typed.analysis.speculation import is_harmless, is_harmless_step
from translator.typed.analysis.uniformity import (
    Uniformity,
    holds_collective,
    is_collective,
    private_variable,
)
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk
from translator.typed.refusal import Refusal

Body = list[n.Stmt]


@dataclass
class Masking:
    """Rewrites one function. `run` is repeated until it learns nothing new."""

    function: n.Function
    library: Callable[[str], n.Function]
    """Gives a function of `include/` by its name."""
    uniformity: Uniformity
    mask: n.Variable | None
    """The parameter that says whether the caller's thread is active, if some call needs one."""
    split_loops: set[n.Loop] = field(default_factory=set)
    """Those that threads leave at different times."""

    def run(self) -> Body:
        self.root = Scope(self.mask or n.Variable("active", t.BOOL), None, is_partial=self.mask is not None)
        self.root.variables.update(self.function.parameters)
        self.hoisting = Hoisting(self.uniformity)
        self._result = n.Variable("result", self.function.result)
        self._jumps = Jumps(self.root, self._result, self.split_loops)
        body = self._block(self.function.body, Context(self.root, more_follows=False))
        if not self.root.is_partial and not self.hoisting.has_masks:
            return body
        start: Body = (
            []
            if self.mask or not self.root.is_partial
            else [n.Declare(b.number(1, t.BOOL), variable=self.root.mask)]
        )
        if self.function.result == t.VOID or self._ends_with_return(body):
            return start + body
        return [
            *start,
            n.Declare(b.zero(self._result.type), variable=self._result),
            *body,
            n.Return(b.ref(self._result)),
        ]

    def _ends_with_return(self, body: Body) -> bool:
        uses_result = any(isinstance(p, n.Ref) and p.variable is self._result for p in walk.expressions(body))
        return not uses_result and isinstance(body[-1], n.Return)

    def _block(self, body: Body, around: Context) -> Body:
        collective = list(map(is_collective, body))
        last = max(compress(count(), collective), default=0)
        before_last = replace(around, more_follows=True) if last else around
        done: Body = []
        for position, statement in enumerate(body):
            here = before_last if position < last else around
            for made in (
                self._collective(statement, here) if collective[position] else self._plain(statement, here)
            ):
                around.scope.append(done, made)
        return done

    def _plain(self, statement: n.Stmt, around: Context) -> Body:
        scope, jumps = around.scope, walk.exits_of(statement)
        if isinstance(statement, n.Comment | n.Case | n.Label):
            return [statement]
        if isinstance(statement, n.Declare):
            return self._declare(statement, scope)
        if (
            scope.is_partial
            and jumps
            and isinstance(statement, n.If)
            and self._is_uniform(statement.expression, scope)
        ):
            return [replace(statement, bodies=[self._block(body, around) for body in statement.bodies])]
        if (
            scope.is_partial
            and self._any_thread_may_run(statement, scope)
            and not self.uniformity.varies(statement.expression)
        ):
            return [statement]
        is_lone_jump = jumps == [statement] and is_harmless(statement.expression)
        split = self.uniformity.follow(statement, in_some_threads=scope.is_partial and not is_lone_jump)
        to_flag = [jump for jump in jumps if self._jumps.needs_flag(jump, jump in split, around)]
        if not to_flag:
            is_for_all = is_lone_jump and (
                not isinstance(statement, n.Return) or (scope is self.root and not scope.has_returned)
            )
            return [statement] if is_for_all else guarded(scope, [statement])
        return self._jumps.as_flags(statement, set(to_flag), around)

    def _declare(self, statement: n.Declare, scope: Scope) -> Body:
        variable, start = statement.variable, statement.expression
        scope.variables.add(variable)
        is_harmless_here = not scope.is_partial or is_harmless(start)
        self.uniformity.follow(statement, in_some_threads=not is_harmless_here)
        if start is not None and is_harmless_here:
            return [statement]
        # An idle thread passes its variables to collective calls, and must not read them unset.
        cleared = None if isinstance(variable.type, t.Array) else b.zero(variable.type)
        self.hoisting.cleared.append(declared := n.Declare(cleared if start else None, variable=variable))
        return [declared, *guarded(scope, b.store(b.ref(variable), start) if start else [])]

    def _any_thread_may_run(self, statement: n.Stmt, scope: Scope) -> bool:
        step = statement.expression
        if not isinstance(statement, n.Evaluate) or step is None or not is_harmless_step(step):
            return False
        return private_variable(step.operands[0]) in scope.variables

    def _is_uniform(self, condition: n.Expr | None, scope: Scope) -> bool:
        """Whether all threads, idle ones too, can evaluate a condition and agree."""
        return not self.uniformity.varies(condition) and (not scope.is_partial or is_harmless(condition))

    def _collective(self, statement: n.Stmt, around: Context) -> Body:
        scope = around.scope
        if isinstance(statement, n.Loop):
            return self._loop(statement, around)
        before, expression = self.hoisting.lift(
            statement.expression, scope, isinstance(statement, n.Evaluate)
        )
        if not statement.bodies:
            rest = replace(statement, expression=expression)
            return before + (
                [] if isinstance(statement, n.Evaluate) and not expression else self._plain(rest, around)
            )
        self.uniformity.learn(expression, scope.is_partial)
        if self._is_uniform(expression, scope):
            inside = (
                replace(around, switch=statement, breaks_to=scope)
                if isinstance(statement, n.Switch)
                else around
            )
            return [
                *before,
                replace(
                    statement,
                    expression=expression,
                    bodies=[self._block(body, inside) for body in statement.bodies],
                ),
            ]
        assert expression is not None
        if not any(is_collective(inner) for body in statement.bodies for inner in body):
            return before + self._plain(replace(statement, expression=expression), around)
        if isinstance(statement, n.Switch):
            message = "threads may take different cases of this switch, which holds a barrier or warp call."
            raise Refusal(f"{message} Write it with if and else.", statement.span, Code.DIVERGENT)
        return [*before, self._branches(statement, expression, around)]

    def _branches(self, statement: n.Stmt, condition: n.Expr, around: Context) -> n.Stmt:
        """Run one branch and then the other. If both have barriers, do so between each pair, which becomes one."""
        *phases, (yes, no, _) = phases_of(statement)
        taken, done = self.hoisting.narrow(around.scope, condition, "taken")
        other, start = self.hoisting.narrow(around.scope, b.negate(b.ref(taken.mask)), "not_taken")
        follows = around.more_follows or any(map(is_collective, no))
        done += start if statement.bodies[1] else []
        before = replace(around, more_follows=True)
        for first, second, barrier in phases:
            done += self._block(first, replace(before, scope=taken))
            done += self._block(second, replace(before, scope=other))
            done += self._block(barrier, before)
        done += self._block(yes, replace(around, scope=taken, more_follows=follows))
        return n.Block(bodies=[done + self._block(no, replace(around, scope=other))])

    def _loop(self, loop: n.Loop, around: Context) -> Body:
        scope, (start, body, step) = around.scope, loop.bodies
        inside = replace(
            around, more_follows=True, loop=loop, switch=None, breaks_to=scope, continues_to=scope
        )
        started = self._block(start, inside)
        steps_anywhere = not scope.is_partial or all(self._any_thread_may_run(part, scope) for part in step)
        is_simple = all(isinstance(part, n.Declare | n.Evaluate) for part in started)
        if (
            not self._is_uniform(loop.expression, scope)
            or not steps_anywhere
            or holds_collective(loop.expression)
            or any(map(is_collective, step))
        ):
            self.split_loops.add(loop)
        self._jumps.loops.append(loop)
        if loop in self.split_loops:
            done: Body = [n.Block(bodies=[started + self._split_loop(loop, inside)])]
        else:
            for part in (n.Evaluate(loop.expression), *step):
                self.uniformity.follow(part, in_some_threads=False)
            kept = replace(loop, bodies=[started if is_simple else [], self._block(body, inside), step])
            done = [kept] if is_simple else [n.Block(bodies=[[*started, kept]])]
        self._jumps.loops.pop()
        return done

    def _split_loop(self, loop: n.Loop, around: Context) -> Body:
        """Rewrite a divergent loop, so that all threads iterate until the last has left it."""
        _, body, step = loop.bodies
        running, declared = self.hoisting.narrow(around.scope, None, "running")
        turn, start = running, list[n.Stmt]()
        if any(isinstance(jump, n.Continue) for statement in body for jump in walk.exits_of(statement)):
            turn, start = self.hoisting.narrow(running, None, "this_turn")
        test, condition = self.hoisting.lift(loop.expression, running, is_statement=False)
        if condition is not None:
            self.uniformity.learn(condition, in_some_threads=True)
            test.append(n.Evaluate(b.assign(b.ref(running.mask), b.both(b.ref(running.mask), condition))))
        vote = self.library("any_thread" if reaches_beyond_warp([loop]) else "any_lane")
        test.append(n.If(b.negate(n.Call(t.BOOL, [b.ref(running.mask)], vote)), [[n.Break()], []]))
        self.hoisting.note(test[-1].expression)
        work = start + self._block(body, replace(around, scope=turn, breaks_to=running, continues_to=turn))
        work += self._block(step, replace(around, scope=running))
        return [
            *declared,
            n.Loop(None, [[], work + test if loop.tests_last else test + work, []], span=loop.span),
        ]
