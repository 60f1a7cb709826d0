"""C's types, with the layout that the host gives them."""

from dataclasses import dataclass, field
from enum import IntFlag


class Space(IntFlag):
    """Where a pointer may point. Several at once is the generic address space."""

    GLOBAL = 1
    LOCAL = 2
    CONSTANT = 4
    PRIVATE = 8
    GENERIC = GLOBAL | LOCAL | PRIVATE


@dataclass(frozen=True)
class Scalar:
    name: str
    size: int

    @property
    def is_float(self) -> bool:
        return self.name in ("float", "double")

    @property
    def is_unsigned(self) -> bool:
        return self.name.startswith("u")


@dataclass(frozen=True)
class Pointer:
    to: "Type"
    qualifiers: tuple[str, ...] = field(default=(), compare=False)
    """Those of what it points to."""


@dataclass(frozen=True)
class Array:
    of: "Type"
    length: int


@dataclass(eq=False)
class Field:
    name: str
    type: "Type"
    offset: int
    is_nested: bool = False
    """A base class or an anonymous member, whose fields C++ reaches without naming it."""
    is_volatile: bool = False
    bits: tuple[int, int] | None = None
    """A bit-field's first bit and width. Such a field is no member: it lies within one at its offset."""


@dataclass(eq=False)
class Record:
    name: str
    size: int
    alignment: int
    is_union: bool = False
    fields: list[Field] = field(default_factory=list)
    may_alias: bool = False


Type = Scalar | Pointer | Array | Record

VOID, BOOL = Scalar("void", 0), Scalar("bool", 1)
CHAR, UCHAR = Scalar("char", 1), Scalar("uchar", 1)
SHORT, USHORT = Scalar("short", 2), Scalar("ushort", 2)
INT, UINT = Scalar("int", 4), Scalar("uint", 4)
LONG, ULONG = Scalar("long", 8), Scalar("ulong", 8)
FLOAT, DOUBLE = Scalar("float", 4), Scalar("double", 8)
HALF = Scalar("half", 2)
"""Only ever pointed to."""
ALIGNED_BYTES = Scalar("uint4", 16)
"""What dynamic shared memory is made of, so that it is aligned as in CUDA."""
POINTER_SIZE = 8


def size_of(type_: Type) -> int:
    if isinstance(type_, Array):
        return type_.length * size_of(type_.of)
    return POINTER_SIZE if isinstance(type_, Pointer) else type_.size


def alignment_of(type_: Type) -> int:
    element = innermost(type_)
    return element.alignment if isinstance(element, Record) else size_of(element)


def innermost(type_: Type) -> Type:
    """An array's element, through all dimensions."""
    return innermost(type_.of) if isinstance(type_, Array) else type_


def parts_of(type_: Type) -> list[Type]:
    """The types that a type holds or points to directly."""
    if isinstance(type_, Record):
        return [member.type for member in type_.fields]
    return [type_.to] if isinstance(type_, Pointer) else [type_.of] if isinstance(type_, Array) else []


def holds_pointer(type_: Type) -> bool:
    return isinstance(type_, Pointer) or any(map(holds_pointer, parts_of(type_)))


def is_float(type_: Type) -> bool:
    return isinstance(type_, Scalar) and type_.is_float


def short_name(type_: Type) -> str:
    """A word for a type, to tell instances and overloads apart."""
    if isinstance(type_, Pointer):
        return f"{short_name(type_.to)}_ptr"
    return f"{short_name(type_.of)}_{type_.length}" if isinstance(type_, Array) else type_.name
