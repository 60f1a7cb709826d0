"""Traps and failed assertions. In CUDA they end the kernel and leave the host an error; no target does both."""

import re
from collections.abc import Iterator

from translator.analysis.calls import CallGraph
from translator.cuda.intrinsics import Op, names_of
from translator.rewrite.changes import Finding
from translator.rewrite.context import Context
from translator.source.codes import Code
from translator.syntax.keywords import ASM_KEYWORDS

ENDS_THE_PROGRAM = frozenset({"exit", "_exit", "_Exit", "quick_exit", "abort", "terminate"})
_TRAPS = names_of(Op.TRAP, Op.BREAKPOINT)
_TRAP_PTX = re.compile(r'"(?:.*[\s;{]|.*\\[nt])?(?:trap|brkpt)\s*;.*"')
ASSERTION_STATUSES = frozenset({"cudaErrorAssert", "CUDA_ERROR_ASSERT"})
_KERNEL_ERRORS = ASSERTION_STATUSES | {"cudaErrorLaunchFailure"}
_WAITS = frozenset(f"cuda{what}Synchronize" for what in ("Device", "Thread", "Stream", "Event"))
_MESSAGE = (
    "where CUDA ends the kernel and tells the host, other targets end the program or let the thread go on. "
    "If the host must carry on, set a flag in device memory and return."
)


def report_traps(context: Context) -> Iterator[Finding]:
    """Warn of each trap, and of `assert` in a program that outlives a kernel's error: `__trap();` gives UC213."""
    texts, tokens, names = context.texts, context.tokens, context.names
    places = [index for index in tokens.find_any(_TRAPS) if not context.view.declarations(texts[index])]
    if not tokens.words.isdisjoint(ASM_KEYWORDS):
        places += tokens.find(*filter(_TRAP_PTX.fullmatch, tokens.distinct))
    on_device = tokens.find_any({"assert", *_asserting_macros(context)})
    asserts = [at for at in on_device if names.runs_on_device(at) and context.expressions.is_called(at)]
    if asserts and _outlives_kernel_errors(context):
        places += asserts
    for index in places:
        name = texts[index] if texts[index].isidentifier() else "trap"
        yield context.finding(index, Code.TRAP, f"{name}: {_MESSAGE}", once=index in asserts)


def _asserting_macros(context: Context) -> Iterator[str]:
    return (macro.name for macro in context.view.macros_with(frozenset({"assert"})))


def _outlives_kernel_errors(context: Context) -> bool:
    """Return whether host code names a kernel's error, or reads a status without ending the program."""
    view, syntax = context.view, context.syntax
    if any(not facts.words.isdisjoint(_KERNEL_ERRORS) for facts in view.facts):
        return True
    ending = CallGraph(view).reaching((ENDS_THE_PROGRAM | {"assert"}).__contains__)
    for index in context.tokens.find_any(_WAITS | {"cudaMemcpy", "cudaGetLastError", "cudaPeekAtLastError"}):
        function = syntax.function_at(index)
        if function is None or context.expressions.starts_statement(index):
            continue
        checker = context.expressions.callee_name_around(index)
        statement = _up_to_next_statement(context, index, function.end)
        words = {checker, *(context.texts[at] for at in statement)}
        if not any(word in ending for word in words):
            return True
    exiting = CallGraph(view).reaching(ENDS_THE_PROGRAM.__contains__)
    waits_here = not context.tokens.words.isdisjoint(_WAITS | {"cudaMemcpy"})
    project = view.project
    paths = view.visible if waits_here or view.path not in project.units else project.units
    others = (project.files[path] for path in sorted(paths) if path != view.path)
    return any(
        not function.calls.isdisjoint(_WAITS) and not any(callee in exiting for callee in function.calls)
        for facts in others
        if "cudaSuccess" in facts.words
        for function in facts.functions
    )


def _up_to_next_statement(context: Context, index: int, stop: int) -> range:
    """Return the rest of the statement at a token and the whole of the next, which tests the status."""
    end, statements = index, 0
    while end < stop and statements < 2:
        statements += context.texts[end] in (";", "{")
        end = context.syntax.brackets.after(end)
    return range(index, end)
