"""`__LINE__` is the source's line in a kernel, which is lowered from it, and the output's line in host code."""

from collections.abc import Iterator

from translator.analysis.includes import is_bundled
from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.codes import Code

_LINE = frozenset({"__LINE__"})
_ONLY_LABELS = frozenset({"assert", "static_assert", "__assert_fail", "printf", "##"})
_MESSAGE = (
    "__LINE__ in device code is the line of the CUDA source, but in host code that of the translated file. "
    "If the two must agree, use a named constant."
)


def report_line_numbers(context: Context) -> Iterator[Change]:
    """Report device code that takes `__LINE__` as a value, rather than to print it or to make up a name."""
    view = context.view
    if is_bundled(view.path):
        return
    macros = context.tokens.words & view.macro_names if view.has_macro_with(_LINE) else ()
    for word in sorted(_LINE.union(macros)):
        meaning = view.expand([word])
        if meaning >= _LINE and _ONLY_LABELS.isdisjoint(meaning):
            for index in filter(context.names.runs_on_device, context.tokens.find(word)):
                if _ONLY_LABELS.isdisjoint(view.expand(_callees_around(context, index))):
                    yield context.finding(index, Code.BEHAVES_DIFFERENTLY, _MESSAGE, once=True)


def _callees_around(context: Context, index: int) -> Iterator[str]:
    while (callee := context.expressions.callee_around(index)) is not None:
        yield context.texts[callee]
        index = callee
