"""The lexer. Tokens are parallel lists, because an object for each would cost more than all the rest.

Code tokens come first, then each directive's tokens, with an empty token before and after each run. So
`texts[i + 1]` is always the next token that the compiler would see, even across an `#if`, and a scan in
either direction stops by itself. Whitespace and comments are the gaps between tokens' offsets.
"""

import re
import struct
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import accumulate, chain, count
from operator import itemgetter
from sys import intern
from typing import overload

from translator.source.double_byte import mask_false_backslashes

# Before Python 3.11.5, a group under `*+` keeps what a failed round consumed, unless it ends in the branch `|(?!)`.
_SPLICE = r"\\[ \t]*(?:\r\n?|\n)"
_LINE_COMMENT = rf"//(?:[^\\\r\n]++|{_SPLICE}|\\|(?!))*+"
_BLOCK_COMMENT = r"/\*(?s:.*?)\*/"
_GAP = rf"\s*+(?:(?:{_LINE_COMMENT}|{_BLOCK_COMMENT}|{_SPLICE})\s*+|(?!))*+"
_PREFIX = r"(?:u8|[uUL])?"
_ESCAPE = r"\\(?:\r\n|(?s:.))"
_WORD = r"[\w$\udc80-\udcff]"
# Nine tokens in ten are one of these, which the general pattern would find too, but at half the speed.
_COMMON = (
    r"[ \t\r\n]*+(?:[(),;\[\]{}]|[a-zA-Z_][a-zA-Z0-9_]*+(?![^\0-!#%&(-\x7f])"
    r"|[-+*<>=&.:](?![-+=>&.:\d])|[0-9]++(?![\w.']))"
)
_RAW_STRING = rf'{_PREFIX}R"(?P<delimiter>[^\s()\\]{{0,16}})\((?s:.*?\)(?P=delimiter)"|.*)'
_LOOK_AHEAD = 4  # Empty tokens at the end, so that peeking a few tokens on needs no bounds check.
_MOST_SHARED = 1 << 18

_LEADING_GAP = re.compile(_GAP)
_SPLICED_WORD = re.compile(rf"\\(?<={_WORD}\\)(?:\r\n?|\n){_WORD}")
_OPENS_RAW_STRING = re.compile(r'R"[^\s()\\]{0,16}\(')
_SPLICES = re.compile(_SPLICE)
_NOT_A_LINE_BREAK = re.compile(f"{_LINE_COMMENT}|{_BLOCK_COMMENT}|{_SPLICE}")
_PLAIN_LINE = re.compile(r'(?:[^\r\n\\/"]++|/(?!\*)|(?<!R)"|(?!))*+(?![^\r\n])')
COMMENT = re.compile(f"{_LINE_COMMENT}|{_BLOCK_COMMENT}")


@cache
def _scanner(has_raw_strings: bool, has_spliced_words: bool) -> re.Pattern[str]:
    """Each match is a piece: a token with the gap before it."""
    identifier = rf"{_WORD}++(?:\\(?:\r\n?|\n){_WORD}++|(?!))*+" if has_spliced_words else f"{_WORD}++"
    token = "|".join(
        [
            r"[(),;\[\]{}]",
            r"\.?\d(?:[eEpP][+-]|[\w.]|'(?=\w)|(?!))*+",
            *[_RAW_STRING] * has_raw_strings,
            rf'{_PREFIX}"(?:[^"\\\r\n]++|{_ESCAPE}|(?!))*+"',
            rf"{_PREFIX}'(?:[^'\\\r\n]++|{_ESCAPE}|(?!))*+'",
            r"/\*(?s:.*)",
            # `<<` and `>>` stay two tokens: they are as often a launch or nested templates as a shift.
            r"::|->|\#\#|&&|\|\||\+\+|--|\.\.\.|[-+*/%&|^<>=!]=",
            identifier,
            r"""\\["']""",  # In a literal that never ends; or else each would search the line again.
            r"(?s:.)|\Z",
        ]
    )
    general = f"{_GAP}(?:{token})"
    return re.compile(general if has_spliced_words else f"{_COMMON}|{general}")


class _TokenOf(dict[str, str]):
    """Piece -> token. All files share one string for each token, which halves their memory."""

    def __missing__(self, piece: str) -> str:
        token = piece.lstrip()
        if token.startswith(("/", "\\")) and len(token) > 1 and (gap := _LEADING_GAP.match(piece)):
            return intern(piece[gap.end() :])
        if len(self) > _MOST_SHARED:
            self.clear()
        self[piece] = token = intern(token)
        return token


