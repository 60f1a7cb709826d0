"""Shift-JIS and GBK, where the second byte of a character can be a backslash that escapes nothing."""

import re

from translator.source.file import Encoding

_CHARACTERS = {"cp932": rb"[\x81-\x9f\xe0-\xfc](?s:.)", "gb18030": rb"[\x81-\xfe](?s:.)"}
_STRAY_BYTE = re.compile(r"[\udc80-\udcff]")
_AFTER_A_HIGH_BYTE = re.compile(r"\\(?<=[^\x00-\x7f]\\)")
_JOINS_OR_ESCAPES = re.compile(r'\\(?:"|[ \t]*[\r\n])')
_AFTER_AN_ACCENT = re.compile(r"[A-Za-z][\udcc0-\udcff]\\")


def mask_false_backslashes(text: str) -> str:
    """Return the text with `_` for each such byte, so that offsets hold; the same object if it has none."""
    if text.isascii() or not (suspects := _AFTER_A_HIGH_BYTE.findall(text)) or not _STRAY_BYTE.search(text):
        return text
    if len(_AFTER_AN_ACCENT.findall(text)) == len(suspects):
        return text  # Latin-1, which may happen to be valid in the others too.
    for codec, character in _CHARACTERS.items():
        try:
            data = Encoding().encode(text)
            data.decode(codec)
        except UnicodeError:
            continue
        masked = Encoding().decode(re.sub(character, lambda pair: pair[0].replace(b"\\", b"_"), data))
        return masked if len(masked) == len(text) and masked != text else text
    return text


def false_backslashes_that_matter(text: str) -> list[int]:
    """Return the offsets of the false backslashes that would join two lines or escape a closing quote."""
    if (masked := mask_false_backslashes(text)) is text:
        return []
    return [found.start() for found in _JOINS_OR_ESCAPES.finditer(text) if masked[found.start()] == "_"]
