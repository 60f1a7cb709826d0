"""C's types, with the layout that the host gives them."""

from dataclasses import dataclass, field
from enum import IntFlag


class Space(IntFlag):
    """Where a pointer may point. A pointer with several is generic."""

    GLOBAL = 1
    SHARED = 2
    CONSTANT = 4
    PRIVATE = 8
    GENERIC = GLOBAL | SHARED | PRIVATE


@dataclass(frozen=True, eq=False)
class Scalar:
    """There is one of each, so they compare by identity."""

    name: str
    """The kind and the bits, as in `u32`."""
    size: int
    cuda_name: str

    @property
    def is_float(self) -> bool:
        return self.name in ("f32", "f64")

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

VOID, BOOL = Scalar("void", 0, "void"), Scalar("bool", 1, "bool")
CHAR, UCHAR = Scalar("i8", 1, "char"), Scalar("u8", 1, "unsigned char")
SHORT, USHORT = Scalar("i16", 2, "short"), Scalar("u16", 2, "unsigned short")
INT, UINT = Scalar("i32", 4, "int"), Scalar("u32", 4, "unsigned int")
LONG, ULONG = Scalar("i64", 8, "long"), Scalar("u64", 8, "unsigned long")
FLOAT, DOUBLE = Scalar("f32", 4, "float"), Scalar("f64", 8, "double")
HALF = Scalar("f16", 2, "half")
"""Only ever pointed to. `__half` is a record that holds its bits."""
ALIGNED_BYTES = Scalar("b128", 16, "uint4")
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
    if isinstance(type_, Scalar):
        return type_.cuda_name.replace("unsigned ", "u")
    return f"{short_name(type_.of)}_{type_.length}" if isinstance(type_, Array) else type_.name
