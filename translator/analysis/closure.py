"""Everything that can be reached from some starting points: through includes, macros or calls."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)


def closure(starts: Iterable[_Node], neighbours: Callable[[_Node], Iterable[_Node]]) -> frozenset[_Node]:
    seen = set(starts)
    waiting = list(seen)
    while waiting:
        for node in neighbours(waiting.pop()):
            if node not in seen:
                seen.add(node)
                waiting.append(node)
    return frozenset(seen)
