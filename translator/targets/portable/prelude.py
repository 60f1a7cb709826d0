"""nvcc includes its runtime header unasked; other compilers do not."""

from collections.abc import Iterator

from translator.analysis.files import is_cuda_file
from translator.rewrite.changes import Need
from translator.rewrite.context import Context
from translator.targets.portable import RUNTIME


def include_runtime(context: Context) -> Iterator[Need]:
    """Add `#include "uncuda/runtime.hpp"` to each `.cu` file, for the headers that nvcc includes unasked."""
    path = context.source.path
    # A build may compile a `.cu` file that another also includes.
    may_be_unit = path.endswith(".cu") or (is_cuda_file(path) and path in context.view.units)
    if may_be_unit and (context.tokens.code or context.syntax.includes):
        yield Need(RUNTIME, 0)
