"""The simulator's API for C files. It is C++, so libclang reads it, and what a file names is declared again in C."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from clang.cindex import CursorKind, Index, TranslationUnit, TypeKind

_C_ARITY = {"cudaMallocHost": 2, "hipMallocHost": 2}
"""The functions whose last parameter is C++'s alone."""
_FUNCTIONS = (CursorKind.FUNCTION_DECL, CursorKind.FUNCTION_TEMPLATE)
_ALIASES = (CursorKind.TYPEDEF_DECL, CursorKind.TYPE_ALIAS_DECL)
_TEMPLATE_PARAMETER = re.compile(r"type-parameter-\d+-\d+")


class CApi:
    """C's declarations of some names, and the C++ that defines their functions."""

    def __init__(self, preprocessed: str, folder: str, names: Iterable[str]) -> None:
        """`preprocessed` is the API's text, whose own files lie in `folder`."""
        unit = Index.create().parse(
            "api.ii",
            ["-std=gnu++17", "-w", "-ferror-limit=0", "-fno-builtin"],
            [("api.ii", _own_files_marked(preprocessed, folder))],
            TranslationUnit.PARSE_SKIP_FUNCTION_BODIES,
        )
        self._cursors: dict[str, Any] = {}
        for name, cursor in _declared(unit.cursor):
            if name not in self._cursors or self._cursors[name].kind == CursorKind.FUNCTION_TEMPLATE:
                self._cursors[name] = cursor
        self._done: dict[str, str] = {}
        self.definitions: list[str] = []
        for name in sorted(self._cursors.keys() & set(names)):
            self._declare(name)

    @property
    def declarations(self) -> str:
        return "\n".join(self._done.values())

    def _declare(self, name: str) -> None:
        cursor = self._cursors.get(name)
        if cursor is None or name in self._done:
            return
        if cursor.kind in _FUNCTIONS:
            self._done[name] = self._function(cursor)
        elif cursor.kind in _ALIASES:
            self._done[name] = f"typedef {self._spelled(cursor.underlying_typedef_type, name)};"
        elif cursor.kind == CursorKind.VAR_DECL:
            words = [token.spelling for token in list(cursor.get_children())[-1].get_tokens()]
            for word in words:
                self._declare(word)
            self._done[name] = f"enum {{ {name} = {' '.join(words)} }};"
        elif cursor.kind == CursorKind.ENUM_CONSTANT_DECL:
            self._spelled(cursor.semantic_parent.type, "")
        else:
            self._spelled(cursor.type, "")

    def _function(self, cursor: Any) -> str:
        name, result = cursor.spelling, cursor.result_type.get_canonical()
        parameters = [one for one in cursor.get_children() if one.kind == CursorKind.PARM_DECL]
        types = [one.type.get_canonical() for one in parameters][: _C_ARITY.get(name)]
        heads = [f"__typeof__({_in_cxx(one)}) a{number}" for number, one in enumerate(types)]
        call = f"{name}({', '.join(f'a{number}' for number in range(len(types)))})"
        self.definitions.append(
            f'extern "C" inline __attribute__((used)) auto uncuda_c_{name}({", ".join(heads)}) {{ return {call}; }}'
        )
        declared = f"{name}({', '.join(self._spelled(one, '') for one in types) or 'void'})"
        return f'{self._spelled(result, declared)} __asm__("uncuda_c_{name}");'

    def _spelled(self, written: Any, declarator: str) -> str:
        """Return C's declaration of something of a type. C converts pointers freely, so most are `void *`."""
        type_ = written.get_canonical()
        if type_.kind in (TypeKind.POINTER, TypeKind.INCOMPLETEARRAY):
            is_text = type_.get_pointee().kind in (TypeKind.CHAR_S, TypeKind.CHAR_U)
            return f"{'char' if is_text else 'void'} *{declarator}"
        if type_.kind == TypeKind.CONSTANTARRAY:
            return self._spelled(type_.element_type, f"{declarator}[{type_.element_count}]")
        if type_.kind not in (TypeKind.ENUM, TypeKind.RECORD):
            return f"{'_Bool' if type_.kind == TypeKind.BOOL else type_.spelling} {declarator}"
        cursor = type_.get_declaration()
        tag = {CursorKind.ENUM_DECL: "enum", CursorKind.UNION_DECL: "union"}.get(cursor.kind, "struct")
        name = type_.spelling if type_.spelling.isidentifier() else f"uncuda_c_{cursor.hash}"
        if name not in self._done:
            if tag == "enum":
                values = (one for one in cursor.get_children() if one.kind == CursorKind.ENUM_CONSTANT_DECL)
                body = "{ " + ", ".join(f"{one.spelling} = {one.enum_value}" for one in values) + " }"
            else:
                fields = "".join(f"{self._spelled(*field)}; " for field in _fields(type_))
                body = f"{{ {fields}}} __attribute__((aligned({max(type_.get_align(), 1)})))"
            self._done[name] = f"typedef {tag} {name} {body} {name};"
        return f"{name} {declarator}"


def _own_files_marked(text: str, folder: str) -> str:
    """Make the simulator's files users' files, and leave the others system headers, which tells them apart."""
    return re.sub(rf'^(# \d+ "{re.escape(folder)}[^"]*"(?: [12])?)[ \d]*$', r"\1", text, flags=re.MULTILINE)


def _declared(scope: Any) -> Iterator[tuple[str, Any]]:
    """Yield the names that a program sees, and the functions that `using` brings out of a namespace."""
    own = list(_own_children(scope))
    used = {cursor.spelling for cursor in own if cursor.kind == CursorKind.USING_DECLARATION}
    for cursor in own:
        if cursor.kind == CursorKind.NAMESPACE:
            inner = (one for one in cursor.walk_preorder() if one.kind in _FUNCTIONS)
            yield from ((one.spelling, one) for one in inner if one.spelling in used)
        elif cursor.kind == CursorKind.ENUM_DECL:
            yield from ((one.spelling, one) for one in (cursor, *cursor.get_children()))
        elif cursor.kind in (*_FUNCTIONS, *_ALIASES, CursorKind.VAR_DECL) or (
            cursor.kind == CursorKind.STRUCT_DECL and cursor.is_definition()
        ):
            yield cursor.spelling, cursor


def _own_children(scope: Any) -> Iterator[Any]:
    for cursor in scope.get_children():
        if cursor.kind == CursorKind.LINKAGE_SPEC:
            yield from _own_children(cursor)
        elif not cursor.location.is_in_system_header:
            yield cursor


def _fields(record: Any) -> list[tuple[Any, str]]:
    """Return each field's type and name. HIP's vectors have theirs in a base class, which libclang does not show."""
    if vector := re.fullmatch(r"HIP_vector_type<.*, (\d)>", record.spelling):
        return [(record.get_template_argument_type(0), name) for name in "xyzw"[: int(vector[1])]]
    return [(one.type, one.spelling) for one in record.get_fields()]


def _in_cxx(type_: Any) -> str:
    return _TEMPLATE_PARAMETER.sub("void", type_.spelling)
