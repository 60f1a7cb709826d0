"""The nodes of libclang's tree."""

from collections.abc import Container
from typing import TYPE_CHECKING, NamedTuple

from translator.lazy import cached_property
from translator.typed.front.kinds import INTEGER_ARGUMENT, TYPE_ARGUMENT, K
from translator.typed.front.library import RawCursor, clang, text_of

if TYPE_CHECKING:
    from translator.typed.front.clang_type import ClangType
    from translator.typed.front.tree import Tree

_EXPRESSIONS = frozenset({*range(K.UNEXPOSED, K.UNEXPOSED_STATEMENT), K.BIT_CAST})
_EVALUATED_INTEGER, _EVALUATED_FLOAT = 1, 2


class Place(NamedTuple):
    file: str
    line: int
    column: int
    offset: int
    """In bytes of the text that libclang was given."""


class Cursor:
    # Nearly every node is asked for these, and `cached_property` would give each a dictionary.
    _children: list["Cursor"] | None = None
    _type: "ClangType | None" = None

    def __init__(self, raw: RawCursor, tree: "Tree") -> None:
        self.raw, self.tree = raw, tree
        self.kind: int = raw.kind

    @cached_property
    def key(self) -> int:
        """A number that is the same for all declarations of one entity."""
        return int(clang.getCanonicalCursor(self.raw).a or 0)

    @property
    def children(self) -> list["Cursor"]:
        if self._children is None:
            self._children = [Cursor(raw, self.tree) for raw in self.tree.children_of(self.raw)]
        return self._children

    @property
    def operands(self) -> list["Cursor"]:
        return [child for child in self.children if child.kind in _EXPRESSIONS]

    def descendants(self, kinds: Container[int]) -> list["Cursor"]:
        return [Cursor(raw, self.tree) for raw in self.tree.descendants_of(self.raw) if raw.kind in kinds]

    @property
    def is_attribute(self) -> bool:
        return 400 <= self.kind < 500  # libclang keeps these kinds for attributes.

    @property
    def is_expression(self) -> bool:
        return self.kind in _EXPRESSIONS

    @cached_property
    def name(self) -> str:
        return text_of(clang.getCursorSpelling(self.raw))

    @property
    def display_name(self) -> str:
        return text_of(clang.getCursorDisplayName(self.raw))

    @property
    def type(self) -> "ClangType":
        if self._type is None:
            self._type = self.tree.type(clang.getCursorType(self.raw))
        return self._type

    @cached_property
    def result_type(self) -> "ClangType":
        return self.tree.type(clang.getCursorResultType(self.raw))

    @property
    def enum_type(self) -> "ClangType":
        return self.tree.type(clang.getEnumDeclIntegerType(self.raw))

    @property
    def referenced(self) -> "Cursor | None":
        return self.tree.valid(clang.getCursorReferenced(self.raw))

    @cached_property
    def definition(self) -> "Cursor | None":
        return self.tree.valid(clang.getCursorDefinition(self.raw))

    @property
    def first_declaration(self) -> "Cursor":
        return self.tree.declaration(clang.getCanonicalCursor(self.raw))

    @cached_property
    def parent(self) -> "Cursor | None":
        return self.tree.valid(clang.getCursorSemanticParent(self.raw))

    @cached_property
    def template(self) -> "Cursor | None":
        """The template that this is an instance of."""
        return self.tree.valid(clang.getSpecializedCursorTemplate(self.raw))

    @property
    def included_file(self) -> str:
        return text_of(clang.getFileName(clang.getIncludedFile(self.raw)))

    @property
    def used(self) -> "Cursor":
        """What a using-declaration names."""
        return self.tree.declaration(clang.getOverloadedDecl(clang.getCursorReferenced(self.raw), 0))

    @property
    def is_implicit_instance(self) -> bool:
        """Whether the compiler made this from a template, whose place it then has."""
        pattern = self
        while pattern.template is not None:
            pattern = pattern.template
        return pattern is not self and self.token == (pattern.definition or pattern).token

    @property
    def initializer(self) -> "Cursor | None":
        return self.tree.valid(clang.Cursor_getVarDeclInitializer(self.raw))

    @cached_property
    def arguments(self) -> list["Cursor"]:
        """A call's arguments, or a function's parameters."""
        count = clang.Cursor_getNumArguments(self.raw)
        return [Cursor(clang.Cursor_getArgument(self.raw, index), self.tree) for index in range(count)]

    @property
    def body(self) -> "Cursor | None":
        """A new node each time, so that those within it are freed once it is lowered."""
        return next(
            (Cursor(one.raw, self.tree) for one in self.children if one.kind in (K.BLOCK, K.TRY)), None
        )

    @cached_property
    def annotations(self) -> list[str]:
        if self.kind != K.FUNCTION_TEMPLATE and not clang.Cursor_hasAttrs(self.raw):
            return []
        return [child.name for child in self.children if child.kind == K.ANNOTATION]

    def ask(self, question: str) -> int:
        """Call one of libclang's functions from a cursor to a number."""
        answer: int = getattr(clang, question)(self.raw)
        return answer

    @cached_property
    def place(self) -> Place:
        return self.tree.place_of(clang.getCursorLocation(self.raw))

    @property
    def token(self) -> int:
        """Tells apart the tokens of one macro's expansion, which all have one place."""
        return int(clang.getCursorLocation(self.raw).data)

    @property
    def written_at(self) -> Place:
        return self.tree.place_of(clang.getCursorLocation(self.raw), in_macro_argument=True)

    @property
    def start(self) -> Place:
        return self.tree.place_of(clang.getRangeStart(clang.getCursorExtent(self.raw)))

    @property
    def end(self) -> Place:
        return self.tree.place_of(clang.getRangeEnd(clang.getCursorExtent(self.raw)))

    @property
    def extent(self) -> tuple[Place, Place]:
        extent, place_of = clang.getCursorExtent(self.raw), self.tree.place_of
        return place_of(clang.getRangeStart(extent)), place_of(clang.getRangeEnd(extent))

    @property
    def written_range(self) -> tuple[Place, Place]:
        """Like `start` and `end`, but a macro's argument lies where it is written, not where the macro is."""
        extent = clang.getCursorExtent(self.raw)
        place_of = self.tree.place_of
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
                found.append(self.tree.type(clang.Cursor_getTemplateArgumentType(self.raw, index)))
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
