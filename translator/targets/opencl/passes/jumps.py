"""Turn a jump that only some threads take into statements that clear their masks."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from translator.source.codes import Code
from translator.targets.opencl.passes.hoisting import Scope
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import walk
from translator.typed.refusal import Refusal

Body = list[n.Stmt]


@dataclass(frozen=True)
class Context:
    """The scope, loop and switch around a statement."""

    scope: Scope
    more_follows: bool
    """Whether a collective call may come after it."""
    loop: n.Loop | None = None
    breaks_to: Scope | None = None
    continues_to: Scope | None = None
    switch: n.Switch | None = None


@dataclass
class Jumps:
    root: Scope
    result: n.Variable
    """Holds what a thread returns, until all do."""
    split_loops: set[n.Loop]
    """Those that threads leave at different times."""
    loops: list[n.Loop] = field(default_factory=list)
    """Those around the statement in hand."""
    _labels: Iterator[int] = field(default_factory=lambda: count(1))

    def needs_flag(self, jump: n.Stmt, is_split: bool, around: Context) -> bool:
        scope = around.scope
        if isinstance(jump, n.Return):
            if not around.more_follows or not (is_split or scope is not self.root or scope.has_returned):
                return False
            self.split_loops.update(self.loops)
            return True
        if isinstance(jump, n.Goto) or (around.switch and isinstance(jump, n.Break)):
            if is_split or (scope.is_partial if isinstance(jump, n.Goto) else scope is not around.breaks_to):
                message = "only some threads take this jump, and a barrier or warp call may follow."
                span = around.switch.span if around.switch and isinstance(jump, n.Break) else jump.span
                raise Refusal(f"{message} Write it with if and else.", span, Code.DIVERGENT)
            return False
        assert around.loop is not None
        if is_split or scope is not around.continues_to:
            self.split_loops.add(around.loop)
        return around.loop in self.split_loops

    def as_flags(self, statement: n.Stmt, jumps: set[n.Stmt], around: Context) -> Body:
        mask = around.scope.condition
        label = f"uc_skip_{next(self._labels)}"
        flagged = self._flag([statement], jumps, around, label, is_last=True)
        is_used = any(isinstance(s, n.Goto) and s.label == label for s in walk.statements(flagged))
        return [*([n.If(mask, [flagged, []])] if mask else flagged), *([n.Label(label=label)] * is_used)]

    def _flag(self, body: Body, jumps: set[n.Stmt], around: Context, label: str, is_last: bool) -> Body:
        """Replace each of these jumps by statements that clear the masks of the scopes that it leaves."""
        done: Body = []
        last = next((statement for statement in reversed(body) if not isinstance(statement, n.Comment)), None)
        for statement in body:
            ends = is_last and statement is last
            if statement not in jumps:
                stays_last = ends and isinstance(statement, n.If | n.Block)
                bodies = [self._flag(inner, jumps, around, label, stays_last) for inner in statement.bodies]
                done.append(replace(statement, bodies=bodies) if bodies else statement)
                continue
            if statement.expression is not None:
                done.append(n.Evaluate(b.assign(b.ref(self.result), statement.expression)))
                self.root.has_returned = True
            ends_at = {n.Return: self.root, n.Break: around.breaks_to, n.Continue: around.continues_to}
            done += around.scope.leave(ends_at[type(statement)])
            done += [] if ends else [n.Goto(label=label)]
        return done
