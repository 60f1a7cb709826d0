"""The owner of one parse's nodes, types and places."""

from ctypes import byref, c_uint, c_void_p

from translator.typed.front.clang_type import ClangType
from translator.typed.front.cursor import Cursor, Place
from translator.typed.front.kinds import K
from translator.typed.front.library import RawCursor, RawLocation, RawType, clang, text_of
from translator.typed.front.visiting import CHILDREN, DESCENDANTS, collector

_FIRST_REFERENCE = 40
"""The kinds below this are declarations."""
_INVALID_KINDS = range(70, 74)


class Tree:
    """One parse's places, types and declarations. Each is made once, so that libclang is asked about it once."""

    def __init__(self, handle: int, index: int) -> None:
        self.handle, self._index = handle, index
        self.children_of = collector(clang.visitChildren, CHILDREN)
        self.descendants_of = collector(clang.visitChildren, DESCENDANTS)
        self.fields_of = collector(clang.Type_visitFields, CHILDREN)
        self._places: dict[int, Place] = {}
        self._file_names: dict[int | None, str] = {None: ""}
        self._types: dict[int, ClangType] = {}
        self._declarations: dict[int, Cursor] = {}
        self._place = c_void_p(), c_uint(), c_uint(), c_uint()
        self._into_place = tuple(map(byref, self._place))

    def top_level(self) -> list[Cursor]:
        raws = self.children_of(clang.getTranslationUnitCursor(self.handle))
        return [Cursor(raw, self) for raw in raws if raw.kind != K.MACRO_USE]

    def place_of(self, location: RawLocation, in_macro_argument: bool = False) -> Place:
        key = -location.data if in_macro_argument else location.data
        if (place := self._places.get(key)) is None:
            read = clang.getFileLocation if in_macro_argument else clang.getExpansionLocation
            read(location, *self._into_place)
            file, line, column, offset = self._place
            if (name := self._file_names.get(file.value)) is None:
                name = self._file_names[file.value] = text_of(clang.getFileName(file))
            place = self._places[key] = Place(name, line.value, column.value, offset.value)
        return place

    def type(self, raw: RawType) -> ClangType:
        if (found := self._types.get(raw.a)) is None:
            canonical = clang.getCanonicalType(raw)
            found = self._types.get(canonical.a) or ClangType(canonical, self)
            self._types[raw.a] = self._types[canonical.a] = found
        return found

    def declaration(self, raw: RawCursor) -> Cursor:
        if raw.kind >= _FIRST_REFERENCE:
            return Cursor(raw, self)
        if (found := self._declarations.get(raw.a)) is None:
            found = self._declarations[raw.a] = Cursor(raw, self)
        return found

    def valid(self, raw: RawCursor) -> Cursor | None:
        return None if raw.kind in _INVALID_KINDS else self.declaration(raw)

    def close(self) -> None:
        """Free libclang's tree, and break the reference cycles among the nodes."""
        for node in (*self._types.values(), *self._declarations.values()):
            node.__dict__.clear()
        clang.disposeTranslationUnit(self.handle)
        clang.disposeIndex(self._index)
        self.__dict__.clear()
