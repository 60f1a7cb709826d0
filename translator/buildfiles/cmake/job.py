"""One CMake file's translation, and what it needs to know of the others."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from translator.analysis.closure import closure
from translator.buildfiles.cmake.syntax import Command, Listing, value_of
from translator.buildfiles.cmake.vocabulary import FLAGS_VARIABLE
from translator.buildfiles.editing import Word
from translator.buildfiles.port import Port, folders_above, relative

LANGUAGE_TEST = re.compile(r"\$<(?:COMPILE|LINK)_LANG(?:UAGE|_AND_ID):[\w,]*\bCUDA\b[\w,]*>")
_REFERENCE = re.compile(r"\$(ENV)?\{(\w+)\}")
_TOOLKIT = re.compile(r"CUDA(?:Toolkit)?_(?:TOOLKIT_)?(?:ROOT|ROOT_DIR|HOME|PATH|DIR|TARGET_DIR)")
_DEFINES_TARGET = frozenset({"add_library", "add_executable", "cuda_add_library", "cuda_add_executable"})
_OPTION_COMMANDS = frozenset({"target_compile_options", "add_compile_options", "target_link_options"})
_DEEPEST = 8


def assignment(command: Command) -> tuple[str, list[Word]]:
    """The variable that a command sets or adds to, and the new words."""
    values = command.values
    if command.name == "set" and values:
        stop = next((index for index, value in enumerate(values) if value in ("CACHE", "PARENT_SCOPE")), None)
        return values[0], command.arguments[1:stop]
    if command.name in ("list", "string") and len(values) > 1 and values[0] in ("APPEND", "PREPEND"):
        return values[1], command.arguments[2:]
    return "", []


def is_on(word: Word) -> bool:
    return value_of(word).upper() not in ("OFF", "FALSE", "NO", "N", "0", "")


def variables_in(words: Iterable[Word]) -> list[str]:
    return [match[2] for word in words for match in _REFERENCE.finditer(word.text)]


class Project:
    """All of the tree's CMake files. Scopes are ignored: a name means the same in each."""

    def __init__(self, port: Port, listings: Sequence[Listing]) -> None:
        self.port = port
        self.listings = {listing.source.path: listing for listing in listings}
        self.commands = [command for listing in listings for command in listing.commands if command.arguments]

    @cached_property
    def own_commands(self) -> frozenset[str]:
        return frozenset(c.values[0].lower() for c in self.commands if c.name in ("function", "macro"))

    @cached_property
    def own_targets(self) -> frozenset[str]:
        return frozenset(command.values[0] for command in self.commands if command.name in _DEFINES_TARGET)

    @cached_property
    def switched_off(self) -> frozenset[str]:
        return frozenset(
            name for name, words in map(assignment, self.commands) if words and not is_on(words[0])
        )

    @cached_property
    def flag_variables(self) -> frozenset[str]:
        """The variables whose words end up in one of CUDA's strings of flags."""
        return self._parts_of(name for name in self._parts if FLAGS_VARIABLE.fullmatch(name))

    @cached_property
    def option_variables(self) -> frozenset[str]:
        """Return the variables whose words end up in a list of options for CUDA."""
        arguments = (word for c in self.commands if c.name in _OPTION_COMMANDS for word in c.arguments)
        return self._parts_of(variables_in(word for word in arguments if LANGUAGE_TEST.search(word.text)))

    @cached_property
    def _parts(self) -> dict[str, list[str]]:
        parts: dict[str, list[str]] = defaultdict(list)
        for name, words in map(assignment, self.commands):
            parts[name] += variables_in(words)
        return parts

    def _parts_of(self, names: Iterable[str]) -> frozenset[str]:
        found = closure(names, lambda name: self._parts.get(name, ()))
        return frozenset(name for name in found if not name.startswith(("CMAKE_CXX_", "CMAKE_C_")))

    def projects_above(self, path: str) -> list[Listing]:
        """The files that call `project`, in this file's folder and those above it, nearest first."""
        paths = (posixpath.join(folder, "CMakeLists.txt") for folder in folders_above(path))
        listings = (self.listings[path] for path in paths if path in self.listings)
        return [listing for listing in listings if any(c.name == "project" for c in listing.commands)]


class Job:
    def __init__(self, project: Project, listing: Listing) -> None:
        self.project = project
        self.port = project.port
        self.target = project.port.target
        self.listing = listing
        self.commands = listing.commands
        self.text = listing.source.text
        self.folder = posixpath.dirname(listing.source.path)
        self.editor = self.port.editor(listing.source)
        self.removed: set[Command] = set()
        self.settled: set[Word] = set()
        """Arguments that a pass has dealt with, and later ones leave alone."""
        self.links_device_code = False
        self.sets_languages = bool(re.search(r"\bLANGUAGE\b", self.text))

    def remove(self, command: Command) -> None:
        self.removed.add(command)
        self.settled.update(command.arguments)

    def replace(self, word: Word, text: str) -> None:
        self.settled.add(word)
        self.editor.replace(word.start, word.end, text)

    def remove_arguments(self, command: Command, indexes: Sequence[int]) -> None:
        self.settled.update(command.arguments[index] for index in indexes)
        self.editor.remove_words(command.arguments, indexes)

    def indent(self, command: Command) -> str:
        """Return a line break followed by the indentation of the command's line."""
        start = self.listing.source.line_start(command.head.start)
        return self.listing.source.newline + re.sub(r"\S.*", "", self.text[start : command.head.start])

    def add_after(self, command: Command, text: str) -> None:
        self.editor.insert(command.end, self.indent(command) + text)

    def refuse(self, word: Word, message: str) -> None:
        self.editor.report(word.start, message)

    def doubt(self, word: Word, message: str) -> None:
        self.editor.report(word.start, message, is_error=False)

    @cached_property
    def _values(self) -> dict[str, str]:
        projects = self.project.projects_above(self.listing.source.path)
        folders = [posixpath.dirname(listing.source.path) for listing in projects] or [self.folder]
        values = {}
        for listing in [*reversed(projects), self.listing]:
            here = relative(posixpath.dirname(listing.source.path), self.folder)
            for name, words in map(assignment, listing.commands):
                text = " ".join(word.text.strip('"') for word in words if f"${{{name}}}" not in word.text)
                for variable in ("${CMAKE_CURRENT_SOURCE_DIR}", "${CMAKE_CURRENT_LIST_DIR}"):
                    text = text.replace(variable, here)
                values[name] = text
        return values | {
            "CMAKE_CURRENT_SOURCE_DIR": ".",
            "CMAKE_CURRENT_LIST_DIR": ".",
            "PROJECT_SOURCE_DIR": relative(folders[0], self.folder),
            "CMAKE_SOURCE_DIR": relative(folders[-1], self.folder),
        }

    def expand(self, text: str) -> list[str]:
        """The words of a text, by each variable's last value. An unknown variable stays as it is written."""

        def value(match: re.Match[str]) -> str:
            known = None if match[1] else self._values.get(match[2])
            return known or ("/usr/local/cuda" if _TOOLKIT.fullmatch(match[2]) else match[0])

        for _ in range(_DEEPEST):
            if "$" not in text or len(text) > 1 << 16:
                break
            text = _REFERENCE.sub(value, text)
        return text.replace(";", " ").split()
