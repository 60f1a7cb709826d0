"""What lowering remembers: of the compiled file, and of the function in hand."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field

from translator.typed.front.cursor import Cursor
from translator.typed.front.parse import Parsed
from translator.typed.ir import nodes as n
from translator.typed.ir.build import ref
from translator.typed.ir.types import Field, Record, Type
from translator.typed.lowering.spelling import Spelling
from translator.typed.lowering.types import Types

THIS = 0
"""Stands for `this` among the keys of a lambda's captures."""


@dataclass(frozen=True)
class Capture:
    field: Field
    is_reference: bool


@dataclass
class Unit:
    parsed: Parsed
    spelling: Spelling
    copied_to: Container[str]
    """At least the variables that the host may write, even if they are const."""
    has_tables: bool
    """Whether constants may go into `__constant` memory, which no pointer can share with another space."""
    types: Types = field(default_factory=Types)
    functions: dict[object, n.Function | n.Refusal | None] = field(default_factory=dict)
    """None while the function is being lowered."""
    variables: dict[int, n.Variable] = field(default_factory=dict)
    """Those that outlive a call: shared and device variables, and constant tables."""
    declarations: dict[n.Variable, Cursor] = field(default_factory=dict)
    captures: dict[Record, dict[int, Capture]] = field(default_factory=dict)
    unprobed: set[str] = field(default_factory=set)
    """Instances of class templates whose default constructor is needed, and was not seen."""
    undefined: set[str] = field(default_factory=set)
    """The user's functions and variables that are only declared here."""


@dataclass
class Frame:
    unit: Unit
    function: n.Function
    names: dict[int, Callable[[], n.Expr]] = field(default_factory=dict)
    """For each local declaration, and for THIS, what makes an expression of it."""
    temporaries: list[n.Variable] = field(default_factory=list)
    to_destroy: list[n.Variable] = field(default_factory=list)
    returns_reference: bool = False
    is_constant: bool = False
    """Whether this is a table's initializer, in which calls must be worked out."""

    def temporary(self, type_: Type, name: str = "temporary") -> n.Variable:
        self.temporaries.append(n.Variable(name, type_))
        return self.temporaries[-1]

    def type_of(self, cursor: Cursor) -> Type:
        return self.unit.types.lower(cursor.type)

    def parameter(self, name: str, type_: Type) -> n.Expr:
        self.function.parameters.append(n.Variable(name, type_))
        return ref(self.function.parameters[-1])
