"""Room for deep recursion, which a long sum needs, since it is a deep tree."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_DEEPEST = 20_000
_turn = threading.Lock()
_earlier_limits: list[int] = []


@contextmanager
def deep_recursion() -> Iterator[None]:
    """The limit is the whole process's, so only the last thread to leave gives the caller's back."""
    with _turn:
        _earlier_limits.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(_earlier_limits[-1], _DEEPEST))
    try:
        yield
    finally:
        with _turn:
            sys.setrecursionlimit(_earlier_limits.pop())
