"""What all of the user's set-up files share: how they are read, and how a mistake in one is told."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from translator.errors import UsageError
from translator.source.file import SourceFile


def read_text(path: Path) -> str:
    """Return a file's text with no byte order mark, and with its line endings normalized."""
    try:
        text = SourceFile.from_bytes(path.name, path.read_bytes()).text
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from error
    except (UsageError, ValueError) as error:
        raise UsageError(f"{path}: {error}") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_json(path: Path, text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}: this is not JSON: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise UsageError(f"{path}: this JSON is too deep, or holds too long a number") from error


def check_version(found: object, known: int) -> None:
    if type(found) is not int or found < 1:
        raise UsageError(f"the version of this format is a whole number: write {known}")
    if found > known:
        raise UsageError(f"this is version {found} of the format, and this uncuda reads {known}: upgrade it")


def nearest(word: str, choices: Iterable[str], count: int = 1) -> list[str]:
    from difflib import get_close_matches

    spellings = {choice.lower(): choice for choice in sorted(choices)}
    return [spellings[match] for match in get_close_matches(word.lower(), spellings, count)]


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence with the choice that was probably meant, or else with all of them."""
    choices = list(choices)
    close = nearest(word, choices)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from {', '.join(choices)}."
