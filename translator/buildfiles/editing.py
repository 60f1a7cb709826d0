"""The edits and findings of one build file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic
from translator.source.file import SourceFile

if TYPE_CHECKING:
    from translator.buildfiles.flags import FlagChange

_OPENING_COMMENTS = re.compile(r"\ufeff?(?:(?:#(?!\[=*\[)(?:\\\r?\n|.)*\n)+[ \t]*\r?\n|#!.*\n)?")


class Word(NamedTuple):
    text: str
    start: int
    end: int


class Editor:
    """Collects the edits of one build file. An edit that lies within another is dropped."""

    def __init__(self, source: SourceFile) -> None:
        self.source = source
        self.diagnostics: set[Diagnostic] = set()
        self._replacements: dict[tuple[int, int], str] = {}
        self._insertions: dict[int, list[str]] = {}
        self._lines: dict[int, list[str]] = {}
        self._wraps: dict[tuple[Word, str, str], None] = {}

    @property
    def top(self) -> int:
        """Where lines can be added before all others, but after the opening comment."""
        opening = _OPENING_COMMENTS.match(self.source.text)
        return opening.end() if opening else 0

    @property
    def has_edits(self) -> bool:
        return bool(self._replacements or self._insertions or self._lines or self._wraps)

    @property
    def has_errors(self) -> bool:
        return any(diagnostic.code == Code.BUILD_FILE.label for diagnostic in self.diagnostics)

    def added_text(self) -> str:
        inserted = (text for texts in (*self._insertions.values(), *self._lines.values()) for text in texts)
        return " ".join([*self._replacements.values(), *inserted, *(before for _, before, _ in self._wraps)])

    def replace(self, start: int, end: int, text: str) -> None:
        if text != self.source.text[start:end] and self._replacements.setdefault((start, end), text) != text:
            self.report(
                start,
                "the build files that share this file need it translated in different ways. Give each its own.",
            )

    def insert(self, offset: int, text: str) -> None:
        if text not in (texts := self._insertions.setdefault(offset, [])):
            texts.append(text)

    def take_insertion(self, offset: int) -> str:
        return "".join(self._insertions.pop(offset, ()))

    def wrap(self, word: Word, before: str, after: str) -> None:
        """Put text around a word, which can still be edited. A later wrap goes around an earlier one."""
        self._wraps[word, before, after] = None

    def insert_lines(self, offset: int, lines: Iterable[str]) -> None:
        """Insert whole lines at `offset`, which starts a line or ends the file."""
        text, newline = self.source.text, self.source.newline
        added = "".join(line + newline for line in lines)
        if offset == len(text) and text.lstrip("\ufeff")[-1:] not in "\n":
            self.insert(offset, newline + added)
        elif added not in (texts := self._lines.setdefault(offset, [])):
            texts.append(added)

    def remove_lines(self, start: int, end: int) -> None:
        """Remove the lines from that of `start` to that of `end`, with any comment that follows."""
        first = self.source.line_start(start)
        self.replace(first + self.source.text.startswith("\ufeff", first), self.source.next_line(end), "")

    def remove_words(self, words: Sequence[Word], indexes: Iterable[int]) -> None:
        """Remove words, each with the space or line break before it."""
        removed = set(indexes)
        for first in sorted(index for index in removed if index - 1 not in removed):
            last = first
            while last + 1 in removed:
                last += 1
            start, end = words[first].start, words[last].end
            before = self.source.text[words[first - 1].end : start] if first else "?"
            after = self.source.text[end : words[last + 1].start] if last + 1 < len(words) else "?"
            if not before.strip(" \t\r\n\\;") and ("\n" not in before or after.strip(" \t")):
                start -= len(before)
            elif not after.strip(" \t\r\n\\;"):
                end += len(after)
            self.replace(start, end, "")

    def apply_flags(self, words: Sequence[Word], changes: Iterable["FlagChange"], *, is_built: bool) -> bool:
        """Apply changes of flags to their words, and return whether no word is left."""
        removed: list[int] = []
        for change in changes:
            first, last = words[change.flag.first], words[change.flag.last]
            if change.text == "":
                removed += range(change.flag.first, change.flag.last + 1)
            elif change.text is not None:
                self.replace(first.start, last.end, change.text)
            if message := change.error or change.doubt:
                self.report(first.start, message, is_error=is_built and bool(change.error))
            if change.note and all(found.message != change.note for found in self.diagnostics):
                self._add(Code.ARCHITECTURE_DROPPED, first.start, change.note)
        self.remove_words(words, removed)
        return bool(words) and len(removed) == len(words)

    def report(self, offset: int, message: str, *, is_error: bool = True) -> None:
        self._add(Code.BUILD_FILE if is_error else Code.BUILD_FILE_DOUBT, offset, message)

    def _add(self, code: Code, offset: int, message: str) -> None:
        self.diagnostics.add(Diagnostic.of(code, message, self.source.path, *self.source.position(offset)))

    def soften(self) -> None:
        """Turn the errors into warnings."""
        doubt = Code.BUILD_FILE_DOUBT
        self.diagnostics = {
            replace(found, code=doubt.label, severity=doubt.severity)
            if found.code == Code.BUILD_FILE.label
            else found
            for found in self.diagnostics
        }

    def edited(self, first: int = 0, last: int | None = None) -> str:
        """The text, or a part of it, with its edits made."""
        last = len(self.source.text) if last is None else last
        pieces: list[str] = []
        done = first
        for start, _, negated_end, text in sorted(self._edits(), key=lambda edit: edit[:3]):
            if done <= start <= last:
                pieces += self.source.text[done:start], text
                done = -negated_end
            elif first <= start < done and not text:
                done = max(done, -negated_end)
        return "".join([*pieces, self.source.text[done:last]])

    def _edits(self) -> Iterator[tuple[int, int, int, str]]:
        """Yield the edits with their rank at one offset: lines, a wrap's end, an insertion, a wrap's start, a
        replacement.
        """
        wraps = [wrap for wrap in self._wraps if not self._is_replaced(wrap[0])]
        yield from ((offset, -1, -offset, "".join(texts)) for offset, texts in self._lines.items())
        yield from ((word.end, 0, -word.end, after) for word, _, after in wraps)
        yield from ((offset, 1, -offset, "".join(texts)) for offset, texts in self._insertions.items())
        yield from ((word.start, 2, -word.start, before) for word, before, _ in reversed(wraps))
        yield from ((start, 3, -end, text) for (start, end), text in self._replacements.items())

    def _is_replaced(self, word: Word) -> bool:
        """Whether a word is removed, or replaced together with its neighbours."""
        return any(
            start <= word.start and word.end <= end and (not text or end - start > len(word.text))
            for (start, end), text in self._replacements.items()
        )
