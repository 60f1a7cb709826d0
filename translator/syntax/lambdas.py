"""The one finder of lambdas."""

from collections.abc import Container
from typing import NamedTuple

from translator.source.tokens import is_word
from translator.syntax.brackets import Brackets
from translator.syntax.keywords import CONTROL_KEYWORDS, EXECUTION_SPACES

_ENDS_AN_OPERAND = frozenset({")", "]", "[", ">"})
_IN_A_HEAD = frozenset({"(", "[", "<", ">", ",", "->", "::", "*", "&", "&&", "..."})


class Lambda(NamedTuple):
    """The parts of `[=] __device__ (int i) { ... }`."""

    captures: range
    """What stands between the square brackets."""
    captures_by_reference: bool
    """Whether that is the default, as in `[&]` and `[&, x]`."""
    specifiers: range
    """The words after them: execution spaces, or macros for them."""
    body: range
    """With its braces. It is empty in `#define LAMBDA [=] __device__`, whose user writes the rest."""

    @property
    def run(self) -> range:
        return range(self.captures.start - 1, self.body.stop)


def find_lambdas(brackets: Brackets, macro_starts: Container[int]) -> list[Lambda]:
    """Return all lambdas in order. `macro_starts` holds the first token of each macro's body."""
    texts, partner, found = brackets.texts, brackets.partner, []
    for closer in brackets.tokens.find("]"):
        after = texts[closer + 1]
        if not (after in "({<" or is_word(after)) or (opener := partner.get(closer)) is None:
            continue
        is_marked = after in EXECUTION_SPACES and texts[opener + 1] != "[" and texts[closer + 2] != ";"
        if not (is_marked or opener in macro_starts or _starts_operand(brackets, opener)):
            continue
        end = closer + 1
        while is_word(texts[end]):
            end += 1
        specifiers = range(closer + 1, end)
        end = _head_end(brackets, end)
        has_body = texts[end] == "{" and end in partner
        if texts[opener + 1] != "[" and (has_body or (specifiers and not texts[end])):
            body = range(end, partner[end] + 1 if has_body else end)
            by_reference = texts[opener + 1] == "&" and texts[opener + 2] in ("]", ",")
            found.append(Lambda(range(opener + 1, closer), by_reference, specifiers, body))
    return sorted(found, key=lambda one: one.captures.start)


def lambda_from_macro(brackets: Brackets, use: int) -> Lambda | None:
    """Read `LAMBDA(int i) { ... }`, where the macro stands for `[=] __device__`."""
    end = _head_end(brackets, use + 1)
    if brackets.texts[end] != "{" or end not in brackets.partner:
        return None
    return Lambda(range(use + 1, use + 1), False, range(use, use + 1), range(end, brackets.partner[end] + 1))


def _head_end(brackets: Brackets, start: int) -> int:
    """Return the token after a lambda's parameters and return type."""
    texts, end = brackets.texts, start
    while is_word(texts[end]) or (texts[end] in _IN_A_HEAD and end > start) or texts[end] in ("(", "<"):
        end = brackets.after(end)
    return end


def _starts_operand(brackets: Brackets, opener: int) -> bool:
    """Tell a lambda's `[` from that of a subscript, an array's bound or a structured binding."""
    texts, before = brackets.texts, brackets.texts[opener - 1]
    if before == ")":
        return texts[brackets.partner.get(opener - 1, 1) - 1] in CONTROL_KEYWORDS
    if before in ("&", "&&", "*"):
        return False
    return before in ("return", "else") or not (is_word(before) or before in _ENDS_AN_OPERAND)
