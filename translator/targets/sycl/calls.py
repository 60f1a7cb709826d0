"""Calls that a SYCL kernel cannot make: recursive, virtual, or through a pointer."""

from collections.abc import Iterator, Mapping
from functools import cache, partial

from translator.analysis.closure import components
from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.syntax.outline import Function, Kind
from translator.targets.sycl.program import Program

_BEFORE_A_VALUE = frozenset("= ( , { ? : ) return".split())
_AFTER_A_VALUE = frozenset("; , ) } :".split())
_ONLY_NAMES = frozenset({"decltype", "sizeof", "typeof", "__typeof__"})


def stands_as_value(context: Context, first: int, name: int, last: int) -> bool:
    """Whether a function's name, with its qualifiers and template arguments, is a whole operand."""
    texts = context.texts
    if (
        texts[first - 1 - (texts[first - 1] == "&")] not in _BEFORE_A_VALUE
        or texts[last + 1] not in _AFTER_A_VALUE
    ):
        return False
    has_namesake = any(found.kind is not Kind.FUNCTION for found in context.view.declarations(texts[name]))
    is_function = not has_namesake and context.syntax.is_code(name) and not context.names.is_local(name)
    return is_function and callee_around(context, name) not in _ONLY_NAMES


def callee_around(context: Context, index: int) -> str:
    opener = context.syntax.brackets.enclosing(index)
    return context.texts[opener - 1] if opener and context.texts[opener] == "(" else ""


def refuse_function_pointers(program: Program) -> Iterator[Finding]:
    context = program.context
    for index in context.tokens.find_any(program.code.names - program.code.kernels):
        if not stands_as_value(context, index, index, index) or not context.names.runs_on_device(index):
            continue
        name = context.texts[index]
        is_member = any(function.scope for function in context.view.functions(name))
        is_substituted = context.view.is_macro(callee_around(context, index)) or _is_template_argument(
            context, index
        )
        if not is_member and not is_substituted:
            message = (
                f"{name}: a SYCL kernel cannot call through a function pointer. "
                "Pass a functor or a template argument, or choose with a switch."
            )
            yield context.finding(index, Code.NOT_ON_DEVICE, message)


def _is_template_argument(context: Context, index: int) -> bool:
    start = context.syntax.brackets.enclosing(index) or index
    angles = context.tokens.find_within("<", range(start, index))
    return any((context.syntax.brackets.close_angle(angle) or 0) > index for angle in reversed(angles))


def refuse_virtual_functions(program: Program) -> Iterator[Finding]:
    context = program.context
    for function in context.syntax.outline.functions:
        declared = function.declared
        if "virtual" in declared.specifiers and context.names.runs_on_device(function.parameters):
            message = (
                f"{declared.name}: a SYCL kernel cannot call a virtual function. Use a template or a switch."
            )
            yield context.finding(declared.index, Code.NOT_ON_DEVICE, message)


def refuse_recursion(program: Program) -> Iterator[Finding]:
    context = program.context
    callees_of = cache(partial(_callees, program))
    cycles = components((function.declared.name for function in program.device_functions), callees_of)
    for function in program.device_functions:
        name = function.declared.name
        callees = [callee for callee in callees_of(name) if _leads_back(context, function, callee, cycles)]
        calls = (
            index
            for callee in callees
            for index in context.tokens.find_within(callee, range(function.parameters, function.end))
            if context.texts[index + 1] == "(" and context.texts[index - 1] not in (".", "->", "::")
        )
        if call := min(calls, default=None):
            message = (
                f"{name} calls itself, which a SYCL kernel cannot do. Use a loop with a stack of its own."
            )
            yield context.finding(call, Code.NOT_ON_DEVICE, message)


def _callees(program: Program, name: str) -> frozenset[str]:
    """None for an overloaded function, which may be calling its namesake."""
    same = program.context.view.functions(name)
    defined = [function for function in same if function.is_defined]
    signatures = {function.parameter_types for function in same if not function.is_defined}
    if len(defined) != 1 or len(signatures) > 1 or name in program.context.rules:
        return frozenset()
    return (defined[0].calls & program.code.names) - program.code.kernels


def _leads_back(context: Context, function: Function, callee: str, cycles: Mapping[str, str]) -> bool:
    declared = function.declared
    may_unfold = not declared.specifiers.isdisjoint(("template", "constexpr"))
    if callee == declared.name:
        words = context.texts[function.start : function.end]
        return not (may_unfold and ("constexpr" in words or "..." in words))
    is_plain = not declared.scope and not may_unfold
    return is_plain and cycles[callee] == cycles[declared.name]
