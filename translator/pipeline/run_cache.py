"""Save a run's results for the next run to reuse. The caller supplies the storage."""

import io
import os
import pickle
from collections.abc import Iterator
from contextlib import contextmanager

from translator.pipeline.records import Run
from translator.rewrite.settings import Settings
from translator.rewrite.target import Target
from translator.source import memory
from translator.source.memory import Cache

_LARGEST_DELTA = 5
"""A delta is saved only if the whole run is at least this many times larger."""


class RunCache:
    """Loads and saves a `Run`: whole, or as a delta from the last whole one, so that a small change costs little."""

    def __init__(self, cache: Cache, target: Target, settings: Settings) -> None:
        self._cache, self._key = cache, _key(target, settings)
        self._parts: list[object] = []
        self._generation, self._size = "", 0

    def load(self) -> Run:
        if not (data := self._cache.load(self._key)):
            return Run()
        saved: tuple[str, Run] = pickle.loads(data)
        (self._generation, run), self._size = saved, len(data)
        records = run.summaries, run.unit_records, run.file_records
        self._parts = [run.graph, *(record for table in records for record in table.values())]
        delta = self._cache.load(f"{self._key} delta")
        if delta and delta.startswith(self._generation.encode()):
            run = _Reader(delta[len(self._generation) :], self._parts).load()
        return run

    def save(self, run: Run) -> None:
        if self._parts:
            stream = io.BytesIO()
            _Writer(stream, self._parts).dump(run)
            if stream.tell() * _LARGEST_DELTA < self._size:
                self._cache.save(f"{self._key} delta", self._generation.encode() + stream.getvalue())
                return
        self._cache.save(self._key, pickle.dumps((os.urandom(16).hex(), run)))


@contextmanager
def with_saved_memos(cache: Cache | None, target_name: str) -> Iterator[None]:
    """Load the results of `@remembered` functions from the cache, and save any new ones on exit."""
    if cache and (data := cache.load(target_name, is_shared=True)):
        memory.known.update(pickle.loads(data))
    token = memory.current_cache.set(cache)
    try:
        yield
    finally:
        memory.current_cache.reset(token)
    if cache and memory.take_new_entries():
        cache.save(target_name, pickle.dumps(memory.known), is_shared=True)


class _Writer(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, parts: list[object]) -> None:
        super().__init__(stream)
        self._numbers = {id(part): number for number, part in enumerate(parts)}

    def persistent_id(self, obj: object) -> int | None:
        return self._numbers.get(id(obj))


class _Reader(pickle.Unpickler):
    def __init__(self, data: bytes, parts: list[object]) -> None:
        super().__init__(io.BytesIO(data))
        self._parts = parts

    def persistent_load(self, pid: int) -> object:
        return self._parts[pid]


def _key(target: Target, settings: Settings) -> str:
    """Runs share their results only if every option and rule is the same."""
    return ascii((target.name, target.user_rules, {**vars(settings), "units": sorted(settings.units)}))
