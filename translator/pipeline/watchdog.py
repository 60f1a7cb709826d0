"""The last limit: processor time on one file, for input that is slow in a way that no other limit foresees."""

import signal
import threading
from collections.abc import Callable
from typing import Self, TypeVar

from translator.source.limits import too_slow

_Outcome = TypeVar("_Outcome")


class Watchdog:
    """Only a main thread can be interrupted, and a timer that the host program uses is left to it."""

    def __init__(self) -> None:
        self._is_awake, self._seconds = False, 0.0

    def __enter__(self) -> Self:
        """Processes that are forked within this inherit it."""
        can_interrupt = threading.current_thread() is threading.main_thread() and hasattr(signal, "SIGVTALRM")
        if can_interrupt and signal.getsignal(signal.SIGVTALRM) == signal.SIG_DFL:
            signal.signal(signal.SIGVTALRM, self._give_up)
            self._is_awake = True
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_awake:
            signal.signal(signal.SIGVTALRM, signal.SIG_DFL)

    def __reduce__(self) -> tuple[type["Watchdog"], tuple[()]]:
        """A process that is not forked has no handler, so its copy sleeps."""
        return Watchdog, ()

    def _give_up(self, *_: object) -> None:
        raise too_slow(self._seconds)

    def within(self, seconds: float, work: Callable[[], _Outcome]) -> _Outcome:
        if not self._is_awake:
            return work()
        self._seconds = seconds
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        try:
            return work()
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
