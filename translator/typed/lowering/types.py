"""C++ types as C types. A reference is a pointer, an enum its integer, and a base class a first member."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from translator.typed.front.clang_type import ClangType
from translator.typed.front.cuda_headers import is_own_header
from translator.typed.front.cursor import Cursor, Place
from translator.typed.front.kinds import K, T
from translator.typed.ir import types as t
from translator.typed.ir.span import Span
from translator.typed.refusal import Construct, Refusal

_SCALARS: dict[int, t.Type] = {
    **{T.VOID: t.VOID, 3: t.BOOL, 4: t.UCHAR, 5: t.UCHAR, 6: t.USHORT, 7: t.UINT, 8: t.USHORT, 9: t.UINT},
    **{10: t.ULONG, 11: t.ULONG, 13: t.CHAR, 14: t.CHAR, 15: t.INT, 16: t.SHORT, 17: t.INT, 18: t.LONG},
    **{19: t.LONG, 21: t.FLOAT, 22: t.DOUBLE, T.LONG_DOUBLE: t.DOUBLE, T.NULLPTR: t.Pointer(t.VOID)},
}
_UNSIGNED_OF_SIZE = {scalar.size: scalar for scalar in (t.UCHAR, t.USHORT, t.UINT, t.ULONG)}
_NOISE = re.compile(
    r"\(anonymous namespace\)|\b(const|volatile|struct|uncuda|uncuda_cl|uncuda_device|cooperative_groups)\b"
)
_UNNAMED = re.compile(r"\((lambda|anonymous|unnamed)[^()]* at [^()]*\)")
_LONGEST_NAME = 48
LIBRARY_PREFIX = "uc_"


@lru_cache(maxsize=10_000)
def identifier(spelling: str) -> str:
    """A C++ name with scopes and template arguments, as one word."""
    plain = _UNNAMED.sub(r"\1", _NOISE.sub("", spelling)).replace("unsigned ", "u").replace("-", "m")
    if plain.isascii() and plain.isidentifier():
        return plain
    return "_".join(re.findall(r"[A-Za-z0-9]+(?:_[A-Za-z0-9]+)*", plain))[:_LONGEST_NAME] or "unnamed"


def qualifiers_of(type_: ClangType) -> tuple[str, ...]:
    return ("const",) * type_.is_const + ("volatile",) * type_.ask("isVolatileQualifiedType")


def pattern_of(declaration: Cursor) -> Cursor:
    """Return the template of a class instance, since libclang lists no members of an instance but its fields."""
    while declaration.template is not None and all(child.is_attribute for child in declaration.children):
        declaration = declaration.template.definition or declaration.template
    return declaration


def _refuse_long_double(type_: ClangType) -> None:
    """Refuse a long double in memory, which has the host's format. As a value it is a double, as in CUDA."""
    if type_.kind == T.LONG_DOUBLE:
        raise Refusal.of(Construct.STORED_LONG_DOUBLE)


