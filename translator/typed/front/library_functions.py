"""The functions of the namespace `uncuda_library`, which passes call by name.

A parse lists nothing that was precompiled, so a using-declaration shows each of them.
"""

from collections.abc import Iterable

from translator.typed.front.cursor import Cursor
from translator.typed.front.kinds import K

_NAMESPACE, _SHOWN = "uncuda_library", "uncuda_library_shown"


def showing(names: Iterable[str]) -> str:
    return f"namespace {_SHOWN} {{ {' '.join(f'using {_NAMESPACE}::{name};' for name in names)} }}\n"


def library_functions(top_level: Iterable[Cursor]) -> dict[str, Cursor]:
    spaces = (one for one in top_level if one.kind == K.NAMESPACE and one.name in (_NAMESPACE, _SHOWN))
    members = (member for space in spaces for member in space.children)
    return {member.name: member.used if member.kind == K.USING else member for member in members}
