"""The tree-sitter tree, for the questions that tokens cannot answer."""

from typing import TYPE_CHECKING, NamedTuple, Self

if TYPE_CHECKING:
    from tree_sitter import Node

_WRAPS_DECLARATOR = frozenset(
    {
        "pointer_declarator",
        "reference_declarator",
        "array_declarator",
        "init_declarator",
        "parenthesized_declarator",
        "function_declarator",
        "structured_binding_declarator",
        "attributed_declarator",
    }
)
_DECLARES = frozenset(
    {
        "declaration",
        "field_declaration",
        "parameter_declaration",
        "optional_parameter_declaration",
        "for_range_loop",
        "type_definition",
    }
)
_NAMES = frozenset({"enumerator", "alias_declaration"})


class SyntaxTree(NamedTuple):
    root: "Node"

    @classmethod
    def parse(cls, masked: str) -> Self:
        import tree_sitter_cuda
        from tree_sitter import Language, Parser

        return cls(Parser(Language(tree_sitter_cuda.language())).parse(masked.encode("ascii")).root_node)

    def declares(self, start: int, end: int) -> bool:
        """Whether the name at this span is being declared, as in `T *name` but not in `a = b * name`."""
        node = self.root.named_descendant_for_byte_range(start, end)
        if node is None or node.byte_range != (start, end):
            return False
        while (parent := node.parent) is not None:
            if parent.type in _NAMES:
                return parent.child_by_field_name("name") == node
            declarators = parent.children_by_field_name("declarator")
            if parent.type in _DECLARES:
                return node in declarators and not _is_misread_argument(parent)
            if parent.type not in _WRAPS_DECLARATOR or (declarators and node not in declarators):
                return False
            node = parent
        return False


def _is_misread_argument(declaration: "Node") -> bool:
    """In a function body, `dim3 block(rows * warpSize);` reads as a prototype with one parameter."""
    if "parameter" not in declaration.type:
        return False
    owner = declaration.parent and declaration.parent.parent
    return owner is not None and owner.parent is not None and owner.parent.type == "declaration"
