"""`OUT/.uncuda/`: the record of what was written, by which a later run tells hand edits from its own output."""

import json
import os
import re
import stat
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from json.encoder import encode_basestring_ascii as quoted
from typing import NamedTuple, Self

from translator.errors import UsageError
from translator.source.generated import STATE_FOLDER
from translator.tree import disk

FORMAT = 1
MANIFEST = f"{STATE_FOLDER}/manifest.json"
BASES = f"{STATE_FOLDER}/base"
REPLACED = f"{STATE_FOLDER}/replaced"
_JOURNAL = f"{STATE_FOLDER}/journal"
_DIGEST = re.compile(r"[0-9a-f]{32}")
_NOT_A_RECORD = (ValueError, TypeError, KeyError, AttributeError, RecursionError)


class Entry(NamedTuple):
    digest: str
    """The digest of the translation, without any hand edit that was merged into the file."""
    source: str
    """The source's path, from OUT. A file with no single source records the first one that its run named."""
    is_shared: bool
    """Whether the file has no single source, so that other runs' output may need it too."""


class Health(Enum):
    SOUND = auto()
    ABSENT = auto()
    """No run has finished here, or only runs of a release that kept no record."""
    DAMAGED = auto()


def link_digest(target: str) -> str:
    return disk.digest([b"\0link\0", os.fsencode(target)])


def digest_on_disk(path: str) -> str | None:
    """Return a path's digest, or None if it is missing. A folder or device gets a digest that no file has."""
    if (status := disk.status_of(path, follow_links=False)) is None:
        return None
    if stat.S_ISLNK(status.st_mode):
        return link_digest(os.readlink(path))
    try:
        return disk.digest(disk.read_blocks(path)) if stat.S_ISREG(status.st_mode) else ""
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error


@dataclass(eq=False, repr=False)
class Manifest:
    out: str
    """Absolute, with links resolved."""
    health: Health
    entries: dict[str, Entry] = field(default_factory=dict)
    bases: frozenset[str] = frozenset()
    """The digests of the translations of which a copy is kept, to merge against."""
    unfinished: list[str] = field(default_factory=list)
    """What a run that did not finish meant to write."""

    @classmethod
    def read(cls, out: str, force: bool) -> Self:
        manifest = cls(out, Health.SOUND)
        with suppress(OSError):
            manifest.bases = frozenset(filter(_DIGEST.fullmatch, os.listdir(f"{out}/{BASES}")))
        try:
            record = json.loads(disk.read_bytes(f"{out}/{MANIFEST}"))
            if record["format"] > FORMAT and not force:
                raise UsageError(f"{out}/{MANIFEST} was written by a newer uncuda: upgrade, or pass --force")
            manifest.entries = {name: _entry(name, *fields) for name, fields in record["files"].items()}
        except FileNotFoundError:
            was_lost = manifest.bases and not os.path.lexists(f"{out}/{_JOURNAL}")
            manifest.health = Health.DAMAGED if was_lost else Health.ABSENT
        except (OSError, *_NOT_A_RECORD):
            manifest.health = Health.DAMAGED
        manifest._recover()
        return manifest

    def _recover(self) -> None:
        """Adopt the files that an unfinished run wrote. A half-written journal line was never acted on."""
        try:
            lines = disk.read_bytes(f"{self.out}/{_JOURNAL}").splitlines()
        except OSError:
            return
        for line in lines:
            with suppress(*_NOT_A_RECORD):
                name, written, *fields = json.loads(line)
                entry = _entry(name, *fields)
                self.unfinished.append(name)
                if digest_on_disk(f"{self.out}/{name}") == written:
                    self.entries[name] = entry

    def base(self, digest: str) -> bytes | None:
        with suppress(OSError):
            data = disk.read_bytes(f"{self.out}/{BASES}/{digest}")
            return data if disk.digest([data]) == digest else None
        return None

    def announce(self, plans: Mapping[str, tuple[str, Entry]]) -> None:
        """Journal each file's coming digest and entry, before any file is written."""
        path = f"{self.out}/{_JOURNAL}"
        lines = (json.dumps([name, written, *entry]) for name, (written, entry) in plans.items())
        with disk.reporting(path):
            os.makedirs(f"{self.out}/{BASES}", exist_ok=True)
            if os.path.islink(path):
                os.unlink(path)
            with open(path, "a", encoding="ascii") as journal:
                journal.write("\n".join(["", *lines, ""]))

    def keep_base(self, digest: str, data: bytes, mode: int | None) -> None:
        with disk.reporting(path := f"{self.out}/{BASES}/{digest}"):
            disk.create_file(path, [data], mode)

    def conclude(self, entries: Mapping[str, Entry]) -> None:
        """Write the manifest, one file to a line, so that version control can merge it."""
        if entries != self.entries or self.unfinished or self.health is not Health.SOUND:
            rows = ",\n".join(
                f'{quoted(name)}: ["{digest}", {quoted(source)}, {"true" if is_shared else "false"}]'
                for name, (digest, source, is_shared) in sorted(entries.items())
            )
            text = f'{{"format": {FORMAT}, "files": {{\n{rows}\n}}}}\n'
            disk.replace_file(f"{self.out}/{MANIFEST}", [text.encode()])
        unused = self.bases.difference(entry.digest for entry in entries.values())
        for path in (_JOURNAL, *(f"{BASES}/{name}" for name in unused)):
            with suppress(OSError):
                os.unlink(f"{self.out}/{path}")


def _entry(name: str, digest: str, source: str, is_shared: bool) -> Entry:
    if not disk.stays_within(name) or not _DIGEST.fullmatch(digest) or "\0" in source:
        raise ValueError(name)
    return Entry(digest, os.fspath(source), is_shared)
