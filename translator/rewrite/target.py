"""All of a target in one object: how CUDA is rewritten for it, and how the output is built and run."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from translator.errors import UsageError
from translator.rewrite.building import BuildFacts
from translator.rewrite.changes import Change
from translator.rewrite.unit import UnitOutput
from translator.rules.table import RuleTable
from translator.source.codes import Code
from translator.source.file import SourceFile
from translator.syntax.conditions import Macros

if TYPE_CHECKING:
    from translator.rewrite.context import Context
    from translator.rewrite.job import Job
    from translator.toolchains.toolchain import Toolchain

Pass = Callable[["Context"], Iterable[Change]]
UnitStep = Callable[["Job", Mapping[str, SourceFile], SourceFile], UnitOutput]
"""Given every file that was read, those outside the tree too, and the compiled file."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Target:
    name: str
    """That of its package, and of its folder of templates."""
    title: str
    platform: str
    """What the versions in `since` are versions of."""
    suffix: str
    """What `.cu` becomes."""
    prelude: str
    """The header that stands in for all that nvcc includes unasked."""
    rules_folders: tuple[Path, ...]
    """Of the rules for one name, those of an earlier folder are tried first."""
    passes: tuple[Pass, ...]
    macros: Macros
    """What the target's compiler is known to define, or to leave undefined."""
    build: BuildFacts = field(default_factory=BuildFacts)
    toolchain_class: str = ""
    """`module:Class` of its `Toolchain`. It is a name so that translating never loads the simulator."""
    build_flags: Mapping[Code, str] = field(default_factory=dict)
    """The compiler flag that a finding calls for."""
    user_rules: tuple[tuple[str, str], ...] = ()
    """The name and text of each of the user's rule files, which come before the target's own."""
    unit_step: UnitStep | None = None
    """Run on each compiled file that nvcc would read as CUDA, before the passes."""
    kernel_suffix: str = ""
    """That of the files of kernels which the unit step writes; empty if kernels stay with their host code."""
    describe_in_kernels: Callable[[str], str | None] = lambda name: None
    """Say what a name of CUDA's becomes in kernels, where no rule does."""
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

    @cached_property
    def rules(self) -> RuleTable:
        files = (path for folder in self.rules_folders for path in sorted(folder.glob("*.rules")))
        own = ((path.name, path.read_text(encoding="utf-8")) for path in files)
        return RuleTable.from_texts(own, self.user_rules)
