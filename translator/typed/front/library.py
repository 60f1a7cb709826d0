"""The few functions of libclang's C interface that are used.

The wheel's own Python binding lacks constant evaluation and operator kinds, and costs several times as much
for each node.
"""

import ctypes
from collections.abc import Mapping, Sequence
from ctypes import c_char_p, c_double, c_int, c_longlong, c_uint, c_ulong, c_ulonglong, c_void_p
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from translator.errors import ToolchainError


class RawCursor(ctypes.Structure):
    _fields_ = (("kind", c_int), ("xdata", c_int), ("a", c_void_p), ("b", c_void_p), ("c", c_void_p))
    __hash__ = object.__hash__


class RawType(ctypes.Structure):
    _fields_ = (("kind", c_int), ("a", c_void_p), ("b", c_void_p))


class RawString(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("flags", c_uint))


class RawLocation(ctypes.Structure):
    _fields_ = (("a", c_void_p), ("b", c_void_p), ("data", c_uint))


class RawRange(ctypes.Structure):
    _fields_ = (("a", c_void_p), ("b", c_void_p), ("begin", c_uint), ("end", c_uint))


class UnsavedFile(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("contents", c_char_p), ("length", c_ulong))


Visitor = ctypes.PYFUNCTYPE(c_int, RawCursor)
"""libclang passes more after the node, which a C function may leave unread."""

_CURSOR, _TYPE, _HANDLE = (RawCursor,), (RawType,), (c_void_p,)
_SIGNATURES: tuple[tuple[Any, tuple[Any, ...], str], ...] = (
    (
        RawCursor,
        _CURSOR,
        "getCursorReferenced getCursorDefinition getCursorSemanticParent getCanonicalCursor "
        "getSpecializedCursorTemplate Cursor_getVarDeclInitializer",
    ),
    (RawType, _CURSOR, "getCursorType getCursorResultType getEnumDeclIntegerType"),
    (RawString, _CURSOR, "getCursorSpelling getCursorDisplayName getCursorUSR"),
    (
        c_int,
        _CURSOR,
        "Cursor_getNumArguments Cursor_getNumTemplateArguments getCursorBinaryOperatorKind "
        "getCursorUnaryOperatorKind Cursor_hasAttrs Cursor_hasVarDeclGlobalStorage Cursor_isBitField "
        "Cursor_hasVarDeclExternalStorage CXXMethod_isStatic CXXMethod_isVirtual CXXMethod_isDefaulted "
        "CXXMethod_isConst CXXMethod_isCopyAssignmentOperator CXXMethod_isMoveAssignmentOperator CXXField_isMutable "
        "CXXConstructor_isCopyConstructor CXXConstructor_isMoveConstructor isVirtualBase "
        "CXXConstructor_isDefaultConstructor Cursor_isAnonymous Cursor_isAnonymousRecordDecl "
        "isInvalidDeclaration isCursorDefinition Cursor_isVariadic getFieldDeclBitWidth",
    ),
    (c_longlong, _CURSOR, "Cursor_getOffsetOfField getEnumConstantDeclValue"),
    (c_void_p, _CURSOR, "Cursor_Evaluate getIncludedFile"),
    (RawLocation, _CURSOR, "getCursorLocation"),
    (RawRange, _CURSOR, "getCursorExtent"),
    (RawCursor, (RawCursor, c_uint), "Cursor_getArgument getOverloadedDecl"),
    (c_int, (RawCursor, c_uint), "Cursor_getTemplateArgumentKind"),
    (RawType, (RawCursor, c_uint), "Cursor_getTemplateArgumentType"),
    (
        c_longlong,
        (RawCursor, c_uint),
        "Cursor_getTemplateArgumentValue Cursor_getTemplateArgumentUnsignedValue",
    ),
    (c_uint, (RawCursor, Visitor, c_void_p), "visitChildren"),
    (RawType, _TYPE, "getCanonicalType getPointeeType getArrayElementType getUnqualifiedType"),
    (RawCursor, _TYPE, "getTypeDeclaration"),
    (RawString, _TYPE, "getTypeSpelling"),
    (c_int, _TYPE, "isConstQualifiedType isVolatileQualifiedType isRestrictQualifiedType isPODType"),
    (c_longlong, _TYPE, "Type_getSizeOf Type_getAlignOf getArraySize"),
    (c_uint, (RawType, Visitor, c_void_p), "Type_visitFields"),
    (RawLocation, (RawRange,), "getRangeStart getRangeEnd"),
    (c_int, (RawLocation,), "Location_isInSystemHeader"),
    (None, (RawLocation, *[c_void_p] * 4), "getExpansionLocation getFileLocation"),
    (c_char_p, (RawString,), "getCString"),
    (None, (RawString,), "disposeString"),
    (c_int, _HANDLE, "EvalResult_getKind EvalResult_isUnsignedInt getNumDiagnostics getDiagnosticSeverity"),
    (c_int, _HANDLE, "getNumDiagnosticsInSet"),
    (c_longlong, _HANDLE, "EvalResult_getAsLongLong"),
    (c_ulonglong, _HANDLE, "EvalResult_getAsUnsigned"),
    (c_double, _HANDLE, "EvalResult_getAsDouble"),
    (None, _HANDLE, "EvalResult_dispose disposeTranslationUnit disposeIndex disposeDiagnostic"),
    (RawString, _HANDLE, "getFileName getDiagnosticSpelling"),
    (RawLocation, _HANDLE, "getDiagnosticLocation"),
    (RawCursor, _HANDLE, "getTranslationUnitCursor"),
    (c_void_p, _HANDLE, "getChildDiagnostics"),
    (c_void_p, (c_void_p, c_uint), "getDiagnostic getDiagnosticInSet"),
    (c_void_p, (c_int, c_int), "createIndex"),
    (c_int, (c_void_p, c_char_p, c_uint), "saveTranslationUnit"),
    (c_void_p, (c_void_p, c_char_p, c_void_p, c_int, c_void_p, c_uint, c_uint), "parseTranslationUnit"),
)
_SLOW = frozenset({"parseTranslationUnit", "saveTranslationUnit"})
"""Only these let other threads run. For the others, that would cost more than the call."""


