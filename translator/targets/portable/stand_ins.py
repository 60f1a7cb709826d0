"""What neither SYCL nor OpenCL promises a kernel, and gets only a weaker stand-in."""

from collections.abc import Iterator

from translator.analysis.device_facts import GRID_GROUPS
from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.rewrite.hazards.barriers import synced_group
from translator.source.codes import Code

_GRID_SYNC = (
    "work-groups cannot wait for each other, so a cooperative launch of more than one block fails with "
    "cudaErrorCooperativeLaunchTooLarge. Split the kernel here, and launch both parts."
)
_CLOCK = (
    "a kernel has no clock, so this counts its readings: it goes forward, but measures no time. "
    "Time the kernel from the host, with events."
)


def report_grid_sync(context: Context) -> Iterator[Finding]:
    """Warn of `this_grid().sync()`, which waits for one block."""
    for index in context.tokens.find("sync"):
        if not GRID_GROUPS.isdisjoint(synced_group(context, index)):
            yield context.finding(index, Code.BEHAVES_DIFFERENTLY, _GRID_SYNC, once=True)


def report_clocks(context: Context) -> Iterator[Finding]:
    """Warn of `clock()`, `clock64()` and PTX's `%clock` in device code."""
    texts, names = context.texts, context.names
    in_ptx = [text for text in context.tokens.distinct if text.startswith('"') and "%clock" in text]
    for index in context.tokens.find("clock", "clock64", *in_ptx):
        is_call = context.expressions.is_called(index) and not context.expressions.is_member(index)
        is_builtin = is_call and not context.view.declarations(texts[index])
        on_device = texts[index] != "clock" or names.runs_on_device(index)
        if (is_builtin or texts[index] in in_ptx) and on_device:
            yield context.finding(index, Code.BEHAVES_DIFFERENTLY, _CLOCK, once=True)
