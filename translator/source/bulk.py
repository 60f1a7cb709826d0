"""Scan with arrays, for work that repays loading numpy. The tokens are the scanner's, at a lower price.

Nearly all are plain words or single marks, which the class of each character tells apart. The scanner is asked
only where something else may start: a comment, a literal, an operator of two marks, or anything beyond ASCII.
"""

from array import array
from collections import defaultdict
from itertools import count
from string import ascii_letters, digits
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from translator.source.scanner import OPERATORS, general_scanner

_Integers = NDArray[np.intp]

_ASCII = [chr(code) for code in range(128)]
_IN_WORDS = ascii_letters + digits + "_"
_ODD_MARKS = "\"'\\$?\0"
"""Whatever is not ASCII is read as `?`."""
_IS_WORD = bytes(chr(code) in _IN_WORDS for code in range(256))
_IS_VISIBLE = bytes(not chr(code).isspace() for code in range(256))
_KEY_LENGTH = 8
"""A token of up to so many characters is told from others as one integer."""
_KEY_MASKS = np.array([(1 << 8 * length) - 1 for length in range(_KEY_LENGTH + 1)], "<u8")


def _odd_starts() -> NDArray[np.bool_]:
    """By the first character of a word or mark, and the one that follows its end."""
    table = np.zeros((128, 128), bool)
    pairs = [(operator[0], operator[1]) for operator in OPERATORS]
    pairs += (
        ("/", "/*"),
        (".", digits + "?"),
        (digits, ".+-"),
        (_IN_WORDS, _ODD_MARKS),
        (_ODD_MARKS, "".join(_ASCII)),
    )
    for firsts, followers in pairs:
        table[np.ix_([*map(ord, firsts)], [*map(ord, followers)])] = True
    return table


_IS_ODD = _odd_starts()


class Scan(NamedTuple):
    vocabulary: list[str]
    """The first is the empty token. Not all of them occur."""
    numbers: "array[int]"
    """Each token's place in the vocabulary."""
    ends: "array[int]"


def scan(text: str) -> Scan:
    """No word of the text may hold a line continuation."""
    data = text.encode("ascii", "replace") + b" " * _KEY_LENGTH
    codes, (starts, ends) = np.frombuffer(data, np.uint8), _words_and_marks(data)
    is_odd = _IS_ODD[codes.take(starts), codes.take(ends)]
    kept = _rescan(text, starts, ends, is_odd.nonzero()[0])
    starts, ends = starts.take(kept), ends.take(kept)

    lengths = ends - starts
    is_long = lengths > _KEY_LENGTH
    if not text.isascii() or "\0" in text:
        is_long |= is_odd.take(kept)
    short, long = ((lengths > 1) & ~is_long).nonzero()[0], is_long.nonzero()[0]
    windows = np.ndarray(len(text), "<u8", data, strides=(1,))
    keys, key_of = np.unique(
        windows[starts.take(short)] & _KEY_MASKS.take(lengths.take(short)), return_inverse=True
    )
    known = ["", *_ASCII[1:], *map(bytes.decode, keys.view(f"S{_KEY_LENGTH}").tolist())]
    numbering = defaultdict(count(len(known)).__next__, zip(known, count()))
    long_texts = map(text.__getitem__, map(slice, starts.take(long).tolist(), ends.take(long).tolist()))

    numbers = codes.take(starts).astype(np.uintc)
    numbers[short] = key_of + len(_ASCII)
    numbers[long] = np.fromiter(map(numbering.__getitem__, long_texts), np.uintc, len(long))
    return Scan(list(numbering), _compact(numbers), _compact(ends))


def _words_and_marks(data: bytes) -> tuple[_Integers, _Integers]:
    """Where each starts and ends, also within comments and literals."""
    in_word = np.frombuffer(b"\0" + data.translate(_IS_WORD), bool)
    is_visible, goes_on = np.frombuffer(data.translate(_IS_VISIBLE), bool), in_word[:-1] & in_word[1:]
    return (is_visible ^ goes_on).nonzero()[0], (is_visible[:-1] ^ goes_on[1:]).nonzero()[0] + 1


def _rescan(text: str, starts: _Integers, ends: _Integers, odd: _Integers) -> _Integers:
    """Give each odd place the span of the token that the scanner finds from there. Returns the places that stay."""
    match, done, found = general_scanner().match, 0, list[int]()
    for place, start in zip(odd.tolist(), starts.take(odd).tolist(), strict=True):
        if start >= done and (piece := match(text, start)):
            start, done = piece.span(1)
            found += place, start, done
    places, new_starts, new_ends = np.array(found, np.intp).reshape(-1, 3).T
    reach = np.zeros_like(ends)
    reach[places] = new_ends
    stays = np.maximum.accumulate(reach) <= starts
    stays[places] = new_starts < new_ends
    starts[places], ends[places] = new_starts, new_ends
    return stays.nonzero()[0]


def texts_and_places(
    vocabulary: list[str], numbers: "array[int]"
) -> tuple[list[str], dict[str, "array[int]"]]:
    """Each token's text, and the indices that hold each text."""
    wide = np.frombuffer(numbers, np.uintc)
    narrow = wide.astype(np.min_scalar_type(len(vocabulary)))  # These sort in linear time.
    order, stops = _compact(narrow.argsort(kind="stable")), np.bincount(narrow).cumsum().tolist()
    groups = zip(vocabulary, [0, *stops], stops, strict=False)
    places = {text: order[start:stop] for text, start, stop in groups if start < stop}
    return np.array(vocabulary, object).take(narrow).tolist(), places


def _compact(values: NDArray[Any]) -> "array[int]":
    return array("I", values.astype(np.uintc, copy=False).tobytes())
