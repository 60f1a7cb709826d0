"""What a compile_commands.json says about include folders, macros and compiled files."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from translator.errors import UsageError

if TYPE_CHECKING:
    from translator.tree.command_lines import CommandLine


@dataclass
class Database:
    files: list[Path] = field(default_factory=list)
    include_dirs: list[Path] = field(default_factory=list)
    defines: list[str] = field(default_factory=list)
    """The macros that every command defines, which decide `#if` arms everywhere."""
    undefines: list[str] = field(default_factory=list)
    commands: dict[Path, list["CommandLine"]] = field(default_factory=dict, compare=False)
    """Each file's own. It has several if several targets compile it."""

    @property
    def all_commands(self) -> list["CommandLine"]:
        return [command for own in self.commands.values() for command in own]

    @property
    def any_macros(self) -> set[str]:
        """The macros that some command defines."""
        return {name for command in self.all_commands for name, text in command.macros.items() if text}

    def arch_nearest_to(self, usual: int) -> int:
        """Return the architecture of the build's that is nearest to `usual`; or that, if it names none."""
        named = {arch for command in self.all_commands for arch in command.architectures}
        return min(sorted(named), key=lambda arch: abs(arch - usual), default=usual)


def read_database(path: Path) -> Database:
    from translator.tree.command_lines import Places, read_command_line

    file = path / "compile_commands.json" if os.path.isdir(path) else path
    database = Database()
    try:
        entries = json.loads(file.read_bytes())
        places = Places(file.parent, [entry.get("directory", ".") for entry in entries])
        for entry in entries:
            folder = entry.get("directory", ".")
            command = read_command_line(entry.get("arguments") or entry["command"], folder, places)
            database.commands.setdefault(places.of(folder, entry["file"]), []).append(command)
    except OSError as error:
        raise UsageError(f"{error.filename or file}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise UsageError(f"{file}: this is not a compilation database ({error})") from error
    commands, database.files = database.all_commands, list(database.commands)
    database.include_dirs = list(dict.fromkeys(folder for one in commands for folder in one.include_dirs))
    shared = set.intersection(*(set(command.macros.items()) for command in commands)) if commands else set()
    for name, definition in sorted(shared):
        (database.defines if definition else database.undefines).append(definition or name)
    return database
