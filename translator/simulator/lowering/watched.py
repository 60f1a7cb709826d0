"""Which memory a function shares with other lanes without saying so through a barrier."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from translator.simulator.lowering.declarations import Declaration, declarators, scope_members
from translator.simulator.lowering.tokens import Node, sequences, split, text_at, walk

_ASM = frozenset({"asm", "__asm__", "__asm"})
_SYNCHRONISING = _ASM | {
    *(f"__syncthreads{vote}" for vote in ("", "_count", "_and", "_or")),
    *("sync", "wait", "__syncwarp", "__builtin_amdgcn_wave_barrier", "__builtin_amdgcn_s_barrier"),
}


@dataclass(frozen=True)
class Watched:
    volatile: set[str]  # loops over these may be waiting for another thread
    lock_step: set[str]  # these, and the shared memory of a kernel that has no barrier at all


def watched_names(unit: list[Node], functions: list[Declaration]) -> Iterator[Watched]:
    everywhere: set[str] = set()
    for declaration in scope_members(unit):
        if declaration.kind == "other" and _declares_volatile(declaration.items):
            everywhere |= _names(declaration.items)
    synchronising = reaching(functions, _SYNCHRONISING)
    for function in functions:
        statements = list(_statements(function))
        volatile = everywhere.union(*(_names(part) for part in statements if _is_shared_volatile(part)))
        shared: set[str] = set()
        if function.is_kernel and function.name not in synchronising:
            shared = shared.union(*(_names(part) for part in statements if _says(part, "__shared__")))
        volatile = _with_aliases(volatile, [part for part in statements if _says(part, "auto")])
        yield Watched(volatile, volatile | (_with_aliases(shared, statements) if shared else shared))


def touches(items: Sequence[Node], names: set[str]) -> bool:
    """Whether the code uses one of the names, or casts to volatile memory."""
    nodes = list(walk(items))
    return any(
        node.text in names or (node.text == "volatile" and _is_in_cast(nodes, at))
        for at, node in enumerate(nodes)
    )


def reaching(functions: list[Declaration], calls: frozenset[str]) -> set[str]:
    """The calls themselves, and the names of the functions that may lead to one."""
    mentions = [(function.name, {node.text for node in walk(function.body.items)}) for function in functions]
    names = set(calls)
    while fresh := {name for name, words in mentions if name not in names and not names.isdisjoint(words)}:
        names |= fresh
    return names


def _is_in_cast(nodes: list[Node], at: int) -> bool:
    return text_at(nodes, at - 1) in ("(", "<", "const") or text_at(nodes, at + 1) in ("*", "&")


def _says(items: Sequence[Node], *words: str) -> bool:
    return any(node.text in words for node in items)


def _names(declaration: Sequence[Node]) -> set[str]:
    return {name.text for name in declarators(declaration)} - {"volatile"}


def _declares_volatile(items: Sequence[Node]) -> bool:
    return _says(items, "volatile") and not _says(items, *_ASM)


def _is_shared_volatile(items: Sequence[Node]) -> bool:
    """Whether a declaration is of volatile memory that other lanes can see, unlike a plain volatile local."""
    return _declares_volatile(items) and _says(split(items, "=")[0], "*", "&", "[", "__shared__")


def _statements(function: Declaration) -> Iterator[list[Node]]:
    """The parameters, and whatever ends in a semicolon less the blocks before it."""
    yield from split(function.parameters.items, ",") if function.parameters else ()
    for items in sequences(function.body.items, device_only=True):
        for part in split(items, ";")[:-1]:
            blocks = [at for at, node in enumerate(part) if node.text == "{" and text_at(part, at - 1) != "="]
            yield part[blocks[-1] + 1 :] if blocks else part


def _with_aliases(names: set[str], statements: list[list[Node]]) -> set[str]:
    """Adds the pointers and references that are declared in terms of the names."""
    found = set(names)
    for statement in statements:
        target = split(statement, "=")[0]
        is_pointer = _says(target[1:], "*", "&") or text_at(target, 0) == "auto"
        if is_pointer and touches(statement[len(target) :], found):
            found |= _names(statement)
    return found
