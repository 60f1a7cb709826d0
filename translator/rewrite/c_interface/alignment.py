"""Give vectors one alignment in C and C++, for a target whose C headers have them unaligned."""

from collections.abc import Iterator

from translator.rewrite.c_interface import HEADER
from translator.rewrite.c_interface.declarations import alignments
from translator.rewrite.changes import Need
from translator.rewrite.context import Context


def align_vectors_in_c(context: Context) -> Iterator[Need]:
    """Ask for the C interface's header where C reads a `float4`, or a struct that holds one would have two layouts."""
    if context.c_units and any(map(context.job.header_rule, context.view.system_headers)):
        names = (name for name in alignments() if not context.view.declarations(name))
        offsets = (context.tokens.starts[index] for index in context.tokens.find(*names))
        yield from (Need(HEADER, offset) for offset in offsets if context.is_read_by_c(offset))
