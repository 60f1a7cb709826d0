"""A pool of worker processes that keep their state between steps, so a file returns to the one that lexed it."""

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

WEIGHT_PER_WORKER = 200_000
"""The least work that repays starting a process. A unit of weight is the work on one character."""
_LARGEST_BATCH = 600_000
_BATCHES_LEFT = 4
"""Batches shrink so that each worker always has so many to come, and all finish together."""
_WEIGHT_BETWEEN_COLLECTIONS = 4_000_000


class WorkerPool(Generic[_State]):
    """Calls methods of `state`: in this process while there is little work, and otherwise in workers that each
    have a copy.
    """

    def __init__(self, state: _State, jobs: int, acyclic: Container[object] = ()) -> None:
        """`acyclic` are the methods that make almost no reference cycles, so no collection is needed after them."""
        self._state, self._jobs, self._acyclic = state, jobs, acyclic
        self._workers: dict[Connection, BaseProcess] = {}
        self._affinity: dict[str, Connection] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.terminate()
        for process in self._workers.values():
            process.join()

    def terminate(self) -> None:
        """Kill the workers, without waiting for them to exit."""
        for pipe, process in self._workers.items():
            process.kill()  # They write nothing, and tidying up would take long.
            pipe.close()

    def broadcast(self, method: Callable[..., None], *arguments: object) -> None:
        """Call a method on every copy of the state."""
        if self._workers:
            message = pickle.dumps((method, arguments, None))
            for pipe in self._workers:
                _send(pipe, message)
        method(self._state, *arguments)

    def map(
        self, method: Callable[[_State, str], _Outcome], weights: Mapping[str, int]
    ) -> Iterator[tuple[str, _Outcome]]:
        """Call a method for each path, and yield the paths with their outcomes in any order."""
        wanted = min(self._jobs, len(weights), sum(weights.values()) // WEIGHT_PER_WORKER)
        while wanted > max(len(self._workers), 1) and self._start_worker():
            pass
        if not self._workers:
            yield from self._map_here(method, weights)
            return
        from multiprocessing.connection import wait

        queues: dict[Connection | None, deque[str]] = {pipe: deque() for pipe in (None, *self._workers)}
        large = sum(weights.values()) // (_BATCHES_LEFT * len(self._workers)) // _BATCHES_LEFT
        # Neighbours see each other, so they are best kept in one process; but no large file must come last.
        for path in sorted(weights, key=lambda path: (-max(weights[path], large), path)):
            queues[self._affinity.get(path)].append(path)
        busy: dict[Any, list[str]] = {}
        left, ready = sum(weights.values()), list[Any](self._workers)
        while True:
            finished = [(busy.pop(pipe), pipe) for pipe in ready if pipe in busy]
            outcomes = [zip(batch, _receive(pipe, batch), strict=True) for batch, pipe in finished]
            for pipe in ready:
                share = min(_LARGEST_BATCH, left // (_BATCHES_LEFT * len(self._workers)))
                if batch := _next_batch(queues, pipe, weights, share):
                    _send(pipe, pickle.dumps((method, (), batch)))
                    self._affinity.update(dict.fromkeys(batch, pipe))
                    busy[pipe], left = batch, left - sum(map(weights.__getitem__, batch))
            for outcome in outcomes:
                yield from outcome
            if not busy:
                return
            ready = wait(busy)

    def _map_here(
        self, method: Callable[[_State, str], _Outcome], weights: Mapping[str, int]
    ) -> Iterator[tuple[str, _Outcome]]:
        """Do the work in this process, collecting garbage now and then if the collector is off."""
        done = 0
        for path, weight in weights.items():
            yield path, method(self._state, path)
            if (
                (done := done + weight) > _WEIGHT_BETWEEN_COLLECTIONS
                and not gc.isenabled()
                and method not in self._acyclic
            ):
                gc.collect(0)
                done = 0

    def _start_worker(self) -> bool:
        """Start a worker. Return False if the system allows no more; the work then goes to those that exist."""
        import multiprocessing

        if multiprocessing.current_process().daemon:
            return False
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
        try:
            ours, theirs = context.Pipe()
            process = context.Process(
                target=_serve, args=(self._state, theirs, [ours, *self._workers], self._acyclic)
            )
            with theirs:
                process.start()
        except OSError:
            return False
        self._workers[ours] = process
        return True


def _next_batch(
    queues: Mapping["Connection | None", deque[str]],
    pipe: "Connection",
    weights: Mapping[str, int],
    share: int,
) -> list[str]:
    """Take a worker's next files: its own first, then unassigned ones, then some stolen from the longest queue."""
    own = queues[pipe] or queues[None]
    queue = own or max(queues.values(), key=len)
    batch: list[str] = []
    while queue and (share > 0 or not batch):
        batch.append(queue.popleft() if queue is own else queue.pop())
        share -= weights[batch[-1]] * (1 if queue is own else 2)
    return batch


def _send(pipe: "Connection", message: bytes) -> None:
    try:
        pipe.send_bytes(message)
    except OSError as error:
        raise _death("") from error


def _receive(pipe: "Connection", batch: list[str]) -> list[Any]:
    try:
        outcomes, memos = pipe.recv()
    except (EOFError, OSError) as error:
        raise _death(f" at work on {batch[0]}{' or a file after it' * (len(batch) > 1)}") from error
    memory.add_entries(memos)
    if isinstance(outcomes, BaseException):
        raise outcomes
    return list(outcomes)


def _death(when: str) -> UncudaError:
    return UncudaError(f"a worker process died{when}, perhaps for lack of memory: try again with -j 1")


def _serve(
    state: object, pipe: "Connection", parents_ends: list["Connection"], acyclic: Container[object]
) -> None:
    """Run a worker's loop.

    It ends when the parent does, even if that is killed, since no other process holds the parent's end of the
    pipe.
    """
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    gc.freeze()
    gc.disable()
    memory.take_new_entries()
    for end in parents_ends:
        end.close()
    with suppress(EOFError, OSError, MemoryError):  # The parent reports that this process is gone.
        while True:
            method, arguments, batch = pipe.recv()
            if batch is None:
                method(state, *arguments)
                gc.freeze()
                continue
            outcomes: object
            try:
                outcomes = [method(state, path) for path in batch]
            except (UncudaError, MemoryError) as error:
                outcomes = error.with_traceback(None)
            pipe.send((outcomes, memory.take_new_entries()))
            if method not in acyclic:
                gc.collect(0)
            gc.freeze()  # What is left is long-lived, so later collections skip it.
