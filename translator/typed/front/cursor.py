"""Nodes and types of libclang's tree."""

from collections.abc import Container
from ctypes import byref, c_uint, c_void_p
from typing import NamedTuple

from translator.lazy import cached_property
from translator.typed.front.kinds import INTEGER_ARGUMENT, TYPE_ARGUMENT, K, T
from translator.typed.front.library import (
    RawCursor,
    RawLocation,
    RawType,
    clang,
    text_of,
)
from translator.typed.front.visiting import children_of, descendants_of, fields_of

_INVALID_KINDS = range(70, 74)
_EVALUATED_INTEGER, _EVALUATED_FLOAT = 1, 2


class Place(NamedTuple):
    file: str
    line: int
    column: int
    offset: int
    """In bytes of the text that libclang was given."""


_places: dict[tuple[int, int, bool], Place] = {}


def place_of(location: RawLocation, in_macro_argument: bool = False) -> Place:
    """Return where a location is. The instances of a template share their locations, so the answers are kept."""
    key = location.a, location.data, in_macro_argument
    if (place := _places.get(key)) is None:
        file, line, column, offset = c_void_p(), c_uint(), c_uint(), c_uint()
        read = clang.getFileLocation if in_macro_argument else clang.getExpansionLocation
        read(location, byref(file), byref(line), byref(column), byref(offset))
        name = text_of(clang.getFileName(file)) if file else ""
        place = _places[key] = Place(name, line.value, column.value, offset.value)
    return place


def forget_places() -> None:
    """Call this before a tree is freed, since the next may get its address."""
    _places.clear()


def _cursor(raw: RawCursor) -> "Cursor | None":
    return None if raw.kind in _INVALID_KINDS else Cursor(raw)


