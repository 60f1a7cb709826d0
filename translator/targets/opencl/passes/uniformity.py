"""Which values are the same in all threads of a work-group, and which code any thread may safely run."""

from dataclasses import dataclass, field

from translator.typed.ir import build as b
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t

_NEVER_ZERO = frozenset({"get_local_size", "get_num_groups"})


def is_collective(statement: n.Stmt) -> bool:
    return any(holds_collective(inner.expression) for inner in b.statements([statement]))


def holds_collective(expression: n.Expr | None) -> bool:
    return n.Traits.COLLECTIVE in b.traits_of(b.parts(expression))


def private_variable(target: n.Expr) -> n.Variable | None:
    root = b.root_of(target)
    return root.variable if isinstance(root, n.Ref) and root.variable.space is t.Space.PRIVATE else None


def is_harmless(expression: n.Expr | None) -> bool:
    """Whether a thread that should be idle may evaluate this: it stores nothing, reads no memory and cannot trap."""
    if expression is None or isinstance(expression, n.Literal):
        return True
    if isinstance(expression, n.Ref):
        return expression.variable.space is t.Space.PRIVATE
    if isinstance(expression, n.Address) or (
        expression.operands
        and isinstance(expression.operands[0].type, t.Array)
        and isinstance(expression, n.Cast)
    ):
        return _has_harmless_address(expression.operands[0])
    if isinstance(expression, n.Assign | n.Element):
        return False
    if isinstance(expression, n.Builtin) and n.Traits.EFFECT in expression.traits:
        return False
    if isinstance(expression, n.Call) and not _is_formula(expression.function):
        return False
    if isinstance(expression, n.Operation) and expression.operator in "/%" and not _divides(expression):
        return False
    return all(map(is_harmless, expression.operands))


def _has_harmless_address(target: n.Expr) -> bool:
    if isinstance(target, n.Member | n.Element):
        base, *index = target.operands
        is_safe = is_harmless(base) if isinstance(base.type, t.Pointer) else _has_harmless_address(base)
        return is_safe and all(map(is_harmless, index))
    return isinstance(target, n.Ref | n.Literal)


def _divides(division: n.Expr) -> bool:
    divisor = division.operands[1]
    while isinstance(divisor, n.Cast):
        divisor = divisor.operands[0]
    is_size = isinstance(divisor, n.Builtin) and divisor.name in _NEVER_ZERO
    is_positive = isinstance(divisor, n.Literal) and (divisor.value or 0) > 0
    return t.is_float(division.type) or is_size or is_positive


def _is_formula(function: n.Function) -> bool:
    if function.is_formula is None:
        code = [statement for statement in function.body if not isinstance(statement, n.Comment)]
        function.is_formula = (
            len(code) == 1 and isinstance(code[0], n.Return) and is_harmless(code[0].expression)
        )
    return function.is_formula


def is_harmless_step(expression: n.Expr | None) -> bool:
    """Whether this is a harmless assignment to a private variable."""
    if not isinstance(expression, n.Assign) or not isinstance(expression.operands[0], n.Ref):
        return False
    can_trap = expression.operator in ("/=", "%=") and not _divides(expression)
    return not can_trap and all(map(is_harmless, expression.operands))


@dataclass
class Uniformity:
    """Of one function. It only ever learns that more is varying, so it is asked until that stops."""

    varying: set[n.Variable] = field(default_factory=set)

    def escape(self, function: n.Function) -> None:
        """A variable whose address is taken may change anywhere."""
        for part in b.expressions(function.body):
            if isinstance(part, n.Address) or (
                isinstance(part, n.Cast) and isinstance(part.operands[0].type, t.Array)
            ):
                self.varying.update(filter(None, [private_variable(part.operands[0])]))

    def varies(self, expression: n.Expr | None) -> bool:
        return any(
            (isinstance(part, n.Ref) and part.variable in self.varying)
            or (isinstance(part, n.Ref | n.Element | n.Member) and b.is_volatile(part))
            or n.Traits.VARYING in b.traits_of([part])
            for part in b.parts(expression)
        )

    def learn(self, expression: n.Expr | None, in_some_threads: bool) -> None:
        """From the assignments within an expression."""
        if expression is None:
            return
        variable = private_variable(expression.operands[0]) if isinstance(expression, n.Assign) else None
        if variable and (in_some_threads or self.varies(expression)):
            self.varying.add(variable)
        for position, operand in enumerate(expression.operands):
            is_chosen = position > 0 and is_conditional(expression) and self.varies(expression.operands[0])
            self.learn(operand, in_some_threads or is_chosen)

    def follow(self, statement: n.Stmt, in_some_threads: bool) -> set[n.Stmt]:
        """Learn from a statement with no collective in it, and give the jumps that only some threads take."""
        if isinstance(statement, n.Declare) and (in_some_threads or self.varies(statement.expression)):
            self.varying.add(statement.variable)
        if not statement.bodies:
            self.learn(statement.expression, in_some_threads)
            return set(b.exits_of(statement)) if in_some_threads else set()
        is_split = in_some_threads or self.varies(statement.expression) or _polls(statement)
        self.learn(statement.expression, is_split if isinstance(statement, n.Loop) else in_some_threads)
        jumps = {jump for body in statement.bodies for child in body for jump in self.follow(child, is_split)}
        if not is_split and any(not isinstance(jump, n.Return) for jump in jumps):
            return self.follow(statement, in_some_threads=True)
        return jumps


def _polls(statement: n.Stmt) -> bool:
    """`if (*done) return;` is a race that does no harm in CUDA, but threads may well see different values."""
    parts = b.parts(statement.expression) if isinstance(statement, n.If) else []
    loads = (part for part in parts if isinstance(part, n.Element | n.Ref) and not private_variable(part))
    return any(True for _ in loads) and any(isinstance(jump, n.Return) for jump in b.exits_of(statement))


def is_conditional(expression: n.Expr) -> bool:
    """Whether the first operand decides if the others are evaluated."""
    return isinstance(expression, n.Select) or (
        isinstance(expression, n.Operation) and expression.operator in ("&&", "||")
    )
