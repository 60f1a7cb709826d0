"""`#if` expressions, evaluated with only some macros known."""

import operator
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from translator.source.limits import CONDITION_OPERATORS
from translator.source.memory import remembered
from translator.syntax.grammar import parser

if TYPE_CHECKING:
    from lark import Token, Tree

UNDEFINED = "undefined"
DEFINED = "defined"
Macros = Mapping[str, int | str]
"""A macro's integer value, or UNDEFINED, or DEFINED with a value that we do not know. Absent: unknown."""


def _divide(left: int, right: int) -> int:
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


_BINARY: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "<<": lambda left, right: left << (right % 64),
    ">>": lambda left, right: left >> (right % 64),
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda left, right: left - right * _divide(left, right),
}
_UNARY: dict[str, Callable[[int], int]] = {
    "!": operator.not_,
    "~": operator.invert,
    "-": operator.neg,
    "+": operator.pos,
}
_SPELLED_OUT = {"and": "&&", "or": "||", "not": "!"}


class Expression(NamedTuple):
    """`kind` is a grammar alias; `text` its operator, name or digits; offsets count within the condition."""

    kind: str
    text: str
    operands: tuple["Expression", ...]
    start: int
    end: int

    @property
    def names(self) -> frozenset[str]:
        own = [self.text] if self.kind in ("name", "defined", "opaque") else []
        return frozenset(own).union(*(operand.names for operand in self.operands))

    def value(self, macros: Macros) -> int | None:
        """Return the value, or None where it depends on a macro that is not known."""
        if self.kind == "number":
            return integer_value(self.text)
        if self.kind == "defined":
            return int(macros[self.text] != UNDEFINED) if self.text in macros else None
        if self.kind in ("name", "opaque"):
            known = macros.get(self.text)
            return 0 if known == UNDEFINED else known if isinstance(known, int) else None
        values = [operand.value(macros) for operand in self.operands]
        if self.text == "&&":
            return 0 if 0 in values else None if None in values else 1
        if self.text == "||":
            return 1 if any(values) else None if None in values else 0
        first, last = values[0], values[-1]
        if first is None or self.kind == "group":
            return first
        if self.kind == "choice":
            return values[1] if first else last
        if self.kind == "unary":
            return int(_UNARY[self.text](first))
        if last is None or (last == 0 and self.text in "/%"):
            return None
        return int(_BINARY[self.text](first, last))


def integer_value(literal: str) -> int | None:
    digits = literal.replace("'", "").rstrip("uUlL")
    try:
        return int(digits, 8 if digits.startswith("0") and digits.isdigit() else 0)
    except ValueError:
        return None


@remembered
def parse_condition(text: str) -> Expression | None:
    """Parse an `#if` expression. Return None for what only macro expansion would turn into one."""
    from lark import LarkError

    try:
        return _expression(parser("condition").parse(text))
    except LarkError:
        return None


def _expression(tree: "Tree[Token]", depth: int = 0) -> Expression:
    CONDITION_OPERATORS.check(depth)
    text = next((str(child) for child in tree.children if isinstance(child, str)), "")
    operands = tuple(_expression(child, depth + 1) for child in tree.children if not isinstance(child, str))
    meta = tree.meta
    return Expression(str(tree.data), _SPELLED_OUT.get(text, text), operands, meta.start_pos, meta.end_pos)
