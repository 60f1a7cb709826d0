"""A CMake file as commands and their arguments, read by tree-sitter. Offsets are those of the file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

import tree_sitter
import tree_sitter_cmake

from translator.buildfiles.editing import Word
from translator.source.file import SourceFile

_OPENS = frozenset({"if", "foreach", "while", "function", "macro"})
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


@cache
def _language() -> tree_sitter.Language:
    return tree_sitter.Language(tree_sitter_cmake.language())


def parse(source: SourceFile) -> Listing:
    # One byte for each character keeps the offsets.
    data = source.text.replace("\ufeff", " ").encode("ascii", "replace")
    root = tree_sitter.Parser(_language()).parse(data).root_node
    commands, depth, error_offset = [], 0, None
    for node in _leaves(root, "_command"):
        if node.has_error:
            error_offset = node.start_byte if error_offset is None else error_offset
            continue
        head = _word(source, node.children[0])
        name = head.text.lower()
        depth -= name.removeprefix("end") in _OPENS and name.startswith("end")
        arguments = [_word(source, argument) for argument in _leaves(node, "argument")]
        commands.append(Command(name, head, arguments, node.end_byte, depth))
        depth += name in _OPENS
    return Listing(source, commands, 0 if root.has_error and error_offset is None else error_offset)


def _leaves(root: tree_sitter.Node, ending: str) -> Iterator[tree_sitter.Node]:
    """The outermost nodes whose type has this ending, and errors."""
    waiting = root.named_children[::-1]
    while waiting:
        node = waiting.pop()
        if node.type.endswith(ending) or node.is_error:
            yield node
        else:
            waiting += reversed(node.named_children)


def _word(source: SourceFile, node: tree_sitter.Node) -> Word:
    return Word(source.text[node.start_byte : node.end_byte], node.start_byte, node.end_byte)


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
