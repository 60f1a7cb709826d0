"""`OUT/.uncuda/`: a record of each file that was written, by which a later run tells hand edits from its output.

A record's name and content depend on its file alone, so git merges the records as it merges the files.
"""

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from translator.errors import UsageError
from translator.source.generated import RECORD_SUFFIX, RECORDS, STATE_FOLDER, record_stem
from translator.tree import disk, git
from translator.tree.digests import digest_of, with_lf

FORMAT = 2
MANIFEST = f"{STATE_FOLDER}/manifest.json"
REPLACED = f"{STATE_FOLDER}/replaced"
BASE_SUFFIX = ".base"
NOT_A_RECORD = (ValueError, TypeError, KeyError, AttributeError, RecursionError)

_OF_LONE_FILES = f"{STATE_FOLDER}/single"
_DRAFT_SUFFIX = ".draft"
_DIGEST = re.compile(rb"^([0-9a-f]{40})\r?\n", re.MULTILINE)
_FOR_GIT = {
    f"{STATE_FOLDER}/.gitattributes": f"* linguist-generated\n*{RECORD_SUFFIX} merge=union\n*{BASE_SUFFIX} merge=union\n",
    f"{STATE_FOLDER}/.gitignore": "!/*\n!/*/*\n/replaced/\n/*/stage/\n",
}


class Record(NamedTuple):
    name: str
    """The file's path in OUT."""
    source: str
    """The source's path, from OUT. A file with no single source has the first one that its run named."""
    is_shared: bool
    """Whether the file has no single source, so that other runs' output may need it too."""
    digests: tuple[str, ...]
    """That of the translation, without hand edits. After git has merged two, there is one from each branch."""

    @property
    def is_merged(self) -> bool:
        return len(self.digests) > 1

    def spelled(self) -> bytes:
        head = {"format": FORMAT, "file": self.name, "source": self.source, "shared": self.is_shared}
        return "".join(f"{line}\n" for line in (json.dumps(head), *self.digests)).encode()


