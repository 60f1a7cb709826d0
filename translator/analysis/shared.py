"""Results that the work on many files needs alike, so that a process works them out once."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

from translator.analysis.closure import closure
from translator.analysis.watched import MOST_KEYS, Reads

if TYPE_CHECKING:
    from translator.analysis.project import Project

_Value = TypeVar("_Value")

_BORROWED = "borrowed"
"""The table of `Reads` that holds the look-ups of each shared result which was used."""


class _LookUps:
    def __init__(self) -> None:
        self.reads = Reads(set)


class SharedResults:
    """Keeps the results that were used last. Each has its own look-ups, which count for every file that uses it."""

    def __init__(self) -> None:
        self._kinds: dict[str, dict[Hashable, tuple[_LookUps, Project, Any]]] = {}

    def get(
        self, asker: "Project", kind: str, most: int, key: Hashable, make: Callable[["Project"], _Value]
    ) -> _Value:
        kept = self._kinds.setdefault(kind, {})
        if key not in kept:
            look_ups = _LookUps()
            project = asker.watched(look_ups.reads)
            kept[key] = look_ups, project, make(project)
        kept[key] = kept.pop(key)
        value: _Value
        look_ups, _, value = kept[key]
        asker.reads[_BORROWED].add(look_ups)
        while len(kept) > most:
            kept.pop(next(iter(kept)))[1].forget_views()
        return value

    def clear(self) -> None:
        while self._kinds:
            for _, project, _ in self._kinds.popitem()[1].values():
                project.forget_views()


def settle_borrowed(reads: Reads) -> None:
    """Add to a file's look-ups those of all the shared results that it used."""

    def borrowed_by(found: Reads) -> Any:
        return found.get(_BORROWED, ())

    for borrowed in closure(borrowed_by(reads), lambda one: borrowed_by(one.reads)):
        for table, keys in borrowed.reads.items():
            if len(reads[table]) <= MOST_KEYS:
                reads[table] |= keys
    reads.pop(_BORROWED, None)
