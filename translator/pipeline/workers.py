"""Map a function over files, in other processes where that pays."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from translator.errors import UncudaError
from translator.source.file import SourceFile

Outcome = TypeVar("Outcome")

_CHARACTERS_WORTH_A_PROCESS = 200_000
_FILES_PER_MESSAGE = 8
_work: Any = None  # Set only in a worker process.


def map_files(
    work: Callable[[SourceFile], Outcome], sources: Sequence[SourceFile], jobs: int
) -> Iterator[Outcome]:
    jobs = min(jobs, sum(len(source.text) for source in sources) // _CHARACTERS_WORTH_A_PROCESS)
    return _map(work, sources, jobs, _FILES_PER_MESSAGE)


def map_slow_files(
    work: Callable[[SourceFile], Outcome], sources: Sequence[SourceFile], jobs: int
) -> Iterator[Outcome]:
    """For work that is worth a process whatever the file's size."""
    return _map(work, sources, jobs, 1)


def _map(
    work: Callable[[SourceFile], Outcome], sources: Sequence[SourceFile], jobs: int, files_per_message: int
) -> Iterator[Outcome]:
    jobs = min(jobs, len(sources))
    if jobs < 2:
        yield from map(work, sources)
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    pool = ProcessPoolExecutor(jobs, initializer=_start, initargs=(work,))
    try:
        yield from pool.map(_run, sources, chunksize=files_per_message)
    except BrokenExecutor as error:
        raise UncudaError("a worker process died, perhaps for lack of memory: try again with -j 1") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(work: object) -> None:
    global _work
    _work = work


def _run(source: SourceFile) -> Any:
    return _work(source)
