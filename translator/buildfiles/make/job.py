"""One Makefile's translation, as its passes share it."""

from collections.abc import Iterator
from functools import cached_property

from translator.buildfiles.editing import Editor, Word
from translator.buildfiles.make.commands import Command, Driver, commands_in
from translator.buildfiles.make.graph import Graph
from translator.buildfiles.make.reading import Line, Makefile


class Job:
    def __init__(self, makefile: Makefile) -> None:
        self.makefile = makefile
        self.port = makefile.port
        self.target = makefile.port.target
        self.variables = makefile.variables
        self.graph = Graph(makefile)
        self.cxx = f"$({self.target.prefix}_CXX)"
        self.cc = f"$({self.target.prefix}_CC)"
        self.links_device_code = False

    @cached_property
    def commands(self) -> list[Command]:
        return list(commands_in(self.graph))

    @cached_property
    def compilations(self) -> list[Command]:
        return [command for command in self.commands if command.driver not in (None, Driver.TARGET)]

    def editor(self, line: Line) -> Editor:
        return self.port.editor(line.source)

    def replace(self, line: Line, word: Word, text: str) -> None:
        self.editor(line).replace(word.start, word.end, text)

    def wrap(self, line: Line, word: Word, before: str, after: str = "") -> None:
        self.editor(line).wrap(word, before, after)

    def refuse(self, line: Line, offset: int, message: str) -> None:
        """Report a line: as an error if a plain `make` needs it, and otherwise as a warning."""
        self.editor(line).report(offset, message, is_error=self.graph.is_built(line))

    def doubt(self, line: Line, offset: int, message: str) -> None:
        self.editor(line).report(offset, message, is_error=False)

    def lines_with(self, *parts: str) -> Iterator[Line]:
        """The lines that hold one of these, in any case."""
        for line, text in zip(self.makefile.lines, self._lower_texts, strict=True):
            if any(part in text for part in parts):
                yield line

    @cached_property
    def _lower_texts(self) -> list[str]:
        return [
            line.source.text[line.statement.start : line.statement.end].lower()
            for line in self.makefile.lines
        ]
