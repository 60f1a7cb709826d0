"""nvcc includes its runtime header unasked; hipcc does not."""

from collections.abc import Iterator

from translator.analysis.files import is_cuda_file
from translator.rewrite.changes import Need
from translator.rewrite.context import Context
from translator.rewrite.passes.includes import output_header
from translator.syntax.keywords import DEVICE_SYNTAX
from translator.targets.hip import RUNTIME

_RUNTIME_API = "hip/hip_runtime_api.h"


def include_runtime(context: Context) -> Iterator[Need]:
    """Add `#include <hip/hip_runtime.h>` to each `.cu` file, and to other files that use CUDA without it."""
    view, project, path = context.view, context.job.project, context.source.path
    if is_cuda_file(path) and path in project.units:
        if context.tokens.code or context.syntax.includes:
            yield Need(RUNTIME, 0)
        return
    if view.units and all(map(is_cuda_file, view.units)):
        return

    def is_included(paths: frozenset[str], *headers: str) -> bool:
        return any(output_header(context.job, name) in headers for name in project.headers_of(paths))

    places = []
    if not is_included(project.graph.below([path]), RUNTIME):
        places += [
            index for index in context.tokens.find_any(DEVICE_SYNTAX) if _is_device_syntax(context, index)
        ]
        places += [launch.opener for launch in context.syntax.launches]
    if not is_included(view.visible, RUNTIME, _RUNTIME_API) and not any(map(is_cuda_file, view.units)):
        uses = (use for use in context.uses if use.rules[0].library.is_implicit)
        places += [use.first for use in uses if (use.rules[0].new_name or "").startswith("hip")]
    yield from (Need(RUNTIME, context.tokens.starts[index]) for index in places)


def _is_device_syntax(context: Context, index: int) -> bool:
    """Return whether a word is CUDA's. Plain C++ may have a `gridDim` of its own, or define `__host__` away."""
    word, directive = context.texts[index], context.syntax.directive_at(index)
    if directive is not None and (directive.kind != "define" or index == directive.operand.start):
        return False
    if word.startswith("__"):
        return not context.view.is_macro(word)
    return (
        context.view.is_nvcc_code
        and not context.names.is_local(index)
        and not context.view.declarations(word)
    )
