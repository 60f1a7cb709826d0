"""What a run reads of a file's facts without unpacking them."""

import pickle
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple, Self

from translator.syntax.taken import Taken

if TYPE_CHECKING:
    from translator.analysis.facts import FileFacts


class Header(NamedTuple):
    """An `#include`."""

    name: str
    quoted: bool
    taken: Taken
    nested: bool
    """Whether it stands within braces, where the header cannot include others."""


class Packed(NamedTuple):
    """One file's facts, as a few long strings that cost next to nothing to send and store."""

    facts: bytes
    includes: bytes
    words: str
    """Its words, and each member that it reads as `.name`, between line breaks."""
    declared: str

    @classmethod
    def of(cls, facts: "FileFacts") -> Self:
        members = (f".{name}" for name in facts.members)
        declared = {item.name for group in (facts.names, facts.variables) for item in group}
        words = as_lines([*facts.words, *members])
        return cls(pickle.dumps(facts), pickle.dumps([*map(tuple, facts.headers)]), words, as_lines(declared))

    @property
    def headers(self) -> tuple[Header, ...]:
        return tuple(map(Header._make, pickle.loads(self.includes)))


def as_lines(keys: Iterable[str]) -> str:
    return "\n".join(["", *keys, ""])