class Types:
    def __init__(self, span: Callable[[Place, Place], Span] | None = None) -> None:
        self._span = span
        self._lowered: dict[int, t.Type] = {}
        self._records: dict[int, t.Record] = {}
        self._bytes: dict[int, t.Record] = {}
        self._refused: dict[int, Refusal] = {}
        self._fields: dict[int, t.Field] = {}
        self.origins: dict[t.Record, ClangType] = {}
        self.cursors: dict[t.Field, Cursor] = {}
        self.unknown_bases: dict[t.Record, list[Cursor]] = {}
        """The bases that depend on a template's arguments, and show themselves only in conversions."""

    def lower(self, type_: ClangType) -> t.Type:
        found = _SCALARS.get(type_.kind) or self._lowered.get(type_.key)
        if found is None:
            found = self._lowered[type_.key] = self._compound(type_)
        return found

    def record(self, type_: ClangType) -> t.Record:
        declaration = type_.declaration
        if refusal := self._refused.get(declaration.key):
            raise refusal.at(None)
        if declaration.key not in self._records:
            is_library = is_own_header(declaration.place.file)
            name = identifier(type_.spelling)
            record = self._records[declaration.key] = t.Record(
                LIBRARY_PREFIX + name.lstrip("_") if is_library else name,
                max(type_.ask("Type_getSizeOf"), 1),
                max(type_.ask("Type_getAlignOf"), 1),
                declaration.kind == K.UNION,
                may_alias=is_library,
            )
            self.origins[record] = type_
            try:
                self._fill(record, type_, declaration)
            except Refusal as refusal:
                self._refused[declaration.key] = refusal
                raise
        return self._records[declaration.key]

    def bytes(self, length: int) -> t.Record:
        """Return a record of this many bytes, for a `memcpy` as one assignment."""
        members = [t.Field("bytes", t.Array(t.UCHAR, length), 0)]
        return self._bytes.setdefault(
            length, t.Record(f"{LIBRARY_PREFIX}bytes_{length}", length, 1, fields=members, may_alias=True)
        )

    def field(self, declaration: Cursor) -> tuple[t.Record, t.Field]:
        assert declaration.parent is not None
        return self.record(declaration.parent.type), self._fields[declaration.key]

    def path(self, outer: t.Record, inner: t.Record) -> list[t.Field] | None:
        """The bases and anonymous members that lead from a class to one within it."""
        if outer is inner:
            return []
        for field in outer.fields:
            rest = (
                self.path(field.type, inner) if field.is_nested and isinstance(field.type, t.Record) else None
            )
            if rest is not None:
                return [field, *rest]
        return None

    def discover_base(self, derived: t.Record, base: t.Record) -> list[t.Field]:
        """Return the fields that lead to a base class. A dependent base is added when code first converts to it."""
        if (known := self.path(derived, base)) is not None:
            return known
        open_ones = [record for record in self._with_bases(derived) if self.unknown_bases.get(record)]
        for record in open_ones:
            wanted = self.origins[base].declaration.name
            is_direct = any(re.search(rf"\b{wanted}\b", found.name) for found in self.unknown_bases[record])
            is_free = all(field.offset >= base.size for field in record.fields)
            if is_free and len(self.unknown_bases[record]) == 1 and (is_direct or len(open_ones) == 1):
                record.fields.insert(0, t.Field("base", base, 0, is_nested=True))
                del self.unknown_bases[record]
                return self.discover_base(derived, base)
        raise Refusal(f"uncuda cannot tell where {base.name} lies within {derived.name}. Make it a member.")

    def is_empty(self, record: t.Record) -> bool:
        return not record.fields and record.size == 1

    def _with_bases(self, record: t.Record) -> Iterator[t.Record]:
        yield record
        for field in record.fields:
            if field.is_nested and isinstance(field.type, t.Record):
                yield from self._with_bases(field.type)

    def _compound(self, type_: ClangType) -> t.Type:
        if type_.kind == T.FUNCTION or (type_.kind == T.POINTER and type_.pointee.kind == T.FUNCTION):
            return t.ULONG  # See function_values.py.
        if type_.kind == T.POINTER or type_.is_reference:
            _refuse_long_double(type_.pointee)
            return t.Pointer(self.lower(type_.pointee), qualifiers_of(type_.pointee))
        if type_.kind in (T.ARRAY, T.OPEN_ARRAY):
            _refuse_long_double(type_.element)
            return t.Array(self.lower(type_.element), max(type_.ask("getArraySize"), 0))
        if type_.kind == T.RECORD:
            return t.HALF if type_.spelling.endswith("uncuda_device::f16") else self.record(type_)
        if type_.kind == T.ENUM:
            declaration = type_.declaration
            integer = self.lower(declaration.enum_type)
            values = (child.ask("getEnumConstantDeclValue") for child in declaration.children)
            return t.INT if integer == t.UINT and all(0 <= value < 1 << 31 for value in values) else integer
        if type_.kind == T.OVERLOADS:
            raise Refusal.of(Construct.OVERLOAD_IN_BRACES)
        raise Refusal.of(Construct.OTHER_TYPE, type_.spelling)

    def _fill(self, record: t.Record, type_: ClangType, declaration: Cursor) -> None:
        end = 0
        for child in pattern_of(declaration.definition or declaration).children:
            is_method = child.kind in (K.METHOD, K.DESTRUCTOR)
            if (is_method and child.ask("CXXMethod_isVirtual")) or child.ask("isVirtualBase"):
                raise Refusal.of(Construct.VIRTUAL, type_.spelling)
            if child.kind == K.BASE and child.type.kind != T.RECORD:
                self.unknown_bases.setdefault(record, []).append(child)
            elif child.kind == K.BASE and not self.is_empty(base := self.record(child.type)):
                offset = -(-end // base.alignment) * base.alignment
                record.fields.append(t.Field("base", base, offset, is_nested=True))
                end = offset + base.size
        for cursor in type_.fields:
            field = self._fields[cursor.key] = self._field(cursor)
            self.cursors[field] = cursor
            if field.bits:
                end = self._hold_bits(record, field, end)
                continue
            if field.offset < end and not record.is_union:
                raise self._overlap(record, field)
            if t.size_of(field.type):
                record.fields.append(field)
            end = field.offset + t.size_of(field.type)

    def _field(self, cursor: Cursor) -> t.Field:
        _refuse_long_double(cursor.type)
        type_, bit = self.lower(cursor.type), cursor.ask("Cursor_getOffsetOfField")
        is_anonymous = isinstance(type_, t.Record) and cursor.type.declaration.ask(
            "Cursor_isAnonymousRecordDecl"
        )
        field = t.Field("unnamed" if is_anonymous else cursor.name, type_, bit // 8, bool(is_anonymous))
        field.is_volatile = "volatile" in qualifiers_of(cursor.type)
        if cursor.ask("Cursor_isBitField"):
            if cursor.type.kind == T.ENUM:  # `lower` may give it a sign, which its top bit is not.
                field.type = self.lower(cursor.type.declaration.enum_type)
            unit = 8 * t.size_of(type_)
            field.offset, field.bits = (
                bit // unit * unit // 8,
                (bit % unit, cursor.ask("getFieldDeclBitWidth")),
            )
        return field

    def _hold_bits(self, record: t.Record, field: t.Field, end: int) -> int:
        """Add the word that holds a bit-field, unless it is there already. Return where the fields now end."""
        word = _UNSIGNED_OF_SIZE[t.size_of(field.type)]
        if any(f.name == "bits" and (f.offset, f.type) == (field.offset, word) for f in record.fields):
            return end
        if field.offset < end and not record.is_union:
            raise self._overlap(record, field)
        record.fields.append(t.Field("bits", word, field.offset))
        return field.offset + word.size

    def _overlap(self, record: t.Record, field: t.Field) -> Refusal:
        """Return the error, placed at a member, that it shares its bytes with what comes before it."""
        cursor, last = self.cursors[field], record.fields[-1] if record.fields else None
        name = f"`{field.name}`" if field.name else "an unnamed bit-field"
        owner = self.origins[record].spelling
        if last is None or (last.is_nested and last not in self.cursors):
            message = f"{name} of {owner} lies in its base's padding. Reorder the members."
        elif last in self.cursors:
            message = (
                f"{name} of {owner} is a bit-field whose word also holds `{last.name}`. "
                f"Give it a narrower type, or put `{cursor.type.spelling} : 0;` before it."
            )
        elif field.bits:
            message = (
                f"{name} of {owner} is a bit-field of type `{cursor.type.spelling}`, and shares a word with "
                "bit-fields of a type of another size. Give them all one type."
            )
        else:
            message = (
                f"{name} of {owner} lies within the {t.size_of(last.type)}-byte word of the bit-fields before it. "
                "Make it a bit-field of their type, or give them a narrower one."
            )
        span = self._span(cursor.place, cursor.place) if self._span and not cursor.is_system else None
        return Refusal(message, span)
