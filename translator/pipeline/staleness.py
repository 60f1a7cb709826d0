"""Which results of an earlier run still hold: those that looked up nothing which has changed since."""

from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any, TypeVar

from translator.analysis.watched import WHOLE
from translator.pipeline.records import FileRecord, UnitRecord, spelled
from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic

_Record = TypeVar("_Record", FileRecord, UnitRecord)
Change = tuple[str, object]
"""A table and a key, as in `Reads`."""

MOST_SEARCHES = 16
_MAY_BE_CHANCE = (Code.INTERNAL.label, Code.LIMIT.label, Code.DOES_NOT_PARSE.label)


def differences(table: str, old: Mapping[Any, object] | Set[str], new: Any) -> Iterator[Change]:
    if old is not new and old != new:
        keys = set(old) ^ set(new)
        if isinstance(old, Mapping):
            keys.update(key for key, value in old.items() if key in new and new[key] != value)
        yield from ((table, key) for key in keys)


def spell_changes(changes: Iterable[Change]) -> frozenset[str]:
    return frozenset(spelled(table, key) for table, changed in changes for key in (changed, WHOLE))


def still_valid(records: Mapping[str, _Record], changes: frozenset[str]) -> dict[str, _Record]:
    """Return the records that read nothing in `changes`.

    Failures are always redone, since they may come from a lack of memory, of time or of a system header.
    """
    endings = {f" {change.partition(' ')[2]}\0" for change in changes}

    def is_affected(reads: str) -> bool:
        may_be = len(endings) > MOST_SEARCHES or any(ending in reads for ending in endings)
        return may_be and not changes.isdisjoint(reads.split("\0"))

    return {
        path: record
        for path, record in records.items()
        if not is_affected(record.reads) and not has_fault(record.diagnostics)
    }


def has_fault(diagnostics: tuple[Diagnostic, ...]) -> bool:
    return bool(diagnostics) and any(found.code in _MAY_BE_CHANCE for found in diagnostics)
