"""Open a port whose records are in format 1: one manifest, a journal, and bases named by their digests."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from translator.analysis.files import is_source_file
from translator.buildfiles.kinds import kind_of
from translator.errors import UsageError
from translator.source.generated import RECORDS, STATE_FOLDER
from translator.tree import disk, git
from translator.tree.digests import LARGEST_TEXT, digest_of, digest_on_disk, with_lf
from translator.tree.outputs import Output
from translator.tree.records import FORMAT, MANIFEST, NOT_A_RECORD, Record, Records, refuse_newer

_JOURNAL = f"{STATE_FOLDER}/journal"
_OLD_DIGEST = re.compile(r"[0-9a-f]{32}")
_UNKNOWN = "0" * 40

_Entry = tuple[str, str, bool]
"""A file's digest, its source, and whether it is shared."""


class Migration:
    """Adds the old entries to `records` in memory. `save` then makes that last."""

    def __init__(self, records: Records, outputs: Mapping[str, Output], force: bool) -> None:
        self._records, self._out = records, records.out
        self._old_bases = sorted(filter(_OLD_DIGEST.fullmatch, records.listing))
        self._keeps_base: dict[str, bool] = {}
        entries = self._entries(force)
        self.names = list(entries)
        self.leaked = self._leaked(entries)
        """The files that git ignores, but whose text was kept as a base."""
        for name, (digest, source, is_shared) in entries.items():
            output = outputs.get(name)
            text = self._text(name, digest, output)
            if text is None and name in records.by_name:
                continue  # The manifest came from a branch, and this file was migrated before.
            is_translated = (
                not output.is_copy if output else is_shared or is_source_file(name) or kind_of(name)
            )
            if text is not None:
                records.unsaved_bases[name] = with_lf(text)
            new_digest = self._digest(digest, name, source) if text is None else digest_of(text)
            records.by_name[name] = Record(name, source, is_shared, (new_digest,))
            is_edited = digest_on_disk(f"{self._out}/{name}") not in (None, new_digest)
            self._keeps_base[name] = bool(is_translated or is_edited) and name not in self.leaked

    def _entries(self, force: bool) -> dict[str, _Entry]:
        path, entries = f"{self._out}/{MANIFEST}", {}
        try:
            manifest = json.loads(disk.read_bytes(path))
            refuse_newer(path, 0 if force else manifest["format"])
            if manifest["format"] < FORMAT:
                entries = {name: _checked(name, *fields) for name, fields in manifest["files"].items()}
        except (OSError, *NOT_A_RECORD) as error:
            if self._old_bases and not force and not os.path.lexists(f"{self._out}/{_JOURNAL}"):
                raise UsageError(
                    f"{path} is lost or damaged, so hand edits cannot be told from translations: restore it, "
                    "or take either side of its conflict. If the port has no edits, pass --force"
                ) from error
        with suppress(OSError):
            for line in disk.read_bytes(f"{self._out}/{_JOURNAL}").splitlines():
                with suppress(*NOT_A_RECORD):
                    name, written, *fields = json.loads(line)
                    entry = _checked(name, *fields)
                    if _old_digest(f"{self._out}/{name}") == written:
                        entries[name] = entry
        return entries

    def _leaked(self, entries: Mapping[str, _Entry]) -> dict[str, str]:
        """Map each such file to the path in OUT of its base."""
        based = {name: entry for name, entry in entries.items() if entry[0] in self._records.listing}
        if not (based and (top := git.work_tree(Path(self._out)))):
            return {}
        places = {name: [name, *[source] * (not is_shared)] for name, (_, source, is_shared) in based.items()}
        paths = {
            os.path.join(
                os.path.realpath(os.path.dirname(path := f"{self._out}/{place}")), Path(path).name
            ): name
            for name in places
            for place in places[name]
        }
        with suppress(git.GitError):
            if git.ignored_among(top, [self._out]):
                return {}
            return {
                paths[path]: f"{RECORDS}/{based[paths[path]][0]}" for path in git.ignored_among(top, paths)
            }
        return {}

    def _text(self, name: str, digest: str, output: Output | None) -> bytes | None:
        """Find the text with an old digest, which counted line endings that git may have changed since."""
        texts = [output.text] if output and output.text is not None else []
        for path in (f"{self._out}/{RECORDS}/{digest}", f"{self._out}/{name}"):
            with suppress(OSError):
                if (
                    not os.path.islink(path)
                    and os.path.isfile(path)
                    and os.path.getsize(path) < 32 * LARGEST_TEXT
                ):
                    texts.append(disk.read_bytes(path))
        for text in texts:
            forms = (text, with_lf(text), with_lf(text).replace(b"\n", b"\r\n"))
            if any(disk.digest([form]) == digest for form in forms):
                return text
        return None

    def _digest(self, digest: str, *places: str) -> str:
        """Return the new digest of a link or a large copy, or one that nothing has."""
        paths = (f"{self._out}/{place}" for place in places)
        return next((digest_on_disk(path) for path in paths if _old_digest(path) == digest), None) or _UNKNOWN

    def save(self) -> None:
        """Each step can be repeated, and the old records go only when the new ones are whole."""
        records = self._records
        for name, keeps_base in self._keeps_base.items():
            base = records.unsaved_bases.pop(name, None)
            if keeps_base and base is not None:
                records.unsaved_bases[name] = base
            records.put(records.by_name[name], base if keeps_base else None)
        records.write_fixed()
        for path in (*(f"{RECORDS}/{digest}" for digest in self._old_bases), _JOURNAL):
            with disk.reporting(f"{self._out}/{path}"), suppress(FileNotFoundError):
                os.unlink(f"{self._out}/{path}")


def _checked(name: str, digest: str, source: str, is_shared: bool) -> _Entry:
    if not disk.stays_within(name) or not _OLD_DIGEST.fullmatch(digest) or "\0" in source:
        raise ValueError(name)
    return digest, os.fspath(source), is_shared


def _old_digest(path: str) -> str | None:
    with suppress(OSError):
        if os.path.islink(path):
            return disk.digest([b"\0link\0", os.fsencode(os.readlink(path))])
        return disk.digest(disk.read_blocks(path)) if os.path.isfile(path) else None
    return None
