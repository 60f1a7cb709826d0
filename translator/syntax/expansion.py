"""How large macros would grow, worked out without expanding them, for a step that hands files to a preprocessor."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from translator.source.limits import EXPANSION_TOKENS, MACRO_DEPTH
from translator.syntax.directives import Macro
from translator.syntax.file import FileSyntax
from translator.syntax.taken import Taken

_Size = Counter[int]
"""How many copies of each argument, by position or as the `_REST`, and under `_TOKENS` how many other tokens."""
_TOKENS, _REST = -1, -2


class Expansions:
    """A macro with several definitions counts as the largest. Names that `##` puts together are not followed."""

    def __init__(self, files: Iterable[FileSyntax]) -> None:
        self._definitions: dict[str, list[tuple[FileSyntax, Macro]]] = defaultdict(list)
        self._sizes: dict[str, _Size] = {}
        for syntax in files:
            for directive, macro in syntax.macros.items():
                if syntax.arms.at(directive.start).taken is not Taken.NEVER:
                    self._definitions[macro.name].append((syntax, macro))

    def check(self, syntax: FileSyntax) -> None:
        """Raise LimitError at the first use of a macro that grows too large."""
        done = 0
        for index in syntax.tokens.find_any(self._definitions.keys()):
            if done <= index < syntax.tokens.code.stop and syntax.taken(index) is not Taken.NEVER:
                offset = syntax.tokens.starts[index]
                size, done = self._use(syntax, index, (), 0, offset)
                EXPANSION_TOKENS.check(size[_TOKENS], offset)

    def _run(self, syntax: FileSyntax, run: range, parameters: tuple[str, ...], depth: int, at: int) -> _Size:
        total, index = _Size(), run.start
        while index < run.stop:
            text = syntax.texts[index]
            if text in parameters or text == "__VA_ARGS__":
                total[parameters.index(text) if text in parameters else _REST] += 1
            elif text in self._definitions:
                size, index = self._use(syntax, index, parameters, depth, at)
                total.update(size)
                continue
            else:
                total[_TOKENS] += 1
            index += 1
        return total

    def _use(
        self, syntax: FileSyntax, index: int, parameters: tuple[str, ...], depth: int, at: int
    ) -> tuple[_Size, int]:
        """Return the size of the macro use at `index`, and the index after it."""
        MACRO_DEPTH.check(depth, at)
        name = syntax.texts[index]
        own = self._size_of(name, depth, at)
        total = _Size({_TOKENS: own[_TOKENS]})
        takes_arguments = any(macro.parameters is not None for _, macro in self._definitions[name])
        if not takes_arguments or (arguments := syntax.brackets.arguments(index + 1)) is None:
            return total, index + 1
        named = min(len(macro.parameters or ()) for _, macro in self._definitions[name])
        for position, run in enumerate(arguments):
            if copies := own[position] + own[_REST] * (position >= named):
                for key, count in self._run(syntax, run, parameters, depth + 1, at).items():
                    total[key] += copies * count
        return total, syntax.brackets.partner[index + 1] + 1

    def _size_of(self, name: str, depth: int, at: int) -> _Size:
        if name not in self._sizes:
            self._sizes[name] = largest = _Size({_TOKENS: 1})  # What it is within its own expansion.
            for syntax, macro in self._definitions[name]:
                largest = largest | self._run(syntax, macro.body, macro.parameters or (), depth + 1, at)
            self._sizes[name] = largest
        return self._sizes[name]
