"""What a compile_commands.json says about include folders, macros and compiled files."""

import json
import os
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from translator.errors import UsageError

_FLAGS = ("-isystem", "-iquote", "-I", "-D", "-U")


@dataclass
class Database:
    files: list[Path] = field(default_factory=list)
    include_dirs: list[Path] = field(default_factory=list)
    defines: list[str] = field(default_factory=list)
    """Only those that every command shares, since one translation serves them all."""
    undefines: list[str] = field(default_factory=list)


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
            database.include_dirs += [folder / value for flag, value in flags if flag not in ("-D", "-U")]
            macros.append({(flag, value) for flag, value in flags if flag in ("-D", "-U")})
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UsageError(f"{file}: this is not a compilation database ({error})") from error
    database.include_dirs = list(dict.fromkeys(database.include_dirs))
    for flag, value in sorted(set.intersection(*macros)) if macros else []:
        (database.defines if flag == "-D" else database.undefines).append(value)
    return database


def _flags(words: list[str]) -> Iterator[tuple[str, str]]:
    remaining = iter(words)
    for word in remaining:
        if flag := next((flag for flag in _FLAGS if word.startswith(flag)), None):
            yield flag, word.removeprefix(flag).removeprefix("=") or next(remaining, "")
