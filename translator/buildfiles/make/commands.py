"""The compiler commands in a Makefile's recipes."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from translator.buildfiles.editing import Word
from translator.buildfiles.flag_reader import Flag, read_flags, unquoted
from translator.buildfiles.make.functions import wildcard
from translator.buildfiles.make.graph import Graph, Step
from translator.buildfiles.make.reading import Line
from translator.buildfiles.make.syntax import Recipe, words_of
from translator.buildfiles.make.variables import TARGET_COMPILER
from translator.buildfiles.nvcc import program_name

CXX_SUFFIXES = (".cu", ".cpp", ".cc", ".cxx", ".C", ".c++", ".hip")
OBJECT_SUFFIXES = (".o", ".obj", ".a", ".so")
_SEPARATORS = frozenset({"&&", "||", ";", "|", "(", ")"})
_WRAPPER = re.compile(r"[@+-]*(?:|ccache|sccache|time|env|if|then|else|do|\{|!|\w+=.*)")
_REDIRECTION = re.compile(r"\d?[<>]|#")
_STOPS_EARLY = frozenset(
    "--compile --device-c --preprocess --generate-dependencies --generate-nonsystem-dependencies --ptx "
    "--cubin --fatbin --cuda --device-link --lib -S --version".split()
)


class Driver(Enum):
    NVCC = auto()
    HOST = auto()
    MPI = auto()
    TARGET = auto()
    """The target's compiler, in a Makefile that is already translated."""


_DRIVERS = {
    Driver.NVCC: re.compile("nvcc"),
    Driver.TARGET: re.compile(TARGET_COMPILER),
    Driver.MPI: re.compile(r"mpi(?:cc|CC|cxx|c\+\+|icc|icpc|icx|icpx)"),
    Driver.HOST: re.compile(r"(?:[\w.-]+-)?(?:g?cc|[gc]\+\+|clang(?:\+\+)?|icp?[cx])(?:-[\d.]+)?"),
}


def driver_of(word: str) -> Driver | None:
    name = program_name(word)
    return next((driver for driver, pattern in _DRIVERS.items() if pattern.fullmatch(name)), None)


@dataclass
class Command:
    graph: Graph
    line: Line
    step: Step | None
    words: list[Word]
    """The command's words, from the one that names the program."""
    programs: list[str]
    """What that word may run."""

    @cached_property
    def driver(self) -> Driver | None:
        drivers = set(map(driver_of, self.programs))
        return next((driver for driver in _DRIVERS if driver in drivers), None)

    @cached_property
    def _automatic(self) -> dict[str, str]:
        step = self.step
        made = step and (step.made or {step.pattern: step.prerequisites})
        if not made:
            return {}
        firsts = " ".join(names[0] for names in made.values() if names)
        every = " ".join(dict.fromkeys(name for names in made.values() for name in names))
        stems = " ".join(posixpath.splitext(name)[0] for name in made)
        return {"@": next(iter(made)), "<": firsts, "^": every, "+": every, "?": every, "*": stems}

    @cached_property
    def expanded(self) -> list[list[str]]:
        """For each word, the words that it may stand for."""
        variables = self.graph.makefile.variables
        return [
            variables.words(word.text, self._automatic if variables.uses_automatic(word.text) else None)
            for word in self.words
        ]

    @cached_property
    def arguments(self) -> list[str]:
        return [argument for arguments in self.expanded for argument in arguments]

    @cached_property
    def default_arguments(self) -> list[str]:
        """Return the arguments that a plain `make` surely passes."""
        text = " ".join(word.text for word in self.words)
        first, *others = map(words_of, self.graph.makefile.defaults.expand_with(text, self._automatic))
        return [argument for argument in first if all(argument in other for other in others)]

    @cached_property
    def default_flags(self) -> list[Flag]:
        return list(read_flags(self.default_arguments))

    @cached_property
    def flags(self) -> list[Flag]:
        return list(read_flags(self.arguments))

    @cached_property
    def settings(self) -> frozenset[str]:
        return frozenset(flag.setting or flag.spelling for flag in self.flags)

    @cached_property
    def inputs(self) -> list[str]:
        makefile = self.graph.makefile
        used = {index for flag in self.flags for index in (flag.first, flag.last)}
        names = (unquoted(word) for index, word in enumerate(self.arguments) if index not in used)
        return [
            found
            for name in names
            if name.endswith((".c", *CXX_SUFFIXES, *OBJECT_SUFFIXES))
            for found in ("*" in name and wildcard(makefile.port, makefile.folder, name)) or [name]
        ]

    @property
    def takes_cuda_flags(self) -> bool:
        """Whether the command takes CUDA's flags, as nvcc and Clang do."""
        return self.driver is Driver.NVCC or any(name.endswith(".cu") for name in self.inputs)

    @property
    def links(self) -> bool:
        return self.settings.isdisjoint(_STOPS_EARLY)

    @property
    def links_foreign_code(self) -> bool:
        """Whether it links a library or object that another Makefile may have built."""
        is_searched = any(flag.name == "--library-path" and flag.value[:1] != "/" for flag in self.flags)
        return self.links and (is_searched or any("/" in name or name[-2:] == ".a" for name in self.inputs))

    @property
    def c_inputs(self) -> list[str]:
        """Return the inputs that the command compiles as C."""
        if "--x=c" in self.settings:
            return self.inputs
        is_cxx = self.driver is not Driver.NVCC and re.search(r"\+\+|cxx|icp|CC", " ".join(self.programs))
        if is_cxx or not self.settings.isdisjoint({"--x=cu", "--x=c++"}):
            return []
        return [name for name in self.inputs if name.endswith(".c")]


def commands_in(graph: Graph) -> Iterator[Command]:
    for line in graph.makefile.lines:
        if isinstance(recipe := line.statement, Recipe):
            step = graph.steps[recipe.rule] if recipe.rule else None
            for words in _split(recipe.words):
                first, programs = _program(graph, words)
                if programs:
                    yield Command(graph, line, step, words[first:], programs)


def _split(words: Sequence[Word]) -> Iterator[list[Word]]:
    """Each simple command, up to any redirection."""
    command: list[Word] = []
    is_redirected = False
    for word in words:
        if word.text in _SEPARATORS:
            yield command
            command, is_redirected = [], False
        elif not (is_redirected := is_redirected or bool(_REDIRECTION.match(word.text))):
            command.append(word)
    yield command


def _program(graph: Graph, words: Sequence[Word]) -> tuple[int, list[str]]:
    """The index of the word that names the program, past any that may stand for nothing."""
    for index, word in enumerate(words):
        values = graph.makefile.variables.expand(word.text)
        firsts = [
            next((part for part in words_of(value) if not _WRAPPER.fullmatch(part)), "") for value in values
        ]
        programs = list(filter(None, firsts))
        if len(programs) == len(firsts) or any(map(driver_of, programs)):
            return index, programs
    return 0, []
