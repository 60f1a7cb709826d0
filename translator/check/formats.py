"""Findings as text for people, and as JSON for programs."""

import json
import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from translator.check.findings import Finding
from translator.source.codes import Severity

JSON_VERSION = 1
_EXCERPT_WIDTH = 120
_COLOURS = {Severity.ERROR: "1;31", Severity.WARNING: "1;33", Severity.NOTE: "1;36"}
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKED = re.compile(r"[\w:]+|[<\"][\w./+-]+[>\"]|.?")


@cache
def from_here(path: Path) -> str:
    """A path that an editor started in the working folder can open."""
    relative = os.path.relpath(path)
    return str(path) if relative.startswith(f"..{os.sep}..") else relative


def printable(text: str) -> str:
    """Replace control characters, so that source text cannot steer the terminal. The length stays the same."""
    return _UNPRINTABLE.sub("\ufffd", text)


def marked_length(finding: Finding) -> int:
    found = _MARKED.match(finding.source_line, finding.diagnostic.column - 1)
    return max(len(found[0]) if found else 0, 1)


def text_lines(findings: Sequence[Finding], name_targets: bool, colour: bool) -> Iterator[str]:
    for finding in findings:
        found = finding.diagnostic
        start, end = (f"\x1b[{_COLOURS[found.severity]}m", "\x1b[0m") if colour else ("", "")
        place = f"{printable(from_here(finding.file))}:{found.line}:{found.column}"
        targets = f" ({', '.join(finding.targets)})" if name_targets else ""
        yield f"{place}: {start}{found.severity}[{found.code}]{end}: {printable(found.message)}{targets}"
        if finding.source_line.strip():
            first = max(found.column - 1 - _EXCERPT_WIDTH * 2 // 3, 0)
            line = printable(finding.source_line[first : first + _EXCERPT_WIDTH])
            indent = _width(line[: found.column - 1 - first].expandtabs(4))
            carets = "^" * min(marked_length(finding), _EXCERPT_WIDTH // 3)
            yield f"{found.line:>6} | {line.expandtabs(4).rstrip()}"
            yield f"{'':>6} | {' ' * indent}{start}{carets}{end}"


def _width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def json_text(findings: Sequence[Finding], targets: Sequence[str], files: int, accepted: int) -> str:
    rows = [
        {
            "path": Path(from_here(finding.file)).as_posix(),
            "line": finding.diagnostic.line,
            "column": finding.diagnostic.column,
            "code": finding.diagnostic.code,
            "severity": finding.diagnostic.severity,
            "message": printable(finding.diagnostic.message),
            "targets": finding.targets,
            "source": printable(finding.source_line),
        }
        for finding in findings
    ]
    document = {"version": JSON_VERSION, "targets": targets, "files": files, "baselined": accepted}
    return json.dumps({**document, "diagnostics": rows}, indent=2)
