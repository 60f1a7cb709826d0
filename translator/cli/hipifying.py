"""The work of `uncuda hipify`: named files only, each judged within its project."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from translator.check.findings import adjusted
from translator.check.formats import from_here, printable
from translator.cli import output
from translator.cli.request import STDIN, Request, read_stdin
from translator.errors import UsageError
from translator.pipeline.result import Result
from translator.rules.table import RuleTable
from translator.source.codes import Code, Severity
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile
from translator.tree import disk, writing
from translator.tree.discovery import SourceTree
from translator.tree.scope import find_scope, with_included
from translator.tree.translation import standalone_text, standing_alone

_BACKUP = ".prehip"
_NAME_OR_HEADER = re.compile(r"\w+(?:\.h\b)?")


@dataclass(frozen=True)
class Hipify:
    request: Request
    out: Path | None
    in_place: bool
    writes: bool
    prints_stats: bool
    is_quiet: bool
    own_names: Sequence[str]

    def carry_out(self, files: Sequence[Path]) -> int:
        """Translate the files, and return the exit status."""
        tree, named = self._read(files)
        included = with_included(tree, named).difference(named)
        options = self.request.options(
            "hip",
            keep_names=True,
            build_files=False,
            compile=False,
            native_random=True,
            own_names=self.own_names,
        )
        target = options.target("hip")
        result = standing_alone(self.request.translate(tree, "hip", options, included.union(named)), target)
        diagnostics = [*self._about(named, result), *_left_to_do(tree, included, result)]
        result = replace(result, diagnostics=tuple(sorted(diagnostics)))
        diagnostics = [*adjusted(tree, result, self.request.config.severities, keep_errors=True).diagnostics]
        by_path = {source.path: source for source in tree.sources}
        sources = [by_path[name] for name in named if name in by_path]
        for source in sources if self.writes else ():
            self._write(tree, source, source.encoding.encode(standalone_text(source, result, target)))
        shown = (found for found in diagnostics if found.severity is Severity.ERROR or not self.is_quiet)
        output.print_diagnostics([*shown], tree.root)
        if self.prints_stats:
            _print_stats(tree, sources, result, target.rules)
        return output.exit_status(diagnostics)

    def _read(self, files: Sequence[Path]) -> tuple[SourceTree, list[str]]:
        if STDIN in files:
            if self.in_place:
                raise UsageError("stdin cannot be translated in place")
            tree = read_stdin(files)
            return tree, [tree.sources[0].path]
        for folder in filter(Path.is_dir, files):
            raise UsageError(f"{folder} is a folder: name its files, or use `uncuda translate`")
        tree = find_scope(files, self.request.config).tree
        named = list(dict.fromkeys(map(tree.relative, files)))
        for name in set(named).difference((s.path for s in tree.sources), (d.path for d in tree.diagnostics)):
            tree.add_source(name)  # A named file is a source, whatever its suffix.
        # What a file becomes depends on the CUDA in the others, so those that are done count as they were.
        is_done = {name.removesuffix(_BACKUP) for name in _backups(tree)} - (
            set() if self.in_place else {*named}
        )
        tree.sources = [
            _original(tree, source) if source.path in is_done else source for source in tree.sources
        ]
        return tree, named

    def _about(self, named: Sequence[str], result: Result) -> Iterator[Diagnostic]:
        for found in result.diagnostics:
            if found.path in named and found.code != Code.INCLUDE_OUTSIDE.label:
                # hipify-perl is run on a header apart from the files that include it.
                is_for_another_run = found.code == Code.CUDA_OUTSIDE.label
                yield replace(found, severity=Severity.WARNING) if is_for_another_run else found

    def _write(self, tree: SourceTree, source: SourceFile, data: bytes) -> None:
        if self.in_place:
            _replace(tree.root / source.path, source.encoding.encode(source.text), data)
        elif self.out:
            writing.refuse_overwriting(replace(tree, sources=[source], others=[], named=[]), [self.out])
            writing.write_file(self.out, data)
        else:
            sys.stdout.buffer.write(data)


def _backups(tree: SourceTree) -> Iterator[str]:
    """Yield the backups, found on disk because git often ignores them."""
    names = (source.path + _BACKUP for source in tree.sources)
    return (name for name in names if os.path.lexists(f"{tree.root}/{name}"))


def _original(tree: SourceTree, source: SourceFile) -> SourceFile:
    if (backup := tree.read_outside(source.path + _BACKUP)) is None:
        raise UsageError(f"cannot read {tree.root / source.path}{_BACKUP}: fix it, or remove it")
    return replace(backup, path=source.path)


def _replace(file: Path, original: bytes, data: bytes) -> None:
    """Replace a file and keep a backup.

    As in hipify-perl a second run starts from the backup, but here no edit is lost.
    """
    name = os.path.realpath(file)
    with disk.reporting(name):
        if not os.path.lexists(f"{file}{_BACKUP}"):
            disk.back_up(name, f"{file}{_BACKUP}")
        if disk.read_bytes(name) not in (original, data):
            kept = disk.back_up(name, f"{file}{writing.BACKUP_SUFFIX}")
            output.tell(
                f"{from_here(file)} was made anew from its {_BACKUP}; what it held is in {from_here(Path(kept))}"
            )
    writing.write_file(Path(name), data)


def _left_to_do(tree: SourceTree, included: frozenset[str], result: Result) -> Iterator[Diagnostic]:
    for source in tree.sources:
        is_cuda = source.path in included and result.files[result.paths[source.path]] != source.text
        if is_cuda and not os.path.lexists(f"{tree.root}/{source.path}{_BACKUP}"):
            message = "this included file uses CUDA, and was not named. Run hipify on it too."
            yield replace(Diagnostic.of(Code.CUDA_OUTSIDE, message, source.path), severity=Severity.WARNING)


def _print_stats(tree: SourceTree, sources: Sequence[SourceFile], result: Result, rules: RuleTable) -> None:
    """Print the statistics in hipify-perl's layout, which scripts read."""
    findings = Counter(found.path for found in result.diagnostics if found.severity is not Severity.NOTE)
    rows = [
        (from_here(tree.root / s.path), _converted(s, result, rules), s.text.count("\n"), findings[s.path])
        for s in sources
    ]
    if len(rows) > 1:
        _, names, lines, warnings = zip(*rows, strict=True)
        rows.append(("GLOBAL", sum(names, Counter[str]()), sum(lines), sum(warnings)))
    for name, converted, line_count, warning_count in rows:
        text = [
            f"\n[HIPIFY] info: file '{printable(name)}' statistics:",
            f"  CONVERTED refs count: {converted.total()}",
            f"  TOTAL lines of code: {line_count}",
            f"  WARNINGS: {warning_count}",
            "[HIPIFY] info: CONVERTED refs by names:",
            *(f"  {change}: {count}" for change, count in sorted(converted.items())),
        ]
        print("\n".join(text), file=sys.stderr)


def _converted(source: SourceFile, result: Result, rules: RuleTable) -> Counter[str]:
    """`old => new`, counted by how many times `old` is gone from the output."""
    text = result.files[result.paths[source.path]]
    gone = Counter(_NAME_OR_HEADER.findall(source.text)) - Counter(_NAME_OR_HEADER.findall(text))
    converted: Counter[str] = Counter()
    for word, count in gone.items():
        heads = (
            re.split(r"(?<=\w)[(<]", str(r.replacement[0]))[0].strip("<>")
            for r in rules[word] or rules.for_header(word)
            if r.replacement
        )
        if new := next((head for head in heads if head in text), None):
            converted[f"{word} => {new}"] += count
    return converted
