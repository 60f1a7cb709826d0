"""The statements of a function body, read from tokens. Macros are not expanded, and expressions stay runs."""

from collections.abc import Iterator
from dataclasses import dataclass

from translator.source.tokens import is_word
from translator.syntax.brackets import OPENERS, Brackets
from translator.syntax.declarators import SPECIFIERS, Declaration, Declarator, Place, read_declaration
from translator.syntax.keywords import ATTRIBUTES, FOLLOWS_PARAMETERS, STATEMENT_KEYWORDS, TAG_KEYWORDS

LOOPS = frozenset({"for", "while", "do"})
JUMPS = frozenset({"return", "break", "continue", "goto"})
_NEVER_A_MACRO = STATEMENT_KEYWORDS | SPECIFIERS | ATTRIBUTES | TAG_KEYWORDS
_DEEPEST = 100


class TooDeep(Exception):
    """Statements are nested beyond what real code does."""


@dataclass(slots=True, eq=False)  # Never changed, but frozen ones are slow to make.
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
        waiting = [self]
        while waiting:
            yield (statement := waiting.pop())
            waiting += reversed(statement.children)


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
        if is_word(after) and word not in _NEVER_A_MACRO:  # A macro that brings its own `;`.
            return Statement("simple", first, closer, range(index, closer + 1))
    if is_word(word) and word not in _NEVER_A_MACRO and texts[index + 1] in JUMPS | {"if", "switch"}:
        return Statement("simple", first, index, range(index, index + 1))  # So does one without arguments.
    is_label = word in ("case", "default") or (is_word(word) and texts[index + 1] == ":")
    end = index
    while end < stop and texts[end] != (":" if is_label else ";"):
        end = brackets.after(end) if texts[end] in OPENERS else end + 1
    last = max(first, min(end, stop - 1))
    if is_label:
        return Statement("label", first, last)
    return Statement(
        word if word in JUMPS else "simple", first, last, range(index + (word in JUMPS), min(end, stop))
    )


def _after_prefix(brackets: Brackets, index: int) -> int:
    """Skip a `_Pragma(...)`, or a macro for one, that stands before a loop."""
    texts = brackets.texts
    if not is_word(texts[index]) or texts[index] in STATEMENT_KEYWORDS:
        return index
    after = brackets.partner.get(index + 1, index) + 1 if texts[index + 1] == "(" else index + 1
    is_pragma = after == index + 1 or "pragma" in texts[index].lower() or "unroll" in texts[index].lower()
    return after if texts[after] in LOOPS and is_pragma else index


def is_statement_macro(brackets: Brackets, name: int) -> bool:
    """Return whether a statement that starts `NAME(...)` ends there, because the macro brings its own `;`."""
    texts, after = brackets.texts, brackets.texts[brackets.after(name + 1)]
    is_call = texts[name + 1] == "(" and texts[name] not in _NEVER_A_MACRO
    return is_call and is_word(after) and after not in FOLLOWS_PARAMETERS


def loop_parts(brackets: Brackets, loop: Statement) -> tuple[range, range, range]:
    """Return a loop's start, condition and step. A range-for is all start."""
    nothing = range(loop.head.stop, loop.head.stop)
    if loop.kind != "for":
        return nothing, loop.head, nothing
    parts = brackets.split(loop.head.start - 1, loop.head.stop, ";")
    return (parts[0], parts[1], parts[2]) if len(parts) == 3 else (loop.head, nothing, nothing)


def declaration_in(brackets: Brackets, statement: Statement) -> Declaration | None:
    """Return the declaration that a statement is, or that its head starts with."""
    if statement.kind == "for":
        return read_declaration(brackets, loop_parts(brackets, statement)[0])
    if statement.kind == "simple":
        return read_declaration(brackets, statement.head)
    return None if statement.kind in JUMPS else read_declaration(brackets, statement.head, Place.EXPRESSION)


def declarators_in(brackets: Brackets, statement: Statement) -> list[Declarator]:
    declaration = declaration_in(brackets, statement)
    return declaration.declarators if declaration else []


def is_constexpr_if(brackets: Brackets, statement: Statement) -> bool:
    return statement.kind == "if" and brackets.texts[statement.head.start - 2] == "constexpr"


def escaping_jumps(statement: Statement, kinds: frozenset[str] = JUMPS) -> Iterator[Statement]:
    """Yield the jumps that leave a statement."""
    if statement.kind in kinds:
        yield statement
    if statement.kind in LOOPS | {"macro"}:
        kinds -= {"break", "continue"}
    elif statement.kind == "switch":
        kinds -= {"break"}
    for child in statement.children:
        yield from escaping_jumps(child, kinds)


def loop_around(brackets: Brackets, run: range) -> range:
    """Return the body of the innermost loop around a run; an empty run if there is none."""
    texts, start = brackets.texts, run.start
    while texts[start - 1] not in (";", "{", "}", ""):
        start = min(start - 1, brackets.partner.get(start - 1, start))
    if texts[start] in ("for", "while") and ";" not in texts[run.start : run.stop]:
        return run
    opener = brackets.enclosing(run.start)
    while opener is not None:
        closer, head = brackets.partner.get(opener, 0), brackets.partner.get(opener - 1, opener)
        if texts[opener] == "{" and closer >= run.stop and texts[head - 1] in LOOPS:
            return range(opener, closer)
        opener = brackets.enclosing(opener)
    return range(0)
