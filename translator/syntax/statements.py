"""The statements of a function body, read from tokens. Macros are not expanded, and expressions stay runs."""

from collections.abc import Iterator
from dataclasses import dataclass

from translator.source.tokens import is_word
from translator.syntax.brackets import Brackets
from translator.syntax.keywords import ATTRIBUTES, CLASS_KEYWORDS, STATEMENT_KEYWORDS, TYPE_KEYWORDS

LOOPS = frozenset({"for", "while", "do"})
JUMPS = frozenset({"return", "break", "continue", "goto"})
PLAIN_ASSIGNMENTS = frozenset("= += -= *= /= %= &= |= ^=".split())
ASSIGNMENTS = PLAIN_ASSIGNMENTS | {"<=", ">="}
"""The last two end `<<=` and `>>=`, and assign only after a `<` or `>`."""
_STARTS_DECLARATION = (
    TYPE_KEYWORDS
    | CLASS_KEYWORDS
    | set(
        "static extern constexpr register typedef using typename enum decltype namespace static_assert".split()
    )
    | {"__shared__", "alignas", "__align__"}
)
_DEEPEST = 100


class TooDeep(Exception):
    """Statements are nested beyond what real code does."""


@dataclass(frozen=True, eq=False)
class Statement:
    kind: str
    """Its keyword; or "{", "label", "simple", or "macro" for a macro that heads a block."""
    first: int
    last: int
    head: range = range(0)
    """What stands in its parentheses; for a simple statement or a jump, all but keyword and `;`."""
    children: tuple["Statement", ...] = ()

    @property
    def run(self) -> range:
        return range(self.first, self.last + 1)

    def walk(self) -> Iterator["Statement"]:
        yield self
        for child in self.children:
            yield from child.walk()


def read_statement(brackets: Brackets, first: int, stop: int, depth: int = 0) -> Statement:
    texts, partner = brackets.texts, brackets.partner
    if depth > _DEEPEST:
        raise TooDeep

    def inner(index: int) -> Statement:
        return read_statement(brackets, min(index, stop), stop, depth + 1)

    index = _after_prefix(brackets, first)
    word = texts[index]
    if word == "{":
        closer, children, index = min(partner.get(index, stop), stop), list[Statement](), index + 1
        while index < closer:
            children.append(read_statement(brackets, index, closer, depth + 1))
            index = children[-1].last + 1
        return Statement("{", first, closer, children=tuple(children))
    if word == "do":
        body = inner(index + 1)
        closer = partner.get(body.last + 2, body.last) if texts[body.last + 2] == "(" else body.last
        return Statement(
            "do", first, closer + (texts[closer + 1] == ";"), range(body.last + 3, closer), (body,)
        )
    opener = index + 1 + (texts[index + 1] == "constexpr")
    if is_word(word) and texts[opener] == "(" and opener in partner:
        closer = partner[opener]
        head, after = range(opener + 1, closer), texts[closer + 1]
        if word in ("if", "for", "while", "switch") or (after == "{" and word not in STATEMENT_KEYWORDS):
            branches = [inner(closer + 1)]
            if word == "if" and texts[branches[0].last + 1] == "else":
                branches.append(inner(branches[0].last + 2))
            kind = word if word in STATEMENT_KEYWORDS else "macro"
            return Statement(kind, first, branches[-1].last, head, tuple(branches))
        is_call = word not in STATEMENT_KEYWORDS | TYPE_KEYWORDS | ATTRIBUTES
        if is_call and is_word(after):  # A macro that brings its own `;`.
            return Statement("simple", first, closer, range(index, closer + 1))
    is_label = word in ("case", "default") or (is_word(word) and texts[index + 1] == ":")
    end = index
    while end < stop and texts[end] != (":" if is_label else ";"):
        end = brackets.after(end)
    last = max(first, min(end, stop - 1))
    if is_label:
        return Statement("label", first, last)
    return Statement(
        word if word in JUMPS else "simple", first, last, range(index + (word in JUMPS), min(end, stop))
    )


def _after_prefix(brackets: Brackets, index: int) -> int:
    """Past a `_Pragma(...)`, or a macro for one, that stands before a loop."""
    texts = brackets.texts
    if not is_word(texts[index]) or texts[index] in STATEMENT_KEYWORDS:
        return index
    after = brackets.partner.get(index + 1, index) + 1 if texts[index + 1] == "(" else index + 1
    is_pragma = after == index + 1 or "pragma" in texts[index].lower() or "unroll" in texts[index].lower()
    return after if texts[after] in LOOPS and is_pragma else index


@dataclass(frozen=True)
class Declarator:
    name: int
    initializer: range
    """What follows the `=`, or the brackets that stand for one."""


def declarators(brackets: Brackets, run: range) -> list[Declarator] | None:
    """The variables that a run declares; None if it is no declaration."""
    texts = brackets.texts
    if not run or not _is_declaration(brackets, run):
        return None
    found, index, name = [], run.start, None
    while index <= run.stop:
        text = texts[index] if index < run.stop else ","
        if text in ("=", ",", ":") or (text in "({" and name == index - 1 > run.start):
            start = index + (text in "=:")
            while index < run.stop and texts[index] != ",":
                index = _skip(brackets, index)
            if name is not None:
                found.append(Declarator(name, range(start, index)))
            name = None
        elif text == "(" and texts[index + 1] in ("*", "&") and is_word(texts[index + 2]):
            name = index + 2
        elif is_word(text) and text not in _STARTS_DECLARATION | ATTRIBUTES:
            name = index
        index = _skip(brackets, index) if index < run.stop else index + 1
    return found


def _skip(brackets: Brackets, index: int) -> int:
    texts = brackets.texts
    if texts[index] == "<" and is_word(texts[index - 1]) and (closer := brackets.close_angle(index)):
        is_template = is_word(texts[closer + 1]) or texts[closer + 1] in ("(", "::", "{", "*", "&")
        if is_template and {"=", "?", "&&", "||"}.isdisjoint(texts[index:closer]):
            return closer + 1
    return brackets.after(index)


def _is_declaration(brackets: Brackets, run: range) -> bool:
    texts, index = brackets.texts, run.start + (brackets.texts[run.start] == "::")
    if texts[index] in _STARTS_DECLARATION:
        return True
    if not is_word(texts[index]) or texts[index] in STATEMENT_KEYWORDS | {"asm", "__asm__"}:
        return False
    index += 1
    while texts[index] in ("::", "<"):
        index = index + 2 if texts[index] == "::" else (brackets.close_angle(index) or run.stop) + 1
        if index >= run.stop:
            return False
    while texts[index] in ("*", "&", "&&") and texts[index + 1] != "(":
        index += 1
    return index < run.stop and is_word(texts[index])
