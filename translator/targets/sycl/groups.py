"""Cooperative groups that are larger than what SYCL can make wait."""

from collections.abc import Iterator

from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.source.codes import Code

_WARP_SIZE = 32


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
