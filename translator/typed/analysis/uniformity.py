"""Which variables of one function have the same value in all threads of a block."""

from dataclasses import dataclass, field

from translator.cuda.intrinsics import Trait
from translator.typed.ir import nodes as n
from translator.typed.ir import types as t
from translator.typed.ir import walk


def is_collective(statement: n.Stmt) -> bool:
    return holds_collective(statement.expression) or any(
        is_collective(inner) for body in statement.bodies for inner in body
    )


def holds_collective(expression: n.Expr | None) -> bool:
    return Trait.COLLECTIVE in walk.traits_of(walk.parts(expression))


def private_variable(target: n.Expr) -> n.Variable | None:
    root = walk.root_of(target)
    return root.variable if isinstance(root, n.Ref) and root.variable.space is t.Space.PRIVATE else None


@dataclass
class Uniformity:
    """The set of varying variables only grows, so a caller repeats its walk until that set stops changing."""

    varying: set[n.Variable] = field(default_factory=set)
    flags: set[n.Variable] = field(default_factory=set)
    """The device variables and pointers that the function stores to, and the variables that hold a flag of theirs."""

    def solve(self, function: n.Function) -> None:
        """Find all of a function's varying variables."""
        self.escape(function)
        count = None
        while count != (count := len(self.varying)):
            jumps = [jump for statement in function.body for jump in self.follow(statement, False)]
            if any(isinstance(jump, n.Goto) for jump in jumps):
                self.follow(n.Block(bodies=[function.body]), in_some_threads=True)

    def splits(self, branch: n.Stmt) -> bool:
        """Whether threads may disagree on the condition of an `if`, a loop or a switch."""
        return self.varies(branch.expression) or _polls(branch) or self._leaves_on_flag(branch)

    def _leaves_on_flag(self, branch: n.Stmt) -> bool:
        """Whether this is like `while (!*found)` or `if (*found) break;`, where another thread may set the flag."""
        if not self.flags or not self._reads_flag(branch.expression):
            return False
        return isinstance(branch, n.Loop) or bool(walk.exits_of(branch))

    def _reads_flag(self, expression: n.Expr | None) -> bool:
        return any(_flag_at(part) in self.flags for part in walk.parts(expression))

    def _find_flags(self, function: n.Function) -> None:
        for part in walk.expressions(function.body):
            is_atomic = isinstance(part, n.IntrinsicCall) and Trait.ATOMIC in part.intrinsic.traits
            if is_atomic or (isinstance(part, n.Assign) and not private_variable(part.operands[0])):
                bases = (inner for inner in walk.parts(part.operands[0]) if isinstance(inner, n.Ref))
                self.flags.update(
                    base.variable
                    for base in bases
                    if base.variable.space is t.Space.GLOBAL or isinstance(base.type, t.Pointer)
                )
        for statement in walk.statements(function.body):
            if isinstance(statement, n.Declare) and self._reads_flag(statement.expression):
                self.flags.add(statement.variable)

    def varying_parameters(self, call: n.Call) -> list[n.Variable]:
        pairs = zip(call.function.parameters, call.operands, strict=True)
        return [parameter for parameter, argument in pairs if self.varies(argument)]

    def escape(self, function: n.Function) -> None:
        """Mark the variables whose address is taken, since they may change anywhere."""
        self._find_flags(function)
        for part in walk.expressions(function.body):
            if isinstance(part, n.Address) or (
                isinstance(part, n.Cast) and isinstance(part.operands[0].type, t.Array)
            ):
                self.varying.update(filter(None, [private_variable(part.operands[0])]))

    def varies(self, expression: n.Expr | None) -> bool:
        parts = walk.parts(expression)
        for part in parts:
            if type(part) in walk.PLACES and (
                (isinstance(part, n.Ref) and part.variable in self.varying) or walk.is_volatile(part)
            ):
                return True
        return Trait.VARIES in walk.traits_of(parts)

    def learn(self, expression: n.Expr | None, in_some_threads: bool) -> None:
        """Mark the variables that an expression assigns varying values to, or assigns in only some threads."""
        if expression is None:
            return
        variable = private_variable(expression.operands[0]) if isinstance(expression, n.Assign) else None
        if variable and (in_some_threads or self.varies(expression)):
            self.varying.add(variable)
        for position, operand in enumerate(expression.operands):
            if operand.operands:
                is_chosen = (
                    position > 0 and is_conditional(expression) and self.varies(expression.operands[0])
                )
                self.learn(operand, in_some_threads or is_chosen)

    def follow(self, statement: n.Stmt, in_some_threads: bool) -> set[n.Stmt]:
        """Learn from a statement, and return the jumps out of it that only some threads take."""
        if isinstance(statement, n.Declare) and (in_some_threads or self.varies(statement.expression)):
            self.varying.add(statement.variable)
        if not statement.bodies:
            self.learn(statement.expression, in_some_threads)
            return set(walk.exits_of(statement)) if in_some_threads else set()
        is_split = in_some_threads or self.splits(statement)
        self.learn(statement.expression, is_split if isinstance(statement, n.Loop) else in_some_threads)
        jumps = {jump for body in statement.bodies for child in body for jump in self.follow(child, is_split)}
        if not is_split and any(not isinstance(jump, n.Return) for jump in jumps):
            return self.follow(statement, in_some_threads=True)
        return jumps and jumps.intersection(walk.exits_of(statement))


def _polls(statement: n.Stmt) -> bool:
    """Whether this is like `if (*done) return;`, a benign race in CUDA in which threads may see different values."""
    parts = walk.parts(statement.expression) if isinstance(statement, n.If) else []
    loads = (part for part in parts if isinstance(part, n.Element | n.Ref) and not private_variable(part))
    return any(True for _ in loads) and any(isinstance(jump, n.Return) for jump in walk.exits_of(statement))


def _flag_at(part: n.Expr) -> n.Variable | None:
    """Return the variable of `x`, or the pointer of `*p` and `p[0]`."""
    is_fixed = isinstance(part, n.Element) and all(
        isinstance(index, n.Literal) for index in part.operands[1:]
    )
    base = part.operands[0] if is_fixed else part
    return base.variable if isinstance(base, n.Ref) and is_fixed == isinstance(base.type, t.Pointer) else None


def is_conditional(expression: n.Expr) -> bool:
    """Whether the first operand decides if the others are evaluated."""
    return isinstance(expression, n.Select) or (
        isinstance(expression, n.Operation) and expression.operator in ("&&", "||")
    )
