"""What a tree's CMake files may compile and define, in the arms that their options choose."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence

from translator.analysis.closure import closure
from translator.buildfiles.cmake.job import assignment, is_on
from translator.buildfiles.cmake.syntax import Command, Listing
from translator.buildfiles.port import Port, joined
from translator.buildfiles.reach import Build, Reach
from translator.syntax.conditions import parse_condition

_REFERENCE = re.compile(r"\$\w*\{[^{}]*\}+")
_ONLY_SAY = frozenset({"option", "message", "if", "elseif", "else", "endif", "project"})
_OPERATORS = {"AND": "&&", "OR": "||", "NOT": "!", "(": "(", ")": ")"}
_SOURCE_PATTERN = re.compile(r"\.(?:cu|c|cc|cpp|cxx|c?\*|c?\[.*)$")


def cmake_build(port: Port, listings: Sequence[Listing]) -> Build:
    options = _options([command for listing in listings for command in listing.commands])

    def read(given: Mapping[str, str]) -> Reach:
        if any(listing.error_offset is not None for listing in listings):
            return Reach.of(["*"], ["*"])
        commands = _reached(listings, options | {name: int(value == "ON") for name, value in given.items()})
        return Reach.of(_names(commands), _macros(commands))

    paths = (posixpath.split(listing.source.path) for listing in listings)
    return Build(
        port,
        [folder for folder, name in paths if name == "CMakeLists.txt"],
        "\n".join(listing.source.text for listing in listings),
        [(name, "OFF" if value else "ON") for name, value in options.items()],
        read,
    )


def _options(commands: Sequence[Command]) -> dict[str, int]:
    """Return the default of each option that is declared once, with a plain value, and set nowhere else."""
    found: dict[str, list[int | None]] = {}
    for command in commands:
        name, words = assignment(command)
        if command.name == "option" and command.arguments:
            name, words = command.values[0], command.arguments[2:]
        is_option = command.name == "option" or command.values[2:4] == ["CACHE", "BOOL"]
        is_plain = is_option and not any("$" in word.text for word in words)
        found.setdefault(name, []).append(int(any(map(is_on, words))) if is_plain else None)
    return {name: values[0] for name, values in found.items() if len(values) == 1 and values[0] is not None}


def _reached(listings: Sequence[Listing], options: Mapping[str, int]) -> list[Command]:
    """Return the commands that may run. A folder that only other arms add is left out."""
    taken = {listing.source.path: list(_taken(listing, options)) for listing in listings}

    def added(path: str, commands: Sequence[Command]) -> list[str]:
        folders = (c.values[0] for c in commands if c.name == "add_subdirectory" and c.arguments)
        patterns = (joined(posixpath.dirname(path), f"{folder}/CMakeLists.txt") for folder in folders)
        return [other for one in patterns for other in (taken if "$" in one else [one]) if other in taken]

    named = {
        other
        for listing in listings
        for other in added(listing.source.path, [c for c in listing.commands if "$" not in "".join(c.values)])
    }
    paths = closure(taken.keys() - named, lambda path: added(path, taken[path]))
    return [command for path in paths for command in taken[path] if command.name not in _ONLY_SAY]


def _taken(listing: Listing, options: Mapping[str, int]) -> Iterator[Command]:
    arms: list[tuple[bool, bool]] = []  # Whether the arm may be taken, and whether one so far surely is.
    for command in listing.commands:
        if command.name in ("if", "elseif", "else"):
            is_settled = command.name != "if" and bool(arms) and arms.pop()[1]
            holds = 1 if command.name == "else" else _value(listing, command, options)
            arms.append((holds != 0 and not is_settled, is_settled or bool(holds)))
        elif command.name == "endif":
            del arms[-1:]
        elif all(may_be_taken for may_be_taken, _ in arms):
            yield command


def _value(listing: Listing, command: Command, options: Mapping[str, int]) -> int | None:
    """Return the value of a condition that only joins variables by AND, OR and NOT."""
    text = listing.source.text[command.head.end : command.end]
    words = re.findall(r"[()]|[^\s()]+", re.sub(r"\$\{(\w+)\}", r"\1", text))
    if not all(word in _OPERATORS or word.isidentifier() for word in words):
        return None
    expression = parse_condition(" ".join(_OPERATORS.get(word, word) for word in words))
    return expression.value(options) if expression else None


def _words(command: Command) -> list[str]:
    text = _REFERENCE.sub("*", " ".join(command.values))
    return re.findall(r"[^\s;:<>,\"]+", text)


def _names(commands: Sequence[Command]) -> Iterator[str]:
    for command in commands:
        mode = command.values[0] if command.name == "file" and command.arguments else ""
        if command.name == "aux_source_directory" or mode in ("READ", "STRINGS"):
            yield "*"
        is_glob = mode.startswith("GLOB")
        for word in _words(command):
            if "*" not in word or _SOURCE_PATTERN.search(word) or (is_glob and word.endswith("*")):
                yield word
            elif "*" not in (name := posixpath.basename(word)):
                yield name


def _macros(commands: Sequence[Command]) -> Iterator[str]:
    """Any word may become a macro, through a variable, a function or `configure_file`."""
    for word in (word for command in commands for word in _words(command)):
        name = re.sub(r"^[-/]D", "", word).partition("=")[0]
        if re.fullmatch(r"[\w*]+", name) and name.strip("*_"):
            yield name
