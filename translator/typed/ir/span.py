"""Where in the source a node came from."""

from typing import NamedTuple


class Span(NamedTuple):
    """A range of a project file's text. In a header from beyond the project, the offsets count bytes.

    What a macro's body makes has the span of the macro's use.
    """

    file: str
    start: int
    end: int

    def holds(self, other: "Span") -> bool:
        return self.file == other.file and self.start <= other.start and other.end <= self.end
