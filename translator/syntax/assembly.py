"""GNU-style `asm` statements: their text and the C++ expressions bound to it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from translator.syntax.brackets import Brackets

_QUALIFIERS = frozenset({"volatile", "__volatile__", "__volatile", "inline"})
_ESCAPES = {"n": "\n", "t": "\t", "r": "\n", "\n": "", "\r\n": ""}


@dataclass(frozen=True)
class Binding:
    constraint: str
    expression: range


@dataclass(frozen=True)
class Assembly:
    first: int
    last: int
    """The keyword and the closing parenthesis."""
    text: str | None
    """None where macros supply part of the text or of the operands."""
    bindings: tuple[Binding, ...]
    template: range | None = None
    """The tokens that give the text; None where macros supply operands."""


def read_assembly(brackets: Brackets, keyword: int) -> Assembly | None:
    texts, opener = brackets.texts, keyword + 1
    while texts[opener] in _QUALIFIERS:
        opener += 1
    if texts[opener] != "(" or opener not in brackets.partner:
        return None
    closer = brackets.partner[opener]
    bindings, index, is_plain = [], opener + 1, True
    while index < closer and texts[index] not in (":", "::"):
        index = brackets.after(index)
    template = range(opener + 1, index)
    while index < closer and is_plain:
        if texts[index].startswith('"') and texts[index + 1] == "(":
            end = brackets.partner.get(index + 1, closer)
            bindings.append(Binding(texts[index].strip('"'), range(index + 2, end)))
            index = end
        else:
            is_plain = texts[index] in (":", "::", ",") or texts[index].startswith('"')
        index += 1
    text = text_of(texts[template.start : template.stop]) if is_plain else None
    return Assembly(keyword, closer, text, tuple(bindings), template if is_plain else None)


def text_of(tokens: Sequence[str]) -> str | None:
    """Return the value of adjacent string literals; None if any token is something else."""
    return "".join(map(_string_value, tokens)) if all(token.endswith('"') for token in tokens) else None


def _string_value(literal: str) -> str:
    if literal.startswith('R"'):
        return literal[literal.index("(") + 1 : literal.rindex(")")]
    return re.sub(
        r"\\(\r\n|.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), literal[1:-1], flags=re.DOTALL
    )
