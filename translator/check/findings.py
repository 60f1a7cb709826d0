"""What `check` finds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from translator.check.silencing import Lines, Severities, adjust
from translator.pipeline.result import Result
from translator.source.diagnostics import Diagnostic
from translator.source.repeats import without_repeats
from translator.source.texts import Texts
from translator.tree.discovery import SourceTree


@dataclass(frozen=True)
class Finding:
    diagnostic: Diagnostic
    file: Path
    """The file's absolute path."""
    source_line: str
    targets: tuple[str, ...]


def texts_of(tree: SourceTree, also: Iterable[str]) -> Texts:
    """Return the texts of the sources, and of the build files among `also`."""
    others = map(tree.read_outside, set(also).difference(source.path for source in tree.sources))
    return Texts.of([*tree.sources, *filter(None, others)])


def adjusted(tree: SourceTree, result: Result, severities: Severities, keep_errors: bool) -> Result:
    lines = Lines(texts_of(tree, (found.path for found in result.diagnostics)))
    return replace(result, diagnostics=tuple(adjust(result.diagnostics, lines, severities, keep_errors)))


def findings_of(tree: SourceTree, diagnostics: Sequence[Diagnostic], target: str) -> list[Finding]:
    lines = Lines(texts_of(tree, (found.path for found in diagnostics)))
    return [Finding(d, tree.root / d.path, lines.at(d.path, d.line), (target,)) for d in diagnostics]


def one_for_each_cause(findings: Sequence[Finding]) -> list[Finding]:
    """Return the findings as a person is shown them: repeats are counted in the first one's message."""
    shown = []
    for targets in dict.fromkeys(finding.targets for finding in findings):
        own = [finding for finding in findings if finding.targets == targets]
        by_diagnostic = {finding.diagnostic: finding for finding in own}
        if len(by_diagnostic) < len(own):  # Several projects have a file of one name.
            shown += own
            continue
        firsts = without_repeats([finding.diagnostic for finding in own])
        shown += (replace(by_diagnostic[first], diagnostic=joined) for first, joined in firsts.items())
    return sorted(shown, key=lambda finding: (finding.file, finding.diagnostic))


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """Merge the findings that several targets report in the same words."""
    alike: dict[tuple[Path, Diagnostic], Finding] = {}
    for finding in findings:
        key = finding.file, finding.diagnostic
        alike[key] = (
            replace(finding, targets=alike[key].targets + finding.targets) if key in alike else finding
        )
    return [alike[key] for key in sorted(alike)]
