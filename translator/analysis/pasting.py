"""The functions that macros may call by a name which they paste together.

#define CALL(kind) reduce_##kind()    CALL(rows);   ->   `reduce_rows`
"""

from collections.abc import Iterable, Set

from translator.analysis.closure import closure
from translator.analysis.facts import FunctionFact
from translator.analysis.view import View
from translator.lazy import cached_property


class Pasting:
    def __init__(self, view: View, names: Set[str]) -> None:
        """`names` are the functions to look for."""
        self._view, self._names = view, names

    @cached_property
    def macros(self) -> frozenset[str]:
        """Those that paste, themselves or through others."""
        found = fresh = frozenset({"##"})
        while fresh := frozenset(one.name for one in self._view.macros_with(fresh)) - found:
            found |= fresh
        return found - {"##"}

    @cached_property
    def anywhere(self) -> frozenset[str]:
        """What any function in sight may paste."""
        functions = (f for facts in self._view.facts for f in facts.functions) if self.macros else ()
        return frozenset[str]().union(*map(self.within, functions))

    def within(self, function: FunctionFact) -> frozenset[str]:
        if not (macros := function.words & self.macros):
            return frozenset()
        return self.from_words(
            macros | function.words & self._view.project.files[function.path].lone_arguments
        )

    def from_words(self, words: Iterable[str]) -> frozenset[str]:
        """Return the names that two or more of these words, or of those that they stand for, make up."""
        pieces = self._view.expand(words)
        starts = tuple(pieces)
        return frozenset(
            name for name in self._names if name.startswith(starts) and _is_made_of(name, pieces)
        )


def _is_made_of(name: str, pieces: Set[str]) -> bool:
    def ends(start: int) -> Iterable[int]:
        return (end for end in range(start + 1, len(name) + bool(start)) if name[start:end] in pieces)

    return len(name) in closure([0], ends)
