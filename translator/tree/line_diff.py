"""Which lines of two files differ. difflib's time can grow with the cube of their length, so long files are cut up."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

Step = tuple[int, int, int, int]
"""A range of the old lines, and the range of the new ones that stands in its place."""

_MOST_PAIRS = 1000 * 1000
"""Stretches with no more pairs of lines than this go to difflib whole."""


def differing(old: Sequence[str], new: Sequence[str]) -> Iterator[Step]:
    """Yield the steps from `old` to `new`, in order."""
    from difflib import SequenceMatcher

    head, tail = common_ends(old, new)
    waiting = [(head, len(old) - tail, head, len(new) - tail)]
    while waiting:
        start, stop, first, last = waiting.pop()
        before, after = old[start:stop], new[first:last]
        if len(before) * len(after) > _MOST_PAIRS and (anchors := _anchors(before, after)):
            for in_old, in_new in reversed(anchors):
                waiting.append((start + in_old + 1, stop, first + in_new + 1, last))
                stop, last = start + in_old, first + in_new
            waiting.append((start, stop, first, last))
        elif before != after:
            for kind, a, b, c, d in SequenceMatcher(None, before, after).get_opcodes():
                if kind != "equal":
                    yield start + a, start + b, first + c, first + d


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """Pair up the rarest of the lines that both sides have equally often, as patience diff does unique ones."""
    places = defaultdict(list)
    for at in reversed(range(len(new))):
        places[new[at]].append(at)
    counts = {line: count for line, count in Counter(old).items() if count == len(places[line])}
    rarest = min(counts.values(), default=0)
    return _longest_rising(
        [(at, places[line].pop()) for at, line in enumerate(old) if counts.get(line) == rarest]
    )


def _longest_rising(pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the most pairs whose second numbers rise."""
    tops, lengths, chosen = list[int](), [], list[tuple[int, int]]()
    for _, value in pairs:
        pile = bisect_left(tops, value)
        tops[pile : pile + 1] = [value]
        lengths.append(pile + 1)
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(tops) - len(chosen):
            chosen.append(pair)
    return chosen[::-1]


def common_ends(first: Sequence[str], second: Sequence[str]) -> tuple[int, int]:
    """Return how many lines are the same at the start, and how many of the rest at the end."""
    head = common_length(first, second)
    return head, common_length(first[head:][::-1], second[head:][::-1])


def common_length(first: Sequence[object], second: Sequence[object]) -> int:
    """Return how many items are the same at the start."""
    unlike = (at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(unlike, min(len(first), len(second)))
