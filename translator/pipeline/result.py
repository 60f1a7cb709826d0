"""What a translation gives back."""

from bisect import bisect_right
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
    line_maps: Mapping[str, tuple[tuple[int, int], ...]] = field(default_factory=dict, repr=False)
    """Source path -> each source line where lines begin to shift by a new amount, and its output line."""

    def output_line(self, source_path: str, line: int) -> int:
        """Where a line of a source is in its output, both from 1. A removed line gives the next one."""
        pairs = self.line_maps.get(source_path, ())
        position = bisect_right(pairs, line, key=lambda pair: pair[0])
        source, output = pairs[position - 1] if position else (1, 1)
        return min([output + line - source, *(pair[1] for pair in pairs[position : position + 1])])

    @property
    def ok(self) -> bool:
        """Whether no diagnostic is an error."""
        return all(diagnostic.severity is not Severity.ERROR for diagnostic in self.diagnostics)
