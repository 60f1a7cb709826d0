"""Find a file's kernels, their instances, and its device variables."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import FUNCTIONS, SCOPES, K
from translator.typed.front.parse import Parsed

PROBES = "uncuda_probes"
"""The function that uncuda appends to the file. It names the instances that libclang would not list otherwise."""
MACRO_PROBE = "uncuda_macro_"
_USES = frozenset({K.NAME, K.CALL, K.LAMBDA})
_SPACES = frozenset({"device", "constant", "managed"})


@dataclass
class Symbols:
    kernels: dict[int, Cursor] = field(default_factory=dict)
    """Definitions and instances, by key."""
    templates: list[Cursor] = field(default_factory=list)
    """The definitions of template kernels."""
    variables: list[Cursor] = field(default_factory=list)
    host_code: list[Cursor] = field(default_factory=list)
    macro_probes: list[Cursor] = field(default_factory=list)
    probes: list[Cursor] = field(default_factory=list)


def find_symbols(parsed: Parsed) -> Symbols:
    found = Symbols()
    own = [one for one in parsed.top_level if not one.is_system]
    _declarations(found, (one for one in own if not one.is_implicit_instance))
    if found.templates:
        _instances(found, parsed)
        _unreached_instances(found, own)
    for block in found.probes:
        kinds = [marker.name for marker in block.descendants({K.STRUCT})]
        calls = block.descendants({K.CALL})
        if kinds and calls and (member := calls[0].referenced) and member.parent:
            parsed.probed[kinds[0], member.parent.key] = member
    return found


def _declarations(found: Symbols, cursors: Iterable[Cursor]) -> None:
    for cursor in cursors:
        if cursor.kind in SCOPES:
            _declarations(found, cursor.children)
        elif cursor.kind == K.FUNCTION_TEMPLATE:
            if "global" in cursor.annotations and cursor.body:
                found.templates.append(cursor)
        elif cursor.kind == K.VARIABLE and cursor.name.startswith(MACRO_PROBE):
            found.macro_probes.append(cursor)
        elif cursor.kind == K.VARIABLE:
            found.host_code.append(cursor)
            marks = set(cursor.annotations)
            if marks & _SPACES and "shared" not in marks and cursor.ask("isCursorDefinition"):
                found.variables.append(cursor)
        elif cursor.kind in FUNCTIONS and cursor.ask("isCursorDefinition"):
            if "global" in cursor.annotations:
                found.kernels[cursor.key] = cursor
            elif _runs_on_host(cursor):
                found.host_code.append(cursor)
            if cursor.name == PROBES and cursor.body:
                found.probes = [block for block in cursor.body.children if block.kind == K.BLOCK]


def _runs_on_host(function: Cursor) -> bool:
    return "host" in function.annotations or "device" not in function.annotations


def _instances(found: Symbols, parsed: Parsed) -> None:
    """Find the instances of template kernels by following calls from the host code."""
    waiting, seen = found.host_code[::-1], {cursor.key for cursor in found.host_code}
    while waiting:
        more = []
        for use in waiting.pop().descendants(_USES):
            if use.kind == K.LAMBDA:
                parsed.host_lambdas[use.type.declaration.key] = use
                continue
            named = use.referenced
            if named is None or named.kind not in FUNCTIONS or named.key in seen:
                continue
            seen.add(named.key)
            definition = None if named.is_system else named.definition
            if definition and "global" in definition.annotations:
                found.kernels.setdefault(definition.key, definition)
            elif definition and _runs_on_host(definition):
                more.append(definition)
        waiting += reversed(more)


def _unreached_instances(found: Symbols, top_level: list[Cursor]) -> None:
    """Add those that only the system's code or an explicit instantiation leads to, unless they need a lambda's node."""
    instances = (one for one in top_level if one.kind == K.FUNCTION and one.key not in found.kernels)
    kernels = [
        one for one in instances if "global" in one.annotations and one.is_implicit_instance and one.body
    ]
    for kernel in sorted(kernels, key=source_name):
        if "(lambda at " not in source_name(kernel) + kernel.type.spelling:
            found.kernels[kernel.key] = kernel


def source_name(kernel: Cursor) -> str:
    """Spell a kernel as C++ does, with its namespaces and template arguments."""
    arguments = ("..." if a is None else str(getattr(a, "spelling", a)) for a in kernel.template_arguments)
    return kernel.qualified_name + (f"<{', '.join(arguments)}>" if kernel.template else "")
