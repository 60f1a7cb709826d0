"""nvcc lets a definition leave out the execution spaces of its declaration; to clang that is another function."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.syntax.declarations import parameter_types


def repeat_execution_spaces(context: Context) -> Iterator[Change]:
    """After `__device__ int f();`, the definition `int f() {}` becomes `__device__ int f() {}`."""
    view = context.view
    for function in context.syntax.outline.functions:
        declared = function.declared
        if function.body is None or declared.is_member or view.spaces(declared.specifiers):
            continue
        others = [other for other in view.functions(declared.name) if not other.is_defined]
        if not any("__device__" in view.spaces(other.specifiers) for other in others):
            continue
        signature = declared.scope[-1:], parameter_types(context.syntax.brackets, function.parameters)
        spaces = {view.spaces(f.specifiers) for f in others if (f.scope[-1:], f.parameter_types) == signature}
        if len(spaces) == 1 and "__device__" in (wanted := spaces.pop()):
            start = context.syntax.first_specifier(function)
            yield context.insert_before(start, " ".join(sorted(wanted, reverse=True)) + " ")
