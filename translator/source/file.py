"""A source file's text, with the encoding that turns it back into the same bytes."""

import codecs
import hashlib
import re
from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, Self

from translator.errors import UsageError
from translator.lazy import cached_property
from translator.source.includes import included_headers

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_LINE_BREAK = re.compile(r"\r\n?|\n")
_NEAR = 256
"""How far to look for a line break before listing them all, which only long lines repay."""


class Encoding(NamedTuple):
    """Bytes that are not UTF-8 (Latin-1 or GBK comments) travel as lone surrogates, so none is lost."""

    codec: str = "utf-8"
    mark: bytes = b""

    @property
    def _errors(self) -> str:
        return "surrogateescape" if self.codec == "utf-8" else "surrogatepass"

    def decode(self, data: bytes) -> str:
        return data[len(self.mark) :].decode(self.codec, self._errors)

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.codec, self._errors)


PLAIN = Encoding()


@dataclass(frozen=True)
class SourceFile:
    path: str
    text: str
    encoding: Encoding = PLAIN

    @classmethod
    def from_bytes(cls, path: str, data: bytes) -> Self:
        mark = data[:3] if data.startswith(codecs.BOM_UTF8) else data[:2]
        encoding = Encoding(_BYTE_ORDER_MARKS[mark], mark) if mark in _BYTE_ORDER_MARKS else PLAIN
        try:
            text = encoding.decode(data)
        except UnicodeError as error:
            raise UsageError(f"it starts as {encoding.codec} but is not valid {encoding.codec}") from error
        if "\0" in text:
            raise UsageError("it holds NUL bytes, so it is binary, or UTF-16 with no byte order mark")
        file = cls(path, text, encoding)
        vars(file).update(digest=hashlib.sha256(data).digest(), length=len(text))
        return file

    @cached_property
    def length(self) -> int:
        return len(self.text)

    @cached_property
    def quoted_includes(self) -> tuple[str, ...]:
        """Return the names that the file includes in quotes, in any `#if` arm."""
        return tuple(header.name for header in included_headers(self.text) if header.quoted)

    @cached_property
    def data(self) -> bytes:
        return self.encoding.encode(self.text)

    @cached_property
    def digest(self) -> bytes:
        """Return the digest of `data`. A caller's text may hold surrogates that stand for no bytes."""
        try:
            return hashlib.sha256(self.data).digest()
        except UnicodeError:
            return hashlib.sha256(ascii(self.text).encode()).digest()

    @cached_property
    def newline(self) -> str:
        """The line ending that lines added to this file get."""
        first = _LINE_BREAK.search(self.text)
        return first[0] if first else "\n"

    @cached_property
    def _line_starts(self) -> list[int]:
        text = self.text.replace("\r\n", " \n").replace("\r", "\n")
        return list(accumulate([len(line) + 1 for line in text.split("\n")[:-1]], initial=0))

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def offset(self, line: int, column: int) -> int:
        return self._line_starts[min(line, len(self._line_starts)) - 1] + column - 1

    def line_start(self, offset: int) -> int:
        start = max(self.text.rfind(mark, max(offset - _NEAR, 0), offset) for mark in "\r\n") + 1
        if start and not self.text.startswith("\r\n", start - 1):
            return start
        return self._line_starts[bisect_right(self._line_starts, offset) - 1] if offset else 0

    def line_end(self, offset: int) -> int:
        """Where the line that holds `offset` ends, before its line break."""
        end = self.next_line(offset)
        if end > offset and self.text[end - 1] in "\r\n":
            end -= 2 if end - 1 > offset and self.text.startswith("\r\n", end - 2) else 1
        return end

    def next_line(self, offset: int) -> int:
        """Where the line after the one that holds `offset` starts; the end of the text if there is none."""
        if (found := _LINE_BREAK.search(self.text, offset, offset + _NEAR)) and found.end() < offset + _NEAR:
            return found.end()
        following = bisect_right(self._line_starts, offset)
        return self._line_starts[following] if following < len(self._line_starts) else len(self.text)
