"""Map libclang's byte offsets in a prepared text back to character offsets in the source file."""

import re
from bisect import bisect_left, bisect_right

from translator.rewrite.edits import Rendering

_CONTINUED_CHARACTER = re.compile(r"[^\x00-\x7f\udc80-\udcff]")


class OffsetMap:
    def __init__(self, rendering: Rendering) -> None:
        pairs = sorted(zip(rendering.placed, rendering.copied, strict=True))
        self._placed, self._copied = [at for at, _ in pairs], [copied for _, copied in pairs]
        self._continuation_bytes: list[int] = []
        for found in _CONTINUED_CHARACTER.finditer(rendering.text):
            first = found.start() + len(self._continuation_bytes)
            self._continuation_bytes += range(
                first + 1, first + len(found[0].encode("utf-8", "surrogatepass"))
            )
        self.size = len(rendering.text) + len(self._continuation_bytes)
        """Of the prepared text, in bytes."""

    def source_range(self, start: int, end: int) -> tuple[int, int]:
        """A range that starts or ends in inserted text grows to hold all that this text replaced."""
        start, end = (at - bisect_left(self._continuation_bytes, at) for at in (start, end))
        piece = bisect_right(self._placed, start) - 1
        first = min(self._moved(piece, start), self._copied[piece][1]) if piece >= 0 else 0
        piece = max(bisect_left(self._placed, end) - 1, 0)
        last = self._moved(piece, end)
        if last > self._copied[piece][1] and piece + 1 < len(self._copied):
            last = self._copied[piece + 1][0]
        return first, max(first, min(last, self._copied[-1][1]))

    def _moved(self, piece: int, offset: int) -> int:
        return self._copied[piece][0] + offset - self._placed[piece]
