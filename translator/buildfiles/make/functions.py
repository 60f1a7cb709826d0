"""Make's functions on text, and the few shell commands whose output the tree alone decides."""

import posixpath
import re
from collections.abc import Callable, Mapping

from translator.buildfiles.port import Port, joined, relative

UNKNOWN = "\0"
"""Stands for what only running something would tell."""
_FIND = re.compile(
    r"""find((?:\s+[^\s-]\S*)+)((?:\s+(?:-type\s+f|-or?|\\?[()]|-name\s+\S+))+)\s*(?:2>\s*/dev/null)?"""
)
_NAME = re.compile(r"""-name\s+["']?\\?([^\s"']+)""")
LOOKUP = re.compile(r"(?:which|where|command\s+-v|type\s+-[pP])\s+(\S+)\s*(?:2>\s*\S+|\|\|\s*true)?")


def stem_of(pattern: str, word: str) -> str | None:
    """What `%` stands for if the pattern matches."""
    before, percent, after = pattern.partition("%")
    if not percent:
        return "" if word == pattern else None
    matches = len(word) >= len(before) + len(after) and word.startswith(before) and word.endswith(after)
    return word[len(before) : len(word) - len(after)] if matches else None


def patsubst(pattern: str, replacement: str, text: str) -> str:
    stems = ((word, stem_of(pattern.strip(), word)) for word in text.split())
    return " ".join(word if stem is None else replacement.replace("%", stem, 1) for word, stem in stems)


def _filter(patterns: str, text: str, keep: bool) -> str:
    wanted = set(patterns.split())
    general = [pattern for pattern in wanted if "%" in pattern]
    return " ".join(
        word
        for word in text.split()
        if (word in wanted or any(stem_of(pattern, word) is not None for pattern in general)) == keep
        or UNKNOWN in word
    )


def _each(change: Callable[[str], str]) -> Callable[[str], str]:
    return lambda text: " ".join(map(change, text.split()))


FUNCTIONS: Mapping[tuple[str, int], Callable[..., str]] = {
    ("abspath", 1): str.strip,
    ("addprefix", 2): lambda prefix, text: " ".join(prefix.lstrip() + word for word in text.split()),
    ("addsuffix", 2): lambda suffix, text: " ".join(word + suffix for word in text.split()),
    ("basename", 1): _each(lambda word: posixpath.splitext(word)[0]),
    ("dir", 1): _each(lambda word: f"{posixpath.dirname(word) or '.'}/"),
    ("filter", 2): lambda patterns, text: _filter(patterns, text, True),
    ("filter-out", 2): lambda patterns, text: _filter(patterns, text, False),
    ("findstring", 2): lambda part, text: UNKNOWN if UNKNOWN in text else part * (part in text),
    ("firstword", 1): lambda text: " ".join(text.split()[:1]),
    ("lastword", 1): lambda text: " ".join(text.split()[-1:]),
    ("notdir", 1): _each(posixpath.basename),
    ("patsubst", 3): patsubst,
    ("realpath", 1): str.strip,
    ("sort", 1): lambda text: " ".join(sorted(set(text.split()))),
    ("strip", 1): lambda text: " ".join(text.split()),
    ("subst", 3): lambda old, new, text: text.replace(old, new) if old else text,
}
"""By name and number of arguments."""


def wildcard(port: Port, folder: str, pattern: str, *, recursive: bool = False) -> list[str]:
    """The names as make would spell them."""
    found = port.glob(joined(folder, pattern), recursive=recursive)
    return [spelled(path, folder, pattern) for path in found]


def spelled(path: str, folder: str, pattern: str) -> str:
    """A path that matches `pattern`, with the same start."""
    start = re.split(r"[*?[]", pattern)[0].rpartition("/")[0]
    return posixpath.join(start, relative(path, joined(folder, start)))


def listing_patterns(command: str) -> tuple[list[str], bool]:
    """The patterns of an `ls` or a plain `find`, and whether folders below count."""
    if match := _FIND.fullmatch(command.strip()):
        names = _NAME.findall(match[2])
        return [posixpath.join(folder, name) for folder in match[1].split() for name in names], True
    name, *patterns = command.split() or [""]
    is_plain = name == "ls" and all(re.fullmatch(r"[\w./*][\w./*+-]*", word) for word in patterns)
    return patterns if is_plain else [], False


def shell_output(port: Port, folder: str, command: str) -> str:
    if lookup := LOOKUP.fullmatch(command.strip()):
        return lookup[1]
    patterns, recursive = listing_patterns(command)
    if patterns and UNKNOWN not in command:
        return " ".join(name for p in patterns for name in wildcard(port, folder, p, recursive=recursive))
    return "." if command.strip() == "pwd" else UNKNOWN
