"""A higher recursion limit, since a long sum is a deep tree."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_DEEPEST = 20_000
_turn = threading.Lock()
_earlier_limits: list[int] = []


@contextmanager
def deep_recursion() -> Iterator[None]:
    """Raise the recursion limit. It is the whole process's, so only the last thread to leave restores it."""
    with _turn:
        _earlier_limits.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(_earlier_limits[-1], _DEEPEST))
    try:
        yield
    finally:
        with _turn:
            sys.setrecursionlimit(_earlier_limits.pop())
