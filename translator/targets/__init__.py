"""The registry of targets. Each package here is one, and defines `TARGET`; `portable` is code that they share.

A target is imported only when it is asked for.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from translator.errors import UsageError

if TYPE_CHECKING:
    from translator.rewrite.target import Target

_PACKAGES = {path.parent.name for path in Path(__file__).parent.glob("*/__init__.py")}
TARGET_NAMES = tuple(sorted(_PACKAGES - {"portable"}))
PROGRAM_TARGETS = tuple(name for name in TARGET_NAMES if name != "triton")
"""Those that translate host code too. Naming them here spares loading every target."""


def target_named(name: str) -> "Target":
    if name not in TARGET_NAMES:
        raise UsageError(f"{name!r} is not a target that uncuda has: choose from {', '.join(TARGET_NAMES)}")
    target: Target = import_module(f"{__name__}.{name}").TARGET
    return target
