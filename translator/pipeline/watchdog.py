"""The last limit: processor time on one file, for input that is slow in a way that no other limit foresees."""

import signal
import threading
from collections.abc import Callable
from typing import TypeVar

from translator.source.limits import too_slow

_Outcome = TypeVar("_Outcome")


def within_time(seconds: float, work: Callable[[], _Outcome]) -> _Outcome:
    """Only a main thread can be interrupted, and a timer that the host program uses is left to it."""
    is_main = threading.current_thread() is threading.main_thread()
    if not (
        is_main and hasattr(signal, "SIGVTALRM") and signal.getsignal(signal.SIGVTALRM) == signal.SIG_DFL
    ):
        return work()

    def give_up(*_: object) -> None:
        raise too_slow(seconds)

    signal.signal(signal.SIGVTALRM, give_up)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        try:
            return work()
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    finally:
        signal.signal(signal.SIGVTALRM, signal.SIG_DFL)
