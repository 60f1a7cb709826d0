"""Drop CUDA's qualifiers, for the targets whose compiler knows none."""

from collections.abc import Callable, Iterable, Iterator

from translator.rewrite.changes import Edit
from translator.rewrite.context import Context

_HINTS = ("__launch_bounds__", "__maxnreg__")


def drop_qualifiers(
    context: Context, words: Iterable[str], spell: Callable[[int], str], *, drops_empty_lines: bool
) -> Iterator[Edit]:
    """`__global__ __launch_bounds__(64) void k()` becomes `void k()`.

    `spell` gives the text to put for one of the `words`, or nothing to remove it.
    """
    for index in filter(context.syntax.is_used, context.tokens.find(*words, *_HINTS)):
        if context.texts[index] in _HINTS:
            if call := context.expressions.call(index):
                yield _removal(context, index, call.closer, drops_empty_lines)
        elif not context.expressions.follows(index, "(", "("):  # As in `__attribute__((__noinline__))`.
            text = spell(index)
            yield (
                context.replace(index, index, text)
                if text
                else _removal(context, index, index, drops_empty_lines)
            )


def _removal(context: Context, first: int, last: int, drops_empty_lines: bool) -> Edit:
    source, start, end = context.source, context.tokens.starts[first], context.tokens.ends[last]
    is_alone = start == source.line_start(start) and not source.text[end : source.line_end(end)].strip()
    if drops_empty_lines and is_alone and not context.syntax.directive_at(first):
        return Edit(start, source.next_line(end), ())
    return Edit(start, context.remove(last).end, ())
