"""The walks in which libclang calls back.

A callback is a `defaultdict`'s look-up, which stores the node and tells libclang how to go on. So no Python code runs
within libclang: that would be slow, and ctypes would drop a Ctrl-C raised there, and some nodes with it.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import repeat

from translator.typed.front.library import RawCursor, RawType, Visitor

CHILDREN, DESCENDANTS = 1, 2
Walk = Callable[[RawCursor | RawType], list[RawCursor]]


def collector(visit: Callable[..., object], depth: int) -> Walk:
    """Return a function, for one thread, that lists the nodes which `visit` passes."""
    found = defaultdict[RawCursor, int](repeat(depth).__next__)
    callback = Visitor(found.__getitem__)

    def collect(start: RawCursor | RawType) -> list[RawCursor]:
        found.clear()
        visit(start, callback, None)
        return [*found]

    return collect
