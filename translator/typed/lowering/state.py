"""The state that lowering keeps."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field

from translator.typed.front.cursor import Cursor, Place
from translator.typed.front.parse import Parsed
from translator.typed.front.probes import Probe, SpecialMember
from translator.typed.ir import nodes as n
from translator.typed.ir.build import ref
from translator.typed.ir.span import Span
from translator.typed.ir.types import Field, Record, Type
from translator.typed.lowering.spelling import Spelling
from translator.typed.lowering.types import Types
from translator.typed.refusal import Refusal

THIS = 0
"""Stands for `this` among the keys of a lambda's captures."""


@dataclass(frozen=True)
class Capture:
    field: Field
    is_reference: bool


@dataclass
class Unit:
    """The state of lowering one compiled file."""

    parsed: Parsed
    spelling: Spelling
    span: Callable[[Place, Place], Span]
    copied_to: Container[str]
    """At least the variables that the host may write, even if they are const."""
    largest_table: int | None
    has_spans: bool
    """See `lower_file` for both."""
    types: Types = field(init=False)
    functions: dict[object, n.Function | Refusal | None] = field(default_factory=dict)
    """None while the function is being lowered."""
    variables: dict[int, n.Variable] = field(default_factory=dict)
    """Those that outlive a call: shared and device variables, and constant tables."""
    declarations: dict[n.Variable, Cursor] = field(default_factory=dict)
    overloads: dict[int, Cursor] = field(default_factory=dict)
    """The declarations of the intrinsics that are called, by key."""
    captures: dict[Record, dict[int, Capture]] = field(default_factory=dict)
    unprobed: set[Probe] = field(default_factory=set)
    """The special members of template instances that are needed, and were not seen."""
    unseen_copies: dict[int, Refusal] = field(default_factory=dict)
    """By the key of the class. Lowering goes on without them, so that one more parse can show all."""
    undefined: set[str] = field(default_factory=set)
    """The user's functions and variables that are only declared here."""
    addressed: dict[int, Cursor] = field(default_factory=dict)
    """The functions whose address is taken, in the order of their numbers."""
    called: dict[int, Cursor] = field(default_factory=dict)
    """The declarations of the user's functions that were lowered."""
    calls_through_pointers: bool = False

    def __post_init__(self) -> None:
        self.types = Types(self.span)

    def special_member(self, member: SpecialMember, instance: Cursor) -> Cursor | None:
        """Return a member of a template's instance, or None after asking the next parse to show it."""
        found = self.parsed.probed.get((member.name, instance.key))
        if found is None:
            self.unprobed.add((member.name, instance.type.spelling))
        return found

    def span_of(self, cursor: Cursor) -> Span:
        return self.span(*cursor.written_range)

    def start_of(self, cursor: Cursor) -> Span:
        """Where a diagnostic about a cursor points: a declaration's or a member's name, or else its start."""
        return self.span(cursor.place, cursor.place)


@dataclass
class Frame:
    """The state of lowering one function."""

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
        self.temporaries.append(n.Variable(name, type_, is_temporary=True))
        return self.temporaries[-1]

    def type_of(self, cursor: Cursor) -> Type:
        return self.unit.types.lower(cursor.type)

    def parameter(self, name: str, type_: Type) -> n.Expr:
        self.function.parameters.append(n.Variable(name, type_))
        return ref(self.function.parameters[-1])
