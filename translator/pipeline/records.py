"""The result of each step for one file, in a form that can be sent between processes and cached."""

from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from translator.analysis.includes import IncludeGraph
from translator.analysis.packed import Packed
from translator.analysis.shared import settle_borrowed
from translator.analysis.watched import MOST_KEYS, WHOLE, Reads
from translator.rewrite.unit import UnitOutput
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile
from translator.source.texts import DeferredFile

if TYPE_CHECKING:
    from translator.rewrite.changes import Pieces

_ALIASES = dict.fromkeys(("interfaces", "included", "unresolved", "outside", "output_paths"), "")
"""The tables that say what a file offers its includers are read together, so they count as one."""


class Summary(NamedTuple):
    digest: bytes
    """The digest of the source text."""
    packed: Packed
    features: tuple[str, ...]
    """The features, declared in the target's rules, that the file uses."""
    faults: tuple[Diagnostic, ...]


class UnitRecord(NamedTuple):
    reads: str
    output: UnitOutput | None
    """None for a file that nvcc would not read as CUDA."""

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return self.output.diagnostics if self.output else ()


class FileRecord(NamedTuple):
    reads: str
    pieces: "Pieces | None"
    """None if the text is the source's."""
    diagnostics: tuple[Diagnostic, ...] = ()
    headers: frozenset[str] = frozenset()
    """What the file's code needs included."""
    rewrites: int = 0
    line_map: tuple[tuple[int, int], ...] = ()
    inherited: frozenset[str] = frozenset()
    """The headers that it includes for the sake of the files that it includes."""
    hoisted_to: frozenset[str] = frozenset()
    """The compiled files that must include this file's `headers` on its behalf."""
    digest: bytes = b""
    """The digest of the output, or empty if it is not known."""

    def output(self, source: SourceFile, path: str) -> SourceFile:
        known = {"digest": self.digest} if self.digest else {}
        if self.pieces is None:
            known = {"digest": source.digest}
        return DeferredFile.of(path, source.encoding, partial(_assembled, self.pieces, source), **known)


def _assembled(pieces: "Pieces | None", source: SourceFile) -> str:
    text = source.text
    if pieces is None:
        return text
    return "".join([piece if isinstance(piece, str) else text[piece[0] : piece[1]] for piece in pieces])


@dataclass(eq=False, repr=False)
class Run:
    """All that a run found out. Each record holds for these summaries and names, and this graph."""

    graph: IncludeGraph = field(default_factory=lambda: IncludeGraph({}, {}, {}, frozenset(), {}))
    summaries: dict[str, Summary] = field(default_factory=dict)
    probes: dict[str, str | None] = field(default_factory=dict)
    """Each path outside the tree where an include was looked for, and the path of the file that is there."""
    units: Set[str] = frozenset()
    features: frozenset[str] = frozenset()
    output_paths: Mapping[str, str] = field(default_factory=dict)
    other_paths: frozenset[str] = frozenset()
    unit_records: dict[str, UnitRecord] = field(default_factory=dict)
    file_records: dict[str, FileRecord] = field(default_factory=dict)

    @property
    def outside(self) -> frozenset[str]:
        return frozenset(path for path, found in self.probes.items() if found == path)

    @property
    def packed(self) -> dict[str, Packed]:
        return {path: summary.packed for path, summary in self.summaries.items()}

    @property
    def unit_facts(self) -> dict[str, object]:
        return {path: output.facts for path, (_, output) in sorted(self.unit_records.items()) if output}


def spelled(table: str, key: object) -> str:
    """Return the key for one look-up, as `spell_reads` writes it between two NULs."""
    return f"{table if key == WHOLE else _ALIASES.get(table, table)} {key}"


def spell_reads(reads: Reads) -> str:
    """Join a file's look-ups into one string. A table with very many keys is recorded as read whole."""
    settle_borrowed(reads)
    pieces, groups = [], defaultdict[str, set[object]](set)
    for table, keys in reads.items():
        if WHOLE in keys or len(keys) > MOST_KEYS:
            pieces.append(f"\0{table} {WHOLE}")
        elif keys:
            groups[_ALIASES.get(table, table)] |= keys
    pieces += (f"\0{table} ".join(["", *map(str, keys)]) for table, keys in groups.items())
    return "".join([*pieces, "\0"])
