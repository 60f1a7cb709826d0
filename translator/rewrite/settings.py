"""The user's choices, and the macros that follow from them."""

from dataclasses import dataclass, field

from translator.rules.model import DecidedMacro, Version
from translator.syntax.conditions import Macros

DEFAULT_ARCH = 800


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

    def value_of(self, macro: DecidedMacro) -> int:
        return {"arch": self.arch}[macro.value] if isinstance(macro.value, str) else macro.value
