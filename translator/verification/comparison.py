"""Finding the first difference between what two runs did."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from translator.errors import UsageError
from translator.tree.line_diff import common_length
from translator.verification.device import Device
from translator.verification.execution import Observation
from translator.verification.numbers import Tolerance, same_wording, split_numbers
from translator.verification.timings import reads_as_timing
from translator.verification.verdict import Ignored

_SHOWN_WIDTH = 160
# A sum of atomics changes in its last digits from run to run; a warped clock does far more than that.
_WOBBLE = Tolerance(rtol=1e-3)
_Line = tuple[int, str]


@dataclass(frozen=True)
class Difference:
    place: str
    original: str
    other: str
    hint: str = ""

    def __str__(self) -> str:
        rows = [f"{self.place}:", f"  original:    {self.original}", f"  translation: {self.other}"]
        return "\n".join([*rows, self.hint] if self.hint else rows)


BufferComparer = Callable[[bytes, bytes, Tolerance], Difference | int]
"""Gives the first difference between two arrays, or else how many elements were only close."""


@dataclass(frozen=True)
class Rules:
    tolerance: Tolerance = field(default_factory=Tolerance)
    ignore: Sequence[re.Pattern[str]] = ()
    device: Device = field(default_factory=Device)
    buffers: Mapping[str, BufferComparer] = field(default_factory=dict)
    """The written files that are typed arrays, by name."""
    narrowest: str = ""
    """`bf16` or `f2`, if the program has such numbers."""
    is_hand_finished: bool = False
    """Whether a copy may have been lost. In the translator's output, only the device can change their sizes."""


def compile_patterns(patterns: Iterable[str]) -> list[re.Pattern[str]]:
    try:
        return [re.compile(pattern) for pattern in patterns]
    except re.error as error:
        raise UsageError(f"--ignore {error.pattern!r} is not a regular expression: {error.msg}") from error


