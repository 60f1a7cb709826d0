"""The include folders and macros that the root's build file gives to nvcc."""

from typing import NamedTuple

from translator.buildfiles.flag_reader import unquoted
from translator.buildfiles.macros import definition_in
from translator.buildfiles.port import Port, joined
from translator.source.file import SourceFile


class Hints(NamedTuple):
    include_dirs: list[str]
    defines: list[str]
    """The macros that the default build surely gives to every CUDA file."""


def hints_of(port: Port, source: SourceFile) -> Hints:
    with port.guarded(source):
        return (_cmake_hints if source.path == "CMakeLists.txt" else _makefile_hints)(port, source)
    return Hints([], [])


def _makefile_hints(port: Port, source: SourceFile) -> Hints:
    from translator.buildfiles.make.commands import Driver
    from translator.buildfiles.make.job import Job
    from translator.buildfiles.make.reading import Makefile

    job = Job(Makefile(port, source, {}))
    commands = [
        command
        for command in job.compilations
        if command.driver is Driver.NVCC
        and job.graph.is_built(command.line)
        and (any(name.endswith(".cu") for name in command.inputs) or "--x=cu" in command.settings)
    ]
    values = [
        {
            name: [flag.value for flag in command.default_flags if flag.name == name]
            for name in ("--include-path", "--define-macro")
        }
        for command in commands
    ]
    folders = (unquoted(folder) for flags in values for folder in flags["--include-path"])
    macros = [flags["--define-macro"] for flags in values] or [[]]
    shared = (definition_in(macro) for macro in macros[0] if all(macro in others for others in macros))
    return _hints(list(folders), list(shared))


def _cmake_hints(port: Port, source: SourceFile) -> Hints:
    from translator.buildfiles.cmake.job import Job, Project
    from translator.buildfiles.cmake.options import macros_of
    from translator.buildfiles.cmake.syntax import parse

    listing = parse(source)
    job = Job(Project(port, [listing]), listing)
    commands = [command for command in listing.commands if command.depth == 0]
    has_one_target = len(job.project.own_targets) == 1
    folders = [
        folder
        for command in commands
        if command.name.endswith("include_directories")
        for value in command.values
        for folder in job.expand(value)
        if port.exists(folder)
    ]
    general = (
        command
        for command in commands
        if (has_one_target or not command.name.startswith(("target_", "set_", "cuda_add")))
        and not any("$<" in value and "COMPILE_LANGUAGE:CUDA>:" not in value for value in command.values)
        and not any("_FLAGS_" in value for value in command.values[:2])
    )
    return _hints(folders, [macro for command in general for macro in macros_of(job, command)])


def _hints(folders: list[str], macros: list[str]) -> Hints:
    """Return the hints, without absolute folders and values that are not known."""
    known_folders = (
        joined("", folder) for folder in folders if folder[:1] not in "/" and not _is_unknown(folder)
    )
    known_macros = (
        m for m in macros if not _is_unknown(m) and m.partition("=")[0].isidentifier() and m.isascii()
    )
    return Hints(list(dict.fromkeys(known_folders)), list(dict.fromkeys(known_macros)))


def _is_unknown(text: str) -> bool:
    return any(mark in text for mark in "\0$`")
