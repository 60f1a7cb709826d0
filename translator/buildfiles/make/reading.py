"""A Makefile with all that it includes, and which of its lines a plain `make` takes."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from translator.buildfiles.make.functions import UNKNOWN, wildcard
from translator.buildfiles.make.syntax import Assignment, Directive, Recipe, Statement, masked, parse
from translator.buildfiles.make.variables import Variables
from translator.buildfiles.port import Port, joined, relative
from translator.source.file import SourceFile

_OPERANDS = re.compile(r"""\((.*?),(.*)\)|["'](.*?)["']\s*["'](.*)["']""", re.DOTALL)
_SUPPORT_FILE = re.compile(r"(?:.*/)?uncuda/\w+\.mk")

Taken = bool | None
"""None if that depends on the machine."""


class Line(NamedTuple):
    source: SourceFile
    statement: Statement
    taken: Taken


def text_of(statement: Statement) -> str:
    return " ".join(word.text for word in statement.words)


@dataclass
class _Conditional:
    arm: Taken
    earlier: Taken = False
    """Whether an earlier arm was taken."""


@dataclass
class Makefile:
    port: Port
    source: SourceFile
    parsed: dict[SourceFile, list[Statement]]
    """Shared between Makefiles, which often include the same files."""
    lines: list[Line] = field(default_factory=list)
    included: dict[str, Line] = field(default_factory=dict)
    """Each included file, and the line that first names it."""
    unread: list[Line] = field(default_factory=list)
    """The lines that include a file which is not there."""
    given: Mapping[str, str] = field(default_factory=dict)
    """The variables of make's command line."""

    def __post_init__(self) -> None:
        self.folder = posixpath.dirname(self.source.path)
        self.variables = Variables(self.port, self.folder)
        """In any arm."""
        self.defaults = Variables(self.port, self.folder)
        """In the arms that a plain `make` may take."""
        self._conditionals: list[_Conditional] = []
        self._defining: list[tuple[str, list[str]]] = []
        for name, value in self.given.items():
            self.defaults.define(name, "=", value)
        self._read(self.source)

    def _read(self, source: SourceFile) -> None:
        if source not in self.parsed:
            self.parsed[source] = parse(source)
        name = posixpath.relpath(f"/{'_/' * 32}{source.path}", f"/{'_/' * 32}{self.folder}")
        self._define("MAKEFILE_LIST", "+=", name, True, is_certain=True)
        outer = len(self._conditionals)
        for statement in self.parsed[source]:
            line = Line(source, statement, self._taken())
            self.lines.append(line)
            if isinstance(statement, Directive):
                self._follow(line, statement, outer)
            elif isinstance(statement, Assignment):
                is_plain = statement.is_alone and not self._defining
                taken = line.taken if is_plain else line.taken and None
                is_certain = is_plain and not self._conditionals
                self._define(statement.name, statement.operator, text_of(statement), taken, is_certain)
            elif self._defining and isinstance(statement, Recipe) and not statement.rule:
                self._defining[-1][1].append(text_of(statement))
        del self._conditionals[outer:]

    def _define(self, name: str, operator: str, text: str, taken: Taken, is_certain: bool) -> None:
        self.variables.define(name, operator, text, is_certain=is_certain or operator == "+=")
        if taken is not False and name not in self.given:
            self.defaults.define(name, operator, text, is_certain=bool(taken))

    def _taken(self) -> Taken:
        arms = [conditional.arm for conditional in self._conditionals]
        return False if False in arms else None if None in arms else True

    def _follow(self, line: Line, directive: Directive, outer: int) -> None:
        keyword, text, is_open = directive.keyword, text_of(directive), len(self._conditionals) > outer
        if keyword.startswith("if"):
            self._conditionals.append(_Conditional(self._holds(keyword, text)))
        elif keyword == "else" and is_open:
            last = self._conditionals[-1]
            last.earlier = last.earlier or last.arm or (None if None in (last.earlier, last.arm) else False)
            test = re.match(r"(\w+)\s*(.*)", text, re.DOTALL)
            holds = self._holds(test[1], test[2]) if test else True
            last.arm = False if last.earlier else holds and (None if last.earlier is None else True)
        elif keyword == "endif" and is_open:
            self._conditionals.pop()
        elif keyword == "define":
            self._defining.append((text.partition(" ")[0].rstrip(":+?="), []))
        elif keyword == "endef" and self._defining:
            name, body = self._defining.pop()
            self._define(name, "=", " ; ".join(body), line.taken, not self._conditionals)
        elif keyword.endswith("include") and not self._defining:
            self._include(line, text, is_needed=keyword == "include")

    def _holds(self, keyword: str, text: str) -> Taken:
        if keyword.endswith("def"):
            operands = [f"$({text})", ""]
        elif match := _OPERANDS.fullmatch(masked(text)):
            operands = [text[slice(*match.span(group))] for group in ((1, 2) if text[0] == "(" else (3, 4))]
        else:
            return None
        left, right = (self.defaults.expand(operand) for operand in operands)
        if len(left) + len(right) > 2 or UNKNOWN in left[0] + right[0]:
            return None
        return (left[0].strip() == right[0].strip()) == (keyword in ("ifeq", "ifndef"))

    def _include(self, line: Line, text: str, *, is_needed: bool) -> None:
        for pattern in self.variables.words(text):
            names = wildcard(self.port, self.folder, pattern) if "*" in pattern else [pattern]
            for path in (joined(self.folder, name) for name in names):
                if path in self.included or path == self.source.path or _SUPPORT_FILE.fullmatch(path):
                    continue
                if UNKNOWN not in path and (source := self.port.read(path)):
                    self.included[path] = line
                    self._read(source)
                elif is_needed and not path.endswith((".d", ".dep", ".depend")):
                    self.unread.append(line)

    def name_of(self, path: str) -> str:
        """How this Makefile would spell a file of the tree."""
        return relative(path, self.folder)
