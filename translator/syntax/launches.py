"""Kernel launches, found on tokens so that macros, templates and directives cannot hide one."""

from typing import NamedTuple

from translator.source.tokens import Tokens, is_word
from translator.syntax.brackets import CLOSERS, Brackets
from translator.syntax.keywords import STATEMENT_KEYWORDS

_JOINS_NAMES = frozenset({"::", ".", "->", "##"})


class Launch(NamedTuple):
    kernel: range
    """The expression before `<<<`; empty where a macro's user supplies it."""
    opener: int
    """The first of the three `<`."""
    closer: int | None
    """The first of the three `>`; None where another macro holds them, or the file is cut off."""
    end: int | None
    """The `)` after the kernel's arguments, where they follow at once."""


def find_launches(tokens: Tokens, brackets: Brackets) -> list[Launch]:
    texts, launches = tokens.texts, []
    for opener in tokens.find("<"):
        if texts[opener + 1] == "<" == texts[opener + 2] and texts[opener - 1] not in ("operator", "<"):
            closer = _closer(brackets, opener + 3)
            end = brackets.partner.get(closer + 3) if closer and texts[closer + 3] == "(" else None
            launches.append(Launch(range(kernel_start(brackets, opener), opener), opener, closer, end))
    return launches


def _closer(brackets: Brackets, index: int) -> int | None:
    texts = brackets.texts
    while texts[index] and texts[index] != ";" and texts[index] not in CLOSERS:
        if texts[index] == texts[index + 1] == texts[index + 2] == ">" != texts[index + 3]:
            return index
        if texts[index] == texts[index + 1] == texts[index + 2] == "<":
            break
        index = brackets.after(index)
    return None


def kernel_start(brackets: Brackets, opener: int) -> int:
    """Walk back over a postfix expression: `ns::k<T>`, `table[i]`, `(*pointer)`, `name##Kernel`."""
    texts, start = brackets.texts, opener
    while True:
        before = texts[start - 1]
        if before in (")", "]") and start - 1 in brackets.partner:
            group = brackets.partner[start - 1]
            if texts[group - 1] in STATEMENT_KEYWORDS and start != opener:
                return start
            start = group
        elif before == ">" and (angle := _open_angle(brackets, start - 1)):
            start = angle
        elif is_word(before) and before not in STATEMENT_KEYWORDS:
            start -= 1
            if texts[start - 1] not in _JOINS_NAMES:
                return start
            start -= 1
        else:
            return start


def _open_angle(brackets: Brackets, index: int) -> int | None:
    depth = 0
    while brackets.texts[index] not in ("", ";", "{", "}", "("):
        depth += (brackets.texts[index] == ">") - (brackets.texts[index] == "<")
        if depth == 0:
            return index
        index = min(index, brackets.partner.get(index, index)) - 1
    return None
