"""The user's choices, and the macros that follow from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from translator.rules.model import DecidedMacro, Version
from translator.syntax.conditions import Macros

DEFAULT_ARCH = 800


class UnitCommand(NamedTuple):
    """What the compilation database gives one file, with the user's options. Paths are from the source root."""

    include_dirs: tuple[str, ...]
    definitions: tuple[str, ...]
    forced: tuple[str, ...] = ()
    """The headers of `-include`."""
    standard: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Settings:
    arch: int = DEFAULT_ARCH
    """The value of `__CUDA_ARCH__` for which tests of it are decided."""
    target_version: Version | None = None
    """None for the newest."""
    macros: Macros = field(default_factory=dict)
    """From `-D` and `-U`."""
    include_dirs: tuple[str, ...] = ()
    """Relative to the source root."""
    units: frozenset[str] = frozenset()
    """Files that the compilation database lists."""
    definitions: tuple[str, ...] = ()
    """Each `-D` as it was written, `NAME` or `NAME=TEXT`, for a step that preprocesses."""
    kernels_only: bool = False
    """Give only the files of the target's unit step, and no host code."""
    instances: tuple[str, ...] = ()
    """Instances of template kernels to translate though nothing launches them, such as `scale<float>`."""
    only_instances: bool = False
    """Leave out all other kernels, on a target without host code."""
    commands: Mapping[str, UnitCommand] = field(default_factory=dict)

    def for_unit(self, path: str) -> Self:
        """Return the settings for a step that preprocesses one compiled file."""
        own = self.commands.get(path)
        return replace(self, include_dirs=own.include_dirs, definitions=own.definitions) if own else self

    def value_of(self, macro: DecidedMacro) -> int:
        return {"arch": self.arch}[macro.value] if isinstance(macro.value, str) else macro.value
