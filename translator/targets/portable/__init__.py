"""What SYCL and OpenCL share on the host: the rules for the runtime API, over templates/portable/."""

from collections.abc import Iterator
from pathlib import Path

from translator.analysis.files import is_cuda_file
from translator.rewrite.changes import Need
from translator.rewrite.context import Context

RULES = Path(__file__).parent / "rules"
BUNDLED_RULES = Path(__file__).parent / "bundled_rules"
"""For the libraries whose bundled headers HIP takes too."""
RUNTIME = "uncuda/runtime.hpp"
LIBRARIES = dict.fromkeys(
    ("cublas", "cublasLt", "cufft", "curand", "cusparse", "nccl", "nvToolsExt", "nvtx3"), ""
)
"""Their link flags go, since build files link what the support headers call."""


def include_runtime(context: Context) -> Iterator[Need]:
    """Add `#include "uncuda/runtime.hpp"` to each `.cu` file, for the headers that nvcc includes unasked."""
    path = context.source.path
    # A build may compile a `.cu` file that another also includes.
    may_be_unit = path.endswith(".cu") or (is_cuda_file(path) and path in context.view.units)
    if may_be_unit and (context.tokens.code or context.syntax.includes):
        yield Need(RUNTIME, 0)
