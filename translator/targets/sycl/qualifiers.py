"""Execution spaces. SYCL needs none, but a function that another file calls on the device is SYCL_EXTERNAL."""

from collections.abc import Iterator

from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.rewrite.passes.includes import remove_line
from translator.rewrite.passes.qualifiers import drop_qualifiers
from translator.syntax.keywords import DEVICE_SYNTAX, EXECUTION_SPACES
from translator.syntax.outline import Function
from translator.targets.sycl.file_analysis import FileAnalysis

_EXTERNAL = "SYCL_EXTERNAL"
_SPELLINGS = dict.fromkeys([*EXECUTION_SPACES, "__constant__", "__managed__"], "") | {
    "__noinline__": "__attribute__((noinline))"
}


def rewrite_qualifiers(analysis: FileAnalysis) -> Iterator[Change]:
    """`__device__ int f();` becomes `int f();`, or `SYCL_EXTERNAL int f();` if another file defines it."""
    context = analysis.context
    for function in context.syntax.outline.functions:
        if function.declared.name in analysis.graph.external and _may_be_external(context, function):
            start = context.syntax.first_specifier(function)
            # A constructor's second symbol is an alias unless it is weak, and DPC++ drops aliases when it links.
            weak = "__attribute__((weak)) " * (function.is_structor and _is_out_of_line(function))
            yield context.insert_before(start, f"{_EXTERNAL} {weak}", ("uncuda/runtime.hpp",))
    yield from drop_qualifiers(
        context, _SPELLINGS, lambda at: _SPELLINGS[context.texts[at]], drops_empty_lines=True
    )
    for directive, macro in context.syntax.macros.items():
        if macro.name in DEVICE_SYNTAX and macro.name.startswith("__") and not macro.body:
            yield from remove_line(context.source, directive)


def _is_out_of_line(function: Function) -> bool:
    declared = function.declared
    return (
        bool(function.body)
        and not declared.is_member
        and declared.specifiers.isdisjoint(("inline", "template"))
    )


def _may_be_external(context: Context, function: Function) -> bool:
    head = context.texts[function.start : function.parameters]
    is_local = "static" in head and not function.declared.is_member
    return context.names.runs_on_device(function.parameters) and not is_local and _EXTERNAL not in head
