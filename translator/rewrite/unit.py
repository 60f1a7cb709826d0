"""What a target may make of a compiled file as a whole, before each file is rewritten."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from translator.source.diagnostics import Diagnostic


@dataclass(frozen=True)
class UnitOutput:
    files: Mapping[str, str] = field(default_factory=dict)
    """Further output files: path -> text."""
    diagnostics: tuple[Diagnostic, ...] = ()
    headers: frozenset[str] = frozenset()
    """The support headers that `files` include."""
    facts: object = None
    """For the target's passes, which find it in `Job.unit_facts`."""
