"""Hoist collective calls out of expressions, so that idle threads can make just those calls.

y = a[i] + shuffle(b[i]);   ->   int argument = 0; if (active) argument = b[i];
                                 int value = shuffle(argument); if (active) y = a[i] + value;
"""

from dataclasses import dataclass, field, replace

from translator.cuda.intrinsics import Trait
from translator.typed.analysis.speculation import is_harmless
from translator.typed.analysis.uniformity import (
    Uniformity,
    holds_collective,
    is_conditional,
)
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk

Body = list[n.Stmt]


class _Guard(n.If):
    """`if (mask)` around code that leaves the mask as it is, so that the next such code can join it."""


@dataclass(eq=False)
class Scope:
    """Code that runs under one mask."""

    mask: n.Variable
    outer: "Scope | None"
    is_partial: bool = False
    """False while the mask is known to be true in every thread."""
    has_returned: bool = False
    """Whether some threads have stored the function's result."""
    variables: set[n.Variable] = field(default_factory=set)

    @property
    def condition(self) -> n.Expr | None:
        return b.ref(self.mask) if self.is_partial else None

    def leave(self, last: "Scope | None") -> Body:
        """Make this thread idle, here and in the scopes around up to `last`."""
        self.is_partial = True
        cleared = n.Evaluate(b.assign(b.ref(self.mask), b.number(0, t.BOOL)))
        return [cleared, *(self.outer.leave(last) if self is not last and self.outer else [])]

    def append(self, body: Body, statement: n.Stmt) -> None:
        """Add a statement. A guard joins the one before it, and the declarations between them move ahead of both."""
        before = (at for at in reversed(range(len(body))) if not _may_be_passed(body[at]))
        last = next(before, None) if isinstance(statement, _Guard) else None
        if (
            last is None
            or not isinstance(body[last], _Guard)
            or _mask_of(body[last]) is not _mask_of(statement)
        ):
            body.append(statement)
            return
        guard, *between = body[last:]
        guard.bodies[0] += [one for one in between if isinstance(one, n.Comment)] + statement.bodies[0]
        body[last:] = [*(one for one in between if isinstance(one, n.Declare)), guard]


def _may_be_passed(statement: n.Stmt) -> bool:
    start = statement.expression
    is_fixed = (
        start is None
        or isinstance(start, n.Literal)
        or (isinstance(start, n.Aggregate) and not start.operands)
    )
    return isinstance(statement, n.Comment | n.Declare) and is_fixed


def _mask_of(guard: n.Stmt) -> n.Variable | None:
    return guard.expression.variable if isinstance(guard.expression, n.Ref) else None


def guarded(scope: Scope, body: Body) -> Body:
    return [_Guard(scope.condition, [list(body), []])] if scope.is_partial and body else body


@dataclass
class Hoisting:
    uniformity: Uniformity
    calls: list[tuple[n.Call, Scope | None]] = field(default_factory=list)
    """Each collective call, and the scope whose mask it runs under."""
    cleared: list[n.Declare] = field(default_factory=list)
    """Declarations that need a value if the function has any mask."""
    has_masks: bool = False

    def narrow(self, outer: Scope, condition: n.Expr | None, name: str) -> tuple[Scope, Body]:
        """A scope for the threads in which a condition holds, and the declaration of its mask."""
        self.has_masks = True
        scope = Scope(n.Variable(name, t.BOOL), outer, is_partial=True)
        self.uniformity.varying.add(scope.mask)
        start = b.both(outer.condition, condition) if condition else outer.condition or b.number(1, t.BOOL)
        return scope, [n.Declare(start, variable=scope.mask)]

    def note(self, expression: n.Expr | None) -> None:
        calls = (part for part in walk.parts(expression) if isinstance(part, n.Call))
        self.calls += ((call, None) for call in calls if Trait.COLLECTIVE in call.function.traits)

    def lift(self, expression: n.Expr | None, scope: Scope, is_statement: bool) -> tuple[Body, n.Expr | None]:
        """The statements that make an expression's collective calls, and what is left of it."""
        if expression is None or not holds_collective(expression):
            return [], expression
        if not scope.is_partial and not any(map(self._splits, walk.parts(expression))):
            self.note(expression)
            return [], expression
        before: Body = []
        rest = self._lift(expression, scope, before)
        return before, rest if rest is not None and (not is_statement or walk.has_effects(rest)) else None

    def _splits(self, part: n.Expr) -> bool:
        arms = part.operands[1:] if is_conditional(part) else []
        return any(map(holds_collective, arms)) and self.uniformity.varies(part.operands[0])

    def _lift(self, part: n.Expr, scope: Scope, before: Body) -> n.Expr | None:
        if not holds_collective(part):
            return part
        if isinstance(part, n.Sequence):
            for step in part.operands[:-1]:
                self._run(self._lift(step, scope, before), scope, before)
            return self._lift(part.operands[-1], scope, before)
        if is_conditional(part) and any(map(holds_collective, part.operands[1:])):
            return self._conditional(part, scope, before)
        operands = [self._lift(operand, scope, before) or b.number(0) for operand in part.operands]
        if Trait.COLLECTIVE not in walk.traits_of([part]):
            return replace(part, operands=operands)
        call = replace(part, operands=[self._argument(operand, scope, before) for operand in operands])
        if isinstance(call, n.Call):
            self.calls.append((call, scope if scope.is_partial else None))
        if call.type == t.VOID:
            before.append(n.Evaluate(call))
            return None
        return self._declare("value", call, before)

    def _conditional(self, part: n.Expr, scope: Scope, before: Body) -> n.Expr | None:
        first = self._lift(part.operands[0], scope, before)
        assert first is not None
        yes, declared = self.narrow(scope, first, "taken")
        no, other = self.narrow(scope, b.negate(b.ref(yes.mask)), "not_taken")
        self.uniformity.learn(first, scope.is_partial)
        is_or = isinstance(part, n.Operation) and part.operator == "||"
        arms = [no] if is_or else [yes, no][: len(part.operands) - 1]
        before += declared + (other if no in arms else [])
        values = [self._lift(arm, inner, before) for arm, inner in zip(part.operands[1:], arms, strict=True)]
        if part.type != t.VOID:
            return replace(part, operands=[b.ref(yes.mask), *(value for value in values if value)])
        for value, inner in zip(values, arms, strict=True):
            self._run(value, inner, before)
        return None

    def _argument(self, operand: n.Expr, scope: Scope, before: Body) -> n.Expr:
        if not scope.is_partial or is_harmless(operand):
            self.uniformity.learn(operand, in_some_threads=False)
            return operand
        if isinstance(operand, n.Sequence):
            # A temporary's address stays as it is: PoCL crashes on one that is null in some work-items.
            for step in operand.operands[:-1]:
                self._run(step, scope, before)
            return self._argument(operand.operands[-1], scope, before)
        held = self._declare("argument", b.zero(operand.type), before)
        self._run(b.assign(held, operand), scope, before)
        return held

    def _declare(self, name: str, start: n.Expr, before: Body) -> n.Expr:
        variable = n.Variable(name, start.type, is_temporary=True)
        self.uniformity.varying.add(variable)
        before.append(n.Declare(start, variable=variable))
        return b.ref(variable)

    def _run(self, effect: n.Expr | None, scope: Scope, before: Body) -> None:
        if effect is not None and walk.has_effects(effect):
            self.uniformity.learn(effect, scope.is_partial)
            before += guarded(scope, [n.Evaluate(effect)])
