"""Which memory a function shares with other lanes without saying so through a barrier."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from translator.simulator.lowering.declarations import Declaration, declarators, scope_members
from translator.simulator.lowering.tokens import Node, sequences, split, text_at, walk

_ASM = frozenset({"asm", "__asm__", "__asm"})
_NUMBERS = ("bool", "char", "short", "int", "long", "unsigned", "float", "double")
_SYNCHRONISING = _ASM | {
    *(f"__syncthreads{vote}" for vote in ("", "_count", "_and", "_or")),
    *("sync", "wait", "__syncwarp", "__builtin_amdgcn_wave_barrier", "__builtin_amdgcn_s_barrier"),
}


@dataclass(frozen=True)
class Watched:
    volatile: set[str]  # loops over these may be waiting for another thread
    lock_step: set[str]  # these, and the shared memory of a kernel that has no barrier at all


def watched_names(unit: list[Node], functions: list[Declaration]) -> Iterator[Watched]:
    synchronising = reaching(functions, _SYNCHRONISING)
    bodies = {function: list(_statements(function)) for function in functions}
    for function, volatile in _volatile_names(unit, bodies).items():
        statements, shared = bodies[function], set[str]()
        if function.is_kernel and function.name not in synchronising:
            shared = shared.union(*(_names(part) for part in statements if _says(part, "__shared__")))
        yield Watched(volatile, volatile | (_with_aliases(shared, statements) if shared else shared))


def _volatile_names(
    unit: list[Node], bodies: dict[Declaration, list[list[Node]]]
) -> dict[Declaration, set[str]]:
    """Each function's names for volatile memory, with the parameters that take that type from a caller."""
    everywhere, types = set[str](), {"volatile"}
    for declaration in scope_members(unit):
        if declaration.kind == "other" and _declares_volatile(declaration.items, types):
            everywhere |= _names(declaration.items)
            types |= _type_names(declaration.items)
    found, named = {}, defaultdict(list)
    for function, statements in bodies.items():
        named[function.name].append(function)
        found[function], own_types = everywhere | _volatile_members(function, statements), set(types)
        for part in statements:
            if _declares_volatile(part, own_types):
                own_types |= _type_names(part)
                found[function] |= _names(part) if _is_shared(part, own_types) else set()
    pending, callables = list(bodies), list(_callables(bodies)) if any(found.values()) else []
    while pending:
        caller = pending.pop()
        names = found[caller] = _with_aliases(found[caller], [p for p in bodies[caller] if _says(p, "auto")])
        for name, arguments in _calls(caller) if touches(caller.body.items, names) else ():
            if not any(touches(argument, names) for argument in arguments):
                continue
            callees = [(one, one.parameters) for one in named.get(name, ())]
            if name in ("(", "[", "{") or any(name in _names(part) for part in bodies[caller]):
                callees += callables
            for callee, parameters in callees:
                for parameter, argument in zip(
                    split(parameters.items, ",") if parameters else [], arguments, strict=False
                ):
                    is_given = not _says(parameter, *_NUMBERS) and touches(argument, names)
                    if is_given and not _names(parameter) <= found[callee]:
                        found[callee] |= _names(parameter)
                        pending.append(callee)
    return found


def _volatile_members(function: Declaration, statements: list[list[Node]]) -> set[str]:
    """What a `volatile` method assigns to."""
    if not _says(takewhile(lambda node: node is not function.parameters, function.items[::-1]), "volatile"):
        return set()
    return {"this", *(part[0].text for part in statements if text_at(part, 1).endswith("="))}


def _callables(functions: Iterable[Declaration]) -> Iterator[tuple[Declaration, Node | None]]:
    """The parameters of each `operator()` and generic lambda, with the function that holds its code."""
    for function in functions:
        if any(a.text == "operator" and b.text == "(" for a, b in pairwise(function.items)):
            yield function, function.parameters
        for items in sequences(function.body.items, device_only=True):
            for before, node in pairwise(items):
                if (before.text, node.text) == ("[", "(") and _says(node.items, "auto"):
                    yield function, node


def _calls(function: Declaration) -> Iterator[tuple[str, list[list[Node]]]]:
    """The name and the arguments of each `f(a, b)` and `f<T>(a, b)`."""
    for items in sequences(function.body.items, device_only=True):
        for at, node in enumerate(items):
            if node.text == "(" and at:
                name, angles = at - 1, 0
                while name > 0 and (angles or items[name].text == ">"):
                    angles += {">": 1, "<": -1}.get(items[name].text, 0)
                    name -= 1
                yield items[name].text, split(node.items, ",")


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


def _says(items: Iterable[Node], *words: str) -> bool:
    return any(node.text in words for node in items)


def _names(declaration: Sequence[Node]) -> set[str]:
    return {name.text for name in declarators(declaration)} - {"volatile"}


def _declares_volatile(items: Sequence[Node], types: set[str]) -> bool:
    return any(node.text in types for node in items) and not _says(items, *_ASM)


def _type_names(items: Sequence[Node]) -> set[str]:
    return _names(items) if _says(items, "typedef", "using") else set()


def _is_shared(items: Sequence[Node], types: set[str]) -> bool:
    """Whether other lanes may see what a volatile declaration names, unlike a plain local. A typedef may hide a `*`."""
    return _says(split(items, "=")[0], "*", "&", "[", "__shared__", *(types - {"volatile"}))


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
