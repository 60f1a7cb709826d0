"""Everything that can be reached from some starting points: through includes, macros or calls."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Generic, TypeVar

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


class Reaching(Generic[_Node]):
    """The nodes that are a goal or lead to one. However many are asked about, each is visited once."""

    def __init__(
        self,
        neighbours: Callable[[_Node], Iterable[_Node]],
        is_goal: Callable[[_Node], bool],
        known: dict[_Node, bool] | None = None,
    ) -> None:
        """`known` holds the answers so far, and gets the new ones."""
        self._neighbours, self._is_goal = neighbours, is_goal
        self._known = {} if known is None else known

    def __contains__(self, start: _Node) -> bool:
        known = self._known
        if start not in known:
            seen, before, goals = [start], defaultdict[_Node, list[_Node]](list, {start: []}), []
            for node in seen:
                if known[node] if node in known else self._is_goal(node):
                    goals.append(node)
                elif node not in known:
                    for other in self._neighbours(node):
                        if other not in before:
                            seen.append(other)
                        before[other].append(node)
            known.update(dict.fromkeys(seen, False))
            known.update(dict.fromkeys(closure(goals, before.__getitem__), True))
        return known[start]


def components(starts: Iterable[_Node], neighbours: Callable[[_Node], Iterable[_Node]]) -> dict[_Node, _Node]:
    """Return the strongly connected components, as a representative for each node, by Kosaraju's method."""
    before: dict[_Node, list[_Node]] = {}
    finished: list[_Node] = []
    path: list[tuple[list[_Node], Iterator[_Node]]] = [([], iter(starts))]
    while path:
        here, ahead = path[-1]
        for node in ahead:
            is_new = node not in before
            before.setdefault(node, []).extend(here)
            if is_new:
                path.append(([node], iter(neighbours(node))))
                break
        else:
            finished += path.pop()[0]
    leaders: dict[_Node, _Node] = {}
    for leader in reversed(finished):
        if leader not in leaders:
            members = closure([leader], lambda node: (one for one in before[node] if one not in leaders))
            leaders.update(dict.fromkeys(members, leader))
    return leaders
