"""Read the header names of `#include` lines, for `syntax/` and for those who cannot afford to lex each file."""

import re
from typing import NamedTuple

from translator.source.scanner import COMMENT, STRING

HEADER_NAME = re.compile(r'<[^>\r\n]*>|"[^"\r\n]*"')
_INCLUDE = re.compile(rf"#[ \t]*include[ \t]*({HEADER_NAME.pattern})")
_INCLUDE_OR_TEXT = re.compile(rf"{COMMENT.pattern}|{STRING}|{_INCLUDE.pattern}")
_SLASHES = re.compile(r"[\\/]+")


class HeaderName(NamedTuple):
    name: str
    """With forward slashes."""
    quoted: bool

    @classmethod
    def of(cls, written: str) -> "HeaderName":
        """`written` has its quotes or angle brackets."""
        return cls(_SLASHES.sub("/", written[1:-1].strip()), written[0] == '"')


def included_headers(text: str) -> list[HeaderName]:
    """Return what a text includes, in any `#if` arm, but not in comments or strings."""
    last, found = max(map(re.Match.start, _INCLUDE.finditer(text)), default=-1), []
    for match in _INCLUDE_OR_TEXT.finditer(text) if last >= 0 else ():
        if match.start() > last:
            break
        if match[1]:
            found.append(HeaderName.of(match[1]))
    return found
