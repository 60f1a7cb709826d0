"""Cuts a scope into declarations, and finds the functions that run on the device."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from translator.simulator.lowering.tokens import Node, text_at

SPACES = frozenset({"__host__", "__device__", "__global__"})
ATTRIBUTES = frozenset(
    {"__attribute__", "__attribute", "alignas", "__launch_bounds__", "__declspec", "asm", "__asm__"}
)
_NOT_PARAMETERS = ATTRIBUTES | {
    "decltype",
    "__decltype",
    "typeof",
    "__typeof__",
    "noexcept",
    "sizeof",
    "static_assert",
}
_CLASS_KEYS = frozenset({"struct", "class", "union"})
_ACCESS = frozenset({"public", "private", "protected"})


@dataclass(eq=False)
class Declaration:
    items: list[Node] = field(default_factory=list)
    kind: Literal["namespace", "class", "function", "prototype", "other"] = "other"
    body: Node = field(default_factory=lambda: Node("{"))
    parameters: Node | None = None
    name: str = ""

    def says(self, *words: str) -> bool:
        return any(node.text in words for node in self.items)

    @property
    def is_only_a_type(self) -> bool:
        ends_in_body = text_at(self.items, len(self.items) - 2) == "{" and not self.says("=")
        return self.says("typedef") or (ends_in_body and self.says("enum", *_CLASS_KEYS))

    @property
    def is_kernel(self) -> bool:
        return self.says("__global__")


def declarations(items: Sequence[Node]) -> Iterator[Declaration]:
    start = 0
    while start < len(items):
        declaration = _read(items, start)
        start += len(declaration.items)
        yield declaration


def _read(items: Sequence[Node], start: int) -> Declaration:
    first = items[start]
    if first.verbatim or first.text in _ACCESS:
        return Declaration(list(items[start : start + (1 if first.verbatim else 2)]))
    found = Declaration()
    angles, assigned, initialisers, is_class, in_operator = 0, False, False, False, False
    for index in range(start, len(items)):
        node, before = items[index], text_at(items, index - 1) if index > start else ""
        found.items.append(node)
        if node.text == ";":
            break
        if in_operator:
            in_operator = node.text != "(" or before == "operator"
            if not in_operator:
                found.parameters, found.name, found.kind = node, "operator", "prototype"
        elif assigned:
            continue
        elif node.text == "{":
            if angles and before in ("(", "const", "noexcept"):  # a comparison was taken for a bracket
                at = max(at for at in range(start, index) if items[at].text == "(")
                found.parameters, found.name, angles = items[at], items[at - 1].text, 0
            if angles or (initialisers and before not in ("(", "{", "...")):
                continue
            if found.parameters or found.says("namespace") or before.startswith('"'):
                found.kind, found.body = "function" if found.parameters else "namespace", node
                break
            if is_class and found.kind == "other":
                found.kind, found.body = "class", node
        elif node.text == "<" and (before.isidentifier() or angles):
            angles += 1
        elif angles:
            angles -= node.text == ">"
        elif node.text == "operator":
            in_operator = True
        elif node.text == "=":
            assigned = True
        elif node.text == ":":
            initialisers = found.parameters is not None
        elif node.text in _CLASS_KEYS:
            is_class = before != "enum"
        elif node.text == "(" and found.kind == "other" and _is_parameters(items, index):
            found.parameters, found.kind = node, "prototype"
        elif node.is_name and not found.parameters and node.text not in ATTRIBUTES:
            found.name = node.text
    return found


def _is_parameters(items: Sequence[Node], index: int) -> bool:
    """Whether a bracket is a parameter list, and not an attribute's arguments, an initializer or half of
    `(*pointer)(int)`.
    """
    before = text_at(items, index - 1)
    if before == "(" and _is_pointer_declarator(items[index - 1]):
        return False
    is_number = text_at(items[index].items, 0)[:1].isdigit()
    return before not in _NOT_PARAMETERS and not is_number and not _is_pointer_declarator(items[index])


def _is_pointer_declarator(node: Node) -> bool:
    return text_at(node.items, 0) in ("*", "&") and all(item.text != "(" for item in node.items)


def declarators(declaration: Sequence[Node]) -> list[Node]:
    """The names that a declaration of variables, parameters or type aliases introduces."""
    names: list[Node] = []
    name: Node | None = None
    angles, settled = 0, False
    for index, node in enumerate(declaration):
        before = text_at(declaration, index - 1)
        if node.text == "<" and before.isidentifier() and (not settled or _closes(declaration, index)):
            angles += 1
        elif angles:
            angles -= node.text == ">"
        elif node.text in (",", ";"):
            names += [name] if name else []
            name, settled = None, False
        elif settled or node.text in ATTRIBUTES or (node.text == "(" and before in _NOT_PARAMETERS):
            continue
        elif node.text == "(" and text_at(node.items, 0) in ("*", "&"):
            name, settled = next(iter(declarators(node.items)), None), True
        elif node.text in ("=", "(") or (node.text == "[" and text_at(node.items, 0) != "["):
            settled = True
        elif node.is_name:
            name = node
    return names + ([name] if name else [])


def _closes(items: Sequence[Node], index: int) -> bool:
    return text_at(items, index + 1) != "<" and any(node.text == ">" for node in items[index:])


def scope_members(items: Sequence[Node], *, classes: bool = True) -> Iterator[Declaration]:
    """The declarations of a scope and of the namespaces and classes within it."""
    for declaration in declarations(items):
        yield declaration
        if declaration.kind == "namespace" or (classes and declaration.kind == "class"):
            yield from scope_members(declaration.body.items, classes=classes)


def device_functions(unit: Sequence[Node]) -> Iterator[Declaration]:
    for declaration in scope_members(unit):
        if declaration.kind == "function" and declaration.says("__device__", "__global__"):
            yield declaration
        elif declaration.kind in ("function", "other"):
            inner = declaration.body.items if declaration.kind == "function" else declaration.items
            yield from nested_device_functions(inner, lambdas_only=declaration.kind == "other")


def nested_device_functions(items: Sequence[Node], *, lambdas_only: bool = False) -> Iterator[Declaration]:
    """The device lambdas, and the device methods of local classes, in host code."""
    index = 0
    while index < len(items):
        node = items[index]
        is_lambda = text_at(items, index - 1) == "["
        if node.text in SPACES and (is_lambda or not lambdas_only):
            end = next((at for at in range(index, len(items)) if items[at].text in ("{", ";")), index)
            found = (
                Declaration(list(items[index : end + 1]), "function", items[end])
                if is_lambda
                else _read(items, index)
            )
            if found.kind == "function" and found.body.closer and found.says("__device__"):
                yield found
                index += len(found.items)
                continue
        if node.items:
            yield from nested_device_functions(node.items)
        index += 1
