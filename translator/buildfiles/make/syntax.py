"""A Makefile as statements of words. Offsets are those of the file.

Make is read line by line, with no grammar: tree-sitter-make rejects many Makefiles that make accepts.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from translator.buildfiles.editing import Word
from translator.source.file import SourceFile

_DEEPEST_NESTING = 16


def _nested(opening: str, closing: str) -> str:
    pattern = rf"{opening}[^{opening}{closing}]*+{closing}"
    for _ in range(_DEEPEST_NESTING):
        pattern = rf"{opening}(?:[^{opening}{closing}]++|{pattern}|(?!))*+{closing}"
    return pattern


REFERENCE = re.compile(r"\$(?:" + _nested(r"\(", r"\)") + "|" + _nested(r"\{", r"\}") + "|.)", re.DOTALL)
_CONTINUATION = re.compile(r"\\\r?\n")
_LINE = re.compile(r"^.*\S", re.MULTILINE)
_WORD = re.compile(r"""(?:[^\s"'\\]+|"[^"]*"|'[^']*'|\\.|\S)+""")
_SHELL_WORD = re.compile(r"""&&|\|\||[;|()]|(?:[^\s"'\\;|()&]+|"[^"]*"|'[^']*'|\\.|&(?!&)|["'\\])+""")
_COMMENT = re.compile(r"(?<!\\)#")
_DIRECTIVE = re.compile(
    r"\s*(?:(?:override|export)\s+)*(if(?:n?eq|n?def)|else|endif|define|endef|[-s]?include|vpath)"
    r"(?![\w.-]|\s*[:+?!]?=|\s*:)"
)
_ASSIGNMENT = re.compile(r"\s*(?:(?:override|export|private)\s+)*([^\s:=]+?)\s*(:{0,3}=|[+?!]=)")
_CALL = re.compile(r"\$[({]([a-z-]+)\s")
_RECIPE_PREFIX = re.compile(r"[\s@+-]*")


class Call(NamedTuple):
    name: str
    arguments: list[Word]
    word: Word


@dataclass(eq=False)
class Statement:
    start: int
    end: int
    words: list[Word]
    """Of an assignment, the value; of a rule, the prerequisites."""


@dataclass(eq=False)
class Directive(Statement):
    keyword: str


@dataclass(eq=False)
class Assignment(Statement):
    name: str
    operator: str
    is_alone: bool = True
    """Whether it has its line to itself, and holds for every target."""


@dataclass(eq=False)
class Rule(Statement):
    targets: list[Word]
    pattern: list[Word] = field(default_factory=list)
    """The middle of a static pattern rule."""


@dataclass(eq=False)
class Recipe(Statement):
    """A line of shell commands; one in a `define` may have no rule."""

    rule: Rule | None


def masked(text: str) -> str:
    """Return the text with each `$(...)` blanked, so that its spaces, colons and commas are not seen."""
    return REFERENCE.sub(lambda match: "$" * len(match[0]), text) if "$" in text else text


def split_words(text: str, offset: int, pattern: re.Pattern[str] = _WORD) -> list[Word]:
    spans = (match.span() for match in pattern.finditer(masked(text)))
    return [Word(text[start:end], offset + start, offset + end) for start, end in spans]


def words_of(value: str) -> list[str]:
    """Split expanded text into words."""
    return _WORD.findall(value) if '"' in value or "'" in value else value.split()


def shell_words(text: str, offset: int) -> list[Word]:
    prefix = _RECIPE_PREFIX.match(text)
    skipped = prefix.end() if prefix else 0
    return split_words(text[skipped:], offset + skipped, _SHELL_WORD)


def as_call(reference: Word) -> Call | None:
    if not (head := _CALL.match(reference.text)):
        return None
    body, start = reference.text[head.end() : -1], reference.start + head.end()
    takes_one = head[1] in ("shell", "eval", "info", "warning", "error", "wildcard")
    arguments, position = [], 0
    for part in [body] if takes_one else masked(body).split(","):
        end = position + len(part)
        arguments.append(Word(body[position:end], start + position, start + end))
        position = end + 1
    return Call(head[1], arguments, reference)


def calls_in(words: Sequence[Word]) -> Iterator[Call]:
    """The outermost function calls."""
    for word in words:
        if "$" in word.text and _CALL.search(word.text):
            for match in REFERENCE.finditer(word.text):
                reference = Word(match[0], word.start + match.start(), word.start + match.end())
                if call := as_call(reference):
                    yield call


def all_calls(words: Sequence[Word]) -> Iterator[Call]:
    for call in calls_in(words):
        yield call
        yield from all_calls(call.arguments)


def parse(source: SourceFile) -> list[Statement]:
    text = _CONTINUATION.sub(lambda match: " " * len(match[0]), source.text).replace("\ufeff", " ")
    statements: list[Statement] = []
    rule: Rule | None = None
    open_defines = 0
    for match in _LINE.finditer(text):
        line, start = match[0], match.start()
        if line[0] == "\t" and rule and not (open_defines and line.split()[0] == "endef"):
            if not line.lstrip().startswith("#"):
                statements.append(Recipe(start, match.end(), shell_words(line, start), rule))
            continue
        if "#" in line and (comment := _COMMENT.search(masked(line))):
            line = line[: comment.start()].rstrip()
        for statement in _statements(line, start, is_defined=open_defines > 0):
            statements.append(statement)
            keyword = statement.keyword if isinstance(statement, Directive) else ""
            open_defines += (keyword == "define") - (keyword == "endef" and open_defines > 0)
            if isinstance(statement, Rule):
                rule = statement
            elif keyword in ("define", "endef") or (isinstance(statement, Assignment) and not open_defines):
                rule = None
    return statements


def _statements(line: str, start: int, *, is_defined: bool) -> Iterator[Statement]:
    if not line.strip():
        return
    end, mask = start + len(line), masked(line)

    def words(first: int, last: int = len(line)) -> list[Word]:
        return split_words(line[first:last], start + first)

    if directive := _DIRECTIVE.match(mask):
        yield Directive(start, end, words(directive.end()), directive[1])
    elif assignment := _ASSIGNMENT.match(mask):
        name = line[assignment.start(1) : assignment.end(1)]
        yield Assignment(start, end, words(assignment.end()), name, assignment[2])
    elif (colon := mask.find(":")) < 0 or (is_defined and line[0] == "\t"):
        yield from _bare_line(line, start, is_defined)
    elif assignment := _ASSIGNMENT.match(mask, colon + 1):
        yield Statement(start, end, words(0, colon))
        name = line[assignment.start(1) : assignment.end(1)]
        yield Assignment(start, end, words(assignment.end()), name, assignment[2], is_alone=False)
    else:
        after = colon + 1 + mask.startswith("::", colon)
        stop = mask.index(";", after) if ";" in mask[after:] else len(line)
        second = mask.find(":", after, stop)
        pattern = words(after, second) if second >= 0 else []
        rule = Rule(start, end, words(max(after, second + 1), stop), words(0, colon), pattern)
        yield rule
        if stop < len(line):
            yield Recipe(start + stop, end, shell_words(line[stop + 1 :], start + stop + 1), rule)


def _bare_line(line: str, start: int, is_defined: bool) -> Iterator[Statement]:
    """Parse a line of bare calls, or a line of a `define`. What it assigns with `eval` counts as assigned."""
    end, words = start + len(line), split_words(line, start)
    yield Recipe(start, end, shell_words(line, start), None) if is_defined else Statement(start, end, words)
    for call in all_calls(words):
        code = call.arguments[0]
        if call.name == "eval" and (assignment := _ASSIGNMENT.match(masked(code.text))):
            value = split_words(code.text[assignment.end() :], code.start + assignment.end())
            name = code.text[assignment.start(1) : assignment.end(1)]
            yield Assignment(code.start, code.end, value, name, "+=", is_alone=False)
