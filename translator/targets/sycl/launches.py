"""Launches, and kernels whose address is taken. The spellings are those of uncuda/launch.hpp."""

from collections.abc import Iterator

from translator.analysis.device_facts import launched_name
from translator.rewrite.changes import Change
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.syntax.launches import Launch, kernel_start
from translator.syntax.outline import Kind
from translator.targets.sycl.calls import ONLY_NAMES, functions_as_value
from translator.targets.sycl.deduction import is_deduced_from
from translator.targets.sycl.file_analysis import FileAnalysis
from translator.targets.sycl.lookup import denoted

_LAUNCH = ("uncuda/launch.hpp",)
POINTER = ("uncuda/launch_pointer.hpp",)


def rewrite_launches(analysis: FileAnalysis) -> Iterator[Change]:
    """`k<<<1, 32>>>(p)` becomes `uncuda::launch<k>(1, 32)(p)`, and `&k` becomes `uncuda::launchable<&k>`."""
    context = analysis.context
    kernels: list[range] = []
    closers = {launch.closer for launch in context.syntax.launches}
    for launch in context.syntax.launches:
        yield from _brackets(analysis, launch)
        yield from _braced_arguments(analysis, launch)
        if launch.opener - 3 not in closers and launch.kernel:  # Else another `#if` arm has the same kernel.
            kernels += _with_other_arms(analysis, launch.kernel)
    macros = frozenset[str]().union(*(facts.device.launch_macros for facts in context.view.facts))
    for index in context.tokens.find_any(macros):
        start = kernel_start(context.syntax.brackets, index)
        if start < index and context.texts[start] != "define" and context.syntax.is_code(start):
            kernels.append(range(start, index))
    for kernel in kernels:
        yield from _wrap(analysis, kernel)
    yield from _enter_addresses(analysis, {index for kernel in kernels for index in kernel})


def _brackets(analysis: FileAnalysis, launch: Launch) -> Iterator[Change]:
    context, tokens = analysis.context, analysis.context.tokens
    if launch.closer is None:
        message = "this launch's <<< has its >>> in another macro. Write both in one."
        yield context.finding(launch.opener, Code.CANNOT_ADAPT, message)
        return
    for first, bracket in ((launch.opener, "("), (launch.closer, ")")):
        gaps = (context.source.text[tokens.ends[at] : tokens.starts[at + 1]] for at in (first, first + 1))
        yield context.replace(first, first + 2, bracket + "".join(gap for gap in gaps if gap.strip(" \t")))


def _braced_arguments(analysis: FileAnalysis, launch: Launch) -> Iterator[Change]:
    """The argument `{1, 2}` becomes `UNCUDA_BRACED({1, 2})` where the launch has to find the kernel by trial calls."""
    context = analysis.context
    name = launched_name(context.syntax, launch.kernel) if launch.kernel else None
    if launch.closer is None or launch.end is None or name is None or _is_variable(context, name):
        return
    for position, run in enumerate(context.syntax.brackets.arguments(launch.closer + 3) or []):
        if not run or context.texts[run.start] != "{" or analysis.once(_is_one_function, context.texts[name]):
            continue
        if is_deduced_from(context, name, position):
            message = "this list's type depends on template arguments that the launch omits. Write the type before it."
            yield context.finding(run.start, Code.CANNOT_ADAPT, message)
        else:
            yield context.replace(run.start, run[-1], "UNCUDA_BRACED(", context.span(run), ")")


def is_template(analysis: FileAnalysis, name: str) -> bool:
    return any("template" in function.specifiers for function in analysis.context.view.functions(name))


def _with_other_arms(analysis: FileAnalysis, kernel: range) -> Iterator[range]:
    """Yield a launch's kernel, and those that earlier `#if` arms put before the same `<<<`."""
    syntax = analysis.context.syntax
    while True:
        yield kernel
        earlier = range(kernel_start(syntax.brackets, kernel.start), kernel.start)
        name = (
            launched_name(syntax, earlier) if earlier and syntax.is_split(earlier[-1], kernel.start) else None
        )
        if name is None or syntax.texts[name] not in analysis.graph.kernels:
            return
        kernel = earlier


