"""Apply nested span edits."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import accumulate

from translator.rewrite.changes import Edit, Pieces, Span
from translator.source.file import SourceFile


class OverlapError(Exception):
    """Two edits overlap in part, which is a fault in the passes, never in the input."""

    def __init__(self, offset: int) -> None:
        super().__init__("two rewrites overlap")
        self.offset = offset


@dataclass(eq=False, repr=False)
class Rendering:
    text: str = ""
    applied: list[Edit] = field(default_factory=list)
    copied: list[tuple[int, int]] = field(default_factory=list)
    """The spans of the source that reached the output as they were, in source order."""

    pieces: Pieces = ()
    placed: list[int] = field(default_factory=list)
    """For each of those spans, its offset in `text`."""

    def line_map(self, source: SourceFile) -> tuple[tuple[int, int], ...]:
        """Return each source line where lines begin to shift by a new amount, with its line in the output."""
        if not self.applied:
            return ()
        old, new = _line_counter(source.text, source.newline), _line_counter(self.text, source.newline)
        pairs, shift, done = [], 0, 0
        for (start, end), place in zip(self.copied, self.placed, strict=True):
            # A line stands where its start went; one that starts within an edit, where its first kept text did.
            rest = source.text.find(source.newline[-1], start, end) + 1
            for at in (start, rest) if 0 < rest < end else (start,):
                line = old(at)
                if line > done and (moved := new(place + at - start)) - line != shift:
                    pairs.append((line, moved))
                    shift = moved - line
                done = max(done, line)
        return tuple(pairs)

    def survives(self, offset: int) -> bool:
        position = bisect_right(self.copied, offset, key=lambda span: span[0])
        return position > 0 and offset < self.copied[position - 1][1]


def _line_counter(text: str, newline: str) -> Callable[[int], int]:
    """Return a function from offset to line, which is quick where each offset is near the one before."""
    mark, line, done = newline[-1], 1, 0

    def line_of(offset: int) -> int:
        nonlocal line, done
        line += text.count(mark, done, offset) if offset > done else -text.count(mark, offset, done)
        done = offset
        return line

    return line_of


@dataclass(slots=True, eq=False, repr=False)
class _Node:
    edit: Edit
    inner: list["_Node"] = field(default_factory=list)


def render(text: str, edits: Iterable[Edit]) -> Rendering:
    """Apply edits to a text. An edit within another applies only if a Span of the outer one carries it.

    Of edits with one span the first is the outer, and insertions at one place keep their order.
    """
    rendering = Rendering()
    pieces: list[str | tuple[int, int]] = []
    whole = Edit(0, len(text), (Span(0, len(text)),))
    root = _nest(whole, edits)
    waiting: list[str | tuple[int, int] | _Node] = [*reversed(_contents(text, Span(0, len(text)), root))]
    while waiting:
        item = waiting.pop()
        if not isinstance(item, _Node):
            pieces.append(item)
        else:
            rendering.applied.append(item.edit)
            for part in reversed(item.edit.parts):
                if isinstance(part, str):
                    waiting.append(part)
                else:
                    waiting += reversed(_contents(text, part, item))
    texts = [piece if isinstance(piece, str) else text[piece[0] : piece[1]] for piece in pieces]
    places = zip(pieces, accumulate(map(len, texts), initial=0), strict=False)
    copies = sorted((piece, offset) for piece, offset in places if not isinstance(piece, str))
    rendering.text, rendering.pieces = "".join(texts), tuple(pieces)
    rendering.copied = [span for span, _ in copies]
    rendering.placed = [offset for _, offset in copies]
    return rendering


def _nest(whole: Edit, edits: Iterable[Edit]) -> _Node:
    around = [_Node(whole)]
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: (edit.start, edit.end > edit.start, -edit.end)):
        while len(around) > 1 and edit.start >= around[-1].edit.end:
            around.pop()
        if edit.end > around[-1].edit.end:
            raise OverlapError(edit.start)
        node = _Node(edit)
        around[-1].inner.append(node)
        around.append(node)
    return around[0]


def _contents(text: str, span: Span, owner: _Node) -> list[tuple[int, int] | _Node]:
    """Return a span as alternating stretches of source and the edits between them."""
    if not owner.inner:
        return [(span.start, span.end)] if span.start < span.end else []
    contents: list[tuple[int, int] | _Node] = []
    done = span.start
    first = bisect_left(owner.inner, span.start, key=lambda node: node.edit.start)
    if first and owner.inner[first - 1].edit.end > span.start:
        raise OverlapError(span.start)
    for node in map(owner.inner.__getitem__, range(first, len(owner.inner))):
        if node.edit.end > span.end:
            if node.edit.start >= span.end:
                break
            if (
                node.edit.parts or not text[span.end : node.edit.end].isspace()
            ):  # A removal takes a blank along.
                raise OverlapError(node.edit.start)
        contents += [(done, node.edit.start), node]
        done = node.edit.end
    contents.append((done, span.end))
    return [item for item in contents if not isinstance(item, tuple) or item[0] < item[1]]
