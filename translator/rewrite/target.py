"""All of a target in one object: how CUDA is rewritten for it, and how the output is built and run."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from translator.errors import UsageError
from translator.rewrite.building import BuildFacts
from translator.rewrite.target_facts import TargetFacts
from translator.rewrite.unit import UnitOutput
from translator.source.codes import Code
from translator.source.file import SourceFile

if TYPE_CHECKING:
    from translator.rewrite.context import Pass
    from translator.rewrite.job import Job
    from translator.toolchains.toolchain import Toolchain

UnitStep = Callable[["Job", Mapping[str, SourceFile], SourceFile], UnitOutput]
"""Given every file that was read, those outside the tree too, and the compiled file."""


class ImportedPasses:
    """The passes at `module:NAME`. They load on first use, which a run that the cache answers is spared."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __iter__(self) -> Iterator["Pass"]:
        yield from resolve_name(self._name)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Target(TargetFacts):
    passes: Iterable["Pass"]
    build: BuildFacts = field(default_factory=BuildFacts)
    toolchain_class: str = ""
    """`module:Class` of its `Toolchain`. It is a name so that translating never loads the simulator."""
    build_flags: Mapping[Code, str] = field(default_factory=dict)
    """The compiler flag that a finding calls for."""
    unit_step: UnitStep | None = None
    """Run on each compiled file that nvcc would read as CUDA, before the passes."""
    kernel_suffix: str = ""
    """That of the files of kernels which the unit step writes; empty if kernels stay with their host code."""
    describe_in_kernels: Callable[[str], str | None] = lambda name: None
    """Say what a name of CUDA's becomes in kernels, where no rule does."""
    has_host_code: bool = True
    """Without, the output is only the files of kernels, as with `Settings.kernels_only`."""
    needs_device_facts: bool = True
    """Whether any pass reads `FileFacts.device` or a function's `words`, which take time to gather."""

    @property
    def prefix(self) -> str:
        """The start of the variables' names that its build support files define."""
        return self.name.upper()

    @property
    def device_linking_flag(self) -> str | None:
        """The flag for device code that calls across files. Only the programs that need it get it."""
        return self.build_flags.get(Code.NEEDS_DEVICE_LINKING)

    def support_file(self, suffix: str) -> str:
        return f"uncuda/{self.name}{suffix}"

    def toolchain(self) -> "Toolchain":
        if not self.toolchain_class:
            raise UsageError(f"uncuda can translate to {self.title}, but can neither compile nor run it")
        toolchain: Toolchain = resolve_name(self.toolchain_class)()
        return toolchain
