"""Text that the host prints while a kernel that prints may be running."""

from collections.abc import Iterator

from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.source.tokens import is_word
from translator.syntax.keywords import BUILTIN_TYPES, STATEMENT_KEYWORDS
from translator.syntax.statements import JUMPS, TooDeep, read_statement

_PRINTING = ("printf (", "puts (", "putchar (", "cout < <", "fprintf ( stdout")
_PRINTS = frozenset(start.split()[0] for start in _PRINTING)
_HARMLESS = _PRINTS.union(
    STATEMENT_KEYWORDS, BUILTIN_TYPES, "fflush exit abort assert clock static_cast setw".split()
)
_DOES_NOT_WAIT = (
    "cudaGetLastError",
    "cudaPeekAtLastError",
    "cudaGetError",
    "cudaEventRecord",
    "cudaSuccess",
    "cudaError",
)
_MESSAGE = (
    "CUDA shows what {0} prints only at the next synchronization, and so after this text. Other devices may show it "
    "sooner. If the order matters, print this before the launch."
)


def report_print_order(context: Context) -> Iterator[Finding]:
    """Warn of `hello<<<1, 1>>>(); puts("launched"); cudaDeviceSynchronize();` where `hello` prints."""
    syntax = context.syntax
    if not syntax.launches or context.tokens.words.isdisjoint(_PRINTS):
        return
    for launch in syntax.launches:
        if (
            launch.end
            and context.texts[launch.end + 1] == ";"
            and not context.names.runs_on_device(launch.end)
            and (at := _next_print(context, launch.end + 2))
        ):
            graph = context.device_graph
            for kernel in graph.kernels.intersection(context.texts[launch.kernel.start : launch.kernel.stop]):
                if "printf" in graph.reachable([kernel]):
                    yield context.finding(at, Code.BEHAVES_DIFFERENTLY, _MESSAGE.format(kernel))


def _next_print(context: Context, index: int) -> int | None:
    """Return the first statement that prints in the rest of a block, unless it or one before it may wait for the device."""
    texts, brackets, first = context.texts, context.syntax.brackets, index - 1
    stop = brackets.partner.get(brackets.enclosing(first) or -1, index)
    while index < stop:
        is_alternative = texts[index] == "else"  # It does not run after the launch.
        try:
            statement = read_statement(brackets, index + is_alternative, stop)
        except TooDeep:
            break
        if not is_alternative:
            if statement.kind in JUMPS or any(_may_wait(context, at) for at in statement.run):
                break
            if _prints(context, index):
                return None if context.syntax.is_split(first, index) else index
        index = statement.run.stop
    return None


def _prints(context: Context, index: int) -> bool:
    name, spells = context.expressions.qualified_end(index), context.expressions.spells
    return any(spells(name, *start.split()) for start in _PRINTING)


def _may_wait(context: Context, index: int) -> bool:
    """Return False only for a token that is known not to wait for the device."""
    text, view = context.texts[index], context.view
    if not is_word(text):
        return context.expressions.spells(index, "<", "<", "<")
    words = view.expand([text])
    if any(
        view.functions(word) or (word.startswith("cu") and not word.startswith(_DOES_NOT_WAIT))
        for word in words
    ):
        return True
    if not words.union(*context.names.declared_types(index)).isdisjoint(("thrust", "device_vector")):
        return True
    is_known = text in _HARMLESS or text.startswith(_DOES_NOT_WAIT) or view.is_macro(text)
    return not is_known and context.expressions.call(index) is not None
