"""Worker processes that keep their state between steps, so that a file goes back to the one that knows it."""

import gc
import pickle
import sys
from collections import deque
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from translator.errors import UncudaError
from translator.source import memory

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

_State = TypeVar("_State")
_Outcome = TypeVar("_Outcome")

WORTH_A_PROCESS = 200_000
"""In units of weight, one of which is the work on one character."""
_LARGEST_BATCH = 600_000
_BATCHES_LEFT = 4
"""Batches shrink so that each worker always has so many to come, and all finish together."""
_WORTH_COLLECTING = 4_000_000


class Crew(Generic[_State]):
    """Calls methods of `state`: here while there is little to do, and then in processes that each have a copy."""

    def __init__(self, state: _State, jobs: int, tidy: Container[object] = ()) -> None:
        """`tidy` are the methods that leave next to no cycles behind, so that no garbage needs collecting."""
        self._state, self._jobs, self._tidy = state, jobs, tidy
        self._workers: dict[Connection, BaseProcess] = {}
        self._homes: dict[str, Connection] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.dismiss()
        for process in self._workers.values():
            process.join()

    def dismiss(self) -> None:
        """Without waiting while the system takes their memory back."""
        for line, process in self._workers.items():
            process.kill()  # They write nothing, and tidying up would take long.
            line.close()

    def tell(self, method: Callable[..., None], *arguments: object) -> None:
        """Have every copy of the state do the same."""
        if self._workers:
            order = pickle.dumps((method, arguments, None))
            for line in self._workers:
                _send(line, order)
        method(self._state, *arguments)

    def map(
        self, method: Callable[[_State, str], _Outcome], weights: Mapping[str, int]
    ) -> Iterator[tuple[str, _Outcome]]:
        """Each path with its outcome, in no fixed order."""
        wanted = min(self._jobs, len(weights), sum(weights.values()) // WORTH_A_PROCESS)
        while wanted > max(len(self._workers), 1) and self._hire():
            pass
        if not self._workers:
            yield from self._map_here(method, weights)
            return
        from multiprocessing.connection import wait

        queues: dict[Connection | None, deque[str]] = {line: deque() for line in (None, *self._workers)}
        large = sum(weights.values()) // (_BATCHES_LEFT * len(self._workers)) // _BATCHES_LEFT
        # Neighbours see each other, so they are best kept in one process; but no large file must come last.
        for path in sorted(weights, key=lambda path: (-max(weights[path], large), path)):
            queues[self._homes.get(path)].append(path)
        busy: dict[Any, list[str]] = {}
        left, ready = sum(weights.values()), list[Any](self._workers)
        while True:
            finished = [(busy.pop(line), line) for line in ready if line in busy]
            outcomes = [zip(batch, _receive(line, batch), strict=True) for batch, line in finished]
            for line in ready:
                share = min(_LARGEST_BATCH, left // (_BATCHES_LEFT * len(self._workers)))
                if batch := _next_batch(queues, line, weights, share):
                    _send(line, pickle.dumps((method, (), batch)))
                    self._homes.update(dict.fromkeys(batch, line))
                    busy[line], left = batch, left - sum(map(weights.__getitem__, batch))
            for outcome in outcomes:
                yield from outcome
            if not busy:
                return
            ready = wait(busy)

    def _map_here(
        self, method: Callable[[_State, str], _Outcome], weights: Mapping[str, int]
    ) -> Iterator[tuple[str, _Outcome]]:
        """The command line switches the collector off, which must not let garbage pile up."""
        done = 0
        for path, weight in weights.items():
            yield path, method(self._state, path)
            if (
                (done := done + weight) > _WORTH_COLLECTING
                and not gc.isenabled()
                and method not in self._tidy
            ):
                gc.collect(0)
                done = 0

    def _hire(self) -> bool:
        """False where the system allows no more processes: the work gets done all the same."""
        import multiprocessing

        if multiprocessing.current_process().daemon:
            return False
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
        try:
            ours, theirs = context.Pipe()
            process = context.Process(
                target=_serve, args=(self._state, theirs, [ours, *self._workers], self._tidy)
            )
            with theirs:
                process.start()
        except OSError:
            return False
        self._workers[ours] = process
        return True


def _next_batch(
    queues: Mapping["Connection | None", deque[str]],
    line: "Connection",
    weights: Mapping[str, int],
    share: int,
) -> list[str]:
    """The worker's own files; then nobody's; then the last of the busiest other's."""
    own = queues[line] or queues[None]
    queue = own or max(queues.values(), key=len)
    batch: list[str] = []
    while queue and (share > 0 or not batch):
        batch.append(queue.popleft() if queue is own else queue.pop())
        share -= weights[batch[-1]] * (1 if queue is own else 2)
    return batch


def _send(line: "Connection", order: bytes) -> None:
    try:
        line.send_bytes(order)
    except OSError as error:
        raise _death("") from error


def _receive(line: "Connection", batch: list[str]) -> list[Any]:
    try:
        outcomes, news = line.recv()
    except (EOFError, OSError) as error:
        raise _death(f" at work on {batch[0]}{' or a file after it' * (len(batch) > 1)}") from error
    memory.learn(news)
    if isinstance(outcomes, BaseException):
        raise outcomes
    return list(outcomes)


def _death(when: str) -> UncudaError:
    return UncudaError(f"a worker process died{when}, perhaps for lack of memory: try again with -j 1")


def _serve(
    state: object, line: "Connection", parents_ends: list["Connection"], tidy: Container[object]
) -> None:
    """Ends when the parent does, even if that is killed: no other process holds the parent's end."""
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    gc.freeze()
    gc.disable()
    memory.take_news()
    for end in parents_ends:
        end.close()
    with suppress(EOFError, OSError):
        while True:
            method, arguments, batch = line.recv()
            if batch is None:
                method(state, *arguments)
                gc.freeze()
                continue
            outcomes: object
            try:
                outcomes = [method(state, path) for path in batch]
            except UncudaError as error:
                outcomes = error
            line.send((outcomes, memory.take_news()))
            if method not in tidy:
                gc.collect(0)
            gc.freeze()  # What is left lasts, and is not worth looking through again.
