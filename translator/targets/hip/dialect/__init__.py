"""What nvcc lets pass and hipcc refuses, or reads differently."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.targets.hip.dialect import builtins, initializers, redeclarations, shared, spelling

_PASSES = (
    builtins.convert_builtin_indices,
    initializers.complete_vector_initializers,
    initializers.allow_narrowing,
    redeclarations.repeat_execution_spaces,
    shared.bypass_constructors,
    spelling.drop_refused_keywords,
    spelling.drop_refused_pragmas,
    spelling.part_strings_from_macros,
)


def mend_nvcc_dialect(context: Context) -> Iterator[Change]:
    if context.view.is_nvcc_code:
        for run_pass in _PASSES:
            yield from run_pass(context)
