"""The lexer. Tokens are parallel lists, because an object for each would cost more than all the rest.

Code tokens come first, then each directive's tokens, with an empty token before and after each run. So
`texts[i + 1]` is always the next token that the compiler would see, even across an `#if`, and a scan in
either direction stops by itself. Whitespace and comments are the gaps between tokens' offsets.
"""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain, count
from operator import itemgetter
from sys import intern
from typing import overload

from translator.lazy import cached_property
from translator.source.double_byte import mask_false_backslashes
from translator.source.scanner import COMMENT, GAP, SPLICE, SPLICED_WORD, STRING, TOKEN_OF, scanner_for

_LOOK_AHEAD = 4  # Empty tokens at the end, so that peeking a few tokens on needs no bounds check.

_SPLICES = re.compile(SPLICE)
_NOT_A_LINE_BREAK = re.compile(f"{COMMENT.pattern}|{SPLICE}")
_REST_OF_LINE = re.compile(
    rf"""(?:[^\r\n\\/"']++|{_NOT_A_LINE_BREAK.pattern}|/(?!\*)|(?<!R){STRING}|(?!))*+(?![^\r\n])"""
)
"""Matches to the end of a directive's line. It fails at a quote that only the scanner can classify."""


class _Starts(Sequence[int]):
    """The tokens' start offsets, computed on demand because few are needed."""

    def __init__(self, texts: list[str], ends: Sequence[int]) -> None:
        self._texts, self._ends = texts, ends

    def __len__(self) -> int:
        return len(self._texts)

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> list[int]: ...
    def __getitem__(self, index: int | slice) -> int | list[int]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        return self._ends[index] - len(self._texts[index])


@dataclass(frozen=True, eq=False, repr=False)
class Tokens:
    texts: list[str]
    starts: Sequence[int]
    ends: Sequence[int]
    code: range
    directives: list[range]
    code_before: list[int]
    """For each directive, the index of the first code token after it."""
    _places: Mapping[str, Sequence[int]]

    @property
    def distinct(self) -> Set[str]:
        return self._places.keys()

    @cached_property
    def words(self) -> frozenset[str]:
        words = frozenset(filter(str.isidentifier, self._places))
        return words.union(filter(is_word, self._places)) if "$" in "".join(self._places) else words

    def find(self, *wanted: str) -> list[int]:
        """Every index that holds one of these texts, in order."""
        if len(wanted) == 1:
            return [*self._places.get(wanted[0], ())]
        found: list[int] = []
        for places in filter(None, map(self._places.get, wanted)):
            found += places
        found.sort()
        return found

    def find_unordered(self, *wanted: str) -> Iterator[int]:
        return chain.from_iterable(self._places.get(text, ()) for text in wanted)

    def find_any(self, wanted: Set[str]) -> list[int]:
        present = self.words & wanted
        return self.find(*present) if present else []

    def find_within(self, text: str, run: range) -> Sequence[int]:
        return within(self._places.get(text, ()), run)

    def has_within(self, text: str, run: range) -> bool:
        places = self._places.get(text, ())
        return bisect_left(places, run.start) < bisect_left(places, run.stop)

    def touch(self, index: int) -> bool:
        """Whether nothing stands between a token and the next."""
        return self.ends[index] == self.starts[index + 1]


def within(places: Sequence[int], run: range) -> Sequence[int]:
    """Return the indices among sorted `places` that lie in `run`."""
    return places[bisect_left(places, run.start) : bisect_left(places, run.stop)]


@lru_cache(maxsize=1 << 14)  # Quicker than a call into Python.
def is_word(text: str) -> bool:
    """Whether a token is an identifier or a keyword."""
    return text.isidentifier() or ("$" in text and text.replace("$", "_").isidentifier())


def tokenize(text: str) -> Tokens:
    scanned = mask_false_backslashes(text)
    is_spliced = bool(SPLICED_WORD.search(scanned))
    is_respelled = is_spliced or scanned is not text
    scanner = scanner_for(scanned, is_spliced)
    pieces = (
        list(map(itemgetter(0), scanner.finditer(scanned))) if scanner.groups else scanner.findall(scanned)
    )
    texts = list(map(TOKEN_OF.__getitem__, pieces))
    while texts and not texts[-1]:
        del texts[-1], pieces[-1]
    texts, ends, code, directives, code_before = _code_first(
        scanned, texts, array("I", accumulate(map(len, pieces)))
    )
    starts: Sequence[int] = _Starts(texts, ends)
    if is_respelled:
        starts = starts[:]
        texts = [_respelled(text[start:end]) for start, end in zip(starts, ends, strict=True)]
    # Arrays, since an int object for each token would add a quarter to the peak memory.
    places: dict[str, array[int]] = defaultdict(array("I").__copy__)
    deque(map(array.append, map(places.__getitem__, texts), count()), maxlen=0)  # The loop runs in C.
    return Tokens(texts, starts, ends, code, directives, code_before, dict(places))


def _respelled(written: str) -> str:
    """Return a token's text from its original spelling, with the line continuations taken out of a word."""
    return intern(written if written[-1:] in "\"'" else _SPLICES.sub("", written))


def _directive_lines(text: str, ends: Sequence[int]) -> Iterator[range]:
    def gap_before(index: int) -> str:
        gap = GAP.match(text, ends[index - 1] if index else 0)
        return gap[0] if gap else ""

    def breaks_line(gap: str) -> bool:
        if "/" in gap or "\\" in gap:
            gap = _NOT_A_LINE_BREAK.sub("", gap)
        return "\n" in gap or "\r" in gap

    offset = text.find("#")
    while offset >= 0 and (first := bisect_right(ends, offset)) < len(ends):
        done, stop = ends[first - 1] if first else 0, first + 1
        gap = "\n" if offset == done + 1 and text[done] == "\n" else gap_before(first)
        if text[done + len(gap) : ends[first]] == "#" and (first == 0 or breaks_line(gap)):
            if plain := _REST_OF_LINE.match(text, ends[first]):
                stop = bisect_right(ends, plain.end(), stop)
            while not plain and stop < len(ends) and not breaks_line(gap_before(stop)):
                stop += 1
            yield range(first, stop)
        offset = text.find("#", ends[stop - 1])


def _code_first(
    text: str, texts: list[str], ends: "array[int]"
) -> tuple[list[str], "array[int]", range, list[range], list[int]]:
    """Reorder the tokens, which are in the order of the text, so that those of directives come last."""
    lines: list[range] = list(_directive_lines(text, ends))
    new_texts, new_ends, code_before, directives, done = [""], array("I", [0]), [], [], 0
    for line in (*lines, range(len(texts), len(texts))):
        if done < line.start:
            new_texts += texts[done : line.start]
            new_ends += ends[done : line.start]
        code_before.append(len(new_texts))
        done = line.stop
    code = range(1, code_before.pop())
    for line in lines:
        new_texts.append("")
        new_ends.append(new_ends[-1])
        directives.append(range(len(new_texts), len(new_texts) + len(line)))
        new_texts += texts[line.start : line.stop]
        new_ends += ends[line.start : line.stop]
    new_texts += [""] * (_LOOK_AHEAD + 1)
    new_ends += new_ends[-1:] * (_LOOK_AHEAD + 1)
    return new_texts, new_ends, code, directives, code_before
