"""Merges the host pass and the device pass of one unit, so that only device code sees `__CUDA_ARCH__`.

A device function takes the device pass's body, a host function the host's, and one that is both takes both
and chooses when it runs. Any other name that the passes declare differently gets a twin for device code.
"""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from translator.simulator.compiler import BuildError
from translator.simulator.lowering.declarations import (
    ATTRIBUTES,
    SPACES,
    Declaration,
    declarations,
    declarators,
    nested_device_functions,
)
from translator.simulator.lowering.tokens import Node, group, sequences, spell, text_at, walk

_TWIN = "_on_device"
_DEVICE_WORDS = ("__device__", "__global__", "__constant__", "__shared__", "__managed__")
_COMPILE_TIME_WORDS = ("const", "constexpr", "typedef", "using", "enum")

_Pair = tuple[Declaration | None, Declaration | None]


def merge_sides(host: list[Node], device: list[Node]) -> list[Node]:
    twins: set[str] = set()
    while fresh := set(_conflicts(host, device, in_class=False)) - twins:
        twins |= fresh
        _rename(device, fresh)
    return _merge(host, device)


def _rename(items: list[Node], names: set[str]) -> None:
    for siblings in sequences(items):
        for index, node in enumerate(siblings):
            if node.text in names and text_at(siblings, index - 1) not in (".", "->"):
                node.text += _TWIN


def _key(declaration: Declaration) -> str:
    items = declaration.items
    if declaration.kind in ("other", "prototype") and not declaration.parameters:
        return spell(items)
    return spell(
        node
        for index, node in enumerate(items)
        if node is not declaration.body
        and node.text not in SPACES
        and ATTRIBUTES.isdisjoint((node.text, text_at(items, index - 1)))
    )


def _pairs(host: Sequence[Node], device: Sequence[Node]) -> list[_Pair]:
    left = list(declarations(host))
    right = [declaration for declaration in declarations(device) if not declaration.items[0].verbatim]
    matcher = SequenceMatcher(None, list(map(_key, left)), list(map(_key, right)), autojunk=False)
    pairs: list[_Pair] = []
    for tag, left_start, left_end, right_start, right_end in matcher.get_opcodes():
        ours, theirs = left[left_start:left_end], right[right_start:right_end]
        if tag == "equal":
            pairs += zip(ours, theirs, strict=True)
        else:
            pairs += _interleave(ours, theirs)
    return pairs


def _interleave(host: list[Declaration], device: list[Declaration]) -> Iterator[_Pair]:
    """Merge the two passes' declarations in source order, so that each still comes before its uses."""
    waiting = list(device)
    for declaration in host:
        first = declaration.items[0]
        while waiting and waiting[0].items[0].file == first.file and waiting[0].items[0].line < first.line:
            yield None, waiting.pop(0)
        yield declaration, None
    yield from ((None, declaration) for declaration in waiting)


def _names(declaration: Declaration) -> set[str]:
    items = declaration.items
    if declaration.parameters:
        return {declaration.name}
    if declaration.kind == "namespace" or declaration.says("static_assert", "namespace") or items[0].verbatim:
        return set()
    names = {node.text for node in declarators(items)}
    if declaration.says("enum"):
        names |= {name.text for node in items if node.text == "{" for name in declarators(node.items)}
    return {name.removesuffix(_TWIN) for name in names} - {"enum"}


def _device_only(declaration: Declaration) -> bool:
    return declaration.says(*_DEVICE_WORDS) and not declaration.says("__host__")


def _device_may_use(declaration: Declaration) -> bool:
    if declaration.parameters:
        return declaration.says(*_DEVICE_WORDS, "constexpr")
    return declaration.kind == "class" or declaration.says(*_DEVICE_WORDS, *_COMPILE_TIME_WORDS)


def _lone_names(pairs: list[_Pair], side: int) -> dict[str, Declaration]:
    lone = (pair[side] for pair in pairs if not pair[1 - side])
    return {name: declaration for declaration in lone if declaration for name in _names(declaration)}


def _conflicts(host: Sequence[Node], device: Sequence[Node], in_class: bool) -> Iterator[str]:
    pairs = _pairs(host, device)
    host_names = _lone_names(pairs, 0)
    for ours, theirs in pairs:
        if ours and theirs and ours.kind in ("namespace", "class"):
            yield from _conflicts(ours.body.items, theirs.body.items, ours.kind == "class")
        elif ours and theirs:
            if (
                theirs.says("constexpr")
                and spell([ours.body]) != spell([theirs.body])
                and not _device_only(theirs)
            ):
                yield from _names(theirs) - {"operator"}
        elif theirs:
            for name in _names(theirs) & host_names.keys() - {"operator"}:
                if (
                    in_class
                    and not theirs.parameters
                    and not theirs.says("static", "typedef", "using", "enum")
                ):
                    place = theirs.items[0].place
                    raise BuildError(
                        f"{place}: error: the member '{name}' differs between host and device code"
                    )
                if _device_may_use(theirs) and not _device_only(host_names[name]):
                    yield name


def _merge(host: Sequence[Node], device: Sequence[Node]) -> list[Node]:
    pairs = _pairs(host, device)
    host_names, device_names = _lone_names(pairs, 0), _lone_names(pairs, 1)
    merged: list[Node] = []
    for ours, theirs in pairs:
        if ours and theirs:
            merged += _merge_pair(ours, theirs)
        elif ours:
            replaced = _names(ours) & device_names.keys() or (ours.parameters and not ours.is_kernel)
            merged += [] if _device_only(ours) and replaced else ours.items
        elif theirs and (_device_may_use(theirs) or not _names(theirs) & host_names.keys()):
            merged += theirs.items
    return merged


def _merge_pair(host: Declaration, device: Declaration) -> list[Node]:
    if host.kind in ("namespace", "class"):
        host.body.items = _merge(host.body.items, device.body.items)
        return host.items
    if host.kind != "function" or (_device_only(host) and _device_only(device)):
        return device.items
    if device.says("__device__", "__global__"):
        if spell([host.body]) != spell([device.body]):
            device.body.items = _either(host.body, device.body)
        return device.items
    ours, theirs = (list(nested_device_functions(side.body.items)) for side in (host, device))
    if len(ours) != len(theirs):
        place = host.body.place
        raise BuildError(
            f"{place}: error: this function has other device lambdas on the host than on the device"
        )
    for inner_host, inner_device in zip(ours, theirs, strict=True):
        _merge_pair(inner_host, inner_device)
        inner_host.body.items = inner_device.body.items
    return host.items


def _either(host: Node, device: Node) -> list[Node]:
    nodes = list(walk(device.items))
    _rename(
        device.items, {nodes[index + 1].text for index, node in enumerate(nodes[:-1]) if node.text == "goto"}
    )
    on_host = group("{", *host.items)
    on_host.host_only = True
    return [
        Node("if"),
        group("(", "::uncuda_sim::on_device"),
        group("{", *device.items),
        Node("else"),
        on_host,
    ]
