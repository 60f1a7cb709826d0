"""Preprocessor lines: includes, macro definitions and conditions."""

from dataclasses import dataclass
from typing import NamedTuple

from translator.source.includes import HEADER_NAME, HeaderName
from translator.source.tokens import Tokens, is_word

OPENS_CONDITION = frozenset({"if", "ifdef", "ifndef"})
CONTINUES_CONDITION = frozenset({"elif", "elifdef", "elifndef", "else"})


@dataclass(slots=True)  # Never changed; but there are many, and frozen ones are slow to make.
class Directive:
    kind: str
    operand: range
    """The tokens after `#` and the directive's name."""
    start: int
    end: int
    code_after: int
    """The index of the first code token that follows."""

    def __hash__(self) -> int:
        return self.start


class Include(NamedTuple):
    name: str
    """As written, with forward slashes."""
    quoted: bool
    start: int
    end: int
    """`start` and `end` enclose the name with its quotes or brackets."""
    directive: Directive


class Macro(NamedTuple):
    name: str
    parameters: tuple[str, ...] | None
    """None for an object-like macro."""
    body: range
    directive: Directive


def read_directives(tokens: Tokens) -> list[Directive]:
    texts, ends = tokens.texts, tokens.ends
    return [
        Directive(
            texts[line.start + 1],
            range(min(line.start + 2, line.stop), line.stop),
            ends[line.start] - len("#"),
            ends[line.stop - 1],
            code_after,
        )
        for line, code_after in zip(tokens.directives, tokens.code_before, strict=True)
    ]


def read_include(text: str, tokens: Tokens, directive: Directive, name: range) -> Include | None:
    """Read the header of an `#include` from the tokens that name it. Return None where those are a macro."""
    header = name and HEADER_NAME.match(text, tokens.starts[name.start])
    if not header:
        return None
    return Include(*HeaderName.of(header[0]), header.start(), header.end(), directive)


def read_macro(tokens: Tokens, directive: Directive) -> Macro | None:
    texts, name, stop = tokens.texts, directive.operand.start, directive.operand.stop
    if not is_word(texts[name]):
        return None
    if texts[name + 1] != "(" or not tokens.touch(name):
        return Macro(texts[name], None, range(name + 1, stop), directive)
    close = next((index for index in range(name + 2, stop) if texts[index] == ")"), stop - 1)
    parameters = tuple(filter(is_word, texts[name + 2 : close]))
    return Macro(texts[name], parameters, range(close + 1, stop), directive)


def condition_text(tokens: Tokens, directive: Directive) -> str:
    """Return the operand with comments and continuations blanked, so that offsets into it still hold."""
    pieces, done = [], tokens.starts[directive.operand.start]
    for index in directive.operand:
        pieces.append(tokens.texts[index].rjust(tokens.ends[index] - done))
        done = tokens.ends[index]
    return "".join(pieces)
