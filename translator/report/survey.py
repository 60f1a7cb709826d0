"""What the translations of one tree add up to: readiness, blockers by cause, and each file's changes."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from translator.explain.catalogue import catalogue
from translator.pipeline.result import Result
from translator.source.codes import Severity
from translator.source.diagnostics import Diagnostic

_LINE_BREAK = re.compile(r"\r\n?|\n")
_SUBJECT = re.compile(r"(\S+): (.*)", re.DOTALL)
_SUBJECTS_SHOWN = 8

Edit = tuple[int, int, list[str]]
"""The source lines from one index up to another, and the lines that replace them."""


def split_lines(text: str) -> list[str]:
    lines = _LINE_BREAK.split(text)
    return lines if lines[-1] else lines[:-1]


@dataclass(frozen=True)
class Cause:
    code: str
    title: str
    severity: Severity
    advice: str
    subjects: list[str]
    count: int
    files: list[str]
    unblocks: int
    """The files in which it is the only cause of errors."""


@dataclass(frozen=True)
class Survey:
    """One target's translation. `texts` holds each source and build file."""

    texts: Mapping[str, str]
    result: Result
    kernel_suffix: str

    @cached_property
    def findings(self) -> Mapping[str, list[Diagnostic]]:
        by_path = defaultdict(list)
        for found in self.result.diagnostics:
            by_path[found.path].append(found)
        return dict(by_path)

    @cached_property
    def edits(self) -> Mapping[str, list[Edit]]:
        """Return the edits of each file that changes."""
        outputs = ((path, self.result.files[name]) for path, name in self.result.paths.items())
        return {path: _edits(self.texts[path], new) for path, new in outputs if new != self.texts[path]}

    def kernels(self, path: str) -> str | None:
        """The name of the file of kernels that was made of a source, on a target that makes one."""
        name = f"{posixpath.splitext(self.result.paths.get(path, path))[0]}{self.kernel_suffix}"
        is_made = name in self.result.files and self.result.paths.get(path) in self.result.units
        return name if self.kernel_suffix and is_made else None

    def count(self, severity: Severity, path: str | None = None) -> int:
        found = self.result.diagnostics if path is None else self.findings.get(path, ())
        return sum(diagnostic.severity is severity for diagnostic in found)

    def status(self, path: str) -> str:
        if self.count(Severity.ERROR, path):
            return "blocked"
        return "review" if self.count(Severity.WARNING, path) else "ready"

    @cached_property
    def changed_lines(self) -> int:
        return sum(max(stop - start, len(new)) for edits in self.edits.values() for start, stop, new in edits)

    @cached_property
    def causes(self) -> list[Cause]:
        """Return the causes: errors before warnings, then those in the most files first."""
        groups = defaultdict(list)
        for found in self.result.diagnostics:
            if found.severity is not Severity.NOTE:
                groups[found.code, _subject_and_advice(found)[1]].append(found)
        errors = (group for group in groups.values() if group[0].severity is Severity.ERROR)
        causes_in = Counter(path for group in errors for path in {found.path for found in group})
        causes = (_cause(group, causes_in) for group in groups.values())
        return sorted(
            causes, key=lambda c: (c.severity is not Severity.ERROR, -len(c.files), -c.count, c.code)
        )


def _subject_and_advice(found: Diagnostic) -> tuple[str, str]:
    parts = _SUBJECT.fullmatch(found.message)
    return (parts[1], parts[2]) if parts else ("", found.message)


def _cause(group: Sequence[Diagnostic], causes_in: Mapping[str, int]) -> Cause:
    first, files = group[0], sorted({found.path for found in group})
    subjects = Counter(filter(None, (_subject_and_advice(found)[0] for found in group)))
    return Cause(
        code=first.code,
        title=catalogue()[first.code].title,
        severity=first.severity,
        advice=_subject_and_advice(first)[1],
        subjects=[name for name, _ in subjects.most_common(_SUBJECTS_SHOWN)],
        count=len(group),
        files=files,
        unblocks=sum(causes_in[path] == 1 for path in files) if first.severity is Severity.ERROR else 0,
    )


def _edits(old: str, new: str) -> list[Edit]:
    before, after = split_lines(old), split_lines(new)
    steps = SequenceMatcher(None, before, after).get_opcodes()
    return [(start, stop, after[first:last]) for kind, start, stop, first, last in steps if kind != "equal"]


def affected(surveys: Iterable[Survey]) -> list[str]:
    """The files that some target changes or has something to say about."""
    return sorted({path for survey in surveys for path in (*survey.edits, *survey.findings)})
