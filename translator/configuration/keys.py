"""The keys of the configuration, and how each one's value is read."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from translator.configuration.reading import check_version, suggestion
from translator.configuration.values import known_target, parse_arch, split_definition
from translator.errors import UsageError
from translator.rules.statements import parse_version
from translator.source.codes import Code, Severity

VERSION = 1
_OFF = "off"

Reader = Callable[[Any, Path], Any]
"""Checks and converts a value, given the folder of the configuration."""


def _text(value: object, folder: Path) -> str:
    if not isinstance(value, str) or not value or "\0" in value:
        raise UsageError("write text in quotes here")
    return value


def _path(value: object, folder: Path) -> Path:
    return folder / os.path.expanduser(_text(value, folder).replace("\\", "/"))  # noqa: PTH111 (never raises)


def _existing_path(value: object, folder: Path) -> Path:
    path = _path(value, folder)
    try:
        path.stat()
    except OSError as error:
        raise UsageError(f"{value}: {error.strerror}. Paths start from this file's folder.") from error
    return path


def _switch(value: object, folder: Path) -> bool:
    if not isinstance(value, bool):
        raise UsageError("write true or false, with no quotes")
    return value


def _checked(check: Callable[[str], object]) -> Reader:
    def read(value: object, folder: Path) -> object:
        check(_text(value, folder))
        return value

    return read


def _many(read: Reader) -> Reader:
    """Return a reader of lists, which takes a lone value for a list of one."""
    return lambda value, folder: [read(one, folder) for one in (value if type(value) is list else [value])]


OF_A_TARGET: Mapping[str, Reader] = {
    "output": _path,
    "include-dirs": _many(_path),
    "defines": _many(_checked(split_definition)),
    "undefines": _many(_checked(split_definition)),
    "compile-commands": _path,
    "arch": lambda value, folder: parse_arch(str(value), "the value"),
    "target-version": _checked(parse_version),
    "rules": _many(_existing_path),
    "build-files": _switch,
    "compile": _switch,
    "kernels-only": _switch,
    "instances": _many(_text),
    "native-random": _switch,
}
"""These stand at the top, for every target, or in a target's table."""
OF_THE_PROJECT: Mapping[str, Reader] = {
    "version": lambda value, folder: check_version(value, VERSION),
    "targets": _many(_checked(known_target)),
    "sources": _many(_existing_path),
    "exclude": _many(_text),
    "baseline": _path,
}


def _severity(value: object, folder: Path) -> Severity | None:
    choices = [*map(str, Severity), _OFF]
    if value not in choices:
        raise UsageError(f"{value!r} is not a severity. {suggestion(str(value), choices)}")
    return None if value == _OFF else Severity(str(value))


OF_SEVERITY: Mapping[str, Reader] = {code.label: _severity for code in Code}
