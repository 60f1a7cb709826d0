"""A limit on the processor time for one file, for slow input that no other limit catches."""

import signal
import threading
from collections.abc import Callable
from typing import Self, TypeVar

from translator.source.limits import too_slow

_Outcome = TypeVar("_Outcome")


class Watchdog:
    """Interrupts slow work with a timer signal.

    It does nothing outside the main thread, or if the host program uses that timer.
    """

    def __init__(self) -> None:
        self._is_armed, self._seconds = False, 0.0

    def __enter__(self) -> Self:
        """Install the signal handler, which forked workers inherit."""
        can_interrupt = threading.current_thread() is threading.main_thread() and hasattr(signal, "SIGVTALRM")
        if can_interrupt and signal.getsignal(signal.SIGVTALRM) == signal.SIG_DFL:
            signal.signal(signal.SIGVTALRM, self._give_up)
            self._is_armed = True
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_armed:
            signal.signal(signal.SIGVTALRM, signal.SIG_DFL)

    def __reduce__(self) -> tuple[type["Watchdog"], tuple[()]]:
        """Pickle as a disarmed watchdog, since a spawned process has no handler."""
        return Watchdog, ()

    def _give_up(self, *_: object) -> None:
        raise too_slow(self._seconds)

    def within(self, seconds: float, work: Callable[[], _Outcome]) -> _Outcome:
        if not self._is_armed:
            return work()
        self._seconds = seconds
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        try:
            return work()
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