_TOKEN_OF = _TokenOf()
_NUMBERS: list[int] = []  # One object for each index, shared likewise.


class _Starts(Sequence[int]):
    """Worked out when asked for, which few are."""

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


@dataclass(frozen=True)
class Tokens:
    texts: list[str]
    starts: Sequence[int]
    ends: Sequence[int]
    code: range
    directives: list[range]
    code_before: list[int]
    """For each directive, the index of the first code token after it."""

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        more = range(len(_NUMBERS), min(len(self.texts), _MOST_SHARED))
        _NUMBERS[more.start : more.stop] = more  # Unlike `extend`, harmless if two threads do it.
        numbers = _NUMBERS if len(self.texts) <= len(_NUMBERS) else count()
        places: dict[str, list[int]] = defaultdict(list)
        deque(map(list.append, map(places.__getitem__, self.texts), numbers), maxlen=0)  # The loop runs in C.
        return dict(places)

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

    def find_within(self, text: str, run: range) -> list[int]:
        return within(self._places.get(text, []), run)

    def touch(self, index: int) -> bool:
        """Whether nothing stands between a token and the next."""
        return self.ends[index] == self.starts[index + 1]


def within(places: list[int], run: range) -> list[int]:
    """Those of some sorted indices that lie in a run."""
    return places[bisect_left(places, run.start) : bisect_left(places, run.stop)]


@lru_cache(maxsize=1 << 14)  # Quicker than a call into Python.
def is_word(text: str) -> bool:
    """Whether a token is an identifier or a keyword."""
    return text.isidentifier() or ("$" in text and text.replace("$", "_").isidentifier())


def tokenize(text: str) -> Tokens:
    scanned = mask_false_backslashes(text)
    is_spliced = bool(_SPLICED_WORD.search(scanned))
    scanner = _scanner(bool(_OPENS_RAW_STRING.search(scanned)), is_spliced)
    pieces = (
        list(map(itemgetter(0), scanner.finditer(scanned))) if scanner.groups else scanner.findall(scanned)
    )
    texts = list(map(_TOKEN_OF.__getitem__, pieces))
    while texts and not texts[-1]:
        del texts[-1], pieces[-1]
    ends = array(
        "I", struct.pack(f"{len(pieces)}I", *accumulate(map(len, pieces)))
    )  # Quicker than from a list.
    lines = list(_directive_lines(scanned, texts, pieces, ends))
    tokens = _code_first(texts, ends, lines)
    return _respelled(text, tokens) if is_spliced or scanned is not text else tokens


def _directive_lines(text: str, texts: list[str], pieces: list[str], ends: Sequence[int]) -> Iterator[range]:
    def starts_line(index: int) -> bool:
        if pieces[index][0] == "\n":
            return True
        gap = pieces[index][: -len(texts[index])]
        if "/" in gap or "\\" in gap:
            gap = _NOT_A_LINE_BREAK.sub("", gap)
        return "\n" in gap or "\r" in gap

    offset = text.find("#")
    while offset >= 0 and (first := bisect_right(ends, offset)) < len(texts):
        stop = first + 1
        if texts[first] == "#" and (first == 0 or starts_line(first)):
            if plain := _PLAIN_LINE.match(text, ends[first]):
                stop = bisect_right(ends, plain.end(), stop)
            while not plain and stop < len(texts) and not starts_line(stop):
                stop += 1
            yield range(first, stop)
        offset = text.find("#", ends[stop - 1])


def _code_first(texts: list[str], ends: "array[int]", lines: list[range]) -> Tokens:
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
    return Tokens(new_texts, _Starts(new_texts, new_ends), new_ends, code, directives, code_before)


def _respelled(text: str, tokens: Tokens) -> Tokens:
    """Where tokens are not as they were scanned: masks come off, and words lose their line continuations."""
    starts = tokens.starts[:]
    written = (text[start:end] for start, end in zip(starts, tokens.ends, strict=True))
    texts = [intern(token if token[-1:] in "\"'" else _SPLICES.sub("", token)) for token in written]
    return Tokens(texts, starts, tokens.ends, tokens.code, tokens.directives, tokens.code_before)
