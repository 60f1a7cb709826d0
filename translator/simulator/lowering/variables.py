"""Memory spaces. A worker thread runs one block at a time, so shared memory is thread-local storage."""

from collections.abc import Iterator
from itertools import count

from translator.simulator.lowering.declarations import (
    ATTRIBUTES,
    Declaration,
    declarations,
    declarators,
    device_functions,
)
from translator.simulator.lowering.tokens import Node, group, sequences, text_at

_SYMBOL_WORDS = ("__device__", "__constant__", "__managed__")
_STORAGE_WORDS = ("__shared__", "__device__", "static", "extern")
_RED_ZONE_BYTES = 1024


def lower_variables(unit: list[Node], sanitize: bool) -> None:
    serials = count()
    for function in device_functions(unit):
        for items in sequences(function.body.items, device_only=True) if sanitize else ():
            _register_statics(items, serials)
    _register_symbols(unit, serials)
    for items in sequences(unit):
        dynamic: set[str] = set()
        while marker := next((node for node in items if node.text == "__shared__"), None):
            start, end = _statement_around(items, items.index(marker))
            items[start:end] = _lower_shared(items[start:end], dynamic, serials, sanitize)


def _once(serials: Iterator[int], call: str) -> Node:
    return Node(f"static const ::uncuda_sim::Once uncuda_once_{next(serials)}((::uncuda_sim::{call}, 0));")


def _extent(name: str) -> str:
    return f"__builtin_addressof({name}), sizeof({name})"


def _register_symbols(items: list[Node], serials: Iterator[int]) -> None:
    """Register each device global and its size, for symbol copies and the sanitizer."""
    registered: list[Node] = []
    for declaration in declarations(items):
        registered += declaration.items
        if declaration.kind == "namespace":
            _register_symbols(declaration.body.items, serials)
        if declaration.parameters or not declaration.says(*_SYMBOL_WORDS) or declaration.says("__shared__"):
            continue
        if declaration.says("template"):
            registered.append(_once(serials, "add_unlisted_symbols()"))
        elif _defines_variable(declaration) and _marks_variable(declaration.items):
            managed = str(declaration.says("__managed__")).lower()
            names = [_qualified(declaration.items, name) for name in declarators(declaration.items)]
            registered += [_once(serials, f"add_symbol({_extent(name)}, {managed})") for name in names]
    items[:] = registered


def _defines_variable(declaration: Declaration) -> bool:
    return not declaration.is_only_a_type and (declaration.says("=") or not declaration.says("extern"))


def _marks_variable(items: list[Node]) -> bool:
    """Whether `__device__` marks the variable, and not a lambda as in `auto f = [] __device__ ...`."""
    return next(node.text for node in items if node.text in (*_SYMBOL_WORDS, "=")) != "="


def _qualified(items: list[Node], name: Node) -> str:
    start = end = items.index(name) + 1 if name in items else 0
    while text_at(items, start - 2) == "::":
        start -= 2
    return "".join(node.text for node in items[start - 1 : end]) if end else name.text


def _register_statics(items: list[Node], serials: Iterator[int]) -> None:
    for keyword in [node for node in items if node.text == "static"]:
        start, end = _statement_around(items, items.index(keyword))
        found = next(declarations(items[start:end]))
        if not found.parameters and not found.says("__shared__", "constexpr", "const"):
            names = declarators(found.items)
            items[end:end] = [
                Node(f"::uncuda_sim::add_symbol({_extent(name.text)}, false);") for name in names
            ]


def _statement_around(items: list[Node], index: int) -> tuple[int, int]:
    start = index
    while start > 0:
        last = items[start - 1]
        in_declaration = last.is_name or last.text in ("::", "<", ">", "*")
        if not in_declaration and not (last.text == "(" and text_at(items, start - 2) in ATTRIBUTES):
            break
        start -= 1
    end = next((at for at in range(index, len(items)) if items[at].text == ";"), len(items) - 1)
    return start, end + 1


def _lower_shared(
    statement: list[Node], dynamic: set[str], serials: Iterator[int], sanitize: bool
) -> list[Node]:
    is_dynamic = any(node.text == "extern" for node in statement)
    first = statement[0]
    # alignas cannot stand between specifiers, so it moves to the front.
    alignment = [
        node for at, node in enumerate(statement) if "alignas" in (node.text, text_at(statement, at - 1))
    ]
    kept = [node for node in statement if node.text not in _STORAGE_WORDS and node not in alignment]
    names = declarators(kept)
    storage = Node("static thread_local", " ", first.file, first.line)
    if is_dynamic:
        fresh = [name for name in names if name.text not in dynamic]
        dynamic.update(name.text for name in names)
        return [storage, *_bind_to_dynamic_memory(kept, names)] if fresh else []
    if not sanitize:
        return [*alignment, storage, *kept]
    zones = [f"uncuda_red_zone_{next(serials)}" for _ in range(2)]
    before, after = (Node(f"static thread_local char {zone}[{_RED_ZONE_BYTES}];") for zone in zones)
    labels = {name.text: f'"{name.text}"' for name in names} | dict.fromkeys(zones, "nullptr")
    notes = [_once(serials, f"add_shared({_extent(name)}, {label})") for name, label in labels.items()]
    return [before, *alignment, storage, *kept, after, *notes]


def _bind_to_dynamic_memory(statement: list[Node], names: list[Node]) -> list[Node]:
    bound: list[Node] = []
    name = None
    for node in statement:
        if name and node.text in (",", ";"):
            bound.append(Node(f"= ::uncuda_sim::dynamic_shared<decltype({name.text})>()"))
            name = None
        if node in names:
            name = node
        bound.append(group("(", "&", node) if node is name else node)
    return bound
