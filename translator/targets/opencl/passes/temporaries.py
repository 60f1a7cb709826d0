"""Do without the variables that only hold a value for the next step.

(V_init(&temporary, 1), temporary)       ->   V_make(1)
int value = f(); return value;           ->   return f();
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import chain

from translator.typed.analysis.calls import summarize
from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk


@dataclass
class Temporaries:
    """Rewrites one function's expressions and statements."""

    function: n.Function
    makers: dict[tuple[n.Function, bool], n.Function]
    """The function that returns what a constructor makes, from zeroes or not."""
    _uses: Counter[n.Variable] = field(default_factory=Counter)
    _zeroed: set[n.Variable] = field(default_factory=set)
    _gone: set[n.Variable] = field(default_factory=set)

    def __post_init__(self) -> None:
        declared = [
            s
            for s in walk.statements(self.function.body)
            if isinstance(s, n.Declare) and s.variable.is_temporary
        ]
        self._zeroed = {statement.variable for statement in declared if statement.expression}
        parts = walk.expressions(self.function.body) if declared else ()
        self._uses.update(p.variable for p in parts if isinstance(p, n.Ref) and p.variable.is_temporary)

    @property
    def has_any(self) -> bool:
        return bool(self._uses)

    def expression(self, part: n.Expr) -> n.Expr:
        if isinstance(part, n.Sequence) and (made := self._value_of(*part.operands[-2:])):
            return b.sequence(*part.operands[:-2], made)
        return part

    def statements(self, body: list[n.Stmt]) -> None:
        """Return values directly, and drop the declarations of the temporaries that have gone."""
        if not self.has_any:
            return
        bodies = [body, *chain.from_iterable(statement.bodies for statement in walk.statements(body))]
        for inner in bodies:
            if len(inner) > 1 and isinstance(inner[-1], n.Return) and (value := self._returned(*inner[-2:])):
                inner[-2:] = [replace(inner[-1], expression=value)]
        for inner in bodies:
            inner[:] = (s for s in inner if not (isinstance(s, n.Declare) and s.variable in self._gone))

    def _returned(self, before: n.Stmt, last: n.Stmt) -> n.Expr | None:
        value, result = before.expression, last.expression
        if value is None or not isinstance(result, n.Ref):
            return None
        if isinstance(before, n.Declare):
            return value if before.variable is result.variable and self._uses[result.variable] == 1 else None
        return self._value_of(value, result) if isinstance(before, n.Evaluate) else None

    def _value_of(self, fill: n.Expr, held: n.Expr) -> n.Expr | None:
        """Return the value that `fill` gives to a temporary which is used nowhere else."""
        if not isinstance(held, n.Ref) or self._uses[held.variable] != 2 or not fill.operands:
            return None
        target = fill.operands[0]
        is_call = isinstance(fill, n.Call) and isinstance(target, n.Address)
        target = target.operands[0] if is_call else target
        if (
            not isinstance(target, n.Ref)
            or target.variable is not held.variable
            or isinstance(held.type, t.Array)
        ):
            return None
        if isinstance(fill, n.Assign) and fill.operator == "=":
            value = b.explicit(fill.operands[1])
        elif isinstance(fill, n.Call) and is_call and not _may_keep_pointer(fill):
            maker = self._maker(fill.function, held.type, held.variable in self._zeroed)
            value = n.Call(held.type, fill.operands[1:], maker, span=fill.span)
        else:
            return None
        self._gone.add(held.variable)
        return value

    def _maker(self, constructor: n.Function, made: t.Type, is_zeroed: bool) -> n.Function:
        is_zeroed = is_zeroed and not _sets_every_member(constructor, made)
        if (constructor, is_zeroed) not in self.makers:
            self_, parameters = n.Variable("self", made), [replace(p) for p in constructor.parameters[1:]]
            call = n.Call(constructor.result, [b.address(b.ref(self_)), *map(b.ref, parameters)], constructor)
            start = b.zero(made) if is_zeroed else None
            body = [n.Declare(start, variable=self_), n.Evaluate(call), n.Return(b.ref(self_))]
            name = f"{constructor.name.removesuffix('_init')}_make"
            maker = n.Function(name, made, constructor.span, parameters, body, is_library=True)
            summarize(maker)
            self.makers[constructor, is_zeroed] = maker
        return self.makers[constructor, is_zeroed]


def _may_keep_pointer(call: n.Call) -> bool:
    held = (part.type.to if isinstance(part.type, t.Pointer) else part.type for part in call.operands)
    return any(map(t.holds_pointer, held))


def _sets_every_member(constructor: n.Function, made: t.Type) -> bool:
    steps = (statement.expression for statement in constructor.body if isinstance(statement, n.Evaluate))
    targets = [step.operands[0] for step in steps if isinstance(step, n.Assign) and step.operator == "="]
    own = {
        target.field
        for target in targets
        if isinstance(target, n.Member)
        and any(isinstance(p, n.Ref) and p.variable is constructor.parameters[0] for p in walk.parts(target))
    }
    return (
        isinstance(made, t.Record) and len(targets) == len(constructor.body) and own.issuperset(made.fields)
    )
