"""The job file that `uncuda_translate` writes: a target's sources, each with the flags that CMake gives it."""

import os
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from translator.errors import UsageError

_PREFIXES = {"COMPILE_DEFINITIONS": "-D", "INCLUDE_DIRECTORIES": "-I", "COMPILE_OPTIONS": ""}


@dataclass
class Job:
    work: Path
    """The folder of the job file, and of all that is made of it."""
    root: Path = Path()
    build: Path = Path()
    flags: dict[str, list[str]] = field(default_factory=dict)
    """Each source's, by its path from the root."""

    def database(self) -> list[dict[str, object]]:
        """Return the entries of a compilation database."""
        return [
            {"directory": str(self.work.parent), "file": str(self.root / path), "arguments": ["c++", *flags]}
            for path, flags in self.flags.items()
        ]


def read_job(path: Path) -> Job:
    job, shared = Job(path.absolute().parent), list[str]()
    own = shared
    for line in os.fsdecode(path.read_bytes()).splitlines():
        key, _, value = line.partition(" ")
        if key in ("root", "build"):
            setattr(job, key, Path(value).resolve())
        elif key == "source":
            own = job.flags[value] = list(shared)
        elif key == "COMPILE_FLAGS":
            own += _split(value)
        elif key in _PREFIXES:
            items = (item.replace("\\;", ";") for item in re.split(r"(?<!\\);", value) if item)
            own += (word for item in items for word in _words(key, item, job.work))
        else:
            raise UsageError(f"{path}: this is not a job of uncuda_translate")
    return job


def _words(key: str, item: str, work: Path) -> list[str]:
    if item in (str(work / "include"), f"@{work}/compile.rsp"):  # These are made by the job.
        return []
    return _split(item.removeprefix("SHELL:")) if item.startswith("SHELL:") else [_PREFIXES[key] + item]


def _split(flags: str) -> list[str]:
    try:
        return shlex.split(flags)
    except ValueError as error:
        raise UsageError(f"cannot read the flags {flags}: {error}") from error
