"""Three-way merge by lines. As in git, two changes conflict if they differ and overlap or touch."""

import re
from typing import NamedTuple

from translator.errors import UsageError
from translator.source.file import SourceFile

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class MergeConflict(Exception):
    def __init__(self, line: int = 1) -> None:
        super().__init__(line)
        self.line = line
        """In the edited file."""


class _Hunk(NamedTuple):
    start: int
    stop: int
    """The lines of the base that `lines` replace."""
    lines: list[str]


def merge(base: bytes, edited: bytes, new: bytes) -> bytes:
    """Return `base` with both sets of changes, in the edited file's encoding."""
    try:
        files = [SourceFile.from_bytes("", data) for data in (base, edited, new)]
    except UsageError:
        raise MergeConflict from None
    if len({file.encoding.codec for file in files}) > 1:
        raise MergeConflict
    old, mine, theirs = (_LINE.findall(file.text) for file in files)
    edits = _hunks(old, mine)
    merged: list[str] = []
    previous = _Hunk(-1, -1, [])
    for hunk in sorted([*edits, *_hunks(old, theirs)]):
        if hunk == previous:
            continue
        if hunk.start <= previous.stop:
            shift = sum(len(edit.lines) - edit.stop + edit.start for edit in edits if edit.stop < hunk.start)
            raise MergeConflict(hunk.start + shift + 1)
        merged += [*old[max(previous.stop, 0) : hunk.start], *hunk.lines]
        previous = hunk
    return files[1].encoding.encode("".join([*merged, *old[max(previous.stop, 0) :]]))


def _hunks(old: list[str], new: list[str]) -> list[_Hunk]:
    from difflib import SequenceMatcher

    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    middle = new[head : len(new) - tail]
    steps = SequenceMatcher(None, old[head : len(old) - tail], middle).get_opcodes()
    return [_Hunk(head + a, head + b, middle[c:d]) for kind, a, b, c, d in steps if kind != "equal"]


def _common_length(first: list[str], second: list[str]) -> int:
    differing = (at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(differing, min(len(first), len(second)))
