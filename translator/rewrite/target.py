"""What the shared machinery needs to know of a target."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from translator.rewrite.changes import Change
from translator.rewrite.unit import UnitOutput
from translator.rules.table import RuleTable
from translator.source.codes import Code
from translator.source.file import SourceFile
from translator.syntax.conditions import Macros

if TYPE_CHECKING:
    from translator.rewrite.context import Context
    from translator.rewrite.job import Job

Pass = Callable[["Context"], Iterable[Change]]
UnitStep = Callable[["Job", Mapping[str, SourceFile], SourceFile], UnitOutput]
"""Given every file that was read, those outside the tree too, and the compiled file."""


@dataclass(frozen=True, eq=False, repr=False)
class Target:
    name: str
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
    build_flags: dict[Code, str]
    """The compiler flag that a finding calls for."""
    user_rules: tuple[tuple[str, str], ...] = ()
    """The name and text of each of the user's rule files, which come before the target's own."""
    unit_step: UnitStep | None = None
    """Run on each compiled file that nvcc would read as CUDA, before the passes."""
    needs_device_facts: bool = True
    """Whether any pass reads `FileFacts.device` or a function's `words`, which take time to gather."""

    @cached_property
    def rules(self) -> RuleTable:
        files = (path for folder in self.rules_folders for path in sorted(folder.glob("*.rules")))
        own = ((path.name, path.read_text(encoding="utf-8")) for path in files)
        return RuleTable.from_texts(own, self.user_rules)
