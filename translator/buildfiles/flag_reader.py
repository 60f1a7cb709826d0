"""Read a command line of nvcc's, from a Makefile, a CMake file or a compilation database.

`-D N=1 -arch=sm_80` gives the flags `--define-macro`, with the value `N=1`, and `--gpu-architecture`.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from translator.buildfiles import nvcc

_JOINED = re.compile(r"(-[DUILl]|-isystem|-iquote|-t(?=\d)|-x(?=cu$))=?(.+)", re.DOTALL)
_QUOTED = re.compile(r"""(\\?["'])(.*)\1""", re.DOTALL)
_COMMA = re.compile(r"(?<!\\),(?![^(]*\))")
_ARCHIVE = re.compile(r"[^-].*/lib([\w-]+)\.(?:a|so)")


class Flag(NamedTuple):
    first: int
    last: int
    spelling: str
    name: str
    """nvcc's long name; empty if nvcc has no such flag."""
    value: str

    @property
    def setting(self) -> str:
        setting = f"{self.name}={unquoted(self.value)}" if self.name in nvcc.TAKES_VALUE else self.name
        return "--x=cu" if setting == "--x=cuda" else setting


def unquoted(text: str) -> str:
    return match[2] if (match := _QUOTED.fullmatch(text)) else text


def read_flags(words: Sequence[str]) -> Iterator[Flag]:
    """Each flag with its value, and each library that is named by its path."""
    taken = -1
    for index, word in enumerate(words):
        if index == taken:
            continue
        if not word.startswith("-"):
            if (archive := _ARCHIVE.fullmatch(word)) and nvcc.LIBRARY.fullmatch(archive[1]):
                yield Flag(index, index, word, "--library", archive[1])
            continue
        spelling, equals, value = word.partition("=")
        following = words[index + 1] if index + 1 < len(words) else ""
        name = nvcc.LONG_NAMES.get(spelling, "")
        if spelling.lstrip("-") == "Werror" and nvcc.WARNING_KINDS.fullmatch(value or following):
            taken = index + (not equals)
            yield Flag(index, taken, spelling, "--diag-error", value or following)
        elif name in nvcc.TAKES_VALUE and not equals and _is_value(following, spelling):
            taken = index + 1
            yield Flag(index, taken, spelling, name, following)
        elif not name and (joined := _JOINED.fullmatch(word)):
            yield Flag(index, index, joined[1], nvcc.LONG_NAMES[joined[1]], joined[2])
        else:
            yield Flag(index, index, spelling, name, value)


def _is_value(word: str, spelling: str) -> bool:
    """Whether a word is the value of the flag before it.

    Only flags that pass others on take one that starts with a dash.
    """
    return bool(word) and (word[0] != "-" or spelling.startswith("-X") or spelling.endswith("-options"))


def split_list(value: str) -> list[str]:
    """Split a value at its commas, as nvcc does: `-DA,B` defines two macros."""
    return [value] if "," not in value or '"' in value or "'" in value else _COMMA.split(value)


def host_flags(flag: Flag) -> str:
    """Return the flags that an `-Xcompiler` passes on: `-Xcompiler -a,-b` gives `-a -b`."""
    parts = (part.replace("\\,", ",") for part in _COMMA.split(unquoted(flag.value)))
    return " ".join(filter(None, map(unquoted, parts)))
