"""What a Makefile's variables may hold."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import islice, product
from typing import NamedTuple

from translator.buildfiles.editing import Word
from translator.buildfiles.make.functions import FUNCTIONS, UNKNOWN, patsubst, shell_output, wildcard
from translator.buildfiles.make.syntax import REFERENCE, as_call, masked, words_of
from translator.buildfiles.port import Port, is_outside, joined
from translator.targets import TARGET_NAMES

TARGET_COMPILER = "target-compiler"
"""Stands for the compiler that the support file names."""
_MOST_VALUES = 12
_LONGEST_VALUE = 1 << 18
_DEEPEST = 60
_BUILT_IN = {
    "CC": "cc",
    "CXX": "g++",
    "CURDIR": ".",
    "PWD": ".",
    "MAKE": "make",
    "NVCC": "nvcc",
    "COMPILE.c": "$(CC) $(CFLAGS) $(CPPFLAGS) -c",
    "COMPILE.cc": "$(CXX) $(CXXFLAGS) $(CPPFLAGS) -c",
    "COMPILE.cpp": "$(COMPILE.cc)",
    "LINK.c": "$(CC) $(CFLAGS) $(CPPFLAGS) $(LDFLAGS)",
    "LINK.cc": "$(CXX) $(CXXFLAGS) $(CPPFLAGS) $(LDFLAGS)",
    "LINK.cpp": "$(LINK.cc)",
    "LINK.o": "$(CC) $(LDFLAGS)",
    "HOME": "/home",
} | {
    f"{name.upper()}_CXX{ending}": TARGET_COMPILER
    for name in TARGET_NAMES
    for ending in ("", "_IF_INSTALLED")
}
_TOOLKIT_VARIABLE = re.compile(r"CUDA(?:TOOLKIT)?_?(?:HOME|PATH|ROOT|DIR|INSTALL_PATH|TOOLKIT\w*)?")
"""What the environment usually sets."""
_NAME = re.compile(r"\$[({](?:(?:call|value)\s+)?([\w.-]+)[)}:,]")
_AUTOMATIC = re.compile(r"\$[({]?[@<^+?*]")
_SUBSTITUTION = re.compile(r"([^:]*):([^=]*)=(.*)", re.DOTALL)


class Definition(NamedTuple):
    operator: str
    text: str
    is_certain: bool
    """If not, the value that it replaces remains possible."""


def names_in(text: str) -> list[str]:
    return _NAME.findall(text) if "$" in text else []


class Variables:
    """Each expansion is a list of possible values, since conditionals and the command line have a say."""

    def __init__(self, port: Port, folder: str) -> None:
        self.port = port
        self.folder = folder
        self.definitions: dict[str, list[Definition]] = defaultdict(list)
        self._values: dict[str, list[str]] = {}
        self._open: dict[str, list[str]] = {}
        """Variables being worked out, with their value so far; and those of `foreach`, `call` and recipes."""
        self._depth = 0
        self._any_is_automatic = False

    def define(self, name: str, operator: str, text: str, *, is_certain: bool = True) -> None:
        if "MAKEFILE_LIST" in text and "MAKEFILE_LIST" in self.definitions:
            text = re.sub(r"\$[({]MAKEFILE_LIST[)}]", lambda _: self.expand("$(MAKEFILE_LIST)")[0], text)
        self.definitions[name].append(Definition(operator, text, is_certain))
        self._values.clear()
        self._any_is_automatic |= bool(_AUTOMATIC.search(text))

    def words(self, text: str, bound: Mapping[str, str] | None = None) -> list[str]:
        """Every word of every possible value."""
        if "$" not in text:
            return words_of(text)
        values = self.expand_with(text, bound) if bound else self.expand(text)
        if len(values) == 1:
            return words_of(values[0])
        return list(dict.fromkeys(word for value in values for word in words_of(value)))

    def expand_with(self, text: str, bound: Mapping[str, str]) -> list[str]:
        outer, known = self._open, self._values
        self._open = outer | {name: [value] for name, value in bound.items()}
        self._values = {}
        try:
            return self.expand(text)
        finally:
            self._open, self._values = outer, known

    def expand(self, text: str) -> list[str]:
        if "$" not in text:
            return [text]
        if self._depth > _DEEPEST:
            return [UNKNOWN]
        self._depth += 1
        parts: list[list[str]] = []
        done = 0
        for match in REFERENCE.finditer(text):
            parts += [text[done : match.start()]], self._reference(match[0])
            done = match.end()
        self._depth -= 1
        return _limited(map("".join, _combinations([*parts, [text[done:]]])))

    def reached_from(self, texts: Iterable[str], relevant: Callable[[str], str] = str) -> set[str]:
        """The variables that these texts use, within the `relevant` part of each text and value."""
        found: set[str] = set()
        waiting = list(texts)
        while waiting:
            for name in names_in(relevant(waiting.pop())):
                if name not in found:
                    found.add(name)
                    waiting += (definition.text for definition in self.definitions.get(name, ()))
                    waiting.append(_BUILT_IN.get(name, ""))
        return found

    def uses_automatic(self, text: str) -> bool:
        """Whether the text's value depends on the rule that it is used in."""
        if not self._any_is_automatic:
            return bool(_AUTOMATIC.search(text))
        texts = (found.text for name in self.reached_from([text]) for found in self.definitions.get(name, ()))
        return any(map(_AUTOMATIC.search, (text, *texts)))

    def _reference(self, text: str) -> list[str]:
        if len(text) == 2:
            return ["$"] if text == "$$" else self._value(text[1])
        if call := as_call(Word(text, 0, len(text))):
            return self._call(call.name, [argument.text for argument in call.arguments])
        inside = text[2:-1]
        if ":" in inside and (parts := _SUBSTITUTION.fullmatch(masked(inside))):
            name, old, new = (inside[slice(*parts.span(group))] for group in (1, 2, 3))
            percent = "" if "%" in old else "%"
            expanded = [self.expand(percent + old), self.expand(percent + new), self.expand(f"$({name})")]
            return [patsubst(*arguments) for arguments in _combinations(expanded)]
        return [value for name in self.expand(inside) for value in self._value(name)]

    def _value(self, name: str) -> list[str]:
        if name in self._open:
            return self._open[name]
        if name not in self._values:
            self._values[name] = self._worked_out(name)
        return self._values[name]

    def _worked_out(self, name: str) -> list[str]:
        definitions = self.definitions.get(name)
        if not definitions:
            is_toolkit = _TOOLKIT_VARIABLE.fullmatch(name) and name != "CUDA"
            default = "/usr/local/cuda" if is_toolkit else _BUILT_IN.get(name, "")
            definitions = [Definition("=", default, True)]
        values: list[str] = []
        for operator, text, is_certain in definitions:
            self._open[name] = values or [""]
            new = self.expand(f"$(shell {text})" if operator == "!=" else text)
            if operator == "+=":
                longer = map(" ".join, _combinations([values or [""], new]))
                values = _limited(longer if is_certain else [*(values or [""]), *longer])
            elif is_certain and operator != "?=":
                values = new
            elif not (is_certain and values):
                values = _limited([*(values or [""] * (not is_certain)), *new])
        del self._open[name]
        return values

    def _call(self, name: str, arguments: list[str]) -> list[str]:
        if name == "foreach" and len(arguments) == 3:
            variable, items = arguments[0].strip(), self.words(arguments[1])
            return [" ".join(self.expand_with(arguments[2], {variable: item})[0] for item in items)]
        if name in ("if", "or", "and"):
            return self._choice(name, arguments)
        if name in ("eval", "info", "warning", "error"):
            return [""]
        return [self._applied(name, values) for values in _combinations(list(map(self.expand, arguments)))]

    def _choice(self, name: str, arguments: list[str]) -> list[str]:
        """Return every value of a conditional function, starting with the one that the defaults choose."""
        choices = [*arguments[1:], ""][:2] if name == "if" else arguments
        if not self.expand(arguments[0])[0].strip():
            choices = choices[::-1]
        return _limited(value for choice in choices for value in self.expand(choice))

    def _applied(self, name: str, arguments: tuple[str, ...]) -> str:
        if name == "shell":
            return shell_output(self.port, self.folder, arguments[0])
        if name == "wildcard":
            return " ".join(found for pattern in arguments[0].split() for found in self._wildcard(pattern))
        if name == "call" and (macro := arguments[0].strip()) not in self._open:
            bound = {str(number): value for number, value in enumerate(arguments)}
            return self.expand_with(f"$({macro})", bound)[0]
        function = FUNCTIONS.get((name, len(arguments)))
        return function(*arguments) if function else UNKNOWN

    def _wildcard(self, pattern: str) -> list[str]:
        path = joined(self.folder, pattern)
        if UNKNOWN in pattern or is_outside(path):
            return [pattern if pattern.endswith("/nvcc") else UNKNOWN + pattern]
        return [pattern] if self.port.below(path) else wildcard(self.port, self.folder, pattern)


def _combinations(parts: list[list[str]]) -> list[tuple[str, ...]]:
    """Return enough combinations of the parts for each value to occur in one."""
    few = list(islice(product(*parts), _MOST_VALUES + 1))
    if len(few) <= _MOST_VALUES:
        return few
    return [tuple(part[min(row, len(part) - 1)] for part in parts) for row in range(max(map(len, parts)))]


def _limited(values: Iterable[str]) -> list[str]:
    distinct = dict.fromkeys(value if len(value) < _LONGEST_VALUE else UNKNOWN for value in values)
    return list(distinct)[:_MOST_VALUES]
