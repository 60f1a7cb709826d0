"""Expand a use of a macro from definitions that may come from any file, to see which names it pastes together."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from translator.source.limits import MACRO_DEPTH
from translator.syntax.directives import Directive, condition_text

if TYPE_CHECKING:
    from translator.syntax.arms import Arm
    from translator.syntax.file import FileSyntax

_MOST_TOKENS = 20_000


class Definition(NamedTuple):
    """A `#define`, or an `#undef`, which has no body."""

    name: str
    path: str
    parameters: tuple[str, ...] | None
    """The last of a variadic macro's ends in `...`."""
    body: tuple[str, ...] | None
    test: str
    """The `#if` expression under which the line is read; empty if it always is."""


def read_definitions(syntax: "FileSyntax") -> Iterator[Definition]:
    texts, path, tests = syntax.texts, syntax.source.path, dict["Arm", str]()
    for directive in syntax.directives:
        if (macro := syntax.macros.get(directive)) is None and directive.kind != "undef":
            continue
        if (arm := syntax.arms.at(directive.start)) not in tests:
            tests[arm] = " && ".join(_tests(syntax, arm))
        if macro is None:
            yield Definition(texts[directive.operand.start], path, None, None, tests[arm])
            continue
        parameters = macro.parameters
        if parameters is not None and texts[macro.body.start - 2] == "...":
            is_named = texts[macro.body.start - 3] in parameters
            parameters = (
                (*parameters[:-1], f"{parameters[-1]}...") if is_named else (*parameters, "__VA_ARGS__...")
            )
        yield Definition(
            macro.name, path, parameters, tuple(texts[macro.body.start : macro.body.stop]), tests[arm]
        )


def _tests(syntax: "FileSyntax", arm: "Arm | None") -> Iterator[str]:
    while arm and arm.directive:
        if not arm.is_guard:
            yield _test(syntax, arm.directive)
        while arm.previous and arm.previous.directive:
            yield f"!{_test(syntax, arm.previous.directive)}"
            arm = arm.previous
        arm = arm.parent


def _test(syntax: "FileSyntax", directive: Directive) -> str:
    if directive.kind.endswith("def"):
        return f"({'!' * directive.kind.endswith('ndef')}defined({syntax.texts[directive.operand.start]}))"
    return "1" if directive.kind == "else" else f"({condition_text(syntax.tokens, directive)})"


@dataclass(slots=True)  # Never changed, but named tuples are slow to make.
class Word:
    text: str
    writer: int = 0
    """Which use of a macro wrote it; 0 for the text that is expanded."""
    pasted_by: tuple[Definition, tuple[str | None, ...]] | None = None
    """The macro whose `##` made it, and the pieces there, with None for each parameter."""
    is_passed: bool = False
    """Whether it was a macro's argument, or was pasted together."""


class Expander:
    """With `JOIN(a, b) a##b` and `GPU(x) JOIN(cuda, x)`, `GPU(Free)(p)` gives `cudaFree ( p )`.

    A use that is written out whole and gives one word, such as `GPU(Free)` within another macro's body, can be
    rewritten where it stands. Its word counts as pasted only if it is the text that is expanded.
    """

    def __init__(self, definition_of: Callable[[str], Definition | None], room: int = _MOST_TOKENS) -> None:
        self._definition_of, self._writers, self._room = cache(definition_of), count(1), room

    @property
    def is_complete(self) -> bool:
        """False once the expansion has grown too large to follow."""
        return self._room > 0

    def expand(self, texts: Iterable[str]) -> list[Word]:
        return self._expand([Word(text) for text in texts], (), is_outermost=True)

    def substitute(self, definition: Definition, arguments: Sequence[Sequence[str]]) -> list[str]:
        """Return a body with its arguments put in and its macros expanded."""
        words = [[Word(text) for text in argument] for argument in arguments]
        return [
            word.text for word in self._expand(self._substitute(definition, words, ()), (definition.name,))
        ]

    def _expand(self, words: list[Word], within: tuple[str, ...], is_outermost: bool = False) -> list[Word]:
        MACRO_DEPTH.check(len(within))
        done: list[Word] = []
        index = 0
        while index < len(words) and self._room > 0:
            start, word, index = index, words[index], index + 1
            if (definition := self._definition_of(word.text)) is None or word.text in within:
                done.append(word)
                continue
            arguments: list[list[Word]] | None = []
            if definition.parameters is not None:
                arguments, index = _arguments(words, index)
            if arguments is None:
                done.append(word)
                continue
            result = self._expand(self._substitute(definition, arguments, within), (*within, word.text))
            self._room -= len(result) + 1
            is_whole = len(result) == 1 and all(one.writer == word.writer for one in words[start:index])
            if is_whole and not (is_outermost and start == 0):
                result = [replace(result[0], pasted_by=None)]
            follows = index < len(words) and words[index].text == "("
            if (
                follows
                and result
                and result[-1].text not in (*within, word.text)
                and self._definition_of(result[-1].text)
            ):
                index -= 1  # The result ends in a macro's name, whose arguments follow.
                words = [*words[:index], result.pop(), *words[index + 1 :]]
            done += result
        return done

    def _substitute(
        self, definition: Definition, arguments: list[list[Word]], within: tuple[str, ...]
    ) -> list[Word]:
        body, writer, values = definition.body or (), next(self._writers), dict[str, list[Word]]()
        for position, name in enumerate(definition.parameters or ()):
            given = arguments[position : None if name.endswith("...") else position + 1]
            joined = (
                given[0]
                if len(given) == 1
                else [word for one in given for word in (Word(",", writer), *one)][1:]
            )
            values[name.removesuffix("...")] = [
                word if word.is_passed else Word(word.text, word.writer, word.pasted_by, True)
                for word in joined
            ]
        done: list[Word] = []
        pieces: tuple[str | None, ...] = ()
        has_left = False
        for before, text, after in zip(("", *body), body, (*body[1:], ""), strict=False):
            if text == "##" or (text == "#" and after in values):
                continue
            if text not in values and before != "##" != after:
                done.append(Word(text, writer))
                continue
            words = values[text] if text in values else [Word(text, writer)]
            if text in values and before == "#":
                words = [Word(f'"{"".join(word.text for word in words)}"', writer)]
            elif text in values and "##" not in (before, after):
                words = self._expand(words, within)
            pieces = (*(pieces if before == "##" else ()), None if text in values else text)
            joins, has_left = before == "##" and has_left, bool(words) or (before == "##" and has_left)
            if joins and words and done[-1].text != ",":
                words = [
                    Word(done.pop().text + words[0].text, writer, (definition, pieces), True),
                    *words[1:],
                ]
            done += words
        return done


def _arguments(words: list[Word], opener: int) -> tuple[list[list[Word]] | None, int]:
    """Return the arguments that start at `opener`, if any do, and the position after them."""
    arguments, depth = [list[Word]()], 0
    for index in range(opener, len(words)):
        text = words[index].text
        depth += (text == "(") - (text == ")")
        if depth <= 0:
            return (arguments, index + 1) if index > opener else (None, opener)
        if text == "," and depth == 1:
            arguments.append([])
        elif index > opener:
            arguments[-1].append(words[index])
    return None, opener
