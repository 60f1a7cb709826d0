"""Expressions, statements and functions. Nodes compare by identity."""

from dataclasses import dataclass, field
from enum import Flag, auto

from translator.source.codes import Code
from translator.typed.front.cursor import Place
from translator.typed.ir.types import Field, Space, Type


class Refusal(Exception):
    """Device code that has no OpenCL form. The message says why, and what to do."""

    def __init__(self, message: str, place: Place | None = None, code: Code = Code.NOT_ON_DEVICE) -> None:
        super().__init__(message)
        self.message, self.place, self.code = message, place, code


class Traits(Flag):
    NONE = 0
    VARYING = auto()
    """The result may differ between threads that pass the same arguments."""
    EFFECT = auto()
    COLLECTIVE = auto()
    """Every thread of the work-group must get there."""
    BLOCK_BARRIER = auto()
    """One that the user wrote for the whole block, as opposed to one that stands in for a warp."""
    PRINTS = auto()
    LOCKS = auto()
    FENCES = auto()


@dataclass(frozen=True)
class Constant:
    """A named number: a macro, an enumerator, a const variable or a template's argument."""

    name: str
    text: str
    is_macro: bool


@dataclass(eq=False)
class Variable:
    name: str
    type: Type
    space: Space = Space.PRIVATE
    qualifiers: tuple[str, ...] = ()
    alignment: int = 0
    """Where more than the type's was asked for."""
    host_name: str = ""
    """How the host spells a device variable."""
    is_managed: bool = False
    value: "Expr | None" = None
    """The contents of a constant table."""
    extents: tuple["Expr", ...] = ()
    """An array's lengths as the user named them."""


@dataclass(eq=False)
class Expr:
    type: Type
    operands: list["Expr"]


@dataclass(eq=False)
class Literal(Expr):
    text: str
    value: int | float | None = None
    constant: Constant | None = None


@dataclass(eq=False)
class Ref(Expr):
    variable: Variable


@dataclass(eq=False)
class Operation(Expr):
    """A unary or binary operator that neither stores nor takes or follows an address."""

    operator: str


@dataclass(eq=False)
class Assign(Expr):
    """`=`, a compound assignment, or with one operand `++`, `--`, `p++` or `p--`."""

    operator: str


@dataclass(eq=False)
class Select(Expr):
    """`a ? b : c`"""


@dataclass(eq=False)
class Sequence(Expr):
    """The comma operator."""


@dataclass(eq=False)
class Cast(Expr):
    is_implicit: bool = False
    """Whether C makes the same conversion unasked."""


@dataclass(eq=False)
class Address(Expr):
    """`&a`"""


@dataclass(eq=False)
class Element(Expr):
    """`*p`, or with two operands `p[i]`, where p is a pointer or an array."""


@dataclass(eq=False)
class Member(Expr):
    field: Field


@dataclass(eq=False)
class Aggregate(Expr):
    """The first elements of an array or a struct; the rest are zero."""

    chosen: Field | None = None
    """The member of a union."""


@dataclass(eq=False)
class Call(Expr):
    function: "Function"


@dataclass(eq=False)
class Builtin(Expr):
    """A function of OpenCL C. `name` is the whole call if it ends in a parenthesis."""

    name: str
    traits: Traits = Traits.NONE


@dataclass(eq=False)
class Stmt:
    expression: Expr | None = None
    bodies: list[list["Stmt"]] = field(default_factory=list)
    place: Place | None = None


@dataclass(eq=False, kw_only=True)
class Declare(Stmt):
    variable: Variable


class Evaluate(Stmt):
    pass


class Block(Stmt):
    pass


class If(Stmt):
    """Always with two bodies."""


@dataclass(eq=False, kw_only=True)
class Loop(Stmt):
    """The bodies are the start, the loop's own, and the step."""

    tests_last: bool = False
    pragma: str = ""


class Switch(Stmt):
    pass


class Case(Stmt):
    """`default` has no expression."""


class Return(Stmt):
    pass


class Break(Stmt):
    pass


class Continue(Stmt):
    pass


@dataclass(eq=False, kw_only=True)
class Goto(Stmt):
    label: str


@dataclass(eq=False, kw_only=True)
class Label(Stmt):
    label: str


@dataclass(eq=False, kw_only=True)
class Comment(Stmt):
    text: str
    """Empty for a blank line."""
    trails: bool = False
    """Whether it ends the line of the statement before."""


@dataclass(eq=False)
class Function:
    name: str
    result: Type
    place: Place | None
    parameters: list[Variable] = field(default_factory=list)
    body: list[Stmt] = field(default_factory=list)
    comment: str = ""
    is_kernel: bool = False
    is_library: bool = False
    is_whole_group: bool = False
    """A collective of the library, whose body every thread runs, active or not."""
    traits: Traits = Traits.NONE
    """Its own, and those of all that it calls."""
    callees: list["Function"] = field(default_factory=list)
    is_formula: bool | None = None
    """Whether it only returns a harmless value. None until the last pass, which masks, asks."""