@dataclass
class Comparison:
    """Compares runs with one original, and keeps a record of all that it let pass."""

    original: Observation
    rules: Rules = field(default_factory=Rules)
    reruns: Callable[[], Iterable[Observation]] = tuple
    """Further runs of the original under other clocks and with more memory; drawn from only when a number differs."""
    ignored: dict[tuple[str, int, str], Ignored] = field(default_factory=dict)
    close_numbers: int = 0
    _rerun_lines: dict[tuple[int, str], list[_Line]] = field(default_factory=dict)

    def first_difference(self, other: Observation) -> Difference | None:
        expected, actual = _streams(self.original), _streams(other)
        for name in {**expected, **actual}:
            if difference := self._stream(name, expected, actual):
                return difference
        if self.original.status != other.status:
            return Difference("exit status", str(self.original.status), str(other.status))
        return None

    def has_content(self) -> bool:
        """Whether the original left anything but blanks, timings and ignored lines."""
        return any(
            not _is_text(data) or any(_says_something(line) for _, line in self._lines(name, data))
            for name, data in _streams(self.original).items()
            if data is not None
        )

    def _stream(
        self, name: str, expected: Mapping[str, bytes | None], actual: Mapping[str, bytes | None]
    ) -> Difference | None:
        ours, theirs = expected.get(name), actual.get(name)
        if ours is None or theirs is None:
            fates = _fate(name, expected), _fate(name, actual)
            return Difference(name, *fates) if fates[0] != fates[1] else None
        if compare := self.rules.buffers.get(name.removeprefix("file ") if name.startswith("file ") else ""):
            found = compare(ours, theirs, self.rules.tolerance)
            if isinstance(found, Difference):
                return found
            self.close_numbers += found
        elif not (_is_text(ours) and _is_text(theirs)):
            return _byte_difference(name, ours, theirs)
        elif ours != theirs or self.rules.ignore:
            pairs = enumerate(zip_longest(self._lines(name, ours), self._lines(name, theirs)))
            return next(filter(None, (self._line(name, index, *pair) for index, pair in pairs)), None)
        return None

    def _line(self, name: str, index: int, ours: _Line | None, theirs: _Line | None) -> Difference | None:
        if ours is None or theirs is None:
            number, text = ours or theirs or (0, "")
            shown = printable(text[:_SHOWN_WIDTH]) or "(an empty line)"
            sides = (shown, "(no more lines)") if ours else ("(no more lines)", shown)
            return Difference(f"{name}, line {number}", *sides)
        number, text = ours
        if text == theirs[1]:
            return None
        if self.rules.device.is_renamed(text, theirs[1]):
            self._ignore(name, ours, "device name")
            return None
        expected, actual = split_numbers(text), split_numbers(theirs[1])
        place, shown_pair = f"{name}, line {number}", _excerpts(text, theirs[1])
        if not same_wording(expected, actual) or expected[1::2] == actual[1::2]:
            return Difference(place, *shown_pair)
        for position in range(1, len(expected), 2):
            if expected[position] == actual[position]:
                continue
            if reads_as_timing(expected, position) and self._varies(name, index, expected, position):
                self._ignore(name, ours, "timing")
            elif self.rules.device.reads_as_memory("".join(expected[:position])) and self._varies(
                name, index, expected, position
            ):
                self._ignore(name, ours, "device memory")
            elif self.rules.device.is_property(expected[position - 1], expected[position]):
                self._ignore(name, ours, "device property")
            elif self.rules.tolerance.accepts(expected[position], actual[position]):
                self.close_numbers += 1
            else:
                return Difference(place, *shown_pair)
        return None

    def _varies(self, name: str, index: int, parts: list[str], position: int) -> bool:
        """Whether a number moves with the clock or the device's memory. A computed one, however it is worded, does not."""
        for lines in self._lines_in_reruns(name):
            again = split_numbers(lines[index][1]) if index < len(lines) else []
            moved = same_wording(parts, again) and parts[position] != again[position]
            if moved and not _WOBBLE.accepts(parts[position], again[position]):
                return True
        return False

    def _lines_in_reruns(self, name: str) -> Iterator[list[_Line]]:
        for count, rerun in enumerate(self.reruns()):
            if (count, name) not in self._rerun_lines:
                kept = _numbered(_streams(rerun).get(name) or b"")
                self._rerun_lines[count, name] = [line for line in kept if not self._pattern_for(line)]
            yield self._rerun_lines[count, name]

    def _lines(self, name: str, data: bytes) -> Iterator[_Line]:
        for line in _numbered(data):
            if pattern := self._pattern_for(line):
                self._ignore(name, line, f"--ignore {pattern.pattern}")
            else:
                yield line

    def _pattern_for(self, line: _Line) -> re.Pattern[str] | None:
        return next((pattern for pattern in self.rules.ignore if pattern.search(line[1])), None)

    def _ignore(self, name: str, line: _Line, reason: str) -> None:
        entry = Ignored(name, line[0], reason, printable(line[1][:_SHOWN_WIDTH]))
        self.ignored.setdefault((name, line[0], reason), entry)


def _streams(run: Observation) -> dict[str, bytes | None]:
    files = {f"file {name}": data for name, data in run.files.items()}
    return {"stdout": run.stdout, "stderr": run.stderr, **files}


def _fate(name: str, streams: Mapping[str, bytes | None]) -> str:
    return "not written" if name not in streams else "deleted" if streams[name] is None else "written"


def _is_text(data: bytes) -> bool:
    return b"\0" not in data


def _numbered(data: bytes) -> Iterator[_Line]:
    """Yield the numbered lines. A last one with no line break is marked, so that this is a difference too."""
    *lines, rest = data.decode("utf-8", "surrogateescape").split("\n")
    return enumerate([*lines, f"{rest} (no line break)"] if rest else lines, 1)


def _says_something(line: str) -> bool:
    parts = split_numbers(line)
    is_timing = any(reads_as_timing(parts, position) for position in range(1, len(parts), 2))
    return bool(line.strip()) and not is_timing


def _byte_difference(name: str, ours: bytes, theirs: bytes) -> Difference | None:
    if ours == theirs:
        return None
    offset = common_length(ours, theirs)
    shown = (f"{data[offset : offset + 16].hex(' ') or '(ends)'}" for data in (ours, theirs))
    return Difference(f"{name}, byte {offset}", next(shown), next(shown))


def _excerpts(ours: str, theirs: str) -> tuple[str, str]:
    """Cut two long lines down to the text around their first difference."""
    parting = common_length(ours, theirs)
    start = parting - _SHOWN_WIDTH // 2 if parting > _SHOWN_WIDTH - 20 else 0

    def cut(text: str) -> str:
        end = start + _SHOWN_WIDTH
        return "..." * (start > 0) + printable(text[start:end]) + "..." * (len(text) > end)

    return cut(ours), cut(theirs)


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