def _wrap(analysis: FileAnalysis, kernel: range) -> Iterator[Change]:
    context = analysis.context
    name = launched_name(context.syntax, kernel)
    if name is None and context.view.is_macro(context.texts[kernel.start]):
        name = kernel.start
    if name is None or _is_variable(context, name):
        before, after, needs = "uncuda::launch_pointer(", ")", POINTER
    else:
        is_known = not context.expressions.is_pasted(name) and not context.names.is_local(name)
        layout = analysis.layouts.of(context.texts[name] if is_known else "")
        if is_known and name == kernel[-1] and analysis.once(_is_one_function, context.texts[name]):
            before, after, needs = f"uncuda::launch{layout}<", ">", _LAUNCH
        else:
            before, after, needs = f"UNCUDA_LAUNCH{layout.upper()}(", ")", _LAUNCH
            needs = (
                needs if context.texts[name] in analysis.graph.kernels else POINTER
            )  # It may be given one.
    yield context.replace(kernel.start, kernel[-1], before, context.span(kernel), after, needs=needs)


def _is_variable(context: Context, name: int) -> bool:
    syntax, text = context.syntax, context.texts[name]
    macro, function = syntax.macro_at(name), syntax.function_at(name)
    if macro and text in (macro.parameters or ()):
        return False
    if function and context.tokens.find_within(text, range(function.start, function.declared.index)):
        return False  # A template's parameter.
    declared = denoted(context, name)
    return context.names.is_local(name) or (bool(declared) and all(d.kind is Kind.VARIABLE for d in declared))


def _is_one_function(analysis: FileAnalysis, name: str) -> bool:
    same = analysis.context.view.functions(name)
    is_single = not analysis.graph.is_overloaded(name)
    is_plain = not any(f.has_defaults or "template" in f.specifiers for f in same)
    return (
        name in analysis.graph.kernels and is_single and is_plain and not analysis.context.view.is_macro(name)
    )


def all_kernels(analysis: FileAnalysis) -> frozenset[str]:
    """Return the kernels in sight, with those that macros define."""
    return analysis.graph.kernels.union(*(facts.device.generated for facts in analysis.context.view.facts))


def _enter_addresses(analysis: FileAnalysis, launched: set[int]) -> Iterator[Change]:
    context, texts = analysis.context, analysis.context.texts
    for index in context.tokens.find_any(all_kernels(analysis)):
        first, last = context.expressions.qualified_start(index), context.expressions.template_end(index)
        if index in launched or not _is_address(context, first, index, last):
            continue
        name = texts[index]
        if last == index and analysis.once(is_template, name):
            message = (
                f"{name}: this takes the address of a kernel template. Write out its template arguments."
            )
            yield context.finding(index, Code.CANNOT_ADAPT, message)
        else:
            run = range(first - (texts[first - 1] == "&"), last + 1)
            opening = f"uncuda::launchable{analysis.layouts.of(name)}<"
            yield context.replace(run.start, last, opening, context.span(run), ">", needs=POINTER)


def _is_address(context: Context, first: int, name: int, last: int) -> bool:
    functions = functions_as_value(context, first, name, last)
    if functions is None:
        return False
    if functions and not any("__global__" in context.view.expand(function.words) for function in functions):
        return False
    callee, macro = context.expressions.callee_name_around(name), context.syntax.macro_at(name)
    if context.view.is_macro(callee) or (macro and callee in (macro.parameters or ())):
        return False  # `enter_passed_kernels` follows it.
    is_parameter = bool(callee) and not context.syntax.function_at(name) and not macro
    return not is_parameter and not needs_no_entry(context, callee)


def needs_no_entry(context: Context, callee: str) -> bool:
    """Return whether a call only asks about a kernel, and cannot launch it."""
    return callee in ONLY_NAMES or any(rule.arguments for rule in context.rules[callee])
