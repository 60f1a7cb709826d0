"""Read the errors in what g++ and clang print.

`a.hpp:9:3: error: no match` and then `b.cpp:4:2: note: in instantiation of ...` give one error, whose trail
is a.hpp:9 and b.cpp:4.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

_PLACE = r"(?P<path>\S.*?):(?P<line>\d+)(?::(?P<column>\d+))?"
_MESSAGE = re.compile(rf"{_PLACE}: (?:fatal )?(?P<kind>error|warning|note): (?P<text>.*)")
_INCLUDER = re.compile(rf"(?P<first>In file included| +) from {_PLACE}[:,]")
_GCC_SCOPE = re.compile(r"\S.*: (?:In [a-z]+.*|At global scope|At top level):")
_GCC_CAUSE = re.compile(rf"{_PLACE}:   (?:recursively )?(?:required|in .constexpr. expansion).*")
_CLANG_CAUSE = re.compile(r"in |while |called by|used here|required here|.* requested here")


class Place(NamedTuple):
    path: str
    line: int
    column: int

    @classmethod
    def of(cls, match: re.Match[str]) -> "Place":
        return cls(match["path"], int(match["line"]), int(match["column"] or 1))


@dataclass
class Error:
    text: str
    place: Place
    causes: list[Place] = field(default_factory=list)
    """The instantiations, calls and uses of macros that led to it, innermost first."""
    notes: list[Place] = field(default_factory=list)
    includers: list[Place] = field(default_factory=list)
    """Innermost first."""

    @property
    def trail(self) -> list[Place]:
        """Every place that has to do with the error, the most telling first."""
        return [self.place, *self.causes, *self.notes, *self.includers]


def read_errors(output: str) -> list[Error]:
    """Return the errors that have a place.

    Both compilers leave out an `#include` stack or an instantiation that is the same as the last one.
    """
    errors: list[Error] = []
    current: Error | None = None
    stacks: dict[str, list[Place]] = {}
    stack: list[Place] = []
    causes: list[Place] = []
    for line in output.splitlines():
        if match := _INCLUDER.fullmatch(line):
            # clang prints the outermost includer first; g++ the innermost, and then indented lines.
            stack.insert(len(stack) if match["first"].isspace() else 0, Place.of(match))
        elif match := _MESSAGE.fullmatch(line):
            place, text = Place.of(match), match["text"]
            if stack:
                stacks[place.path], stack = stack, []
            if match["kind"] == "error":
                errors.append(current := Error(text, place, [*causes], [], stacks.get(place.path, [])))
            elif match["kind"] == "warning":
                current = None
            elif current:
                (current.causes if _CLANG_CAUSE.match(text) else current.notes).append(place)
        elif match := _GCC_CAUSE.fullmatch(line):
            causes.append(Place.of(match))
        elif _GCC_SCOPE.fullmatch(line):
            causes = []
    return errors
