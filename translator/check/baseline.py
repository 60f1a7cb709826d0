"""The findings that an old tree has accepted. Each is known by its line's text, so moving it changes nothing."""

import json
import os
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from translator.check.findings import Finding
from translator.check.silencing import NOT_CHECKED
from translator.configuration.reading import check_version, parse_json, read_text
from translator.errors import UsageError
from translator.source.codes import Code, Severity
from translator.tree import disk

VERSION = 1


class _Entry(NamedTuple):
    path: str
    """The file's path, from the baseline's folder."""
    target: str
    code: str
    source: str

    def without_blanks(self) -> Self:
        """Return the entry without whitespace, so that reformatting does not make a finding new."""
        return self._replace(source="".join(self.source.split()))


@dataclass(frozen=True)
class Baseline:
    path: Path
    counts: Counter[_Entry]

    @classmethod
    def read(cls, path: Path, may_be_missing: bool = False) -> Self:
        if not os.path.lexists(path):
            if may_be_missing:
                return cls(path, Counter())
            raise UsageError(f"{path}: there is no such baseline. Make it with --write-baseline.")
        document = parse_json(path, read_text(path))
        counts: Counter[_Entry] = Counter()
        try:
            check_version(document["version"], VERSION)
            for row in document["findings"]:
                entry = _Entry(*(row[key] for key in _Entry._fields))
                if not all(isinstance(value, str) for value in entry) or type(row["count"]) is not int:
                    raise TypeError
                counts[entry] += row["count"]
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from error
        except (KeyError, TypeError) as error:
            raise UsageError(f"{path}: this is not a baseline. Name another file, or delete it.") from error
        return cls(path, counts)

    def new_among(self, findings: Iterable[Finding]) -> list[Finding]:
        """Return the findings that are not accepted. Each must have one target."""
        left, new = Counter[_Entry](), []
        for entry, count in self.counts.items():
            left[entry.without_blanks()] += count
        for finding in findings:
            entry = self._entry(finding).without_blanks()
            if (
                entry.code == Code.NOT_BUILT.label
            ):  # It may have been accepted as the error that it stands for.
                entry = next((old for old in +left if old._replace(code=entry.code) == entry), entry)
            left[entry] -= 1
            if left[entry] < 0 or not _can_be_accepted(finding):
                new.append(finding)
        return new

    def renewed(self, findings: Iterable[Finding], files: Collection[Path], targets: Collection[str]) -> Self:
        """Return a baseline of these findings. Entries for other files and targets stay, unless the file is gone."""
        counts = Counter(map(self._entry, filter(_can_be_accepted, findings)))
        for entry, count in self.counts.items():
            file = Path(os.path.normpath(self._folder / entry.path))
            if os.path.lexists(file) and not (file in files and entry.target in targets):
                counts[entry] = count
        return type(self)(self.path, counts)

    def write(self) -> None:
        """Write one finding to a line, so that the file merges and reviews well."""
        rows = (
            json.dumps({**entry._asdict(), "count": count}) for entry, count in sorted(self.counts.items())
        )
        listing = ",".join(f"\n    {row}" for row in rows)
        text = f'{{\n  "version": {VERSION},\n  "findings": [{listing}\n  ]\n}}\n'
        disk.replace_file(os.path.realpath(self.path), [text.encode()])

    @property
    def _folder(self) -> Path:
        return self.path.parent.resolve()

    def _entry(self, finding: Finding) -> _Entry:
        path = Path(os.path.relpath(finding.file, self._folder)).as_posix()
        return _Entry(path, finding.targets[0], finding.diagnostic.code, finding.source_line.strip())


def _can_be_accepted(finding: Finding) -> bool:
    return finding.diagnostic.code not in NOT_CHECKED and finding.diagnostic.severity is not Severity.NOTE
