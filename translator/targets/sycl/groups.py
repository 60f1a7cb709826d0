"""Cooperative groups that are larger than what SYCL can make wait."""

from collections.abc import Iterator

from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.rewrite.hazards.barriers import synced_group
from translator.source.codes import Code

_GRID = frozenset({"this_grid", "grid_group"})
_WARP_SIZE = 32


def refuse_grid_sync(context: Context) -> Iterator[Finding]:
    """Report `this_grid().sync()`, since work-groups cannot wait for each other."""
    message = "SYCL's work-groups cannot wait for each other. Split the kernel here, and launch both parts."
    for index in context.tokens.find("sync"):
        if not _GRID.isdisjoint(synced_group(context, index)):
            yield context.finding(index, Code.NOT_ON_DEVICE, message)


def warn_of_wide_tiles(context: Context) -> Iterator[Finding]:
    """Report `tiled_partition<64>(block)`, whose tiles wait for the whole block in SYCL."""
    message = (
        "a tile of several warps waits for its whole block in SYCL. "
        "Check that all tiles of a block make the same calls."
    )
    for index in context.tokens.find("tiled_partition"):
        sizes = context.view.expand(
            context.texts[run.start] for run in context.expressions.template_arguments(index)[:1]
        )
        if any(size.isdecimal() and float(size) > _WARP_SIZE for size in sizes):
            yield context.finding(index, Code.BEHAVES_DIFFERENTLY, message, once=True)
