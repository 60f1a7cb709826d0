"""Regions between `// uncuda: off` and `// uncuda: on`, which are neither changed nor reported."""

import re
from bisect import bisect_right

from translator.source.file import SourceFile
from translator.source.tokens import Tokens

_SWITCH = re.compile(r"(?://|/\*)[ \t]*uncuda:[ \t]*(off|on)\b")


class Protected:
    def __init__(self, source: SourceFile, tokens: Tokens) -> None:
        self._switches: list[int] = []
        for match in _SWITCH.finditer(source.text):
            is_off = len(self._switches) % 2 == 1
            if is_off == (match[1] == "on") and not _is_in_token(tokens, match.start()):
                self._switches.append(match.start())

    def touches(self, start: int, end: int) -> bool:
        before = bisect_right(self._switches, start)
        return before % 2 == 1 or before != bisect_right(self._switches, max(start, end - 1))


def _is_in_token(tokens: Tokens, offset: int) -> bool:
    """Return whether an offset lies within a token, such as a string, rather than in a comment."""
    after = bisect_right(tokens.directives, offset, key=lambda line: tokens.starts[line.start])
    for run in (tokens.code, *tokens.directives[max(after - 1, 0) : after]):
        index = bisect_right(tokens.starts, offset, run.start, run.stop) - 1
        if index in run and offset < tokens.ends[index]:
            return True
    return False
