"""What nvcc lets pass and hipcc refuses, or reads differently."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.rewrite.passes.spelling import rewrite_nvcc_extensions
from translator.targets.hip.dialect import builtins, initializers, keywords, redeclarations, shared, vectors

_PASSES = (
    builtins.convert_builtin_indices,
    initializers.complete_vector_initializers,
    initializers.complete_dependent_initializers,
    redeclarations.repeat_execution_spaces,
    redeclarations.keep_spaces_in_host_pass,
    shared.bypass_constructors,
    vectors.allow_structured_bindings,
    vectors.make_unions_assignable,
    keywords.drop_refused_keywords,
    rewrite_nvcc_extensions,
)


def rewrite_nvcc_dialect(context: Context) -> Iterator[Change]:
    """Run this package's passes, on a file that nvcc compiles."""
    if context.view.is_nvcc_code:
        for run_pass in _PASSES:
            yield from run_pass(context)
