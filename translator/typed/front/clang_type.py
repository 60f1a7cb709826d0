"""The types of libclang's tree."""

from typing import TYPE_CHECKING

from translator.lazy import cached_property
from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import T
from translator.typed.front.library import RawType, clang, text_of

if TYPE_CHECKING:
    from translator.typed.front.tree import Tree


class ClangType:
    """A type of libclang's, always canonical, so with typedefs resolved."""

    def __init__(self, raw: RawType, tree: "Tree") -> None:
        self.raw, self.tree = raw, tree
        self.kind: int = self.raw.kind
        self.key: int = self.raw.a or 0

    @cached_property
    def is_reference(self) -> bool:
        return self.kind in (T.REFERENCE, T.RVALUE_REFERENCE)

    @cached_property
    def pointee(self) -> "ClangType":
        return self.tree.type(clang.getPointeeType(self.raw))

    @property
    def element(self) -> "ClangType":
        return self.tree.type(clang.getArrayElementType(self.raw))

    @cached_property
    def declaration(self) -> Cursor:
        return self.tree.declaration(clang.getTypeDeclaration(self.raw))

    @cached_property
    def spelling(self) -> str:
        return text_of(clang.getTypeSpelling(self.raw))

    @property
    def fields(self) -> list[Cursor]:
        return list(map(self.tree.declaration, self.tree.fields_of(self.raw)))

    @cached_property
    def unqualified(self) -> "ClangType":
        return self.tree.type(clang.getUnqualifiedType(self.raw))

    def is_like(self, other: "ClangType") -> bool:
        """Whether two types differ in no more than const and volatile."""
        return self.unqualified.key == other.unqualified.key

    @cached_property
    def is_const(self) -> bool:
        return bool(self.ask("isConstQualifiedType"))

    def ask(self, question: str) -> int:
        """Call one of libclang's functions from a type to a number."""
        answer: int = getattr(clang, question)(self.raw)
        return answer
