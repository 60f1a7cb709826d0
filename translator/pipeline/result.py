"""What a translation gives back."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field

from translator.analysis.includes import IncludeGraph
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
    compiled: tuple[str, ...] = ()
    """The output files that the target's compiler checked. There are none unless `compile` was asked for."""
    origins: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Each generated file, such as a `.cl` file -> the source that it was made of."""
    includes: IncludeGraph = field(
        default_factory=lambda: IncludeGraph({}, {}, {}, frozenset(), {}), repr=False, compare=False
    )
    """Private: which source includes which."""

    def output_line(self, source_path: str, line: int) -> int:
        """Where a line of a source is in its output, both from 1. A removed line gives the next one."""
        pairs = self.line_maps.get(source_path, ())
        position = bisect_right(pairs, line, key=lambda pair: pair[0])
        source, output = pairs[position - 1] if position else (1, 1)
        return min([output + line - source, *(pair[1] for pair in pairs[position : position + 1])])

    def source_line(self, source_path: str, line: int) -> int:
        """The line of a source that a line of its output was made of. An added line gives the one before it."""
        pairs = [(1, 1), *self.line_maps.get(source_path, ())]
        position = max((pair[1], at) for at, pair in enumerate(pairs) if pair[1] <= max(line, 1))[1]
        source, output = pairs[position]
        return max(min([source + line - output, *(pair[0] - 1 for pair in pairs[position + 1 :][:1])]), 1)

    @property
    def ok(self) -> bool:
        """Whether no diagnostic is an error."""
        return all(diagnostic.severity is not Severity.ERROR for diagnostic in self.diagnostics)
