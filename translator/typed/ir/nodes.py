"""Expressions, statements and functions. Nodes compare by identity."""

from dataclasses import dataclass, field

from translator.cuda.intrinsics import Intrinsic, Op, Trait
from translator.typed.ir.span import Span
from translator.typed.ir.types import Field, Space, Type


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
    is_const: bool = False
    """Whether a local or a parameter was declared so. Passes may still assign to it."""
    is_reference: bool = False
    """Whether a pointer stands for a reference, or for `this`."""
    is_temporary: bool = False
    """Whether uncuda made it up, to hold a value within one expression."""


@dataclass(eq=False)
class Expr:
    type: Type
    operands: list["Expr"]
    span: Span | None = field(default=None, kw_only=True)
    """None only in a new node, until `walk.inherit_spans` gives it that of the code around it."""


@dataclass(eq=False)
class Literal(Expr):
    value: int | float | None
    digits: str = ""
    """The user's spelling without a suffix, where it is worth keeping: `0xff`, `1e-3`, `'a'`."""
    name: str = ""
    """The macro, enumerator, const variable or template argument that it was written as."""
    is_macro: bool = False


@dataclass(eq=False, kw_only=True)
class String(Literal):
    text: str
    """In quotes, with C's escapes."""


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
class IntrinsicCall(Expr):
    """A row of the table of intrinsics, applied to all its operands. `threadIdx.y` has the operand 1."""

    intrinsic: Intrinsic
    overload: int = 0
    """Identifies the declaration that was called, for `Module.body_of`."""


@dataclass(eq=False)
class ExternalCall(Expr):
    """A call of a system function that has neither a body nor a row. Each target supplies or refuses it."""

    name: str
    """With its scopes."""
    traits: Trait = Trait.EFFECT | Trait.VARIES


@dataclass(eq=False)
class Stmt:
    expression: Expr | None = None
    bodies: list[list["Stmt"]] = field(default_factory=list)
    span: Span | None = field(default=None, kw_only=True)


@dataclass(eq=False, kw_only=True)
class Declare(Stmt):
    variable: Variable


class Evaluate(Stmt):
    pass


class Block(Stmt):
    pass


class If(Stmt):
    """Its two bodies are the `then` and the `else`."""


@dataclass(eq=False, kw_only=True)
class Loop(Stmt):
    """Its three bodies are the initialization, the loop's body and the step. With no expression it is endless."""

    tests_last: bool = False
    unroll: int | None = None
    """The count of its `#pragma unroll`, or 0 if that has none."""


class Switch(Stmt):
    pass


class Case(Stmt):
    """A label in a switch. `default` has no expression."""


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
    span: Span
    """Of its name."""
    parameters: list[Variable] = field(default_factory=list)
    body: list[Stmt] = field(default_factory=list)
    comment: str = ""
    is_kernel: bool = False
    is_library: bool = False
    """Whether it comes from a system header or one of uncuda's."""
    annotations: tuple[str, ...] = ()
    """The `annotate` attributes of its definition."""
    implements: Op | None = None
    """The operation that a target has replaced with this function."""
    has_spans: bool = True
    """Whether its statements and expressions have them."""

    # `analysis.calls.summarize` keeps these up to date.
    callees: list["Function"] = field(default_factory=list)
    traits: Trait = Trait.NONE
    """Those of all intrinsics that it reaches."""
    ops: set[Op] = field(default_factory=set)
    """Their operations."""
    is_harmless: bool = False
    """Whether it only returns a value that an idle thread may compute."""
