"""Each unit has its own device image: two may define the same device name, and each sees its own."""

from itertools import pairwise

from translator.simulator.lowering.declarations import Declaration, declarators, scope_members
from translator.simulator.lowering.tokens import Node

_OWN_LINKAGE = (
    "static",
    "extern",
    "template",
    "__shared__",
    "__managed__",
    "__host__",
    "__global__",
)


def keep_device_names_private(unit: list[Node], imported: frozenset[str]) -> None:
    """Make a unit's device names private to it, but for those in `imported`, which some unit declares `extern`."""
    declared = {
        member.name for member in scope_members(unit) if member.kind == "prototype" or member.says("friend")
    }
    for declaration in scope_members(unit, classes=False):
        marker = next(
            (node for node in declaration.items if node.text in ("__device__", "__constant__", "=")), None
        )
        if marker and marker.text != "=" and _is_private(declaration, imported, declared):
            marker.text = "static"  # the passes that look for the marker have run


def _is_private(declaration: Declaration, imported: frozenset[str], declared: set[str]) -> bool:
    if declaration.says(*_OWN_LINKAGE) or declaration.is_only_a_type:
        return False
    items = declaration.items
    names = {declaration.name} if declaration.parameters else {name.text for name in declarators(items)}
    if any(before.text == "::" and node.text in names for before, node in pairwise(items)):
        return False
    if declaration.kind == "function":  # the linker would keep just one of two different inline functions
        return declaration.says("inline", "__inline__") and names.isdisjoint({"operator", *declared})
    return not declaration.parameters and names.isdisjoint(imported)
