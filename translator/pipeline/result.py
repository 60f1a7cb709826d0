"""What a translation gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from translator.source.codes import Severity
from translator.source.diagnostics import Diagnostic


@dataclass(frozen=True)
class Result:
    """The outcome of a translation. All paths are relative and use `/`."""

    files: Mapping[str, str]
    """Output path -> text, for every source file and each support header that they use."""
    diagnostics: tuple[Diagnostic, ...]
    """In order of file and position, which are those of the source."""
    paths: Mapping[str, str] = field(default_factory=dict)
    """Source path -> output path."""
    units: tuple[str, ...] = ()
    """The output files that are compiled rather than included."""
    build_flags: tuple[str, ...] = ()
    """Compiler flags without which the output does not build."""
    rewrites: int = 0

    @property
    def ok(self) -> bool:
        """Whether no diagnostic is an error."""
        return all(diagnostic.severity is not Severity.ERROR for diagnostic in self.diagnostics)
