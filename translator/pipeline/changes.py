"""What differs between the projects of two runs."""

from collections.abc import Iterator

from translator.analysis.catalog import Catalog
from translator.analysis.facts import FileFacts
from translator.pipeline.records import Run
from translator.pipeline.staleness import MOST_SEARCHES, Change, differences
from translator.rewrite.job import renamed_files


def changes_between(old: Run, new: Run) -> Iterator[Change]:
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
    if len(words) <= MOST_SEARCHES:
        before, after = old_files.words(old.graph.system_headers), new_files.words(new.graph.system_headers)
        words = {word for word in words if (word in before) != (word in after)}
    yield from (("words", word) for word in words)


def _words(run: Run, path: str) -> set[str]:
    return set(run.summaries[path].packed.words.split()) if path in run.summaries else set()


def _changes_of_facts(path: str, old: FileFacts | None, new: FileFacts | None) -> Iterator[Change]:
    if old == new:
        return
    yield "files", path
    if old is None or new is None or old.interface() != new.interface():
        yield "interfaces", path
    for table in ("names", "functions", "variables"):
        yield from differences(table, *(getattr(facts, f"{table}_by_name", {}) for facts in (old, new)))
