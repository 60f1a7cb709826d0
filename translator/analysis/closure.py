"""Everything that can be reached from some starting points: through includes, macros or calls."""

from collections.abc import Callable, Iterable


def closure(starts: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> frozenset[str]:
    seen = set(starts)
    waiting = list(seen)
    while waiting:
        fresh = set(neighbours(waiting.pop())) - seen
        seen |= fresh
        waiting += fresh
    return frozenset(seen)
