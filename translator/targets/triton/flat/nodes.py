"""Expressions and statements. Constants and operations compare by value, and all else by identity."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from typing import ClassVar, TypeGuard

from translator.typed.ir import types as t
from translator.typed.ir.span import Span

Kind = t.Scalar | t.Pointer
"""What a Triton tensor can hold. A pointer points to a scalar."""
Bounds = tuple[int, int]
BFLOAT = t.Scalar("bf16", 2, "__nv_bfloat16")
FORMULA_MARK = "@"
"""Starts the name of a call of a formula, until printing gives that its name in Python."""


class Does(Flag):
    NOTHING = 0
    READ = auto()
    WRITE = auto()
    """It changes memory or orders accesses to it, so it may not be dropped or moved."""
    VARY = auto()
    """Its result is a vector, whatever its operands are."""
    AGREE = auto()
    """Its result is a scalar, whatever its operands are."""
    EXCHANGE = auto()
    """It reads the operands of other threads."""
    MASK = auto()
    """It must know which threads run it. The last pass adds that as its last operand."""


@dataclass(frozen=True)
class Const:
    type: Kind
    value: int | float
    name: str = field(default="", compare=False)
    digits: str = field(default="", compare=False)
    args: ClassVar[tuple["Expr", ...]] = ()


@dataclass(eq=False)
class Var:
    name: str
    type: Kind
    is_temporary: bool = False
    """Whether the user never named it, so that its value may take its place."""
    is_fixed: bool = False
    """Whether it keeps its first value for as long as it is in scope."""
    definition: "Expr | None" = None
    """That value, if it is no parameter."""
    bounds: Bounds | None = None
    known: Const | None = None
    args: ClassVar[tuple["Expr", ...]] = ()


@dataclass(frozen=True)
class Op:
    name: str
    """One of C's operators, a word that the printer knows, or the Python function to call."""
    type: Kind
    args: tuple["Expr", ...] = ()
    does: Does = Does.NOTHING
    keywords: str = ""
    """Further arguments, as Python."""


Expr = Const | Var | Op
TRUE, FALSE = Const(t.BOOL, 1), Const(t.BOOL, 0)


@dataclass(eq=False)
class Stmt:
    value: Expr = TRUE
    bodies: list[list["Stmt"]] = field(default_factory=list)
    span: Span | None = field(default=None, kw_only=True)


@dataclass(eq=False, kw_only=True)
class Declare(Stmt):
    """From here on, nothing needs the values that these variables had."""

    variables: list[Var]


@dataclass(eq=False, kw_only=True)
class Assign(Stmt):
    target: Var


class Effect(Stmt):
    pass


class If(Stmt):
    pass


@dataclass(eq=False, kw_only=True)
class Loop(Stmt):
    """A `while` whose condition touches no memory. Its second body only steps the counter."""

    counter: Var | None = None
    """A variable that nothing else changes, and that ends with the loop."""


@dataclass(eq=False, kw_only=True)
class Range(Stmt):
    """Python's `for`, which only the last passes see. Its value holds the start, the stop and the step."""

    target: Var


class Scope(Stmt):
    """A body that an `Exit` may leave."""


@dataclass(eq=False, kw_only=True)
class Exit(Stmt):
    scope: Scope


@dataclass(eq=False, kw_only=True)
class Comment(Stmt):
    text: str
    trails: bool = False


Body = list[Stmt]


def parts(expression: Expr) -> list[Expr]:
    found = [expression]
    for part in found:
        found += part.args
    return found


def variables(expression: Expr) -> set[Var]:
    return {part for part in parts(expression) if isinstance(part, Var)}


def operations(expression: Expr) -> list[Op]:
    return [part for part in parts(expression) if isinstance(part, Op)]


def does(expression: Expr, what: Does) -> bool:
    return any(part.does & what for part in operations(expression))


def is_op(expression: Expr, *names: str) -> TypeGuard[Op]:
    return isinstance(expression, Op) and expression.name in names


def statements(body: Iterable[Stmt]) -> Iterator[Stmt]:
    for statement in body:
        yield statement
        for inner in statement.bodies:
            yield from statements(inner)


def operations_in(body: Iterable[Stmt]) -> Iterator[Op]:
    return (part for statement in statements(body) for part in operations(statement.value))


def assigned(body: Iterable[Stmt]) -> set[Var]:
    return {statement.target for statement in statements(body) if isinstance(statement, Assign)}


def code(body: Iterable[Stmt]) -> Body:
    """The statements that do something."""
    return [statement for statement in body if not isinstance(statement, Comment | Declare)]


def changed(expression: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """Apply a change to each part, operands first."""
    if isinstance(expression, Op):
        expression = replace(expression, args=tuple(changed(arg, change) for arg in expression.args))
    return change(expression)
