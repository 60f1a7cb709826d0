"""Text that the host prints while a kernel that prints may be running."""

from collections.abc import Iterator

from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.syntax.statements import TooDeep, read_statement

_PRINTS = frozenset({"printf", "puts", "putchar", "cout"})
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
            and (at := _next_print(context, launch.end + 2))
        ):
            graph = context.device_graph
            for kernel in graph.kernels.intersection(context.texts[launch.kernel.start : launch.kernel.stop]):
                if "printf" in graph.reachable([kernel]):
                    yield context.finding(at, Code.BEHAVES_DIFFERENTLY, _MESSAGE.format(kernel))


def _next_print(context: Context, index: int) -> int | None:
    """Return the first statement that prints in the rest of a block, unless one before it may wait for the device."""
    texts, brackets = context.texts, context.syntax.brackets
    stop = brackets.partner.get(brackets.enclosing(index - 1) or -1, index)
    while index < stop:
        try:
            run = read_statement(brackets, index, stop).run
        except TooDeep:
            break
        words = texts[run.start : run.stop]
        if not _PRINTS.isdisjoint(words[:3]):
            return index
        if "<<<" in "".join(words) or any(map(_may_wait, context.view.expand(words))):
            break
        if any(context.view.functions(word) for word in words):
            break
        index = run.stop
    return None


def _may_wait(word: str) -> bool:
    return word.startswith("cu") and not word.startswith(_DOES_NOT_WAIT)