class Cursor:
    def __init__(self, raw: RawCursor) -> None:
        self.raw = raw
        self.kind: int = raw.kind

    @cached_property
    def key(self) -> int:
        """A number that is the same for all declarations of one entity."""
        return int(clang.getCanonicalCursor(self.raw).a or 0)

    @cached_property
    def children(self) -> list["Cursor"]:
        return list(map(Cursor, children_of(self.raw)))

    @property
    def operands(self) -> list["Cursor"]:
        return [child for child in self.children if child.is_expression]

    def descendants(self, kinds: Container[int]) -> list["Cursor"]:
        return list(map(Cursor, descendants_of(self.raw, kinds)))

    @property
    def is_attribute(self) -> bool:
        return 400 <= self.kind < 500  # libclang keeps these kinds for attributes.

    @property
    def is_expression(self) -> bool:
        return K.UNEXPOSED <= self.kind < K.UNEXPOSED_STATEMENT or self.kind == K.BIT_CAST

    @cached_property
    def name(self) -> str:
        return text_of(clang.getCursorSpelling(self.raw))

    @property
    def display_name(self) -> str:
        return text_of(clang.getCursorDisplayName(self.raw))

    @cached_property
    def type(self) -> "ClangType":
        return ClangType(clang.getCursorType(self.raw))

    @property
    def result_type(self) -> "ClangType":
        return ClangType(clang.getCursorResultType(self.raw))

    @property
    def enum_type(self) -> "ClangType":
        return ClangType(clang.getEnumDeclIntegerType(self.raw))

    @cached_property
    def referenced(self) -> "Cursor | None":
        return _cursor(clang.getCursorReferenced(self.raw))

    @cached_property
    def definition(self) -> "Cursor | None":
        return _cursor(clang.getCursorDefinition(self.raw))

    @property
    def first_declaration(self) -> "Cursor":
        return Cursor(clang.getCanonicalCursor(self.raw))

    @cached_property
    def parent(self) -> "Cursor | None":
        return _cursor(clang.getCursorSemanticParent(self.raw))

    @cached_property
    def template(self) -> "Cursor | None":
        """The template that this is an instance of."""
        return _cursor(clang.getSpecializedCursorTemplate(self.raw))

    @property
    def initializer(self) -> "Cursor | None":
        return _cursor(clang.Cursor_getVarDeclInitializer(self.raw))

    @cached_property
    def arguments(self) -> list["Cursor"]:
        """A call's arguments, or a function's parameters."""
        count = clang.Cursor_getNumArguments(self.raw)
        return [Cursor(clang.Cursor_getArgument(self.raw, index)) for index in range(count)]

    @property
    def body(self) -> "Cursor | None":
        return next((child for child in self.children if child.kind in (K.BLOCK, K.TRY)), None)

    @cached_property
    def annotations(self) -> list[str]:
        if self.kind != K.FUNCTION_TEMPLATE and not clang.Cursor_hasAttrs(self.raw):
            return []
        return [child.name for child in self.children if child.kind == K.ANNOTATION]

    def ask(self, question: str) -> int:
        """Call one of libclang's functions from a cursor to a number."""
        return int(getattr(clang, question)(self.raw))

    @cached_property
    def place(self) -> Place:
        return place_of(clang.getCursorLocation(self.raw))

    @property
    def token(self) -> int:
        """Tells apart the tokens of one macro's expansion, which all have one place."""
        return int(clang.getCursorLocation(self.raw).data)

    @property
    def written_at(self) -> Place:
        return place_of(clang.getCursorLocation(self.raw), in_macro_argument=True)

    @cached_property
    def start(self) -> Place:
        return place_of(clang.getRangeStart(clang.getCursorExtent(self.raw)))

    @cached_property
    def end(self) -> Place:
        return place_of(clang.getRangeEnd(clang.getCursorExtent(self.raw)))

    @property
    def written_range(self) -> tuple[Place, Place]:
        """Like `start` and `end`, but a macro's argument lies where it is written, not where the macro is."""
        extent = clang.getCursorExtent(self.raw)
        return place_of(clang.getRangeStart(extent), True), place_of(clang.getRangeEnd(extent), True)

    @cached_property
    def is_system(self) -> bool:
        return bool(clang.Location_isInSystemHeader(clang.getCursorLocation(self.raw)))

    @property
    def template_arguments(self) -> list["ClangType | int | None"]:
        """An instance's arguments, with numbers signed.

        libclang hides packs, templates and addresses, which are None.
        """
        found: list[ClangType | int | None] = []
        for index in range(clang.Cursor_getNumTemplateArguments(self.raw)):
            kind = clang.Cursor_getTemplateArgumentKind(self.raw, index)
            if kind == TYPE_ARGUMENT:
                found.append(ClangType(clang.Cursor_getTemplateArgumentType(self.raw, index)))
            elif kind == INTEGER_ARGUMENT:
                is_one = (
                    clang.Cursor_getTemplateArgumentUnsignedValue(self.raw, index) == 1
                )  # Or `true` is -1.
                found.append(1 if is_one else clang.Cursor_getTemplateArgumentValue(self.raw, index))
            else:
                found.append(None)
        return found

    def evaluate(self) -> int | float | None:
        """The value of a constant. Side effects are ignored, so ask only where there can be none."""
        if not (result := clang.Cursor_Evaluate(self.raw)):
            return None
        kind, value = clang.EvalResult_getKind(result), None
        if kind == _EVALUATED_FLOAT:
            value = float(clang.EvalResult_getAsDouble(result))
        elif kind == _EVALUATED_INTEGER:
            is_unsigned = clang.EvalResult_isUnsignedInt(result)
            value = (clang.EvalResult_getAsUnsigned if is_unsigned else clang.EvalResult_getAsLongLong)(
                result
            )
        clang.EvalResult_dispose(result)
        return value

    @property
    def symbol(self) -> str:
        """libclang's unified symbol resolution."""
        return text_of(clang.getCursorUSR(self.raw))

    @property
    def qualified_name(self) -> str:
        names, scope = [self.name], self.parent
        while scope is not None and scope.parent is not None:
            if scope.name and scope.kind not in (K.LINKAGE, K.UNEXPOSED_DECL):
                names.append(scope.name if scope.kind == K.NAMESPACE else scope.display_name)
            scope = scope.parent
        return "::".join(reversed(names))


class ClangType:
    """A type of libclang's, always canonical, so with typedefs resolved."""

    def __init__(self, raw: RawType) -> None:
        self.raw = clang.getCanonicalType(raw)
        self.kind: int = self.raw.kind
        self.key: int = self.raw.a or 0

    @property
    def is_reference(self) -> bool:
        return self.kind in (T.REFERENCE, T.RVALUE_REFERENCE)

    @property
    def pointee(self) -> "ClangType":
        return ClangType(clang.getPointeeType(self.raw))

    @property
    def element(self) -> "ClangType":
        return ClangType(clang.getArrayElementType(self.raw))

    @property
    def declaration(self) -> Cursor:
        return Cursor(clang.getTypeDeclaration(self.raw))

    @property
    def spelling(self) -> str:
        return text_of(clang.getTypeSpelling(self.raw))

    @property
    def fields(self) -> list[Cursor]:
        return list(map(Cursor, fields_of(self.raw)))

    @property
    def unqualified(self) -> "ClangType":
        return ClangType(clang.getUnqualifiedType(self.raw))

    def is_like(self, other: "ClangType") -> bool:
        """Whether two types differ in no more than const and volatile."""
        return self.unqualified.key == other.unqualified.key

    @property
    def is_const(self) -> bool:
        return bool(self.ask("isConstQualifiedType"))

    def ask(self, question: str) -> int:
        """Call one of libclang's functions from a type to a number."""
        return int(getattr(clang, question)(self.raw))
