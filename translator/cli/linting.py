"""The work of `uncuda check`: each project that the named files belong to, then one list of findings."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from translator.check import formats
from translator.check.baseline import Baseline
from translator.check.findings import Finding, adjusted, findings_of, merged, one_for_each_cause
from translator.cli import idle, output
from translator.cli.request import STDIN, Request, read_stdin
from translator.configuration.config import BASELINE_NAME
from translator.errors import UsageError
from translator.source.codes import Severity
from translator.tree.discovery import SourceTree
from translator.tree.scope import Scope, find_scope


@dataclass(eq=False, repr=False)
class Lint:
    baseline: Path | None
    writes_baseline: bool
    are_changed: bool
    _findings: list[Finding] = field(default_factory=list)
    _targets: dict[str, None] = field(default_factory=dict)
    _trees: list[SourceTree] = field(default_factory=list)
    _files: int = 0
    _skipped: int = 0
    _accepted: int = 0
    _compiled: int = 0

    def examine(self, flags: Mapping[str, Any], sources: Sequence[Path]) -> None:
        """Check the sources, each under the configuration that is nearest to it."""
        projects = self._projects(flags, sources)
        for request, paths in projects:
            self._examine(request, paths)
        idle.warn_of_paths(projects[0][0], self._trees)

    @staticmethod
    def _projects(flags: Mapping[str, Any], sources: Sequence[Path]) -> list[tuple[Request, list[Path]]]:
        if not sources or STDIN in sources:
            return [(Request.of(flags, []), list(sources))]
        requests: dict[Path, Request] = {}
        projects: dict[Path | None, tuple[Request, list[Path]]] = {}
        for source in sources:
            folder = source if source.is_dir() else source.parent
            request = requests[folder] = requests.get(folder) or Request.of(flags, [folder])
            projects.setdefault(request.config.path, (request, []))[1].append(source)
        return list(projects.values())

    def _examine(self, request: Request, sources: Sequence[Path]) -> None:
        config, targets = request.config, request.targets(request.config.targets)
        if STDIN in sources:
            scope = Scope(read_stdin(sources))
        else:
            scope = find_scope(sources, config, request.exclude, self.are_changed, request.uses_cache)
        self._trees.append(scope.tree)
        named = self.baseline or config.baseline
        path = named or (config.path.parent if config.path else Path()) / BASELINE_NAME
        baseline = Baseline.read(path, may_be_missing=self.writes_baseline or not named)
        findings = []
        for target in targets if scope.chosen != frozenset() else ():
            result = request.translate(scope.tree, target, request.options(target), scope.chosen)
            idle.warn_of_options(request, scope.tree, target, result, is_whole=scope.chosen is None)
            result = adjusted(scope.tree, result, config.severities, keep_errors=False)
            self._compiled += len(result.compiled)
            findings += findings_of(scope.tree, result.diagnostics, target)
        if self.writes_baseline:
            baseline = baseline.renewed(findings, scope.files(), targets)
            baseline.write()
            output.tell(f"wrote {formats.from_here(path)}")
        new = baseline.new_among(findings)
        self._findings += new
        self._accepted += len(merged(findings)) - len(merged(new))
        self._targets |= dict.fromkeys(targets)
        self._files += scope.count()
        self._skipped += scope.skipped

    def conclude(self, output_format: str) -> int:
        """Print the findings and a summary, and return the exit status."""
        findings, targets = merged(self._findings), list(self._targets)
        if not (self._files or findings or self.are_changed):
            raise UsageError("there is no source file to check: look at the paths, and at what is excluded")
        if output_format == "sarif":
            from translator.check.sarif import sarif_text

            print(sarif_text(findings))
        elif output_format == "json":
            print(formats.json_text(findings, targets, self._files, self._accepted))
        else:
            lines = formats.text_lines(
                one_for_each_cause(findings), len(targets) > 1, output.uses_colour(sys.stdout)
            )
            sys.stdout.write("".join(f"{line}\n" for line in lines))
        sys.stdout.flush()
        diagnostics = [finding.diagnostic for finding in findings]
        counts = [
            *output.by_severity(diagnostics),
            *[f"{self._accepted} in the baseline"] * bool(self._accepted),
            *[f"{output.counted(self._skipped, 'file')} outside the project skipped"] * bool(self._skipped),
        ]
        output.tell(
            f"checked {output.counted(self._files, 'file')} for {', '.join(targets)}: {', '.join(counts)}; "
            + output.compiled(self._compiled)
        )
        return output.exit_status(diagnostics, (Severity.ERROR, Severity.WARNING))
