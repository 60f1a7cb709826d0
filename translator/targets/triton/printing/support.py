"""The support code of `templates/triton/support/`, of which a translation gets what it needs."""

import ast
import builtins
import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from translator.resources import TEMPLATES

_STANDARD_MODULES = ("contextlib", "math", "operator", "struct")
_INTERPRETED = "if triton.knobs.runtime.interpret:\n    libdevice = _InterpretedLibdevice()"


class _Definition(NamedTuple):
    text: str
    needs: frozenset[str]


@cache
def _definitions() -> dict[str, _Definition]:
    found = {}
    for name in ("device.py", "host.py"):
        text = (TEMPLATES / "triton" / "support" / name).read_text(encoding="utf-8")
        lines, end = text.splitlines(), 0
        for node in ast.parse(text).body:
            start, end = end, node.end_lineno or 0
            if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Assign):
                defined = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else node.name
                needs = frozenset(part.id for part in ast.walk(node) if isinstance(part, ast.Name))
                found[defined] = _Definition("\n".join(lines[start:end]).strip(), needs)
    return found | {"libdevice": _Definition(_INTERPRETED, frozenset({"_InterpretedLibdevice"}))}


@cache
def global_names() -> frozenset[str]:
    """The modules and built-ins that support code uses, and that no kernel's name may hide."""
    used = {name for definition in _definitions().values() for name in definition.needs}
    return frozenset(name for name in used if hasattr(builtins, name) or name in _STANDARD_MODULES)


def support_for(code: Iterable[str]) -> tuple[str, list[str]]:
    """Return the imports of a module with this code, and the definitions that it needs."""
    definitions = _definitions()
    needed = [
        name
        for text in code
        for name in re.findall(r"^[^#\n]*", text, re.M)
        for name in re.findall(r"\b(_\w+(?=\()|libdevice(?=\.))", name)
    ]
    for name in needed:
        needed += sorted(definitions[name].needs.difference(needed)) if name in definitions else ()
    imports = "".join(f"import {name}\n" for name in _STANDARD_MODULES if name in needed)
    imports += "\nimport torch\nimport triton\nimport triton.language as tl"
    imports += "\nfrom triton.language.extra import libdevice" * ("libdevice" in needed)
    return imports.strip(), [definition.text for name, definition in definitions.items() if name in needed]
