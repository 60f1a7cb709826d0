"""Calls that a SYCL kernel cannot make: recursive, virtual, or through a pointer."""

from collections.abc import Iterator, Mapping
from functools import cache, partial

from translator.analysis.closure import components
from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.syntax.outline import Function, Kind
from translator.targets.sycl.file_analysis import FileAnalysis

_ONLY_NAMES = frozenset({"decltype", "sizeof", "typeof", "__typeof__"})


def stands_as_value(context: Context, first: int, name: int, last: int) -> bool:
    """Return whether a function's name, with its qualifiers and template arguments, is a whole operand."""
    texts = context.texts
    if not context.expressions.is_whole_operand(range(first, last + 1)):
        return False
    has_namesake = any(found.kind is not Kind.FUNCTION for found in context.view.declarations(texts[name]))
    is_function = not has_namesake and context.syntax.is_code(name) and not context.names.is_local(name)
    return is_function and context.expressions.callee_name_around(name) not in _ONLY_NAMES


def refuse_function_pointers(analysis: FileAnalysis) -> Iterator[Finding]:
    """Report `auto f = twice;` in device code, since a kernel cannot call through a pointer."""
    context = analysis.context
    for index in context.tokens.find_any(analysis.graph.names - analysis.graph.kernels):
        if not stands_as_value(context, index, index, index) or not context.names.runs_on_device(index):
            continue
        name = context.texts[index]
        is_member = any(function.scope for function in context.view.functions(name))
        is_substituted = context.view.is_macro(
            context.expressions.callee_name_around(index)
        ) or context.expressions.is_template_argument(index)
        if not is_member and not is_substituted:
            message = (
                f"{name}: a SYCL kernel cannot call through a function pointer. "
                "Pass a functor or a template argument, or choose with a switch."
            )
            yield context.finding(index, Code.NOT_ON_DEVICE, message)


def refuse_virtual_functions(analysis: FileAnalysis) -> Iterator[Finding]:
    """Report `__device__ virtual int f();`."""
    context = analysis.context
    for function in context.syntax.outline.functions:
        declared = function.declared
        if "virtual" in declared.specifiers and context.names.runs_on_device(function.parameters):
            message = (
                f"{declared.name}: a SYCL kernel cannot call a virtual function. Use a template or a switch."
            )
            yield context.finding(declared.index, Code.NOT_ON_DEVICE, message)


def refuse_recursion(analysis: FileAnalysis) -> Iterator[Finding]:
    """Report `__device__ int f(int n) { return f(n - 1); }`, and longer cycles of calls."""
    context = analysis.context
    callees_of = cache(partial(_callees, analysis))
    cycles = components((function.declared.name for function in analysis.device_functions), callees_of)
    for function in analysis.device_functions:
        name = function.declared.name
        callees = [callee for callee in callees_of(name) if _leads_back(context, function, callee, cycles)]
        calls = (
            index
            for callee in callees
            for index in context.tokens.find_within(callee, range(function.parameters, function.end))
            if context.expressions.is_called(index) and context.expressions.is_unqualified(index)
        )
        if call := min(calls, default=None):
            message = (
                f"{name} calls itself, which a SYCL kernel cannot do. Use a loop with a stack of its own."
            )
            yield context.finding(call, Code.NOT_ON_DEVICE, message)


def _callees(analysis: FileAnalysis, name: str) -> frozenset[str]:
    """Return the device functions that one certainly calls. An overload of CUDA's own may be calling that."""
    graph = analysis.graph
    return (
        frozenset()
        if name in analysis.context.rules
        else (graph.certain_callees(name) & graph.names) - graph.kernels
    )


def _leads_back(context: Context, function: Function, callee: str, cycles: Mapping[str, str]) -> bool:
    declared = function.declared
    may_unfold = not declared.specifiers.isdisjoint(("template", "constexpr"))
    if callee == declared.name:
        words = context.texts[function.start : function.end]
        return not (may_unfold and ("constexpr" in words or "..." in words))
    is_plain = not declared.scope and not may_unfold
    return is_plain and cycles[callee] == cycles[declared.name]
