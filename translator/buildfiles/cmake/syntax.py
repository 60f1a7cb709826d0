"""A CMake file as commands and their arguments, as cmake-language(7) has them. Offsets are those of the file."""

import re
from dataclasses import dataclass

from translator.buildfiles.editing import Word
from translator.source.file import SourceFile

_OPENS = frozenset({"if", "foreach", "while", "function", "macro", "block"})
_GAP = re.compile(r"(?:[\s\ufeff]+|#\[(=*)\[.*?\]\1\]|#(?!\[=*\[)[^\r\n]*)*+", re.DOTALL | re.ASCII)
_HEAD = re.compile(r"([A-Za-z_]\w*)[ \t]*\(", re.ASCII)
_ARGUMENT = re.compile(
    r"""\[(=*)\[.*?\]\1\] | "(?:[^"\\]|\\.)*+" | (?!\[=*\[)(?:\$\(\w*\)|[^\s()\#"\\]|\\.)++""",
    re.DOTALL | re.ASCII | re.VERBOSE,
)
_FLAG_WORD = re.compile(r"""(?:\$\w*\{[^\s"]*?\}|\\"(?:[^"\\]|\\[^"])*\\"|\\.|'[^']*'|[^\s;\\])+""")
_PLAIN_ARGUMENT = re.compile(r"[\w./+=-]+", re.ASCII)
_CONDITION = re.compile(r"\$<(?=\$<|[01]:|BUILD_INTERFACE:)|SHELL:")


@dataclass(frozen=True, eq=False)
class Command:
    name: str
    """In lower case."""
    head: Word
    arguments: list[Word]
    end: int
    depth: int
    """How many blocks are open round it."""

    @property
    def values(self) -> list[str]:
        return list(map(value_of, self.arguments))


@dataclass(frozen=True)
class Listing:
    source: SourceFile
    commands: list[Command]
    error_offset: int | None


def value_of(argument: Word) -> str:
    text = argument.text
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text


def quoted(text: str) -> str:
    """One argument that stands for exactly this text."""
    return text if _PLAIN_ARGUMENT.fullmatch(text) else '"' + re.sub(r'([\\"$;@])', r"\\\1", text) + '"'


def parse(source: SourceFile) -> Listing:
    """Read the commands, up to the first mistake."""
    text, commands, blocks = source.text, [], list[Word]()
    at = _after_gap(text, 0)
    while (opening := _HEAD.match(text, at)) and (call := _arguments(text, opening.end())):
        head, name = Word(opening[1], *opening.span(1)), opening[1].lower()
        if (
            name.startswith("end")
            and name[3:] in _OPENS
            and not (blocks and blocks.pop().text.lower() == name[3:])
        ):
            break
        commands.append(Command(name, head, *call, len(blocks)))
        blocks += [head] * (name in _OPENS)
        at = _after_gap(text, commands[-1].end)
    return Listing(source, commands, at if at < len(text) else blocks[-1].start if blocks else None)


def _arguments(text: str, at: int) -> tuple[list[Word], int] | None:
    """Return a command's arguments, less any parentheses among them, and its end. None if it has no end."""
    words, depth = [], 1
    while depth:
        at = _after_gap(text, at)
        if text.startswith(("(", ")"), at):
            depth, at = depth + (1 if text[at] == "(" else -1), at + 1
        elif argument := _ARGUMENT.match(text, at):
            words.append(Word(argument[0], at, at := argument.end()))
        else:
            return None
    return words, at


def _after_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def flag_words(arguments: list[Word]) -> list[Word]:
    """The flags in some arguments, without the quotes, semicolons and generator expressions round them."""
    words, open_conditions = [], 0
    for argument in arguments:
        text = re.sub(r"\\\r?\n", lambda match: " " * len(match[0]), value_of(argument))
        offset = argument.start + (len(argument.text) - len(text)) // 2
        for match in _FLAG_WORD.finditer(text):
            start, end = match.span()
            while condition := _CONDITION.match(text, start, end):
                open_conditions += condition[0] != "SHELL:"
                start = (
                    condition.end() if condition[0] == "SHELL:" else _after_colon(text, condition.end(), end)
                )
            while (
                open_conditions
                and text.count(">", start, end) > text.count("$<", start, end)
                and text[end - 1] == ">"
            ):
                open_conditions, end = open_conditions - 1, end - 1
            if start < end:
                words.append(Word(text[start:end], offset + start, offset + end))
    return words


def _after_colon(text: str, start: int, end: int) -> int:
    """Where the value of `$<CONDITION:VALUE>` starts."""
    depth = 0
    for index in range(start, end):
        depth += (text[index] == "<") - (text[index] == ">")
        if text[index] == ":" and not depth:
            return index + 1
    return end
