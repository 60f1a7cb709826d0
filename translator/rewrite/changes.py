"""What a pass may ask for. Offsets are always those of the source text.

These are never changed; but there are many, and frozen ones are slow to make.
"""

from dataclasses import dataclass

from translator.source.codes import Code


@dataclass(slots=True, unsafe_hash=True)
class Span:
    """A stretch of the source, which a replacement carries along with the edits inside it."""

    start: int
    end: int


@dataclass(slots=True, unsafe_hash=True)
class Finding:
    offset: int
    code: Code
    message: str
    once: bool = False
    """Report only the first of the file's findings with this code and advice."""


@dataclass(slots=True, unsafe_hash=True)
class Need:
    """A header that must be included before `offset`."""

    header: str
    offset: int


@dataclass(slots=True)
class Edit:
    start: int
    end: int
    parts: tuple[str | Span, ...]
    needs: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()
    """Like `needs`, these count only if the edit is not swallowed by a larger one."""

    def __hash__(self) -> int:
        return self.start


Change = Edit | Finding | Need

Pieces = tuple[str | tuple[int, int], ...]
"""An output as new text and spans of the source, which is far smaller than the whole text."""
