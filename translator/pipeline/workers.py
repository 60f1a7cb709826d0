"""A pool of `FileWorker`s, and what they must be told before each step."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from translator.pipeline.file_worker import FileWorker
from translator.pipeline.pool import WorkerPool
from translator.pipeline.records import FileRecord, Run, Summary, UnitRecord
from translator.rewrite.settings import Settings
from translator.rewrite.target import Target
from translator.source.file import SourceFile

_Weights = Mapping[str, int]


class Workers:
    def __init__(self, own: FileWorker, pool: WorkerPool[FileWorker]) -> None:
        """`own` is that of this process."""
        self.own, self._pool = own, pool
        self._has_project = self._knows_units = False

    def summarize(self, weights: _Weights) -> Iterator[tuple[str, Summary]]:
        return self._pool.map(FileWorker.summarize, weights)

    def open_project(
        self, run: Run, outside: Mapping[str, SourceFile], added: Mapping[str, SourceFile]
    ) -> None:
        if not self._has_project:
            self._pool.broadcast(FileWorker.open_project, run, outside, added)
            self._has_project = True

    def run_unit_step(self, weights: _Weights) -> Iterator[tuple[str, UnitRecord]]:
        return self._pool.map(FileWorker.run_unit_step, weights)

    def rewrite(
        self, weights: _Weights, run: Run, inherited: Mapping[str, frozenset[str]]
    ) -> Iterator[tuple[str, tuple[FileRecord, frozenset[str] | None]]]:
        if not self._knows_units:
            self._pool.broadcast(FileWorker.know_units, run.unit_facts)
            self._knows_units = True
        self._pool.broadcast(
            FileWorker.inherit, {path: inherited[path] for path in weights if path in inherited}
        )
        return self._pool.map(FileWorker.rewrite, weights)

    def dismiss(self) -> None:
        """Free the memory that the work took."""
        self._pool.terminate()
        if self._has_project:
            self.own.job.project.shared_results.clear()


@contextmanager
def workers_for(
    target: Target, settings: Settings, texts: Mapping[str, SourceFile], jobs: int
) -> Iterator[Workers]:
    _ = target.rules, tuple(target.passes)  # Loaded before the workers start, so that they share them.
    own = FileWorker(target, settings, texts, 1 / max(jobs, 1))
    with own.watchdog, WorkerPool(own, jobs, acyclic=[FileWorker.summarize, FileWorker.rewrite]) as pool:
        yield Workers(own, pool)
