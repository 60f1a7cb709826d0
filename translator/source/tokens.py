"""The lexer. Tokens are parallel lists, because an object for each would cost more than all the rest.

Code tokens come first, then each directive's tokens, with an empty token before and after each run. So
`texts[i + 1]` is always the next token that the compiler would see, even across an `#if`, and a scan in
either direction stops by itself. Whitespace and comments are the gaps between tokens' offsets.
"""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, count

_SPLICE = r"\\[ \t]*(?:\r\n?|\n)"
_LINE_COMMENT = rf"//(?:[^\\\r\n]++|{_SPLICE}|\\)*+"
_BLOCK_COMMENT = r"/\*(?s:.*?)\*/"
_GAP = rf"\s*+(?:(?:{_LINE_COMMENT}|{_BLOCK_COMMENT}|{_SPLICE})\s*+)*+"
_PREFIX = r"(?:u8|[uUL])?"
_ESCAPE = r"\\(?:\r\n|(?s:.))"
_WORD = r"[\w$\udc80-\udcff]"


def _scanner(identifier: str) -> re.Pattern[str]:
    token = "|".join(
        [
            r"[(),;\[\]{}]",
            rf"(?![\d]|{_PREFIX}R?[\"']){identifier}",
            r"\.?\d(?:[eEpP][+-]|[\w.]|'(?=\w))*+",
            rf'{_PREFIX}R"(?P<delimiter>[^\s()\\]{{0,16}})\((?s:.*?\)(?P=delimiter)"|.*)',
            rf'{_PREFIX}"(?:[^"\\\r\n]++|{_ESCAPE})*+"',
            rf"{_PREFIX}'(?:[^'\\\r\n]++|{_ESCAPE})*+'",
            r"/\*(?s:.*)",
            # `<<` and `>>` stay two tokens: they are as often a launch or nested templates as a shift.
            r"::|->|\#\#|&&|\|\||\+\+|--|\.\.\.|[-+*/%&|^<>=!]=",
            identifier,
            r"(?s:.)|\Z",
        ]
    )
    return re.compile(f"({_GAP})({token})")


_PLAIN = _scanner(f"{_WORD}++")
_SPLICED_WORD = re.compile(rf"\\(?<={_WORD}\\)(?:\r\n?|\n){_WORD}")
_SPLICES = re.compile(_SPLICE)
_NOT_A_LINE_BREAK = re.compile(f"{_LINE_COMMENT}|{_BLOCK_COMMENT}|{_SPLICE}")
COMMENT = re.compile(f"{_LINE_COMMENT}|{_BLOCK_COMMENT}")


@dataclass(frozen=True)
class Tokens:
    texts: list[str]
    starts: list[int]
    ends: list[int]
    code: range
    directives: list[range]
    code_before: list[int]
    """For each directive, the index of the first code token after it."""

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {text: [] for text in set(self.texts)}
        deque(map(list.append, map(places.__getitem__, self.texts), count()), maxlen=0)  # The loop runs in C.
        return places

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(filter(is_word, self._places))

    def find(self, *wanted: str) -> list[int]:
        """Every index that holds one of these texts, in order."""
        return sorted(chain.from_iterable(self._places.get(text, ()) for text in wanted))

    def find_any(self, wanted: Set[str]) -> list[int]:
        return self.find(*(self.words & wanted))

    def find_within(self, text: str, run: range) -> list[int]:
        return within(self._places.get(text, []), run)

    def touch(self, index: int) -> bool:
        """Whether nothing stands between a token and the next."""
        return self.ends[index] == self.starts[index + 1]


def within(places: list[int], run: range) -> list[int]:
    """Those of some sorted indices that lie in a run."""
    return places[bisect_left(places, run.start) : bisect_left(places, run.stop)]


def is_word(text: str) -> bool:
    """Whether a token is an identifier or a keyword."""
    return text.isidentifier() or ("$" in text and text.replace("$", "_").isidentifier())


def tokenize(text: str) -> Tokens:
    spliced = _SPLICED_WORD.search(text)
    scanner = _scanner(rf"{_WORD}++(?:\\(?:\r\n?|\n){_WORD}++)*+") if spliced else _PLAIN
    pieces = scanner.split(text)
    del pieces[3::4]  # The raw strings' delimiters.
    del pieces[::3]  # What lies between matches: nothing.
    offsets = list(accumulate(map(len, pieces)))
    gaps, texts, starts, ends = pieces[::2], pieces[1::2], offsets[::2], offsets[1::2]
    while texts and not texts[-1]:
        texts.pop()
    if spliced:
        texts = [token if token[-1] in "\"'" else _SPLICES.sub("", token) for token in texts]

    lines = _directive_lines(texts, gaps)
    out = Tokens([""], [0], [0], range(0), [], [])

    def copy(first: int, stop: int) -> None:
        out.texts.extend(texts[first:stop])
        out.starts.extend(starts[first:stop])
        out.ends.extend(ends[first:stop])

    def separate() -> None:
        out.texts.append("")
        out.starts.append(out.ends[-1])
        out.ends.append(out.ends[-1])

    done = 0
    for line in lines:
        copy(done, line.start)
        out.code_before.append(len(out.texts))
        done = line.stop
    copy(done, len(texts))
    code = range(1, len(out.texts))
    separate()
    for line in lines:
        out.directives.append(range(len(out.texts), len(out.texts) + len(line)))
        copy(line.start, line.stop)
        separate()
    for _ in range(_LOOK_AHEAD):
        separate()
    return Tokens(out.texts, out.starts, out.ends, code, out.directives, out.code_before)


_LOOK_AHEAD = 4  # Empty tokens at the end, so that peeking a few tokens on needs no bounds check.


def _indices(texts: list[str], wanted: str) -> list[int]:
    found = [-1]
    try:
        while True:
            found.append(texts.index(wanted, found[-1] + 1))
    except ValueError:
        return found[1:]


def _breaks_line(gap: str) -> bool:
    if "/" in gap or "\\" in gap:
        gap = _NOT_A_LINE_BREAK.sub("", gap)
    return "\n" in gap or "\r" in gap


def _directive_lines(texts: list[str], gaps: list[str]) -> list[range]:
    lines = []
    for first in _indices(texts, "#"):
        if first == 0 or _breaks_line(gaps[first]):
            stop = first + 1
            while stop < len(texts) and (gaps[stop] in ("", " ") or not _breaks_line(gaps[stop])):
                stop += 1
            lines.append(range(first, stop))
    return lines
