"""`// uncuda: ignore[CODE]` comments, and the configured severities."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from translator.source.codes import Code, Severity
from translator.source.diagnostics import Diagnostic

_IGNORE = re.compile(r"(?://|/\*|#)[ \t]*uncuda:[ \t]*ignore[ \t]*\[([^\]\n]*)\]")
_LITERAL = re.compile(r""""(?:[^"\\]|\\.|(?!))*+"|'(?:[^'\\]|\\.){1,4}'|(//.*|/\*.*?(?:\*/|$))""")
_LINE_BREAK = re.compile(r"\r\n?|\n")

Severities = Mapping[str, Severity | None]
"""By code; None switches one off."""

NOT_CHECKED = frozenset(code.label for code in (Code.UNREADABLE, Code.INTERNAL, Code.LIMIT))
"""These say that a file was not judged at all, so nothing may silence them."""


class Lines:
    """The lines of the files that diagnostics point into."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts
        self._lines: dict[str, list[str]] = {}

    def at(self, path: str, line: int) -> str:
        if path not in self._lines:
            self._lines[path] = _LINE_BREAK.split(self._texts.get(path, ""))
        return self._lines[path][line - 1] if 0 < line <= len(self._lines[path]) else ""

    def ignores(self, diagnostic: Diagnostic) -> bool:
        """Whether an ignore comment on the diagnostic's line, or alone on the line above, silences it."""
        if "uncuda:" not in self._texts.get(diagnostic.path, ""):
            return False
        own, above = (self.at(diagnostic.path, diagnostic.line - step) for step in (0, 1))
        is_alone = _IGNORE.match(above.lstrip()) is not None
        codes = _ignored_codes(own) | (_ignored_codes(above) if is_alone else set())
        stands_for_errors = diagnostic.code == Code.NOT_BUILT.label
        return diagnostic.code in codes or (
            stands_for_errors and any(code.startswith("UC1") for code in codes)
        )


def _ignored_codes(line: str) -> set[str]:
    without_strings = _LITERAL.sub(lambda found: found[1] or "", line) if "uncuda" in line else ""
    return {code.upper() for codes in _IGNORE.findall(without_strings) for code in re.findall(r"\w+", codes)}


def adjust(
    diagnostics: Iterable[Diagnostic], lines: Lines, severities: Severities, keep_errors: bool
) -> Iterator[Diagnostic]:
    """Apply ignore comments and configured severities. With `keep_errors`, no error is silenced or lowered."""
    for diagnostic in diagnostics:
        if diagnostic.code in NOT_CHECKED or (keep_errors and diagnostic.severity is Severity.ERROR):
            yield diagnostic
        elif not lines.ignores(diagnostic) and (
            chosen := severities.get(diagnostic.code, diagnostic.severity)
        ):
            yield replace(diagnostic, severity=chosen)