class Records:
    """The records in one folder. Reading them changes nothing on the disk."""

    def __init__(self, out: str, is_for_lone_files: bool = False) -> None:
        """`out` is absolute, with links resolved. Records of `-o FILE` do not make its folder an output."""
        self.out, self.place = out, _OF_LONE_FILES if is_for_lone_files else RECORDS
        self.stage = f"{self.place}/stage"
        self.by_name: dict[str, Record] = {}
        self.damaged: list[str] = []
        """The paths in OUT of the records that cannot be read."""
        self.unsaved_bases: dict[str, bytes] = {}
        self._fixed = _FOR_GIT | ({} if is_for_lone_files else {MANIFEST: f'{{"format": {FORMAT}}}\n'})
        self._staged: list[str] = []
        self.listing = set(self._list(self.place))
        for file in sorted(name for name in self.listing if name.endswith(RECORD_SUFFIX)):
            if record := self._read(self.place, file):
                self.by_name[record.name] = record
            else:
                self.damaged.append(f"{self.place}/{file}")
        self._adopt_staged()

    def _list(self, folder: str) -> list[str]:
        try:
            return os.listdir(f"{self.out}/{folder}")
        except OSError:
            return []

    def _read(self, folder: str, file: str) -> Record | None:
        with suppress(OSError, *NOT_A_RECORD):
            data = disk.read_bytes(path := f"{self.out}/{folder}/{file}")
            head = json.loads(data.partition(b"\n")[0])
            refuse_newer(path, head["format"])
            name, source, digests = head["file"], head["source"], _DIGEST.findall(data)
            if disk.stays_within(name) and record_stem(name) + RECORD_SUFFIX == file and digests:
                is_path = isinstance(source, str) and "\0" not in source
                return (
                    Record(name, source, head["shared"], (*map(bytes.decode, digests),)) if is_path else None
                )
        return None

    def _adopt_staged(self) -> None:
        """Take the records of the files that a killed run had already replaced: their drafts are gone."""
        staged = set(self._list(self.stage))
        for file in staged:
            stem = file.removesuffix(RECORD_SUFFIX)
            if (
                stem != file
                and stem + _DRAFT_SUFFIX not in staged
                and (record := self._read(self.stage, file))
            ):
                self.by_name[record.name] = record
                self._staged.append(stem)
                with suppress(OSError):
                    base = disk.read_bytes(f"{self.out}/{self.stage}/{stem}{BASE_SUFFIX}")
                    self.unsaved_bases[record.name] = _unquoted(base)

    def paths(self, name: str) -> list[str]:
        """Return the paths in OUT that a file's record and base have."""
        return [f"{self.place}/{record_stem(name)}{suffix}" for suffix in (RECORD_SUFFIX, BASE_SUFFIX)]

    def has_base(self, name: str) -> bool:
        return name in self.unsaved_bases or record_stem(name) + BASE_SUFFIX in self.listing

    def kept_base(self, name: str) -> bytes | None:
        with suppress(OSError):
            if name in self.unsaved_bases:
                return self.unsaved_bases[name]
            return _unquoted(disk.read_bytes(f"{self.out}/{self.paths(name)[1]}"))
        return None

    def base(self, record: Record) -> bytes | None:
        """Return the text that a file had before any hand edit.

        A base that git has merged matches no digest. Otherwise such a base was caught by a search and replace,
        and would pass a hand edit off as ours. Copies have no base here, but git may hold their text.
        """
        text = self.kept_base(record.name)
        if text is not None and (record.is_merged or digest_of(text) in record.digests):
            return text
        return git.blob(Path(self.out), record.digests[0])

    def base_in_git(self, name: str, content: bytes) -> bytes | None:
        """Return the base that git has beside a file, if the file is just as git has it there."""
        for revision in (":0", "HEAD", "MERGE_HEAD"):
            stored = git.file_at(Path(self.out), revision, name)
            if stored is not None and with_lf(stored) == with_lf(content):
                base = git.file_at(Path(self.out), revision, self.paths(name)[1])
                return base and _unquoted(base)
        return None

    def open(self) -> None:
        """Finish what a killed run had staged, and make ready to write."""
        with disk.reporting(stage := f"{self.out}/{self.stage}"):
            for stem in self._staged:
                self._promote(stem)
            for file in sorted(self._list(self.stage), reverse=True):  # A record goes before its draft.
                os.unlink(f"{stage}/{file}")

    def put(self, record: Record, base: bytes | None, make: Callable[[str], None] | None = None) -> None:
        """Save a record and, as one step, replace its file with the draft that `make` creates at a given path."""
        staged = f"{self.out}/{self.stage}/{record_stem(record.name)}"
        path = f"{self.out}/{record.name}"
        with disk.reporting(path):
            if make:
                make(staged + _DRAFT_SUFFIX)
            if base is not None:
                disk.create_file(staged + BASE_SUFFIX, [_quoted(base)])
            disk.create_file(staged + RECORD_SUFFIX, [record.spelled()])
            if make:
                disk.move(staged + _DRAFT_SUFFIX, path)
            self._promote(record_stem(record.name))
            if base is None and self.has_base(record.name):
                os.unlink(f"{self.out}/{self.paths(record.name)[1]}")

    def _promote(self, stem: str) -> None:
        for file in (stem + BASE_SUFFIX, stem + RECORD_SUFFIX):
            with suppress(FileNotFoundError):
                os.replace(f"{self.out}/{self.stage}/{file}", f"{self.out}/{self.place}/{file}")

    def forget(self, name: str) -> None:
        for path in reversed(self.paths(name)):
            with disk.reporting(f"{self.out}/{path}"), suppress(FileNotFoundError):
                os.unlink(f"{self.out}/{path}")

    def fixed_paths(self) -> list[str]:
        return list(self._fixed)

    def write_fixed(self) -> None:
        """Write the files that tell git and older releases what this folder is."""
        for name, text in self._fixed.items():
            with suppress(OSError):
                if with_lf(disk.read_bytes(f"{self.out}/{name}")) == text.encode():
                    continue
            disk.replace_file(f"{self.out}/{name}", [text.encode()])

    def close(self) -> None:
        with suppress(OSError):
            os.rmdir(f"{self.out}/{self.stage}")


def _quoted(base: bytes) -> bytes:
    """Start each line with `|`. Otherwise git may take a base for its file, renamed, and merge hand edits into it."""
    marked = b"|" + with_lf(base).replace(b"\n", b"\n|")
    return marked[:-1] if not base or base.endswith(b"\n") else marked


def _unquoted(stored: bytes) -> bytes:
    return re.sub(rb"(?m)^\|", b"", with_lf(stored))


def refuse_newer(path: str, found: int) -> None:
    if found > FORMAT:
        raise UsageError(
            f"{path} was written by a newer uncuda: upgrade, or delete {STATE_FOLDER} and pass --force"
        )