class _Functions:
    """Each function as an attribute, without its `clang_`."""

    def __getattr__(self, name: str) -> Any:
        self.__dict__.update(_load())
        return self.__dict__[name]


@cache
def _load() -> dict[str, Any]:
    package = find_spec("clang")
    folders = package.submodule_search_locations if package else None
    path = next((path for folder in folders or () for path in Path(folder).glob("native/libclang.*")), None)
    if path is None:
        raise ToolchainError("this needs libclang: pip install 'libclang>=18,<19'")
    quick, slow, functions = ctypes.PyDLL(str(path)), ctypes.CDLL(str(path)), {}
    for result, parameters, names in _SIGNATURES:
        for name in names.split():
            functions[name] = function = (slow if name in _SLOW else quick)[f"clang_{name}"]
            function.restype = result
            # Only a handle needs converting, and checking the other arguments would take a third of the time.
            if parameters[0] is c_void_p:
                function.argtypes = parameters
    return functions


clang = _Functions()


def text_of(string: RawString) -> str:
    text: bytes = clang.getCString(string) or b""
    clang.disposeString(string)
    return text.decode("utf-8", "surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def translation_unit(
    index: int, main: str, texts: Mapping[str, bytes], flags: Sequence[str], options: int
) -> int | None:
    """Parse `main`, with these texts in place of files. Return None if libclang gives up."""
    files = [UnsavedFile(to_bytes(path), text, len(text)) for path, text in texts.items()]
    words = (c_char_p * len(flags))(*map(to_bytes, flags))
    unsaved = (UnsavedFile * len(files))(*files)
    handle: int | None = clang.parseTranslationUnit(
        index, to_bytes(main), words, len(words), unsaved, len(files), options
    )
    return handle
