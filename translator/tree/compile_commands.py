"""What a compile_commands.json says about include folders, macros and compiled files."""

import json
import os
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from translator.buildfiles.kinds import Hints
from translator.errors import UsageError

_MACROS = ("--define-macro", "--undefine-macro")
_FOLDERS = ("--include-path", "--quote-include", "--system-include")


@dataclass
class Database:
    files: list[Path] = field(default_factory=list)
    include_dirs: list[Path] = field(default_factory=list)
    defines: list[str] = field(default_factory=list)
    """The macros that every command defines, since one translation serves them all."""
    undefines: list[str] = field(default_factory=list)
    commands: dict[Path, Hints] = field(default_factory=dict, compare=False)
    """Each file's own macros and standard."""
    forced_names: set[str] = field(default_factory=set, compare=False)

    @property
    def any_macros(self) -> set[str]:
        """The macros that some command defines."""
        return {define.partition("=")[0] for own in self.commands.values() for define in own.defines}


def read_database(path: Path) -> Database:
    file = path / "compile_commands.json" if os.path.isdir(path) else path
    database, macros = Database(), []
    try:
        for entry in json.loads(file.read_bytes()):
            folder = file.parent / entry.get("directory", ".")
            flags = list(
                _flags(entry["arguments"] if "arguments" in entry else shlex.split(entry["command"]))
            )
            database.files.append(folder / entry["file"])
            database.commands[folder / entry["file"]] = Hints(
                [],
                [value for flag, value in flags if flag == "--define-macro"],
                dict(flags).get("--std", ""),
                ("--x", "cu") in flags,
            )
            database.include_dirs += [folder / value for flag, value in flags if flag in _FOLDERS]
            macros.append({(flag, value) for flag, value in flags if flag in _MACROS})
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UsageError(f"{file}: this is not a compilation database ({error})") from error
    database.include_dirs = list(dict.fromkeys(database.include_dirs))
    for flag, value in sorted(set.intersection(*macros)) if macros else []:
        (database.defines if flag == "--define-macro" else database.undefines).append(value)
    return database


def _flags(words: list[str]) -> Iterator[tuple[str, str]]:
    """Yield the long name and the value of each flag that sets a macro, an include folder or the language."""
    from translator.buildfiles import nvcc
    from translator.buildfiles.flag_reader import host_flags, read_flags, split_list

    is_nvcc = any(map(nvcc.is_compiler, words))
    for flag in read_flags(words):
        if flag.name == "--compiler-options":
            yield from _flags(host_flags(flag).split())
        elif flag.name in (*_MACROS, *_FOLDERS, "--std", "--x"):
            yield from ((flag.name, value) for value in (split_list(flag.value) if is_nvcc else [flag.value]))
