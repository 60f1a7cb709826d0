"""Which results of an earlier run still hold: those that looked up nothing which has changed since."""

from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any, TypeVar

from translator.analysis.catalog import Catalog
from translator.analysis.facts import FileFacts
from translator.analysis.watched import WHOLE
from translator.pipeline.records import FileRecord, Run, UnitRecord, spelled
from translator.rewrite.job import renamed_files
from translator.source.codes import Code
from translator.source.diagnostics import Diagnostic

_Record = TypeVar("_Record", FileRecord, UnitRecord)
_Change = tuple[str, object]
"""A table and a key, as in `Reads`."""

_MOST_SEARCHES = 16
_MAY_BE_CHANCE = (Code.INTERNAL.label, Code.LIMIT.label, Code.DOES_NOT_PARSE.label)


def changes_between(old: Run, new: Run) -> Iterator[_Change]:
    """Yield each key of a watched table whose value may have changed, leaving out the unit step's results."""
    for table, before, after in [
        *((name, value, getattr(new.graph, name)) for name, value in old.graph._asdict().items()),
        ("outside", old.outside, new.outside),
        ("units", old.units, new.units),
        ("output_paths", old.output_paths, new.output_paths),
        ("other_paths", old.other_paths, new.other_paths),
    ]:
        yield from differences(table, before, after)
    if old.output_paths != new.output_paths:
        yield from differences("renamed_files", *(renamed_files(run.output_paths) for run in (old, new)))
    edited = [
        path
        for path in {*old.summaries, *new.summaries}
        if old.summaries.get(path) is not new.summaries.get(path)
    ]
    if not edited and old.graph is new.graph:
        return
    old_files, new_files = Catalog(old.packed), Catalog(new.packed)
    words = {f"<{name}>" for name in old.graph.system_headers ^ new.graph.system_headers}
    for path in edited:
        yield "texts", path
        yield from _changes_of_facts(path, old_files.get(path), new_files.get(path))
        words |= _words(old, path) ^ _words(new, path)
    # A word that comes to one file or leaves it may be in others all along.
    if len(words) <= _MOST_SEARCHES:
        before, after = old_files.words(old.graph.system_headers), new_files.words(new.graph.system_headers)
        words = {word for word in words if (word in before) != (word in after)}
    yield from (("words", word) for word in words)


def _words(run: Run, path: str) -> set[str]:
    return set(run.summaries[path].packed.words.split()) if path in run.summaries else set()


def _changes_of_facts(path: str, old: FileFacts | None, new: FileFacts | None) -> Iterator[_Change]:
    if old == new:
        return
    yield "files", path
    if old is None or new is None or old.interface() != new.interface():
        yield "interfaces", path
    for table in ("names", "functions", "variables"):
        yield from differences(table, *(getattr(facts, f"{table}_by_name", {}) for facts in (old, new)))


def differences(table: str, old: Mapping[Any, object] | Set[str], new: Any) -> Iterator[_Change]:
    if old is not new and old != new:
        keys = set(old) ^ set(new)
        if isinstance(old, Mapping):
            keys.update(key for key, value in old.items() if key in new and new[key] != value)
        yield from ((table, key) for key in keys)


def spell_changes(changes: Iterable[_Change]) -> frozenset[str]:
    return frozenset(spelled(table, key) for table, changed in changes for key in (changed, WHOLE))


def still_valid(records: Mapping[str, _Record], changes: frozenset[str]) -> dict[str, _Record]:
    """Return the records that read nothing in `changes`.

    Failures are always redone, since they may come from a lack of memory, of time or of a system header.
    """
    endings = {f" {change.partition(' ')[2]}\0" for change in changes}

    def is_affected(reads: str) -> bool:
        may_be = len(endings) > _MOST_SEARCHES or any(ending in reads for ending in endings)
        return may_be and not changes.isdisjoint(reads.split("\0"))

    return {
        path: record
        for path, record in records.items()
        if not is_affected(record.reads) and not has_fault(record.diagnostics)
    }


def has_fault(diagnostics: tuple[Diagnostic, ...]) -> bool:
    return bool(diagnostics) and any(found.code in _MAY_BE_CHANCE for found in diagnostics)
