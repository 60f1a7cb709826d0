"""What a pass may ask for. Offsets are always those of the source text."""

from dataclasses import dataclass

from translator.source.codes import Code


@dataclass(frozen=True)
class Span:
    """A stretch of the source, which a replacement carries along with the edits inside it."""

    start: int
    end: int


@dataclass(frozen=True)
class Finding:
    offset: int
    code: Code
    message: str
    once: bool = False
    """Report only the first of the file's findings with this code and advice."""


@dataclass(frozen=True)
class Need:
    """A header that must be included before `offset`."""

    header: str
    offset: int


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    parts: tuple[str | Span, ...]
    needs: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    """Like `needs`, these count only if the edit is not swallowed by a larger one."""


Change = Edit | Finding | Need

Pieces = tuple[str | tuple[int, int], ...]
"""An output as new text and spans of the source, which is far smaller than the whole text."""
