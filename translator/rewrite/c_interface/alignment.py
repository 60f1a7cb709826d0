"""Give vectors one alignment in C and C++, for a target whose C headers have them unaligned."""

from collections.abc import Iterator

from translator.rewrite.c_interface import HEADER
from translator.rewrite.c_interface.declarations import alignments
from translator.rewrite.changes import Change, Need
from translator.rewrite.context import Context


def align_vectors_in_c(context: Context) -> Iterator[Change]:
    """Ask for the C interface's header where C reads a `float4` or `__align__`, or a struct would have two layouts."""
    if context.c_units and any(map(context.job.header_rule, context.view.system_headers)):
        names = (name for name in (*alignments(), "__align__") if not context.view.declarations(name))
        for index in context.tokens.find(*names):
            if context.is_read_by_c(offset := context.tokens.starts[index]):
                yield Need(HEADER, offset)
                if context.texts[index - 1] == "struct" and context.texts[index] != "__align__":
                    yield context.remove(index - 1)
