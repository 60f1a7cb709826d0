"""Three-way merge by lines. As in git, two changes conflict if they differ and overlap or touch."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from translator.errors import UsageError
from translator.source.file import SourceFile
from translator.tree.digests import with_lf
from translator.tree.line_diff import Step, common_ends, differing

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_MARKERS = ("<<<<<<< hand edit", "=======", ">>>>>>> new translation")
_OPENS, _CLOSES = re.compile(r"<{7} "), re.compile(r">{7} ")

_CONFLICT = re.compile(
    rb"^<{7} [^\n]*\n(?P<ours>.*?)(?:^\|{7} .*?)?^={7}\r?\n(?P<theirs>.*?)^>{7} [^\n]*\n",
    re.DOTALL | re.MULTILINE,
)


class _Hunk(NamedTuple):
    start: int
    stop: int
    """The lines of the base that are replaced."""
    growth: int
    side: int


def merge(base: bytes | None, edited: bytes, new: bytes) -> bytes | None:
    """Return both sets of changes, saved as the edited file is, with git's markers around those that conflict.

    With no base, every difference conflicts. Return None if a file is not text.
    """
    try:
        files = [SourceFile.from_bytes("", data) for data in (base or b"", edited, new)]
        old, mine, theirs = (_LINE.findall(file.text) for file in files)
        newline = files[1].newline
        if files[2].newline != newline:
            theirs = [re.sub(r"\r\n?|\n", newline, line) for line in theirs]
        pieces = _differences(mine, theirs) if base is None else _changes(old, mine, theirs)
        lines = (line for one, other in pieces for line in _joined(one, other, newline))
        return files[1].encoding.encode("".join(lines))
    except (UsageError, UnicodeError):
        return None


def without_conflicts_of_translations(edited: bytes, base: bytes) -> bytes:
    """Unmark each of git's conflicts that holds no hand edit, so that it reads as the base does.

    git merges bases by keeping both sides, so the base has both sides of such a conflict, one after the other.
    """

    def unmarked(conflict: re.Match[bytes]) -> bytes:
        both = conflict["ours"] + conflict["theirs"]
        is_in_base = conflict["ours"] and conflict["theirs"] and b"\n" + with_lf(both) in b"\n" + base
        return both if is_in_base else conflict[0]

    return _CONFLICT.sub(unmarked, edited)


def settled_for_the_edits(merged: bytes) -> bytes:
    """Return a merge with the edited side of each conflict."""
    return _CONFLICT.sub(rb"\g<ours>", merged)


def lines_of(data: bytes) -> list[str]:
    """Return a file's lines without their endings, or none if it is not text."""
    try:
        return [line.rstrip("\r\n") for line in _LINE.findall(SourceFile.from_bytes("", data).text)]
    except UsageError:
        return []


def conflict_line(lines: Sequence[str]) -> int | None:
    """Return the number of the line where a conflict starts, whether git marked it or we did."""
    start = next((number for number, line in enumerate(lines, 1) if _OPENS.match(line)), None)
    return start if start and any(map(_CLOSES.match, lines[start:])) else None


def has_own_conflict(lines: Sequence[str]) -> bool:
    return _MARKERS[0] in lines and _MARKERS[2] in lines


def steps(old: Sequence[str], new: Sequence[str]) -> list[Step]:
    """Return each range of `old` that differs, and the range of `new` that stands in its place."""
    return list(differing(_keys(old), _keys(new)))


def _differences(mine: list[str], theirs: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    done = 0
    for start, stop, first, last in steps(mine, theirs):
        yield from ((mine[done:start],) * 2, (mine[start:stop], theirs[first:last]))
        done = stop
    yield mine[done:], mine[done:]


def _changes(old: list[str], mine: list[str], theirs: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the two versions of each stretch of the file. They differ only where both sides changed it."""
    sides = mine, theirs
    hunks = [_Hunk(a, b, d - c - b + a, side) for side in (0, 1) for a, b, c, d in steps(old, sides[side])]
    hunks.sort(reverse=True)
    done, shifts = 0, [0, 0]
    while hunks:
        start, stop, before, changed = hunks[-1].start, hunks[-1].stop, shifts.copy(), set()
        while hunks and hunks[-1].start <= stop:
            hunk = hunks.pop()
            stop = max(stop, hunk.stop)
            shifts[hunk.side] += hunk.growth
            changed.add(hunk.side)
        yield (mine[done : start + before[0]],) * 2
        versions = [sides[side][start + before[side] : stop + shifts[side]] for side in sorted(changed)]
        yield versions[0], versions[-1]
        done = stop + shifts[0]
    yield mine[done:], mine[done:]


def _joined(mine: list[str], theirs: list[str], newline: str) -> list[str]:
    one, other = _keys(mine), _keys(theirs)
    if one == other:
        return mine
    head, tail = common_ends(one, other)
    opening, middle, closing = _MARKERS
    marked = [opening, *mine[head : len(mine) - tail], middle, *theirs[head : len(theirs) - tail], closing]
    ended = (line if line.endswith(("\r", "\n")) else line + newline for line in marked)
    return [*mine[:head], *ended, *mine[len(mine) - tail :]]


def _keys(lines: Sequence[str]) -> list[str]:
    """Return lines with their endings alike, since git may have changed those on one side only."""
    return [line.rstrip("\r\n") + "\n" * line.endswith(("\r", "\n")) for line in lines]
